"""The first two features: NumPy's r, and scikit-learn's mutual information of NumPy's table."""

import numpy as np
from sklearn.metrics import mutual_info_score

from algos.correlation import correlation
from bench.contest import (
    Contest,
    same,
)


def contest(X, y):
    pair = X[:, :2].copy()

    def theirs():
        table = np.histogram2d(*pair.T, 4)[0].astype(int)
        return np.corrcoef(*pair.T)[0, 1], mutual_info_score(None, None, contingency=table)

    def check(found, values):
        same((found.r, found.information * np.log(2)), values)

    return Contest(lambda: correlation(pair), [theirs], check)
