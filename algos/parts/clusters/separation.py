"""How well clusters stand apart, from a matrix of distances: for rows too sparse to make dense."""

import numpy as np

from algos.core.arrays import Floats, Ints


def mean_silhouette(D: Floats, labels: Ints) -> float:
    """The mean of (b − a) / max(a, b) for distances D (n, n) and at least two clusters.

    a is a row's mean distance to the rest of its cluster, and b that to the nearest other one.
    """
    _, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    sums = D @ (own[:, None] == np.arange(len(sizes)))  # (n, k)
    mine = np.arange(len(own)), own
    a = sums[mine] / np.maximum(sizes[own] - 1, 1)
    sums[mine] = np.inf
    b = (sums / sizes).min(axis=1)
    defined = (sizes[own] > 1) & (np.maximum(a, b) > 0)  # a row on its own scores 0
    return float(np.divide(b - a, np.maximum(a, b), out=np.zeros(len(a)), where=defined).mean())
