"""Neither scikit-learn nor SciPy has hidden Markov models."""

import numpy as np

from algos.hmm import hmm
from bench.contest import Contest

ROWS = (200, 500, 2_000)


def contest(X, y):
    return Contest(lambda: hmm(X[y.argsort(), 0], np.random.default_rng(0), max_rounds=10))
