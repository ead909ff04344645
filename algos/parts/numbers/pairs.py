"""Reading all the distances between pairs of rows, a block at a time."""

from collections.abc import Iterator

import numpy as np

from algos.core.arrays import Floats
from algos.parts.numbers.distances import Dissimilarities, Pairwise, distances

MAX_HELD = 1500  # rows, whose matrix takes 18 MB
BLOCK = 64  # rows


def held(D: Dissimilarities) -> Dissimilarities:
    """As an array if that is small, because its rows are then quicker to read."""
    if isinstance(D, Pairwise) and len(D) <= MAX_HELD:
        return distances(D.X, D.X, D.metric)
    return D


def upper_blocks(D: Dissimilarities) -> Iterator[tuple[int, Floats]]:
    """Each run of rows from the diagonal rightward, with the number of its first row and column."""
    for first in range(0, len(D), BLOCK):
        if isinstance(D, Pairwise):
            yield first, distances(D.X[first : first + BLOCK], D.X[first:], D.metric)
        elif isinstance(D, np.ndarray):
            yield first, D[first : first + BLOCK, first:]
        else:
            yield first, np.array([D[i][first:] for i in range(len(D))[first : first + BLOCK]])


def largest_rightward(D: Dissimilarities) -> Floats:
    """Each row's largest distance (n,), skipping pairs that an earlier block of rows holds."""
    return np.concatenate([block.max(axis=1) for _, block in upper_blocks(D)])


def farthest_pair(D: Dissimilarities) -> tuple[int, int]:
    """Of pairs that tie, the one with the earliest row."""
    i = int(largest_rightward(D).argmax())  # D's largest is in row i
    return i, int(D[i].argmax())
