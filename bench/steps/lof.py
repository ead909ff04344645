"""Both find the same neighbours with a tree."""

from sklearn.neighbors import LocalOutlierFactor

from algos.lof import lof
from bench.contest import Contest, same

ROWS = (500, 5_000)


def contest(X, y):
    def check(ours, theirs):
        same(ours.lof, -theirs.negative_outlier_factor_)

    return Contest(lambda: lof(X, k=10), [lambda: LocalOutlierFactor(10).fit(X)], check)
