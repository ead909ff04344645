"""How much two columns depend on each other, whether they hold numbers or categories.

Each measure takes the rows in which both are known, and gives None if either is constant there.
"""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc

from algos.core.arrays import Floats, Ints
from algos.correlation import entropy, mutual_information, pearson
from algos.discretisation import cut_points
from stepmine.look.variables import Variable
from viz.text import settled

BINS = 4  # of equal frequency, for mutual information


class Measured(NamedTuple):
    symbol: str
    value: float
    n: int
    p: float  # the chance of so large a value between independent columns
    terms: tuple[float, ...]  # that its formula takes


def pearson_r(x: Floats, y: Floats) -> Measured:
    dx, dy = x - x.mean(), y - y.mean()
    xx, yy = float(dx @ dx), float(dy @ dy)
    xy = settled(float(dx @ dy), math.sqrt(xx) * math.sqrt(yy))
    r = pearson(xy, xx, yy)
    return Measured("r", r, len(x), chance_of_share(r**2, len(x), 2), (xy, xx, yy))


def correlation_ratio(codes: Ints, y: Floats) -> Measured:
    """η: the root of the share of y's variance that lies between the categories' means."""
    dy, sizes = y - y.mean(), np.bincount(codes)
    sums, sizes = np.bincount(codes, dy)[sizes > 0], sizes[sizes > 0]
    total = float(dy @ dy)
    between = min(settled(float((sums**2 / sizes).sum()), total), total)
    p = chance_of_share(between / total, len(y), len(sizes))
    return Measured("η", math.sqrt(between / total), len(y), p, (between, total))


def chance_of_share(share: float, n: int, k: int) -> float:
    """The F test that k fitted numbers explain this share of the variance of n values."""
    if n <= k or share >= 1:
        return float(n <= k)
    return float(fdtrc(k - 1, n - k, share / (k - 1) / ((1 - share) / (n - k))))


def contingency(a: Ints, b: Ints) -> Ints:
    """The rows with each pair of codes, less the codes that do not occur."""
    across = b.max() + 1
    counts = np.bincount(a * across + b, minlength=(a.max() + 1) * across).reshape(-1, across)
    return counts[counts.any(axis=1)][:, counts.any(axis=0)]


def chi_squared(counts: Ints) -> tuple[float, float]:
    """χ² without a continuity correction, and its p."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    total = float(((counts - expected) ** 2 / expected).sum())
    return total, float(chdtrc((counts.shape[0] - 1) * (counts.shape[1] - 1), total))


def cramers_v(a: Ints, b: Ints) -> Measured:
    counts = contingency(a, b)
    (total, p), n, k = chi_squared(counts), len(a), min(counts.shape)
    return Measured("V", min(math.sqrt(total / (n * (k - 1))), 1), n, p, (total, k))


def symmetric_uncertainty(a: Ints, b: Ints) -> Measured | None:
    counts = contingency(a, b)
    if min(counts.shape) < 2:
        return None
    Hx, Hy, Hxy = entropy(counts.sum(axis=1)), entropy(counts.sum(axis=0)), entropy(counts)
    share = min(2 * mutual_information(Hx, Hy, Hxy) / (Hx + Hy), 1)
    return Measured("U", share, len(a), chi_squared(counts)[1], (Hx, Hy, Hxy))


def ranks(order: Floats) -> Floats:
    """From 1, with ties sharing their mean rank. `order` (n,) holds whole numbers from 0."""
    codes = order.astype(np.intp)
    counts = np.bincount(codes)
    found: Floats = (counts.cumsum() - (counts - 1) / 2)[codes]
    return found


def by_kind(x: Floats, y: Floats, coded: tuple[bool, bool]) -> Measured:
    match coded:
        case True, True:
            return cramers_v(x.astype(np.intp), y.astype(np.intp))
        case True, False:
            return correlation_ratio(x.astype(np.intp), y)
        case False, True:
            return correlation_ratio(y.astype(np.intp), x)
    return pearson_r(x, y)


def by_rank(x: Floats, y: Floats, coded: tuple[bool, bool]) -> Measured:
    return pearson_r(ranks(x), ranks(y))._replace(symbol="ρ")


def by_information(x: Floats, y: Floats, coded: tuple[bool, bool]) -> Measured | None:
    def codes(values: Floats, is_coded: bool) -> Ints:
        if is_coded:
            return values.astype(np.intp)
        cuts = cut_points(np.sort(values), BINS, "frequency")
        below: Ints = (values > cuts[:, None]).sum(axis=0)
        return below

    return symmetric_uncertainty(*map(codes, (x, y), coded))


class Measure(NamedTuple):
    title: str
    of: Callable[[Floats, Floats, tuple[bool, bool]], Measured | None]
    ranked: bool = False  # it takes only numbers, and only their order


MEASURES = {
    "kind": Measure("Pearson's r, η or Cramér's V, by kind", by_kind),
    "rank": Measure("Spearman's ρ, for numbers", by_rank, ranked=True),
    "information": Measure("Mutual information, from 0 to 1", by_information),
}


def dependences(columns: Sequence[Variable], measure: str) -> dict[tuple[int, int], Measured]:
    """For each pair of places i < j that has a value."""
    how, found = MEASURES[measure], {}
    known = [~np.isnan(column.values) for column in columns]
    values = [
        column.known.searchsorted(column.values).astype(float) if how.ranked else column.values
        for column in columns
    ]
    for i, j in combinations(range(len(columns)), 2):
        both = known[i] & known[j]
        x, y = (values[i], values[j]) if both.all() else (values[i][both], values[j][both])
        if len(x) and x.min() < x.max() and y.min() < y.max():
            coded = columns[i].levels is not None, columns[j].levels is not None
            if measured := how.of(x, y, coded):
                found[i, j] = measured
    return found
