"""The curve and its area, with the first feature as the score. The curve holds every step."""

from sklearn.metrics import auc, roc_curve

from algos.roc import roc
from bench.contest import Contest, same


def contest(X, y):
    scores, positive = X[:, 0], y == 0

    def theirs():
        return auc(*roc_curve(positive, scores, drop_intermediate=False)[:2])

    return Contest(
        lambda: roc(scores, positive), [theirs], lambda sweep, area: same(sweep.auc, area), [theirs]
    )
