"""Distances between rows, and who is nearest."""

from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from scipy.spatial.distance import cdist

from algos.core.arrays import Floats, Ints

METRICS: dict[str, Literal["euclidean", "sqeuclidean", "cityblock"]] = {
    "euclidean": "euclidean",
    "squared": "sqeuclidean",
    "manhattan": "cityblock",
}


def distances(A: Floats, X: Floats, metric: str = "euclidean", out: Floats | None = None) -> Floats:
    """From each row of A (k, d) to each row of X (n, d); shape (k, n).

    Differences are taken before squaring, so ties and large offsets come out as they do by hand.
    Besides `METRICS` there are `hamming`, the number of features that differ, and `cosine`, one
    less the cosine of the angle. A row of zeros has no angle, and is at cosine distance 1.
    """
    if metric == "hamming":
        table = cdist(A, X, "hamming", out=out)
        np.rint(table * X.shape[1], out=table)
        return table
    if metric == "cosine":
        # Half the squared distance between unit rows, which keeps small angles exact.
        table = cdist(unit_rows(A), unit_rows(X), "sqeuclidean", out=out)
        table /= 2
        table[table < 1e-28] = 0  # the same direction, but for rounding
        table[~A.any(axis=1)] = table[:, ~X.any(axis=1)] = 1
        return table
    return cdist(A, X, METRICS[metric], out=out)


def squared_distances(X: Floats, centres: Floats) -> Floats:
    """From each row of X (n, d) to each centre (k, d); shape (n, k)."""
    return distances(centres, X, "squared").T  # SciPy is far quicker with the long side last


def rough_squared(A: Floats, X: Floats) -> Floats:
    """Squared distances (k, n), for where ties do not matter. With many features, far quicker."""
    if X.shape[1] < 16 or len(A) < 16:
        return distances(A, X, "squared")
    middle = np.median(A[:15], axis=0)
    A, X = A - middle, X - middle
    table: Floats = (A**2).sum(axis=1)[:, None] + (X**2).sum(axis=1) - 2 * (A @ X.T)
    return np.maximum(table, 0)


def argmin(table: Floats, axis: Literal[0, 1]) -> Ints:
    """`table.argmin(axis)`, but quick along a short axis, and in small integers."""
    return nearest(table.T if axis else table)[0]


def unit_rows(X: Floats) -> Floats:
    """Each row divided by its length; a row of zeros stays as it is."""
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    units: Floats = X / np.where(lengths > 0, lengths, 1)
    return units


def nearest(table: Floats) -> tuple[Ints, Floats]:
    """For each column of a (k, n) table: the first row that holds its minimum, and that minimum.

    This is argmin(axis=0), which NumPy does ten times slower on a wide table. A stack of
    tables gives a stack of answers.
    """
    k = table.shape[-2]
    least = table.min(axis=-2)
    countdown = np.arange(k, 0, -1, dtype=np.int8 if k < 128 else np.int32)[:, None]
    return k - ((table == least[..., None, :]).view(np.int8) * countdown).max(axis=-2), least


class Dissimilarities(Protocol):
    """A symmetric (n, n) matrix that can be read row by row. An array is one."""

    def __len__(self) -> int: ...

    def __getitem__(self, i: int, /) -> Floats: ...


@dataclass(frozen=True)
class Pairwise:
    """The distances between the rows of X (n, d), worked out a row at a time to save memory."""

    X: Floats
    metric: str = "euclidean"

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, i: int, /) -> Floats:
        row: Floats = distances(self.X[i][None], self.X, self.metric)[0]
        return row
