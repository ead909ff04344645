"""Divisive clustering's books: each cluster's rows and spread, and the splits so far."""

import numpy as np

from algos.core.arrays import Ints
from algos.parts.clusters.dendrogram import Dendrogram


class Division:
    """The n rows are kept in an order in which each cluster is one run."""

    def __init__(self, n: int, spread: float) -> None:
        self.order, self.runs = np.arange(n), [(0, n)]
        self.spreads = np.array([spread])
        self.bounds: list[tuple[int, int, int]] = []
        self.heights: list[tuple[float, float, float]] = []

    def rows(self, j: int) -> Ints:
        return self.order[slice(*self.runs[j])].copy()

    def split(self, j: int, old: Ints, new: Ints, old_spread: float, new_spread: float) -> None:
        """Cluster j keeps the rows `old`, and the rows `new` become the last cluster."""
        start, end = self.runs[j]
        self.order[start:end], middle = np.concatenate([old, new]), start + len(old)
        self.runs[j] = start, middle
        self.runs.append((middle, end))
        self.bounds.append((start, middle, end))
        self.heights.append((self.spreads[j], old_spread, new_spread))
        self.spreads = np.append(self.spreads, new_spread)
        self.spreads[j] = old_spread

    @property
    def dendrogram(self) -> Dendrogram:
        bounds = np.array(self.bounds, np.intp).reshape(-1, 3)
        return Dendrogram(self.order, bounds, np.array(self.heights).reshape(-1, 3))
