"""When few points switch clusters: finding them, and the error without a full recount."""

from collections.abc import Callable

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.numbers.distances import distances


def next_misplaced(X: Floats, centroids: Floats, labels: Ints, sizes: Ints, i: int) -> int | None:
    """The first row from i on that is nearer to another centroid than to its own."""
    block = 256
    for first in range(i, len(X), block):
        own = labels[first : first + block]
        costs = distances(centroids, X[first : first + block], "squared")
        misplaced = (costs.min(axis=0) < costs[own, np.arange(len(own))]) & (sizes[own] > 1)
        if misplaced.any():
            return first + int(misplaced.argmax())
    return None


def error_change(x: Floats, centroids: Floats, sizes: Ints, old: int, new: int) -> float:
    """What the SSE changes by when x (d,) switches clusters and both means follow."""
    cost = distances(centroids, x[None], "squared")[:, 0]
    added = cost[new] * sizes[new] / (sizes[new] + 1)
    return float(added - cost[old] * sizes[old] / (sizes[old] - 1))


def updated(
    E: float,
    error: Callable[[Floats, Floats, Ints], float],
    X: Floats,
    centroids: Floats,
    before: Ints,
    labels: Ints,
) -> float:
    """`error(X, centroids, labels)`, given that it was E with the labels `before`."""
    if X.size > 50_000 and 16 * len(rows := np.flatnonzero(labels != before)) < len(X):
        few = X[rows]
        left = E - error(few, centroids, before[rows])
        if left > E / 2:  # or the subtraction has lost digits
            return left + error(few, centroids, labels[rows])
    return error(X, centroids, labels)
