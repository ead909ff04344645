"""A k-d tree: halve the rows at the median of their most varied feature, again and again."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import as_rows
from algos.core.params import checked
from algos.core.steps import Steps
from algos.parts.neighbours.query_distances import euclidean
from algos.parts.neighbours.tree_nodes import Node, argmax, attach, crowded
from algos.parts.neighbours.tree_search import Found, K, LeafSize, Search, as_query, search
from algos.parts.numbers.moments import variances

PSEUDOCODE = """
put all rows in one cell                        # start
cut full cells at the median, level by level    # split
descend, to the query's side first              # descend
in a leaf, measure each row; keep the best      # scan
back up to each cell that was passed by:
  if it is within reach, search it too          # backtrack
  else prune it                                 # prune
return the best found                           # done
"""


class Cell(NamedTuple):
    low: Floats  # (d,), infinite where the cell has no wall
    high: Floats
    feature: int = -1  # the cut that made it
    cut: float = 0.0
    above: bool = False  # which side of that cut it is

    def closest(self, query: Floats) -> Floats:
        return closest_point(query, self.low, self.high)

    def gap(self, query: Floats) -> float:
        return cell_gap(query, self.low, self.high)

    def comes_before(self, sibling: "Cell", query: Floats) -> bool:
        return lower_first(query, self.feature, self.cut)

    def halves(self, feature: int, cut: float) -> tuple["Cell", "Cell"]:
        low, high = self.low.copy(), self.high.copy()
        low[feature] = high[feature] = cut
        return Cell(self.low, high, feature, cut), Cell(low, self.high, feature, cut, True)


@checked
def kd_tree(
    X: ArrayLike, query: ArrayLike, *, k: K = 1, leaf_size: LeafSize = 5
) -> Steps[Search, Found[Cell]]:
    """Build the tree on the rows of X (n, d), then find the k nearest to the query (d,)."""
    X = as_rows(X)
    query, far = as_query(query, X, k), np.full(X.shape[1], np.inf)
    nodes = [Node(np.arange(len(X)), Cell(-far, far))]
    yield "start", Search(0)

    while level := crowded(nodes, X, leaf_size):
        for at, points in level:
            j = most_varied(points)
            t = median_cut(points[:, j])
            above = points[:, j] > t
            lower, upper = nodes[at].region.halves(j, t)
            attach(nodes, at, nodes[at].rows[~above], lower)
            attach(nodes, at, nodes[at].rows[above], upper)
        yield "split", Search(nodes[-1].depth)
    return (yield from search(X, nodes, query, k))


def most_varied(points: Floats) -> int:
    """j, the feature of greatest variance among a cell's points (m, d)."""
    return argmax(variances(points))


def median_cut(values: Floats) -> float:
    """t, the median of values (m,) that are not all the same."""
    rising, m = np.sort(values), len(values)
    t = (rising[(m - 1) // 2] + rising[m // 2]) / 2
    if t == rising[-1]:  # nothing would lie above the cut
        t = rising[rising < t][-1]
    return float(t)


def lower_first(q: Floats, j: int, t: float) -> bool:
    """Whether the query (d,) is on the lower side of the cut."""
    return bool(q[j] <= t)


def closest_point(q: Floats, low: Floats, high: Floats) -> Floats:
    """The point of a cell that is nearest to the query. All (d,)"""
    return np.minimum(np.maximum(q, low), high)


def cell_gap(q: Floats, low: Floats, high: Floats) -> float:
    """The least distance from the query to any point of a cell. All (d,)"""
    return float(euclidean(q, closest_point(q, low, high)))
