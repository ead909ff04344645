"""Dealing rows into folds."""

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Ints
from algos.core.checks import BadInput


def deal(n: int, folds: int, rng: Generator, classes: Ints | None = None) -> Ints:
    """Each row's fold (n,), from 0; with fewer rows than folds, one row each.

    Sizes differ by at most one. Given `classes` (n,), so do each class's counts.
    """
    if n < 2:
        raise BadInput("Validation needs at least two training rows.")
    order = rng.permutation(n)
    if classes is not None:
        order = order[classes[order].argsort(kind="stable")]
    fold = np.empty(n, np.intp)
    fold[order] = np.arange(n) % folds
    return fold
