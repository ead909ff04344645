"""A group of points as 2d + 1 numbers: N, SUM and SUMSQ. Adding two rows merges their groups.

A table of m summaries has shape (m, 2d + 1).
"""

import numpy as np

from algos.arrays import Floats, Ints
from algos.membership import sums_by


def summarise(X: Floats, labels: Ints, m: int) -> Floats:
    """The summaries of groups 0 to m − 1 of the rows of X (n, d); label -1 is in none."""
    n, d = X.shape
    singles = np.empty((2 * d + 1, n)).T  # a point is a summary with N = 1
    singles[:, 0], singles[:, 1 : d + 1] = 1, X
    np.square(singles[:, 1 : d + 1], out=singles[:, d + 1 :])
    return sums_by(labels, singles, m)


def renumbered(labels: Ints) -> Ints:
    """The same groups, numbered from 0 with none empty."""
    numbers: Ints = (np.bincount(labels) > 0).cumsum()[labels] - 1
    return numbers


def parts(table: Floats) -> tuple[Floats, Floats, Floats]:
    """N (m, 1), SUM (m, d) and SUMSQ (m, d)."""
    d = table.shape[1] // 2
    return table[:, :1], table[:, 1 : d + 1], table[:, d + 1 :]


def means(table: Floats) -> Floats:
    N, SUM, _ = parts(table)
    return SUM / N


def variances(table: Floats) -> Floats:
    N, SUM, SUMSQ = parts(table)
    spread: Floats = np.maximum(SUMSQ / N - (SUM / N) ** 2, 0)
    return spread


def errors(table: Floats) -> Floats:
    """Each group's SSE, shape (m,)."""
    sse: Floats = table[:, 0] * variances(table).sum(axis=1)
    return sse


def merge_costs(table: Floats) -> Floats:
    """What merging each pair adds to the SSE (Ward's cost); (m, m), infinite on the diagonal."""
    N, centres = table[:, :1], means(table)
    centres = centres - centres[0]
    costs: Floats = centres @ centres.T  # exactly symmetric, which `paired` relies on
    halves = costs.diagonal() / 2
    np.subtract(halves[:, None] + halves, costs, out=costs)
    costs /= 0.5 / N + 0.5 / N.T
    # Keep seven digits, so that rounding, which differs between processors, breaks no tie.
    bits = costs.view(np.int64)
    bits += 2**27
    bits &= -(2**28)
    np.fill_diagonal(costs, np.inf)
    return costs


def merged(table: Floats, limit: float, most: int) -> tuple[Floats, Ints]:
    """Merge the closest pairs whose joint variance is within `limit`, and any pairs while there
    are over `most` groups. Returns the new table and each old row's place in it."""
    place = np.arange(len(table))
    while len(table) > 1:
        costs, sse, N = merge_costs(table), errors(table), table[:, :1]
        tight = (sse[:, None] + sse + costs) / (N + N.T) <= limit
        if tight.any():
            table, now = paired(table, *partners(np.where(tight, costs, np.inf)), len(table))
        elif len(table) > most:
            table, now = paired(table, *partners(costs), len(table) - most)
        else:
            break
        place = now[place]
    return table, place


def partners(costs: Floats) -> tuple[Ints, Floats]:
    """Each group's cheapest partner, and that cost."""
    partner = costs.argmin(axis=1)
    return partner, costs[np.arange(len(costs)), partner]


def paired(table: Floats, partner: Ints, least: Floats, few: int) -> tuple[Floats, Ints]:
    """Merge the pairs that are each other's cheapest partner, among the `few` groups that are
    cheapest to merge. Returns the new table and each old row's place in it."""
    rows = np.arange(len(table))
    a = least.argsort(kind="stable")[:few]
    a = a[(partner[partner[a]] == a) & (a < partner[a]) & (least[a] < np.inf)]
    rows[partner[a]] = a
    joint = table.copy()
    joint[a] += table[partner[a]]
    return np.delete(joint, partner[a], axis=0), renumbered(rows)


def mahalanobis(X: Floats, centres: Floats, spreads: Floats) -> Floats:
    """Squared, from each centre (k, d), with those variances (k, d), to each row of X; (k, n).

    Multiplied out, it loses no more digits than the variances did, which came from SUMSQ.
    """
    table: Floats = 1 / spreads @ (X * X).T
    table -= 2 * centres / spreads @ X.T
    table += (centres**2 / spreads).sum(axis=1, keepdims=True)
    return table


def is_untypical(sample: Floats, whole: Floats) -> bool:
    """Whether the sample's mean is farther from the whole's than chance would put it."""
    some, every = sample.sum(axis=0)[None], whole.sum(axis=0)[None]
    allowed = variances(every) * max(25 / some[0, 0], 0.01)  # five standard errors
    return bool(((means(some) - means(every)) ** 2 > allowed).any())
