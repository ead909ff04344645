"""The k nearest rows to each of many queries. Of equally near rows, the earlier comes first.

`closest` defines the answer. The rest gets the same answer faster, for scoring a whole table.
"""

from collections.abc import Iterator
from math import isqrt

import numpy as np
from scipy.spatial import KDTree

from algos.core.arrays import Floats, Ints, Mask, runs
from algos.parts.numbers.distances import distances

TIE = 1e-11  # distances that differ by a smaller share than this differ only by rounding
MAX_INDEXED = 5  # features; with more, a k-d tree saves too little
FEW = 4  # a shortlist saves nothing if it holds one row in so few
BLOCK = 2**17  # distances held at a time


def closest(table: Floats, k: int) -> tuple[Ints, Floats]:
    """In each row of an (m, n) table, where its k least values are and those values; (m, k)."""
    kth = np.partition(table, k - 1, axis=1)[:, k - 1 : k]
    chosen = table <= kth * (1 + TIE)
    if np.count_nonzero(chosen) > k * len(table):
        tied = chosen & (table >= kth * (1 - TIE))
        room = k - (chosen & ~tied).sum(axis=1, keepdims=True)
        chosen &= ~tied | (tied.cumsum(axis=1, dtype=np.int32) <= room)
    each = np.arange(len(table))[:, None]
    cells = np.flatnonzero(chosen).reshape(-1, k)  # places in the flattened table
    cells = cells.take(table.take(cells).argsort(axis=1) + k * each)
    return ties_by_row(cells - table.shape[1] * each, table.take(cells))


def ties_by_row(rows: Ints, lengths: Floats) -> tuple[Ints, Floats]:
    """With `lengths` already rising, put each run of equal ones in row order."""
    rises = lengths[:, 1:] > lengths[:, :-1] * (1 + TIE)
    if not rises.all():
        tied = np.flatnonzero(~rises.all(axis=1))
        run = np.pad(rises[tied].cumsum(axis=1), ((0, 0), (1, 0)))
        order = (run * (rows.max() + 1) + rows[tied]).argsort(axis=1)
        rows[tied] = np.take_along_axis(rows[tied], order, 1)
        lengths[tied] = np.take_along_axis(lengths[tied], order, 1)
    return rows, lengths


def is_indexed(features: int, metric: str) -> bool:
    return features <= MAX_INDEXED and metric in ("euclidean", "manhattan")


def k_nearest(X: Floats, Q: Floats, k: int, metric: str = "euclidean") -> tuple[Ints, Floats]:
    """For each query in Q (m, d), its k nearest rows of X (n, d) and their distances; (m, k)."""
    X = np.ascontiguousarray(X)
    if len(X) <= FEW * k:
        return exhaustive(X, Q, k, metric)
    if is_indexed(X.shape[1], metric):
        return indexed(X, Q, k, metric)
    return screened(X, Q, k) if metric == "euclidean" else exhaustive(X, Q, k, metric)


def blocks(rows: int, columns: int, fewest: int = 8) -> list[slice]:
    """Runs of rows that keep a table of distances small."""
    size = max(fewest, BLOCK // columns)
    return runs(rows, size)


def stacked(parts: list[tuple[Ints, Floats]]) -> tuple[Ints, Floats]:
    return np.vstack([rows for rows, _ in parts]), np.vstack([lengths for _, lengths in parts])


def exhaustive(X: Floats, Q: Floats, k: int, metric: str) -> tuple[Ints, Floats]:
    return stacked([closest(distances(Q[some], X, metric), k) for some in blocks(len(Q), len(X))])


def indexed(X: Floats, Q: Floats, k: int, metric: str, spare: int = 1) -> tuple[Ints, Floats]:
    """By a k-d tree, which lists `spare` rows more than k.

    If the last is no farther than the k-th, a row left off the list may tie, so that query is
    asked again with a longer list.
    """
    if spare > 1 + len(X) // 50 or k + spare > len(X):
        return exhaustive(X, Q, k, metric)
    found = KDTree(X, balanced_tree=False).query(Q, k + spare, p=2 if metric == "euclidean" else 1)
    rows, lengths = ties_by_row(np.asarray(found[1]), np.asarray(found[0]))
    unsure = lengths[:, -1] <= lengths[:, k - 1] * (1 + 2 * TIE)
    rows, lengths = rows[:, :k], lengths[:, :k]
    if unsure.any():
        again, back = np.unique(Q[unsure], axis=0, return_inverse=True)
        settled = indexed(X, again, k, metric, 8 * spare + k)
        rows[unsure], lengths[unsure] = settled[0][back.ravel()], settled[1][back.ravel()]
    return rows, lengths


def screened(X: Floats, Q: Floats, k: int) -> tuple[Ints, Floats]:
    """Measure only the rows that a quick, rough table of distances cannot rule out."""
    parts = []
    for some, possible in shortlists(X, Q, k):
        asked, rows = np.divmod(np.flatnonzero(possible), len(X))
        counts = np.bincount(asked)
        if len(rows) > possible.size // FEW:  # ties, or rounding, rule out too few
            parts.append(exhaustive(X, some, k, "euclidean"))
            continue
        gaps = X.take(rows, axis=0) - some.repeat(counts, axis=0)
        table = np.full((len(some), counts.max()), np.inf)
        table[np.arange(counts.max()) < counts[:, None]] = np.sqrt(np.vecdot(gaps, gaps))
        places, lengths = closest(table, k)
        parts.append((rows[places + (counts.cumsum() - counts)[:, None]], lengths))
    return stacked(parts)


def shortlists(X: Floats, Q: Floats, k: int) -> Iterator[tuple[Floats, Mask]]:
    """Each block of queries, with the rows that may be among their k nearest; (block, n).

    The table is ‖x‖² − 2 q·x + ‖q‖², as one matrix product in single precision. Rounding moves an
    entry by at most c (‖q‖ + ‖x‖)², which is less than c (8 ‖q‖² + 2 ‖q − x‖²).
    """
    (n, d), middle = X.shape, np.sort(X[:: 1 + len(X) // 32], axis=0)
    x, q = X - middle[len(middle) // 2], Q - middle[len(middle) // 2]
    unit = max(x.max(), -x.min(), q.max(), -q.min()) or 1.0
    left, right = np.ones((len(Q), d + 2), np.float32), np.ones((n, d + 2), np.float32)
    left[:, :d], right[:, :d] = q / unit, x / unit
    left[:, d], right[:, d + 1] = (np.vecdot(v[:, :d], v[:, :d]) for v in (left, right))
    left[:, :d] *= -2
    c, groups = (2 * d + 8) * 2.0**-24, min(n, max(4 * k, 4 * isqrt(n)))
    for some in blocks(len(Q), n, fewest=max(32, 4 * BLOCK // n)):
        table = left[some] @ right.T
        # The best rows of k groups are k rows, so the k-th nearest is no farther than their worst.
        bests = table[:, : n - n % groups].reshape(len(table), -1, groups).min(axis=1)
        bound = np.partition(bests, k - 1, axis=1)[:, k - 1]
        limit = (bound + 16 * c * left[some, d]) * (1 + 8 * c) + 1e-30
        yield Q[some], table <= limit[:, None]
