"""DBSCAN: clusters spread from point to point wherever the points lie densely enough."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import as_rows
from algos.core.params import Real, Whole, checked, evenly
from algos.core.radius import FACTORS, Radius, tidy
from algos.core.steps import Steps
from algos.parts.clusters.neighbourhoods import RIM, FreePoints, kth_distances, nearest_within

PSEUDOCODE = """
find each point's k-distance                   # measure
core points have k or more within ε            # core
for each core point not yet in a cluster
  start a cluster; it is the frontier          # seed
  until the frontier is empty
    add the free points within ε of it         # grow
    the core ones are the new frontier         # grow close
call the points left over noise                # noise
"""

Eps = Annotated[
    float | None,
    Radius(
        "Radius, ε",
        "Points this near are neighbours, in the data's units. If left empty, it is read off "
        "the k-distance plot.",
        in_units=True,
    ),
]
Factor = Annotated[
    float, Real("Multiply ε by", "Scales the typed or automatic radius.", 0.01, 100, FACTORS)
]
MinPoints = Annotated[
    int,
    Whole(
        "Min points, k",
        "A core point has at least this many points within ε, itself included.",
        1,
        200,
        (*evenly(1, 10), 12, 15, 20, 30, 50),
    ),
]

NOISE = -1
NONE = np.empty(0, np.intp)


class Wave(NamedTuple):
    cluster: int = -1
    wave: int = 0  # within this cluster
    size: int = 0  # of this cluster so far
    claimed: int = 0  # points in all clusters so far
    searched: Ints = NONE  # the frontier that this step looked around
    joined: Ints = NONE  # the points that it added

    def seeded(self, seed: Ints) -> "Wave":
        return Wave(self.cluster + 1, 0, 1, self.claimed + 1, NONE, seed)

    def grown(self, searched: Ints, joined: Ints) -> "Wave":
        size, claimed = self.size + len(joined), self.claimed + len(joined)
        return Wave(self.cluster, self.wave + 1, size, claimed, searched, joined)


class Clusters(NamedTuple):
    labels: Ints  # (n,), -1 for noise
    core: Mask  # (n,)
    k_distance: Floats  # (n,)
    eps: float
    order: Ints  # the clustered points, as they joined
    via: Ints  # (n,) the core point that each joined through; itself for a seed or noise


@checked
def dbscan(
    X: ArrayLike, *, eps: Eps = None, factor: Factor = 1.0, min_points: MinPoints = 5
) -> Steps[Wave, Clusters]:
    """Cluster the rows of X (n, d). No neighbour lists are kept, so memory is O(n) for any ε."""
    X = np.ascontiguousarray(as_rows(X))
    d_k = k_distances(X, min_points)
    eps = factor * (eps or usual_eps(X, d_k))
    now = Wave()
    yield "measure", now

    core = core_points(d_k, eps)
    yield "core", now

    labels, via = np.empty(len(X), int), np.arange(len(X))
    free, order = FreePoints(X), [NONE]
    for p in np.flatnonzero(core).tolist():
        if not free.mask[p]:
            continue
        cluster, frontier = now.cluster + 1, np.array([p])
        labels[p], free.mask[p] = cluster, False
        order.append(frontier)
        now = now.seeded(frontier)
        yield "seed", now

        while len(frontier):
            nearby = free.around(frontier, eps)
            joined, through = within_reach(X, frontier, nearby, eps)
            if not len(joined):
                break
            labels[joined], free.mask[joined] = cluster, False
            via[joined] = through
            order.append(joined)
            now = now.grown(frontier, joined)
            frontier = joined[core[joined]]  # only core points spread
            yield "grow", now
        yield "close", now._replace(searched=frontier, joined=NONE)

    labels[free.mask] = NOISE
    yield "noise", Wave(now.cluster, claimed=now.claimed)
    return Clusters(labels, core, d_k, eps, np.concatenate(order), via)


def k_distances(X: Floats, k: int) -> Floats:
    """From each row to its k-th nearest; infinite if there are fewer. X (n, d) -> (n,)"""
    if len(X) < k:
        return np.full(len(X), np.inf)
    return kth_distances(X, k)  # a point is its own first neighbour


def core_points(d_k: Floats, eps: float) -> Mask:
    """Which rows have k points within ε, from their k-distances. d_k (n,) -> (n,)"""
    return d_k <= eps * RIM  # RIM: exactly ε counts, despite rounding


def within_reach(X: Floats, frontier: Ints, free: Ints, eps: float) -> tuple[Ints, Ints]:
    """The `free` rows within ε of a `frontier` row, and that nearest row for each.

    X (n, d), and row numbers frontier (f,) and free (m,) -> row numbers (j,) and (j,)
    """
    nearest, distance = nearest_within(X, free, frontier, eps)
    near = distance <= eps * RIM
    return free[near], frontier[nearest[near]]


def usual_eps(X: Floats, k_distance: Floats) -> float:
    """The radius that makes about 95% of the points core."""
    if not 0 < covering(k_distance) < np.inf:  # too few rows, repeats, or k = 1: use the spacing
        distinct = np.unique(X, axis=0)
        if len(distinct) == 1:
            return 1.0
        k_distance = k_distances(distinct, 2)
    eps = covering(k_distance)
    # On a grid, or with many features, k-distances lie so close that rounding can pass most.
    for short in (tidy(eps), tidy(eps, 3)):
        if np.mean((k_distance <= short * RIM) != (k_distance <= eps * RIM)) <= 0.02:
            return short
    return tidy(eps * 1.0005, 4)  # rounded up


def covering(k_distance: Floats) -> float:
    """The k-distance that 95% of the points do not exceed."""
    return float(np.quantile(k_distance, 0.95, method="lower"))
