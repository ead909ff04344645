"""Nearest rows for condensing and editing: among a growing store, and among a row's fellows."""

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.neighbours.nearest_rows import TIE, k_nearest
from algos.parts.numbers.distances import distances


class Store:
    """The nearest stored row to each of the points Q (m, d), kept up to date as rows are added."""

    def __init__(self, X: Floats, Q: Floats) -> None:
        self.X, self.Q = X, np.ascontiguousarray(Q)
        self.nearest, self.distance = np.full(len(Q), len(X)), np.full(len(Q), np.inf)

    def add(self, i: int) -> None:
        to_new = distances(self.X[i][None], self.Q)[0]
        margin = np.where(i < self.nearest, 1 + TIE, 1 - TIE)  # a tie goes to the earlier row
        nearer = (to_new < self.distance * margin) | ((to_new == self.distance) & (margin > 1))
        self.nearest[nearer], self.distance[nearer] = i, to_new[nearer]


def others(X: Floats, k: int) -> tuple[Ints, Floats]:
    """Each row's k nearest rows besides itself, and their distances; (n, k)."""
    rows, lengths = k_nearest(X, X, k + 1)
    itself = rows == np.arange(len(X))[:, None]
    itself[~itself.any(axis=1), -1] = True  # earlier copies of a row can crowd it out
    return rows[~itself].reshape(-1, k), lengths[~itself].reshape(-1, k)
