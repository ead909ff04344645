"""Two columns: checked, measured from their means, cut for a table, and taken a batch at a time."""

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput, as_rows
from algos.discretisation import cut_points
from algos.parts.numbers.scatter import by_feature

MAX_CELLS = 4_000_000  # in a table of counts


def as_columns(X: ArrayLike) -> Floats:
    """(n, 2) -> (2, n)"""
    columns = by_feature(as_rows(X))
    if len(columns) != 2 or (columns.min(axis=1) == columns.max(axis=1)).any():
        raise BadInput("Correlation needs two columns, neither of them constant.")
    return columns


def deviations(columns: Floats, means: Floats) -> Floats:
    """(2, n). A value that equals its mean but for rounding, as 0.2 among 0.1 and 0.3, gets 0."""
    gaps: Floats = columns - means[:, None]
    gaps[np.abs(gaps) < 1e-15 * np.abs(columns).max(axis=1, keepdims=True)] = 0
    return gaps


def stops(n: int) -> list[int]:
    """Up to 30 terms are added singly; of more, the first 8 are, then ever larger batches."""
    if n <= 30:
        return list(range(1, n + 1))
    return [*range(1, 8), *(round(8 * (n / 8) ** (k / 8)) for k in range(9))]


def table_cuts(
    columns: Floats, categorical: tuple[bool, ...], count: int, method: str
) -> tuple[Floats, ...]:
    """For x and for y. χ² divides by the totals, so beside a category no bin is left empty."""
    if not any(categorical):
        return tuple(cuts_of(values, count, method) for values in columns)
    x, y = (
        np.unique(values)[:-1] if coded else between_rows(values, cuts_of(values, count, method))
        for values, coded in zip(columns, categorical, strict=True)
    )
    A, B = len(x) + 1, len(y) + 1
    if min(A, B) < 2:
        raise BadInput("Nearly all the numbers are equal, so they share one bin: cut by width.")
    if A * B > MAX_CELLS:
        raise BadInput(
            f"A table of {A:,} by {B:,} categories would pass the limit of {MAX_CELLS:,} cells."
        )
    return x, y


def between_rows(values: Floats, cuts: Floats) -> Floats:
    """The cuts that are left when each empty bin joins the next."""
    filled = np.flatnonzero(np.bincount(bin_numbers(values, cuts)))
    return cuts[filled[:-1]]


def cuts_of(values: Floats, count: int, method: str) -> Floats:
    """The cut points of unsorted values. Equal widths depend on the two ends alone."""
    ordered = np.array([values.min(), values.max()]) if method == "width" else np.sort(values)
    return cut_points(ordered, count, method)


def bin_numbers(values: Floats, cuts: Floats) -> Ints:
    """How many cuts lie below each value. With a few, comparing beats searching."""
    if len(cuts) > 16:
        return cuts.searchsorted(values)
    below: Ints = (values > cuts[:, None]).sum(axis=0, dtype=np.int16)
    return below
