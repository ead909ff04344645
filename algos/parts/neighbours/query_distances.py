"""From one query q (d,) to each row of X (n, d); every distance has shape (n,)."""

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.neighbours.nearest_rows import ties_by_row
from algos.parts.numbers.distances import distances


def euclidean(q: Floats, X: Floats) -> Floats:
    """X may also be a single point (d,), which gives a single number."""
    difference = X - q
    d: Floats = np.sqrt(np.vecdot(difference, difference))
    return d


def manhattan(q: Floats, X: Floats) -> Floats:
    d: Floats = np.abs(X - q).sum(axis=1)
    return d


def cosine(q: Floats, X: Floats) -> Floats:
    # 1 − q·x / (‖q‖ ‖x‖), in a way that keeps small angles exact
    d: Floats = distances(q[None], X, "cosine")[0]
    return d


def hamming(q: Floats, X: Floats) -> Floats:
    d: Floats = np.sum(q != X, axis=1, dtype=float)
    return d


def measure(q: Floats, X: Floats, metric: str) -> Floats:
    named = {"euclidean": euclidean, "manhattan": manhattan, "cosine": cosine, "hamming": hamming}
    return named[metric](q, X)


def nearest_first(d: Floats, order: Ints | None = None) -> Ints:
    """The rows by rising distance. Equally near ones keep their `order` (n,), or the table's."""
    rows = np.argsort(d)
    return settle_ties(rows, d, order)


def settle_ties(rows: Ints, d: Floats, order: Ints | None) -> Ints:
    places = rows if order is None else np.argsort(order)[rows]
    settled: Ints = ties_by_row(places[None], d[rows][None])[0][0]
    return settled if order is None else order[settled]
