"""The search that k-d trees and ball trees share: nearer child first, skip what is out of reach."""

from math import inf
from typing import Annotated, Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput, as_rows
from algos.core.params import Whole, evenly
from algos.core.steps import Steps
from algos.parts.neighbours.query_distances import euclidean
from algos.parts.neighbours.tree_nodes import Node

K = Annotated[int, Whole("Neighbours, k", "How many nearest rows to find.", 1, 100, evenly(1, 10))]
LeafSize = Annotated[
    int,
    Whole(
        "Rows in a leaf",
        "A node with no more rows than this is not split.",
        1,
        1000,
        (1, 2, 3, 4, 5, 8, 10, 20, 40),
    ),
]


class Region(Protocol):
    def gap(self, query: Floats) -> float:
        """No point in the region is nearer to the query than this."""

    def comes_before(self, sibling: Self, query: Floats) -> bool:
        """Whether this region, a first child, is searched before the second."""


R = TypeVar("R", bound=Region)


class Search(NamedTuple):
    depth: int  # of the tree so far
    node: int = 0
    visits: int = 0  # nodes entered or pruned
    measured: int = 0  # rows whose distance has been worked out
    reach: float = np.inf  # the k-th best distance so far
    best: Ints = np.empty(0, int)  # up to k rows, nearest first


class Found(NamedTuple, Generic[R]):
    rows: Ints  # (k,), nearest first
    distances: Floats  # (k,)
    measured: int
    nodes: list[Node[R]]
    trail: list[tuple[int, bool]]  # each node reached, in order, and whether it was entered


def as_query(query: ArrayLike, X: Floats, k: int) -> Floats:
    """The query as (d,) floats, for a search among at least k rows."""
    point: Floats = as_rows(np.reshape(query, (1, -1)))[0]
    if len(point) != X.shape[1]:
        raise BadInput(f"The query needs one number per feature: {X.shape[1]}, not {len(point)}.")
    if k > len(X):
        raise BadInput(f"k is {k}, but the rows to choose neighbours from number only {len(X)}.")
    return point


def search(X: Floats, nodes: list[Node[R]], query: Floats, k: int) -> Steps[Search, Found[R]]:
    """The k rows of X (n, d) nearest to the query. Of equally near rows, the first found stays."""
    best, best_d, r = np.empty(0, int), np.empty(0), inf
    depth, measured, trail = nodes[-1].depth, 0, []
    stack = [(0, False)]  # nodes to visit, and if each was passed by
    while stack:
        at, passed_by = stack.pop()
        node = nodes[at]
        gap = node.region.gap(query)
        trail.append((at, gap < r))
        now = Search(depth, at, len(trail), measured, r, best)
        if gap >= r:
            yield "prune", now
            continue
        if passed_by:
            yield "backtrack", now
        else:
            yield "descend", now

        if node.children:
            near, far = node.children
            first, second = nodes[near].region, nodes[far].region
            if not first.comes_before(second, query):
                near, far = far, near
            stack += [(far, True), (near, False)]
        else:
            d = euclidean(query, X[node.rows])
            best, best_d = keep_best(best, best_d, node.rows, d, k)
            r = reach(best_d, k)
            measured += len(d)
            now = Search(depth, at, len(trail), measured, r, best)
            yield "scan", now
    yield "done", now
    return Found(best, best_d, measured, nodes, trail)


def keep_best(best: Ints, best_d: Floats, rows: Ints, d: Floats, k: int) -> tuple[Ints, Floats]:
    """The k nearest among the best rows so far and some new ones, with their distances."""
    rows, d = np.concatenate([best, rows]), np.concatenate([best_d, d])
    nearest = d.argsort(kind="stable")[:k]
    return rows[nearest], d[nearest]


def reach(best_d: Floats, k: int) -> float:
    """r, the k-th best distance so far. best_d (up to k,) is rising."""
    return float(best_d[-1]) if len(best_d) == k else inf
