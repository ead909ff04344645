"""Two measures of dependence: Pearson's r, and mutual information from a binned table."""

from itertools import pairwise
from math import sqrt
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints
from algos.checks import BadInput, as_rows
from algos.discretisation import Method, cut_points
from algos.params import Whole, checked, evenly
from algos.scatter import by_feature
from algos.steps import Steps

PSEUDOCODE = """
find the means of x and y                      # centre
for each point, dx and dy from the means
  add dx×dy, dx², dy² to Sxy, Sxx, Syy         # add
r = Sxy / √(Sxx × Syy)                         # divide
cut x and y into bins; count each cell         # bin
find the entropies H(x), H(y), H(x, y)         # entropy
I = H(x) + H(y) − H(x, y)                      # information
"""

Bins = Annotated[
    int, Whole("Bins per feature", "For the table behind mutual information.", 2, 12, evenly(2, 10))
]


class Sums(NamedTuple):
    """Over the rows before `stop`; the latest step added those from `start`."""

    start: int = 0
    stop: int = 0
    agreeing: float = 0.0  # the sum of the positive products
    opposing: float = 0.0  # and of the negative ones
    xx: float = 0.0
    yy: float = 0.0

    @property
    def xy(self) -> float:
        total = self.agreeing + self.opposing
        return total if abs(total) > 1e-13 * self.agreeing else 0.0  # the rest is rounding


class Dependence(NamedTuple):
    means: Floats  # (2,)
    sums: Sums = Sums()
    r: float = 0.0
    cuts: tuple[Floats, ...] = ()  # for x and for y
    counts: Ints = np.zeros((0, 0), int)  # (x bins, y bins)
    entropies: tuple[float, ...] = ()  # H(x), H(y) and H(x, y), in bits
    information: float = 0.0


@checked
def correlation(
    X: ArrayLike, *, count: Bins = 4, method: Method = "width"
) -> Steps[Dependence, Dependence]:
    """How the two columns of X (n, 2) depend on each other."""
    columns = by_feature(as_rows(X))
    ends = np.array([columns.min(axis=1), columns.max(axis=1)]).T
    if len(columns) != 2 or (ends[:, 0] == ends[:, 1]).any():
        raise BadInput("Correlation needs two columns of numbers, neither of them constant.")
    n = columns.shape[1]
    means = columns.sum(axis=1) / n
    yield "centre", Dependence(means)

    dx, dy = deviations(columns, means)
    products = dx * dy
    terms = np.array([np.maximum(products, 0), np.minimum(products, 0), dx * dx, dy * dy])
    totals = np.zeros(4)
    for start, stop in pairwise([0, *stops(n)]):
        totals += terms[:, start:stop].sum(axis=1)
        sums = Sums(start, stop, *totals.tolist())
        yield "add", Dependence(means, sums)

    if not min(sums.xx, sums.yy):
        raise BadInput("The values differ so little that their squares vanish: scale them.")
    r = sums.xy / (sqrt(sums.xx) * sqrt(sums.yy))
    state = Dependence(means, sums, min(max(r, -1.0), 1.0))
    yield "divide", state

    # Equal widths depend on the two ends alone.
    ordered = ends if method == "width" else np.sort(columns)
    cuts = tuple(cut_points(values, count, method) for values in ordered)
    across, up = map(bin_numbers, columns, cuts)
    shape = len(cuts[0]) + 1, len(cuts[1]) + 1
    counts = np.bincount(across * shape[1] + up, minlength=shape[0] * shape[1]).reshape(shape)
    state = state._replace(cuts=cuts, counts=counts)
    yield "bin", state

    hx, hy, hxy = entropy(counts.sum(axis=1)), entropy(counts.sum(axis=0)), entropy(counts)
    state = state._replace(entropies=(hx, hy, hxy))
    yield "entropy", state

    shared = hx + hy - hxy
    state = state._replace(information=shared if shared > 1e-13 else 0.0)
    yield "information", state
    return state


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


def bin_numbers(values: Floats, cuts: Floats) -> Ints:
    """How many cuts lie below each value. With so few, comparing beats searching."""
    below: Ints = (values > cuts[:, None]).sum(axis=0, dtype=np.int16)
    return below


def entropy(counts: Ints) -> float:
    """In bits. An empty cell adds nothing."""
    p = counts[counts > 0] / counts.sum()
    return float(p @ np.log2(1 / p))
