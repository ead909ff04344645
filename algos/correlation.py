"""How two columns depend: Pearson's r for numbers, χ² for categories, and mutual information."""

from itertools import pairwise
from math import sqrt
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput
from algos.core.params import Whole, checked, evenly
from algos.core.steps import Steps
from algos.discretisation import Method
from algos.parts.numbers.paired_columns import (
    as_columns,
    bin_numbers,
    deviations,
    stops,
    table_cuts,
)

PSEUDOCODE = """
find the means of x and y                      # centre?
for each point, dx and dy from the means       # add?
  add dx×dy, dx², dy² to Sxy, Sxx, Syy         # add?
r = Sxy / √(Sxx × Syy)                         # divide?
cut numbers into bins; count each cell         # bin
E = row total × column total / n               # expect?
for each cell, add (O − E)² / E to χ²          # cell?
find the degrees of freedom, and p             # test?
V = √(χ² / (n × (shorter side − 1)))           # strength?
find the entropies H(x), H(y), H(x, y)         # entropy
I = H(x) + H(y) − H(x, y)                      # information
"""

Bins = Annotated[
    int,
    Whole(
        "Bins per feature",
        "How many ranges a number is cut into, for the table of counts.",
        2,
        12,
        evenly(2, 10),
    ),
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


class ChiSquared(NamedTuple):
    """Over the cells before `stop`, read row by row; the latest step added those from `start`."""

    start: int = 0
    stop: int = 0
    total: float = 0.0
    df: int = 0
    p: float = 1.0
    V: float = 0.0


class Dependence(NamedTuple):
    # Only for two numbers:
    means: Floats = np.zeros(0)  # (2,)
    sums: Sums = Sums()
    r: float = 0.0
    # For any two columns:
    cuts: tuple[Floats, ...] = ()  # for x and for y; a category is cut after each of its codes
    counts: Ints = np.zeros((0, 0), int)  # (x bins, y bins)
    entropies: tuple[float, ...] = ()  # H(x), H(y) and H(x, y), in bits
    information: float = 0.0
    # Only if one is a category:
    expected: Floats = np.zeros((0, 0))  # (x bins, y bins)
    chi2: ChiSquared = ChiSquared()


@checked
def correlation(
    X: ArrayLike,
    categorical: tuple[bool, ...] = (False, False),
    *,
    count: Bins = 4,
    method: Method = "width",
) -> Steps[Dependence, Dependence]:
    """How the two columns of X (n, 2) depend on each other. A `categorical` one holds codes."""
    x, y = columns = as_columns(X)
    state = Dependence()
    if not any(categorical):
        state = yield from straight_line(columns)

    cuts = table_cuts(columns, categorical, count, method)
    counts = cell_counts(x, y, *cuts)
    state = state._replace(cuts=cuts, counts=counts)
    yield "bin", state

    if any(categorical):
        state = yield from chi_squared_test(state)

    Hx = entropy(counts.sum(axis=1))
    Hy = entropy(counts.sum(axis=0))
    Hxy = entropy(counts)
    state = state._replace(entropies=(Hx, Hy, Hxy))
    yield "entropy", state

    shared = mutual_information(Hx, Hy, Hxy)
    state = state._replace(information=shared)
    yield "information", state
    return state


def straight_line(columns: Floats) -> Steps[Dependence, Dependence]:
    """Pearson's r of two numbers. columns (2, n)"""
    x, y = columns
    n = len(x)
    means = np.array([x.sum() / n, y.sum() / n])
    yield "centre", Dependence(means)

    dx, dy = deviations(columns, means)  # x and y less their means
    totals = np.zeros(4)
    for start, stop in pairwise([0, *stops(n)]):
        totals += sums_of_products(dx[start:stop], dy[start:stop])
        S = Sums(start, stop, *totals.tolist())
        yield "add", Dependence(means, S)

    if not min(S.xx, S.yy):
        raise BadInput("The values differ so little that their squares vanish: scale them.")
    state = Dependence(means, S, pearson(S.xy, S.xx, S.yy))
    yield "divide", state
    return state


def chi_squared_test(state: Dependence) -> Steps[Dependence, Dependence]:
    """How far the table of counts lies from what independence would give."""
    observed = state.counts
    expected = expected_counts(observed)
    state = state._replace(expected=expected)
    yield "expect", state

    total = 0.0
    for start, stop in pairwise([0, *stops(observed.size)]):
        cells = slice(start, stop)  # one at a time, at first
        terms = chi_squared_terms(observed.flat[cells], expected.flat[cells])
        total += float(terms.sum())
        chi2 = ChiSquared(start, stop, total)
        yield "cell", state._replace(chi2=chi2)

    df = degrees_of_freedom(*observed.shape)
    p = float(chdtrc(df, total))  # the χ² curve's area beyond the total
    chi2 = chi2._replace(df=df, p=p)
    yield "test", state._replace(chi2=chi2)

    V = cramers_v(total, observed.sum(), *observed.shape)
    state = state._replace(chi2=chi2._replace(V=V))
    yield "strength", state
    return state


def sums_of_products(dx: Floats, dy: Floats) -> tuple[float, float, float, float]:
    """The positive and the negative part of Sxy, then Sxx and Syy. dx and dy are (n,)."""
    areas = dx * dy  # Sxy is the sum of these
    positive = np.maximum(areas, 0).sum()
    negative = np.minimum(areas, 0).sum()
    Sxx, Syy = dx.dot(dx), dy.dot(dy)
    return positive, negative, Sxx, Syy


def pearson(Sxy: float, Sxx: float, Syy: float) -> float:
    """r, from the three sums."""
    r = Sxy / (sqrt(Sxx) * sqrt(Syy))
    return min(max(r, -1.0), 1.0)  # beyond these is rounding


def cell_counts(x: Floats, y: Floats, x_cuts: Floats, y_cuts: Floats) -> Ints:
    """The points in each cell. x and y (n,), cuts (A − 1,) and (B − 1,) -> (A, B)"""
    a, b = bin_numbers(x, x_cuts), bin_numbers(y, y_cuts)
    A, B = len(x_cuts) + 1, len(y_cuts) + 1
    cell = a.astype(int) * B + b
    return np.bincount(cell, minlength=A * B).reshape(A, B)


def expected_counts(observed: Ints) -> Floats:
    """What each cell would hold on average, if x and y were independent. (A, B) -> (A, B)"""
    row_totals, column_totals = observed.sum(axis=1), observed.sum(axis=0)
    n: int = observed.sum()
    expected: Floats = np.outer(row_totals, column_totals) / n
    return expected


def chi_squared_terms(observed: Ints, expected: Floats) -> Floats:
    """What each cell adds to χ². All three have one shape."""
    return (observed - expected) ** 2 / expected


def degrees_of_freedom(A: int, B: int) -> int:
    """The cells of an A × B table that can be filled freely, given its totals."""
    return (A - 1) * (B - 1)


def cramers_v(chi2: float, n: int, A: int, B: int) -> float:
    """The strength of the dependence in an A × B table of n rows, from 0 to 1."""
    V = sqrt(chi2 / (n * (min(A, B) - 1)))
    return min(V, 1.0)  # beyond this is rounding


def entropy(counts: Ints) -> float:
    """H in bits, of counts of any shape."""
    p = counts[counts > 0] / counts.sum()  # empty cells add nothing
    return float(p @ np.log2(1 / p))  # −Σ p log₂ p


def mutual_information(Hx: float, Hy: float, Hxy: float) -> float:
    """I in bits, from the three entropies."""
    shared = Hx + Hy - Hxy
    return shared if shared > 1e-13 else 0.0  # less is rounding
