"""A group of points as 2d + 1 numbers: N, SUM and SUMSQ. Adding two rows merges their groups.

A table of m summaries has shape (m, 2d + 1).
"""

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.clusters.membership import sums_by


def summarise(X: Floats, labels: Ints, m: int) -> Floats:
    """The summaries of groups 0 to m − 1 of the rows of X (n, d); label -1 is in none."""
    N = np.bincount(labels[labels >= 0], minlength=m)
    SUM, SUMSQ = sums_by(labels, X, m), sums_by(labels, X**2, m)
    return np.column_stack([N, SUM, SUMSQ])


def combined(a: Floats, b: Floats) -> Floats:
    """The summaries of groups a and b together, row by row. All (m, 2d + 1)"""
    return a + b  # N, SUM and SUMSQ each add up


def renumbered(labels: Ints) -> Ints:
    """The same groups, numbered from 0 with none empty."""
    numbers: Ints = (np.bincount(labels) > 0).cumsum()[labels] - 1
    return numbers


def parts(table: Floats) -> tuple[Floats, Floats, Floats]:
    """N (m, 1), SUM (m, d) and SUMSQ (m, d)."""
    d = table.shape[1] // 2
    return table[:, :1], table[:, 1 : d + 1], table[:, d + 1 :]


def means(table: Floats) -> Floats:
    """μ of each group and feature. (m, 2d + 1) -> (m, d)"""
    N, SUM, _ = parts(table)
    return SUM / N


def variances(table: Floats) -> Floats:
    """σ² of each group and feature. (m, 2d + 1) -> (m, d)"""
    N, SUM, SUMSQ = parts(table)
    return np.maximum(SUMSQ / N - (SUM / N) ** 2, 0)


def errors(table: Floats) -> Floats:
    """Each group's SSE, shape (m,)."""
    sse: Floats = table[:, 0] * variances(table).sum(axis=1)
    return sse


def ward_costs(N: Floats, squared: Floats) -> Floats:
    """What merging each pair adds to the SSE. Sizes N (m,), ‖μa − μb‖² (m, m) -> (m, m)"""
    N_a, N_b = N[:, None], N
    return N_a * N_b / (N_a + N_b) * squared


def cheapest_pair(costs: Floats) -> tuple[int, int]:
    """The two different groups a < b with the least of the symmetric costs (m, m)."""
    others = np.where(np.eye(len(costs), dtype=bool), np.inf, costs)
    return divmod(int(others.argmin()), len(costs))


def merge_costs(table: Floats) -> Floats:
    """Ward's cost for each pair of summaries; (m, m), infinite on the diagonal."""
    centres = means(table)
    centres = centres - centres[0]
    products = centres @ centres.T  # exactly symmetric, which `paired` relies on
    lengths = products.diagonal()
    costs = ward_costs(table[:, 0], lengths[:, None] + lengths - 2 * products)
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
        costs = merge_costs(table)
        tight = joint_variances(table[:, 0], errors(table), costs) <= limit
        if tight.any():
            table, now = paired(table, *partners(np.where(tight, costs, np.inf)), len(table))
        elif len(table) > most:
            table, now = paired(table, *partners(costs), len(table) - most)
        else:
            break
        place = now[place]
    return table, place


def joint_variances(N: Floats, sse: Floats, costs: Floats) -> Floats:
    """Σ σ² of each pair of groups as one. Sizes N (m,), sse (m,), Ward's costs (m, m) -> (m, m)"""
    return (sse[:, None] + sse + costs) / (N[:, None] + N)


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
    b = partner[a]
    rows[b] = a
    joint = table.copy()
    joint[a] = combined(table[a], table[b])
    return np.delete(joint, b, axis=0), renumbered(rows)


def is_untypical(sample: Floats, whole: Floats) -> bool:
    """Whether the sample's mean is farther from the whole's than chance would put it."""
    some, every = sample.sum(axis=0)[None], whole.sum(axis=0)[None]
    allowed = variances(every) * max(25 / some[0, 0], 0.01)  # five standard errors
    return bool(((means(some) - means(every)) ** 2 > allowed).any())
