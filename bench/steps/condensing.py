"""scikit-learn has neither condensing nor editing, so these are plain times for both in turn."""

import numpy as np

from algos.condensing import condensing
from bench.contest import Contest

ROWS = (500, 5_000)


def contest(X, y):
    return Contest(lambda: condensing(X, y, np.random.default_rng(0), method="both"))
