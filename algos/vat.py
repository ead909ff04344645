"""VAT, the visual assessment of cluster tendency: order the rows so that clusters form blocks."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput
from algos.core.params import Switch, checked
from algos.core.steps import Steps
from algos.parts.clusters.starts import farthest_first
from algos.parts.clusters.thumbnail import shown_links, shown_places
from algos.parts.evaluation.sampling import stratified
from algos.parts.numbers.distances import Dissimilarities, distances, nearest
from algos.parts.numbers.pairs import farthest_pair, held

PSEUDOCODE = """
measure the distance between all pairs         # measure
start at one end of the largest distance       # first
while rows remain
  take the row nearest to any taken row        # take
look for dark blocks on the diagonal           # done
redraw each pair as its path's longest link    # ivat?
"""

Improved = Annotated[
    bool,
    Switch("iVAT", "End by replacing each distance with the longest link on the path between."),
]


class Ordering(NamedTuple):
    """The first `taken` entries of each (n,) array are filled in."""

    taken: int
    order: Ints  # the row in each place
    parent: Ints  # the earlier row that it was nearest to; -1 for the first
    link: Floats  # how near; these edges form a minimum spanning tree
    far: tuple[int, int] = (0, 0)  # the two rows farthest apart
    image: Floats | None = None  # D in this order, at the `shown_places`
    paths: Floats | None = None  # iVAT's matrix, at the same places


@checked
def vat(D: Dissimilarities, *, ivat: Improved = False) -> Steps[Ordering, Ordering]:
    """Order the rows of D (n, n) as Prim's algorithm visits them, in O(n²) time."""
    n = len(D)
    if n < 2:
        raise BadInput("VAT needs at least two rows to compare.")
    D = held(D)  # D[i][j] is the distance from row i to row j
    P, parent, link = np.full(n, -1), np.full(n, -1), np.zeros(n)
    yield "measure", Ordering(0, P, parent, link)

    far = farthest_pair(D)
    P[0] = j = far[0]
    yield "first", Ordering(1, P, parent, link, far)

    waiting = np.ones(n, dtype=bool)
    gap = np.full(n, np.inf)  # from a row to its nearest taken row,
    via = np.full(n, -1)  # which is this one
    for place in range(1, n):
        waiting[j] = False
        gap, via = nearest_taken(gap, via, j, D[j])
        j = next_row(gap, waiting)
        P[place], parent[place], link[place] = j, via[j], gap[j]
        yield "take", Ordering(place + 1, P, parent, link, far)

    image = reordered(D, P[shown_places(n)])
    result = Ordering(n, P, parent, link, far, image)
    yield "done", result

    if ivat:
        paths = path_distances(shown_links(link))
        result = result._replace(paths=paths)
        yield "ivat", result
    return result


def nearest_taken(gap: Floats, via: Ints, j: int, to_j: Floats) -> tuple[Floats, Ints]:
    """Each row's least distance to a taken row, and that row, once j is taken too. All (n,)"""
    closer = to_j < gap  # gap is the least D(p, q) over taken p
    return np.minimum(gap, to_j), np.where(closer, j, via)


def next_row(gap: Floats, waiting: Mask) -> int:
    """The waiting row with the least gap; in a tie, the earlier. Both (n,)"""
    return int(np.where(waiting, gap, np.inf).argmin())


def reordered(D: Dissimilarities, P: Ints) -> Floats:
    """D*: the rows and columns P (m,) of D (n, n), in that order. -> (m, m)"""
    return np.array([D[i][P] for i in P])


def path_distances(link: Floats) -> Floats:
    """D′: the longest link on the tree's path between two places. link (n,) -> (n, n)

    Prim's algorithm finishes a cluster before it leaves, so that is the longest link taken
    between the two places.
    """
    paths = np.zeros((len(link), len(link)))
    for b in range(1, len(link)):
        # From an earlier place: as far as b − 1, then b's link.
        paths[b, :b] = np.maximum(paths[b - 1, :b], link[b])
    return paths + paths.T


def representative(X: Floats, size: int, rng: Generator, groups: int = 50) -> Ints:
    """`size` rows of X (n, d), drawn in proportion from well-spread groups, as in sVAT.

    Every group gives at least one row, so a small, distant cluster is not missed.
    """
    group, _ = nearest(distances(farthest_first(X, groups, rng), X))
    return np.flatnonzero(stratified(group, size, rng))
