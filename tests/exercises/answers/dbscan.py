import math

import numpy as np
from scipy.spatial.distance import cdist


class Loops:
    def k_distances(X, k):
        return [sorted(math.dist(x, other) for other in X)[k - 1] for x in X]

    def core_points(d_k, eps):
        return [d <= eps for d in d_k]


class Arrays:
    def k_distances(X, k):
        squares = (X**2).sum(1)
        squared = squares[:, None] - 2 * X @ X.T + squares
        return np.sqrt(np.partition(squared, k - 1)[:, k - 1].clip(0))

    def core_points(d_k, eps):
        return (~(d_k > eps)).astype(int)


SLIPS = [
    ("k_distances", "measure", "", lambda X, k: np.sort(cdist(X, X))[:, k]),
    ("k_distances", "measure", "", lambda X, k: np.sort(cdist(X, X))[:, k - 1] ** 2),
    ("core_points", "core", "ties", lambda d_k, eps: d_k < eps),
]
