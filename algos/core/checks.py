"""What the algorithms ask of their input."""

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints

# Sums of squares of anything larger could overflow a float.
LARGEST = 1e100


class BadInput(ValueError):
    """Input that cannot be used. The message is one sentence that names the cause."""


def as_rows(X: ArrayLike) -> Floats:
    """X as an (n, d) array of finite floats."""
    rows = np.asarray(X, dtype=float)
    if rows.ndim != 2 or rows.size == 0:
        raise BadInput("The data must be a table with at least one row and one column.")
    if not in_range(rows):
        raise BadInput("The data holds a gap or a number beyond ±1e100.")
    return rows


def in_range(values: Floats) -> bool:
    """Whether all lie within ±LARGEST. Their sum of squares nearly always tells, in one pass."""
    flat = values.ravel(order="K")
    return bool(np.vdot(flat, flat) < LARGEST**2 / 2 or np.abs(flat).max() < LARGEST)


def as_classes(y: ArrayLike, n: int) -> Ints:
    """y as (n,) class numbers 0, 1, 2, …, of which at least two occur."""
    classes = np.asarray(y)
    if classes.shape != (n,) or classes.dtype.kind not in "iub" or (least := classes.min()) < 0:
        raise BadInput("The classes must be one whole number from 0 up for each row.")
    if least == classes.max():
        raise BadInput("The training rows hold only one class, so there is nothing to tell apart.")
    return classes.astype(np.intp)


def as_start(points: ArrayLike, name: str, k: int, d: int) -> Floats:
    """A typed start as a (k, d) array."""
    start = np.array(points, dtype=float, ndmin=2)
    if len(start) != k:
        raise BadInput(f"k is {k}, but {name} lists {len(start)}: type {k}, or change k.")
    if start.shape[1] != d:
        raise BadInput(
            f"Each of the typed {name} needs one number per feature, so {d}, not {start.shape[1]}."
        )
    return start


def distinct_rows(X: Floats, k: int, order: Ints | None = None) -> Floats:
    """The first k different rows of X, taken in the given order; shape (k, d)."""
    found: dict[tuple[float, ...], None] = {}
    for i in range(len(X)) if order is None else order:
        found[tuple(X[i].tolist())] = None
        if len(found) == k:
            return np.array(list(found))
    rows = "row" if len(found) == 1 else "rows"
    raise BadInput(f"k is {k}, but the data has only {len(found)} distinct {rows}.")


def as_distances(D: ArrayLike) -> Floats:
    """D as an (n, n) array of finite floats from 0 up."""
    matrix = as_rows(D)
    if matrix.shape[0] != matrix.shape[1] or matrix.min() < 0:
        raise BadInput("The distances must be a square table of numbers from 0 up.")
    return matrix
