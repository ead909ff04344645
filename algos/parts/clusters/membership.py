"""Which points each cluster holds, and their sums."""

from collections.abc import Iterator

import numpy as np

from algos.core.arrays import Floats, Ints, runs

CACHED = 2**16  # numbers that stay in the processor's cache
BLOCK = 4096  # rows added up at a time, so that rounding does not pile up


def members(labels: Ints, k: int) -> Floats:
    """A (k, n) table that is 1 where point i belongs to cluster j."""
    member = np.empty((k, len(labels)))
    return np.equal(labels, np.arange(k, dtype=labels.dtype)[:, None], out=member)


def sums_by(labels: Ints, X: Floats, k: int) -> Floats:
    """The rows of X (n, d) added up for each label from 0 to k − 1; -1 is left out. -> (k, d)"""
    n, d = X.shape
    if k <= 4 and n > BLOCK:  # a product for each cluster is then quicker than one for all
        member = members(labels, k)[:, None]
        parts = np.hstack([member[..., rows] @ X[rows] for rows in runs(n, BLOCK)])
        return np.asarray(parts.sum(axis=1))
    if k <= 64:  # a product also rounds less than a running sum
        return members(labels, k) @ X
    slots = labels.astype(np.intp) + 1
    if n < 1000:  # one call for all columns costs less than a call for each
        flat = (slots + (k + 1) * np.arange(d)[:, None]).ravel()
        sums = np.bincount(flat, X.T.ravel(), d * (k + 1)).reshape(d, -1)
    else:
        sums = np.array([np.bincount(slots, column, k + 1) for column in X.T])
    return np.asarray(sums.T[1:], dtype=float)


def any_empty(labels: Ints, k: int) -> bool:
    """Whether a cluster has no point. A sample of the labels usually shows that none is."""
    sample = labels[:: 1 + len(labels) // 500]
    return not (np.bincount(sample, minlength=k).all() or np.bincount(labels, minlength=k).all())


def gaps_in_blocks(X: Floats, centroids: Floats, labels: Ints) -> Iterator[Floats]:
    """X − centroids[labels], a block of rows at a time."""
    for rows in runs(len(X), 1 + CACHED // X.shape[1]):
        own = centroids.take(labels[rows], axis=0)
        yield np.subtract(X[rows], own, out=own)
