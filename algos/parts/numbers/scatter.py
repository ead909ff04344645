"""Means and scatter of rows, worked out in an order that suits a tall, narrow table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algos.core.arrays import Floats, runs

BLOCK = 2**15  # numbers that stay in the processor's cache together


def blocks(X: Floats) -> list[slice]:
    """Runs of the rows of X (n, d)."""
    size = max(BLOCK // X.shape[1], 8 * X.shape[1])
    return runs(len(X), size)


def by_feature(X: Floats) -> Floats:
    """A copy of X (n, d) with a feature to a row, so that passes read memory in order."""
    Xt = np.empty(X.shape[::-1])
    for rows in blocks(X):
        Xt[:, rows] = X[rows].T
    return Xt


def centred(X: Floats) -> tuple[Floats, Floats]:
    """The mean (d,) of X (n, d), and the deviations from it with a feature to a row, (d, n)."""
    deviations = by_feature(X)
    # Measuring from a row first makes a constant exactly 0, and a large offset harmless.
    deviations -= X[0][:, None]
    shift = deviations.sum(axis=1) / len(X)
    deviations -= shift[:, None]
    return X[0] + shift, deviations


class Spread(NamedTuple):
    n: int
    mean: Floats  # (d,)
    scatter: Floats  # (d, d): the sum over the rows of (x − mean)(x − mean)ᵀ

    @classmethod
    def of(cls, X: Floats) -> "Spread":
        """Of the rows of X (n, d). With no rows, all is 0."""
        if not len(X):
            return cls(0, np.zeros(X.shape[1]), np.zeros((X.shape[1], X.shape[1])))
        mean, deviations = centred(X)
        return cls(len(X), mean, deviations.dot(deviations.T))

    @classmethod
    def joined(cls, parts: Sequence["Spread"]) -> "Spread":
        """The whole scatter is that within the parts plus that between their means."""
        sizes = np.array([part.n for part in parts], float)
        origin, n = parts[int(sizes.argmax())].mean, sum(part.n for part in parts)
        apart = np.array([part.mean for part in parts]) - origin
        shift = sizes.dot(apart) / n
        apart -= shift
        between = (apart.T * sizes).dot(apart)
        return cls(n, origin + shift, sum((part.scatter for part in parts), between))
