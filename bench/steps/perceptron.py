"""scikit-learn has no pocket and counts no mistakes after an update, so ours is timed alone."""

import numpy as np

from algos.perceptron import perceptron
from bench.contest import Contest


def contest(X, y):
    return Contest(lambda: perceptron(X, y, np.random.default_rng(0)))
