"""Five epochs on the rows as sequences. scikit-learn has no such network."""

import numpy as np

from algos.rnn import rnn
from bench.contest import Contest

ROWS = (500, 5_000, 10_000)


def contest(X, y):
    return Contest(lambda: rnn(X, y, np.random.default_rng(0), epochs=5))
