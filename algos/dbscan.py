"""DBSCAN: clusters spread from point to point wherever the points lie densely enough."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import cKDTree

from algos.arrays import Floats, Ints, Mask
from algos.checks import as_rows
from algos.distances import distances
from algos.nearest_rows import MAX_INDEXED, k_nearest
from algos.params import Real, Whole, checked, evenly
from algos.radius import FACTORS, Radius, tidy
from algos.steps import Steps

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

RIM = 1 + 1e-9  # a distance of exactly ε counts, despite rounding
MANY = 30  # equal rows that slow a search, since nothing can part them
ROWS_PER_CORNER = 100  # a k-d tree pays with more rows than this times 2 to the features
NONE = np.empty(0, np.intp)


class Wave(NamedTuple):
    cluster: int = -1
    wave: int = 0  # within this cluster
    size: int = 0  # of this cluster so far
    claimed: int = 0  # points in all clusters so far
    searched: Ints = NONE  # the frontier that this step looked around
    joined: Ints = NONE  # the points that it added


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
    k_distance = k_distances(X, min_points)
    eps = factor * (eps or usual_eps(X, k_distance))
    yield "measure", Wave()

    core = k_distance <= eps * RIM  # the same as having min_points within eps
    yield "core", Wave()

    labels, via, order = np.full(len(X), -1), np.arange(len(X)), [NONE]
    free, cluster, claimed = FreePoints(X, eps * RIM), -1, 0
    for seed in np.flatnonzero(core).tolist():
        if labels[seed] >= 0:
            continue
        cluster, wave, size, claimed = cluster + 1, 0, 1, claimed + 1
        frontier = free.take(seed)
        labels[seed] = cluster
        order.append(frontier)
        yield "seed", Wave(cluster, wave, size, claimed, NONE, frontier)

        while len(frontier):
            joined, through = free.take_near(frontier)
            if not len(joined):
                break
            labels[joined], via[joined] = cluster, through
            order.append(joined)
            wave, size, claimed = wave + 1, size + len(joined), claimed + len(joined)
            searched, frontier = frontier, joined[core[joined]]  # border points reach no one
            yield "grow", Wave(cluster, wave, size, claimed, searched, joined)
        yield "close", Wave(cluster, wave, size, claimed, frontier)

    result = Clusters(labels, core, k_distance, eps, np.concatenate(order), via)
    yield "noise", Wave(cluster, claimed=claimed)
    return result


def k_distances(X: Floats, k: int) -> Floats:
    """From each row to its k-th nearest, itself being the first; infinite if there are fewer."""
    if len(X) < k:
        return np.full(len(X), np.inf)
    among, which = X, np.arange(len(X))
    if np.unique(X[:, 0], return_counts=True)[1].max() > MANY:  # there may be many equal rows
        X, which, copies = np.unique(X, axis=0, return_inverse=True, return_counts=True)
        among = np.repeat(X, np.minimum(copies, k), axis=0)  # more than k change nothing
    return kth_nearest(among, X, k)[1][which.ravel()]


def kth_nearest(X: Floats, Q: Floats, k: int, within: float = np.inf) -> tuple[Ints, Floats]:
    """For each query, its k-th nearest row and how far that is. Beyond `within`, both are void."""
    if len(X) < 2 ** X.shape[1] * ROWS_PER_CORNER and X.shape[1] > MAX_INDEXED:
        rows, lengths = k_nearest(X, Q, k)
        return rows[:, -1], lengths[:, -1].copy()
    tree = cKDTree(X, balanced_tree=False)
    found = tree.query(Q, [k], distance_upper_bound=within)
    return np.asarray(found[1])[:, 0], np.asarray(found[0])[:, 0]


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


class FreePoints:
    """The points in no cluster yet, sorted along the widest feature so as to search a slab."""

    def __init__(self, X: Floats, eps: float) -> None:
        self.X, self.eps = X, eps
        self.along = X[:, np.ptp(X, axis=0).argmax()]
        self.rows = self.along.argsort(kind="stable")
        self.sorted = self.along[self.rows]
        self.free = np.ones(len(X), dtype=bool)

    def take(self, row: int) -> Ints:
        self.free[row] = False
        return np.array([row])

    def take_near(self, frontier: Ints) -> tuple[Ints, Ints]:
        """Remove the free points within eps of the frontier; return them and who was nearest."""
        along, points = self.along[frontier], self.X[frontier]
        first = self.sorted.searchsorted(along.min() - self.eps)
        slab = self.rows[first : self.sorted.searchsorted(along.max() + self.eps, "right")]
        slab = slab[self.free[slab]]
        if len(frontier) * len(slab) <= 2**15:
            D = distances(self.X.take(slab, axis=0), points)
            gap, nearest = D.min(axis=1), D.argmin(axis=1)
        else:
            points, once = np.unique(points, axis=0, return_index=True)
            nearest, gap = kth_nearest(points, self.X[slab], 1, self.eps * RIM)
            frontier = frontier[once]
        near = gap <= self.eps
        self.free[slab[near]] = False
        return slab[near], frontier[nearest[near]]
