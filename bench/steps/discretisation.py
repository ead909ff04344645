"""Eight bins of equal frequency on the first feature. NumPy's quantiles give their edges."""

import numpy as np

from algos.discretisation import discretise
from bench.contest import (
    Contest,
)


def contest(X, y):
    x = X[:, 0].copy()

    def check(binning, edges):
        # A cut may lie anywhere between two rows, so count the rows below it.
        below = np.searchsorted(np.sort(x), [binning.cuts, edges[1:-1]])
        assert np.abs(below[0] - below[1]).max() <= 1

    return Contest(
        lambda: discretise(x, method="frequency", count=8),
        [lambda: np.quantile(x, np.linspace(0, 1, 9))],
        check,
    )
