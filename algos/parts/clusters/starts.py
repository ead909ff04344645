"""Ways to choose k starting centres (k, d) for the rows of X (n, d)."""

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats
from algos.core.checks import distinct_rows
from algos.parts.numbers.distances import squared_distances


def random_points(X: Floats, k: int, rng: Generator) -> Floats:
    return distinct_rows(X, k, rng.permutation(len(X)))


def random_partition(X: Floats, k: int, rng: Generator) -> Floats:
    """The means of k random groups, which all lie near the middle of the data."""
    labels = rng.permutation(len(X)) % k
    return np.array([X[labels == j].mean(axis=0) for j in range(k)])


def farthest_first(X: Floats, k: int, rng: Generator) -> Floats:
    """A random row, then always the row farthest from those chosen."""
    chosen, D2 = [int(rng.integers(len(X)))], np.full(len(X), np.inf)
    while len(chosen) < k:
        D2 = np.minimum(D2, squared_to(X, chosen[-1]))  # to the nearest
        chosen.append(int(D2.argmax()))
    return X[chosen]


def plusplus(X: Floats, k: int, rng: Generator) -> Floats:
    """k-means++: a random row, then rows drawn in proportion to their squared distance."""
    chosen, D2 = [int(rng.integers(len(X)))], np.full(len(X), np.inf)
    while len(chosen) < k:
        D2 = np.minimum(D2, squared_to(X, chosen[-1]))  # to the nearest
        chosen.append(draw_in_proportion(D2, rng))
    return X[chosen]


def at_most_distinct(X: Floats, k: int) -> int:
    """k, or the number of different rows if that is less."""
    if len(set(X[:: len(X) // (20 * k) + 1, 0].tolist())) >= k:
        return k
    return min(k, len(np.unique(X, axis=0)))


def squared_to(X: Floats, i: int) -> Floats:
    """Each row's squared distance to row i. -> (n,)"""
    return squared_distances(X, X[i, None])[:, 0]


def draw_in_proportion(weights: Floats, rng: Generator) -> int:
    running = weights.cumsum()
    return min(int(running.searchsorted(rng.random() * running[-1], "right")), len(weights) - 1)


STARTS = {
    "random": random_points,
    "partition": random_partition,
    "farthest": farthest_first,
    "plusplus": plusplus,
}
