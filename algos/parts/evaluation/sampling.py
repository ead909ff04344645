"""Seeded, stratified choices of rows."""

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Ints, Mask


def stratified(groups: Ints, size: int, rng: Generator) -> Mask:
    """Choose `size` of the rows, from each group in proportion and at least one from each.

    `groups` (n,) are numbered from 0. If there are more groups than `size`, each gives one row.
    """
    counts = np.bincount(groups)
    due = counts * size / len(groups)
    quota = np.maximum(due.astype(int), counts > 0)
    while quota.sum() < size:
        quota[(due - quota).argmax()] += 1
    while quota.sum() > size and quota.max() > 1:
        quota[np.where(quota > 1, due - quota, np.inf).argmin()] -= 1

    shuffled = rng.permutation(len(groups))
    by_group = shuffled[groups[shuffled].argsort(kind="stable")]
    rank = np.arange(len(groups)) - np.repeat(counts.cumsum() - counts, counts)
    chosen = np.zeros(len(groups), dtype=bool)
    chosen[by_group] = rank < np.repeat(quota, counts)
    return chosen


def train_test_split(y: Ints, test_share: float, rng: Generator) -> Mask:
    """Which rows (n,) to train on. Each class keeps its share, and at least one training row."""
    return stratified(y, len(y) - round(len(y) * test_share), rng)


def holds_out(y: Ints, test_share: float) -> bool:
    """Whether `train_test_split` would leave any row to test on."""
    return round(len(y) * test_share) > 0 and int(np.bincount(y).max()) > 1
