"""scikit-learn has no locality-sensitive hashing, so these are plain times."""

import numpy as np

from algos.lsh import lsh
from bench.contest import Contest

ROWS = (500, 5_000, 20_000)


def contest(X, y):
    return Contest(lambda: lsh(X, X[0], np.random.default_rng(0)))
