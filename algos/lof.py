"""The local outlier factor: how much sparser a row's surroundings are than its neighbours'."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import as_rows
from algos.core.params import Real, Whole, checked
from algos.core.steps import Steps
from algos.parts.neighbours.neighbour_graph import nearest_others

PSEUDOCODE = """
find each row's k nearest, and k-distance  # neighbours
reach = distance, or their k-distance      # reach
density = 1 / the mean reach               # density
LOF = the neighbours' density / its own    # ratio
flag the rows above the threshold          # flag
"""
FLOOR = 1e-9  # of the data's extent; more than k equal rows would be infinitely dense

K = Annotated[
    int, Whole("Neighbours, k", "How local it is.", 1, 100, (1, 2, 3, 5, 7, 10, 15, 20, 30, 50))
]
Threshold = Annotated[
    float,
    Real("Threshold", "A row with a larger LOF is flagged.", 1, 1000, (1.1, 1.25, 1.5, 2, 3, 5)),
]


class Factors(NamedTuple):
    neighbours: Ints  # (n, k)
    distances: Floats  # (n, k); the last column holds the k-distances
    reach: Floats | None = None  # (n, k)
    density: Floats | None = None  # (n,)
    lof: Floats | None = None  # (n,)
    flagged: Mask | None = None  # (n,)


@checked
def lof(X: ArrayLike, *, k: K = 10, threshold: Threshold = 1.5) -> Steps[Factors, Factors]:
    """Score the rows of X (n, d). Each has exactly k neighbours, even where distances tie."""
    X = as_rows(X)
    N, d = nearest_others(X, k)
    now = Factors(N, d)
    yield "neighbours", now

    k_distance = np.maximum(d[:, -1], FLOOR * (float(np.ptp(X, axis=0).max()) or 1))
    reach = reachability(d, k_distance[N])
    now = now._replace(reach=reach)
    yield "reach", now

    lrd = local_density(reach)
    now = now._replace(density=lrd)
    yield "density", now

    factor = outlier_factor(lrd, N)
    now = now._replace(lof=factor)
    yield "ratio", now

    now = now._replace(flagged=factor > threshold)
    yield "flag", now
    return now


def reachability(d: Floats, their_k_distance: Floats) -> Floats:
    """The distance to each neighbour, but no less than that neighbour's k-distance. All (n, k)"""
    return np.maximum(d, their_k_distance)


def local_density(reach: Floats) -> Floats:
    """(n, k) -> (n,)"""
    lrd: Floats = 1 / reach.mean(axis=1)
    return lrd


def outlier_factor(lrd: Floats, N: Ints) -> Floats:
    """The mean density of a row's neighbours N (n, k), over its own. lrd (n,) -> (n,)"""
    factor: Floats = lrd[N].mean(axis=1) / lrd
    return factor
