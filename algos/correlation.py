"""Two measures of dependence: Pearson's r, and mutual information from a binned table."""

from itertools import pairwise
from math import sqrt
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput
from algos.core.params import Whole, checked, evenly
from algos.core.steps import Steps
from algos.discretisation import Method
from algos.parts.numbers.paired_columns import as_columns, bin_numbers, cuts_of, deviations, stops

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
    x, y = columns = as_columns(X)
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

    cuts = cuts_of(x, count, method), cuts_of(y, count, method)
    counts = cell_counts(x, y, *cuts)
    state = state._replace(cuts=cuts, counts=counts)
    yield "bin", state

    Hx = entropy(counts.sum(axis=1))
    Hy = entropy(counts.sum(axis=0))
    Hxy = entropy(counts)
    state = state._replace(entropies=(Hx, Hy, Hxy))
    yield "entropy", state

    shared = mutual_information(Hx, Hy, Hxy)
    state = state._replace(information=shared)
    yield "information", state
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
    cell = a * B + b
    return np.bincount(cell, minlength=A * B).reshape(A, B)


def entropy(counts: Ints) -> float:
    """H in bits, of counts of any shape."""
    p = counts[counts > 0] / counts.sum()  # empty cells add nothing
    return float(p @ np.log2(1 / p))  # −Σ p log₂ p


def mutual_information(Hx: float, Hy: float, Hxy: float) -> float:
    """I in bits, from the three entropies."""
    shared = Hx + Hy - Hxy
    return shared if shared > 1e-13 else 0.0  # less is rounding
