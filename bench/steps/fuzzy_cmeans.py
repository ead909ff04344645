"""Neither scikit-learn nor SciPy has fuzzy c-means."""

import numpy as np

from algos.fuzzy_cmeans import fuzzy_cmeans
from bench.contest import Contest


def contest(X, y):
    return Contest(lambda: fuzzy_cmeans(X, np.random.default_rng(0), k=4, max_rounds=30))
