"""Five epochs on the rows as images one pixel high. scikit-learn has no such network."""

import numpy as np

from algos.cnn import cnn
from bench.contest import Contest

ROWS = (500, 5_000, 10_000)


def contest(X, y):
    images = ((X - X.min()) / np.ptp(X))[:, None]

    return Contest(lambda: cnn(images, y, np.random.default_rng(0), epochs=5))
