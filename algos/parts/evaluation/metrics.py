"""Scores for a result."""

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints, divided
from algos.parts.evaluation.sampling import stratified
from algos.parts.numbers.distances import distances

SILHOUETTE_ROWS = 1000  # every pair is measured, so a quick score samples this many
BLOCK_CELLS = 2**17  # distances held at once


def accuracy(truth: Ints, predicted: Ints) -> float:
    return int(np.count_nonzero(truth == predicted)) / len(truth)


def contingency(a: Ints, b: Ints) -> Ints:
    """How many rows have each pair of labels, which are numbered from 0."""
    shape = int(a.max()) + 1, int(b.max()) + 1
    cells = a.astype(np.intp) * shape[1] + b
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def adjusted_rand(a: Ints, b: Ints) -> float:
    """Agreement on which pairs of rows belong together: 1 if the same, about 0 by chance."""

    def pairs(counts: Ints) -> float:
        return float((counts * (counts - 1.0) / 2).sum())

    table = contingency(a, b)
    in_a, in_b = pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    expected = in_a * in_b / max(len(a) * (len(a) - 1) / 2, 1)
    most = (in_a + in_b) / 2
    return 1.0 if most == expected else (pairs(table) - expected) / (most - expected)


def silhouette(X: Floats, labels: Ints) -> float:
    """The mean of the rows' silhouettes: near 1 for tight, distant clusters, near 0 for overlap."""
    return float(silhouettes(X, labels).mean())


def silhouettes(X: Floats, labels: Ints) -> Floats:
    """Each row's silhouette, in at least two clusters. X (n, d), labels (n,) -> (n,)"""
    a, b = own_and_nearest_other(X, labels)  # mean distances to them
    return divided(b - a, np.maximum(a, b), otherwise=0)


def own_and_nearest_other(X: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """Each row's mean distance to the rest of its cluster, and to the nearest other cluster.

    A row that is alone in its cluster gets the second for both, and so a silhouette of 0.
    """
    order = labels.argsort(kind="stable")
    _, firsts, sizes = np.unique(labels[order], return_index=True, return_counts=True)
    own = np.repeat(np.arange(len(sizes)), sizes)
    X = X[order] - X.mean(axis=0)
    a, b = np.empty((2, len(X)))
    height = max(1, BLOCK_CELLS // len(X))
    for first in range(0, len(X), height):
        block = slice(first, first + height)
        sums = np.add.reduceat(_distances_from(block, X), firsts, axis=1)  # (height, k)
        mine = np.arange(len(sums)), own[block]
        a[block] = sums[mine] / np.maximum(sizes[own[block]] - 1, 1)
        sums[mine] = np.inf
        b[block] = (sums / sizes).min(axis=1)
    back = order.argsort()
    return np.where(sizes[own] > 1, a, b)[back], b[back]


def silhouette_rows(labels: Ints, rng: Generator) -> Ints:
    """The rows to score: no noise (-1), and if many remain, a sample from every cluster."""
    rows = np.flatnonzero(labels >= 0)
    if len(rows) <= SILHOUETTE_ROWS:
        return rows
    return rows[stratified(labels[rows], SILHOUETTE_ROWS, rng)]


def _distances_from(block: slice, X: Floats) -> Floats:
    """With many features, |x|² + |y|² − 2 x·y is far faster, and precise enough on centred rows."""
    if X.shape[1] <= 8:
        return distances(X[block], X)
    norms = np.einsum("nd,nd->n", X, X)
    squared: Floats = (-2 * X[block]) @ X.T
    squared += norms
    squared += norms[block, None]
    return np.sqrt(np.maximum(squared, 0, out=squared), out=squared)
