"""Two columns of numbers: checked, measured from their means, and taken a batch at a time."""

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput, as_rows
from algos.discretisation import cut_points
from algos.parts.numbers.scatter import by_feature


def as_columns(X: ArrayLike) -> Floats:
    """(n, 2) -> (2, n)"""
    columns = by_feature(as_rows(X))
    if len(columns) != 2 or (columns.min(axis=1) == columns.max(axis=1)).any():
        raise BadInput("Correlation needs two columns of numbers, neither of them constant.")
    return columns


def deviations(columns: Floats, means: Floats) -> Floats:
    """(2, n). A value that equals its mean but for rounding, as 0.2 among 0.1 and 0.3, gets 0."""
    gaps: Floats = columns - means[:, None]
    gaps[np.abs(gaps) < 1e-15 * np.abs(columns).max(axis=1, keepdims=True)] = 0
    return gaps


def stops(n: int) -> list[int]:
    """Up to 30 rows are added one at a time; of more, the first 8 are, then ever larger batches."""
    if n <= 30:
        return list(range(1, n + 1))
    return [*range(1, 8), *(round(8 * (n / 8) ** (k / 8)) for k in range(9))]


def cuts_of(values: Floats, count: int, method: str) -> Floats:
    """The cut points of unsorted values. Equal widths depend on the two ends alone."""
    ordered = np.array([values.min(), values.max()]) if method == "width" else np.sort(values)
    return cut_points(ordered, count, method)


def bin_numbers(values: Floats, cuts: Floats) -> Ints:
    """How many cuts lie below each value. With so few, comparing beats searching."""
    below: Ints = (values > cuts[:, None]).sum(axis=0, dtype=np.int16)
    return below
