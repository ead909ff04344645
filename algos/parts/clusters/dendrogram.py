"""A hierarchy of clusters, laid out so that every cluster is a run of neighbouring leaves."""

from typing import NamedTuple

import numpy as np

from algos.core.arrays import Floats, Ints


class Dendrogram(NamedTuple):
    """Its m links run from the top down.

    Link s parts a cluster: the left branch keeps its number, and the right one is number s + 1.
    """

    order: Ints  # (n,) the row at each leaf, from left to right
    bounds: Ints  # (m, 3) in leaves: the left branch's start, the right one's start, and its end
    heights: Floats  # (m, 3) of the link, its left branch and its right branch

    def starts(self, k: int) -> Ints:
        """The first leaf of each of the top k clusters."""
        return np.concatenate([[0], self.bounds[: k - 1, 1]])

    def leaf_labels(self, k: int) -> Ints:
        """Which of the top k clusters each leaf is in."""
        starts = self.starts(k)
        across = starts.argsort()
        return np.repeat(across, np.diff(starts[across], append=len(self.order)))

    def labels(self, k: int) -> Ints:
        """The same for each row."""
        labels = np.empty_like(self.order)
        labels[self.order] = self.leaf_labels(k)
        return labels

    def branches(self, link: int) -> tuple[Ints, Ints]:
        """The rows under its left branch, and under its right."""
        start, middle, end = self.bounds[link]
        return self.order[start:middle], self.order[middle:end]


def from_merges(merges: Floats) -> Dendrogram:
    """From a table (n − 1, 4) in SciPy's form. The larger branch goes left, keeping its number."""
    n = len(merges) + 1
    sizes = np.concatenate([np.ones(n, int), merges[:, 3].astype(int)])
    height = np.concatenate([np.zeros(n), merges[:, 2]])
    nodes, (a, b) = np.arange(2 * n - 2, n - 1, -1), merges[::-1, :2].astype(int).T
    left, right = np.where(sizes[a] >= sizes[b], [a, b], [b, a])
    starts = [0] * (2 * n - 1)
    for node, first, second, size in zip(
        *np.array([nodes, left, right, sizes[left]]).tolist(), strict=True
    ):
        starts[first], starts[second] = starts[node], starts[node] + size
    start = np.array(starts)
    bounds = np.column_stack([start[left], start[right], start[nodes] + sizes[nodes]])
    return Dendrogram(start[:n].argsort(), bounds, height[np.column_stack([nodes, left, right])])
