"""scikit-learn has no PAM."""

import numpy as np
from scipy.spatial.distance import cdist

from algos.k_medoids import k_medoids
from bench.contest import Contest

ROWS = (500, 1_000)


def contest(X, y):
    return Contest(lambda: k_medoids(cdist(X, X), np.random.default_rng(0), k=4))
