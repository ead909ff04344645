"""Many labellings of one photo as few grids of bytes.

From round to round most pixels keep their cluster, so they have few different histories. One grid
numbers the histories, and each round needs only a short table from history to cluster.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algos.core.arrays import Ints
from viz.marks import Array

BYTE = 256


class Coded(NamedTuple):
    """`clusters[grid]` is the labelling."""

    grid: Array
    clusters: Ints


def coded(labellings: Sequence[Ints]) -> list[Coded]:
    """Each labelling (h, w), whose labels are below 256, with neighbours sharing their grid."""
    found: list[Coded] = []
    while rest := labellings[len(found) :]:
        histories, count = rest[0].astype(np.intp), 1
        for labels in rest[1:]:
            longer = histories * BYTE + labels
            seen = np.flatnonzero(np.bincount(longer.ravel()))
            if len(seen) > BYTE:
                break
            numbers = np.empty(seen[-1] + 1, np.intp)
            numbers[seen] = np.arange(len(seen))
            histories, count = numbers[longer], count + 1
        example = np.zeros(histories.max() + 1, np.intp)  # a pixel with each history
        example[histories.ravel()] = np.arange(histories.size)
        grid = histories.astype(np.uint8)
        found += [Coded(grid, labels.ravel()[example]) for labels in rest[:count]]
    return found
