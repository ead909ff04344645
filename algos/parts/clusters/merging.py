"""Agglomerative clustering's books: the distances between clusters, and the merges so far."""

import numpy as np

from algos.core.arrays import Floats
from algos.parts.numbers.distances import Dissimilarities
from algos.parts.numbers.pairs import upper_blocks

ONE_BY_ONE = 40  # with more clusters than this, a step merges away a tenth of them


class Triangle:
    """The distances between clusters i ≤ j, with each i's nearest j remembered.

    A cluster is infinitely far from itself, and from any that has been merged away. No merge
    brings a cluster nearer than the nearer of its parts was. So a remembered distance is at worst
    too low, and is checked only once it is the least: O(n) per merge on usual data.
    """

    def __init__(self, D: Dissimilarities) -> None:
        n = len(D)
        rows = np.arange(n)
        offset = rows * n - rows * (rows + 1) // 2  # (i, j) is at offset[i] + j
        self.cells = np.empty(n * (n + 1) // 2)
        self.rows = [self.cells[at + i : at + n] for i, at in enumerate(offset.tolist())]
        self.columns = [(self.cells[i:], offset[:i]) for i in range(n)]  # cells, and which of them
        for first, block in upper_blocks(D):
            for i, row in enumerate(block):
                self.rows[first + i][:] = row[i:]
        self.cells[offset + rows] = np.inf
        self.nearest = [int(row.argmin()) for row in self.rows]  # a place in each row,
        self.gap = np.minimum.reduceat(self.cells, offset + rows)  # and what it held

    def rescan(self, i: int) -> None:
        row = self.rows[i]
        self.nearest[i] = j = int(row.argmin())
        self.gap[i] = row.item(j)

    def closest_pair(self) -> tuple[int, int, float]:
        while True:
            a = int(self.gap.argmin())
            gap = self.rows[a].item(self.nearest[a])
            if gap == self.gap.item(a):
                return a, a + self.nearest[a], gap
            self.rescan(a)

    def read(self, i: int) -> Floats:
        """From cluster i to all n: down its column to the diagonal, then along its row."""
        cells, column = self.columns[i]
        return np.concatenate((cells[column], self.rows[i]))

    def merge(self, a: int, b: int, distances: Floats) -> None:
        distances[a] = np.inf
        cells, column = self.columns[a]
        cells[column], self.rows[a][...] = distances[:a], distances[a:]
        cells, column = self.columns[b]
        cells[column] = self.gap[b] = np.inf
        self.rows[b].fill(np.inf)
        self.rescan(a)


class MergeLog:
    """The merges of n rows so far. A cluster goes by its first row."""

    def __init__(self, n: int) -> None:
        self.node = list(range(n))
        self.rows: list[tuple[int, int, float, float]] = []
        self.clusters = self.shown = n
        self.height = 0.0

    def add(self, a: int, b: int, distance: float, size: float) -> None:
        node = self.node
        self.height = max(self.height, distance)  # rounding must not put a link below its branches
        self.rows.append((min(node[a], node[b]), max(node[a], node[b]), self.height, size))
        node[a] = 2 * len(node) - self.clusters
        self.clusters -= 1
        if self.clusters <= ONE_BY_ONE or self.clusters <= 0.9 * self.shown:
            self.shown = self.clusters

    @property
    def worth_a_step(self) -> bool:
        return self.shown == self.clusters

    @property
    def merges(self) -> Floats:
        """(n − 1, 4), as in SciPy."""
        return np.array(self.rows, dtype=float)
