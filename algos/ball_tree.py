"""A ball tree: nested balls, each parted between two of its rows that lie far apart.

All g balls of a level are parted at once: their m points lie end to end, `sizes` (g,) to each.
"""

from typing import NamedTuple

from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import as_rows
from algos.core.params import checked
from algos.core.steps import Steps
from algos.parts.neighbours.nearest_rows import TIE
from algos.parts.neighbours.query_distances import euclidean
from algos.parts.neighbours.tree_level import (
    Level,
    argmax_by,
    attach_level,
    distances_from,
    max_by,
    mean_by,
)
from algos.parts.neighbours.tree_nodes import Node
from algos.parts.neighbours.tree_search import Found, K, LeafSize, Search, as_query, search

PSEUDOCODE = """
put all rows in one ball                       # start
part full balls between two far rows           # split
descend, to the nearer centre first            # descend
in a leaf, measure each row; keep the best     # scan
back up to each ball that was passed by:
  if it is within reach, search it too         # backtrack
  else prune it                                # prune
return the best found                          # done
"""


class Ball(NamedTuple):
    centre: Floats  # (d,), the mean of its rows
    radius: float  # to the farthest of them
    pole: int = -1  # the row that drew them out of the parent

    def remoteness(self, query: Floats) -> float:
        return float(euclidean(query, self.centre))

    def gap(self, query: Floats) -> float:
        return ball_gap(query, self.centre, self.radius)

    def comes_before(self, sibling: "Ball", query: Floats) -> bool:
        return nearer_first(query, self.centre, sibling.centre)


@checked
def ball_tree(
    X: ArrayLike, query: ArrayLike, *, k: K = 1, leaf_size: LeafSize = 5
) -> Steps[Search, Found[Ball]]:
    """Build the tree on the rows of X (n, d), then find the k nearest to the query (d,)."""
    X = as_rows(X)
    query = as_query(query, X, k)
    level = Level.root(X)  # all the balls of one depth
    c, R = enclosing(level.points, level.sizes)
    nodes = [Node(level.rows, Ball(c[0], float(R[0])))]
    yield "start", Search(0)

    while (full := (level.sizes > leaf_size) & (R > 0)).any():
        parents = level.only(full)
        a, b = poles(parents.points, parents.sizes, c[full])
        with_b = nearer_to_b(parents.points, parents.sizes, a, b)
        level = parents.parted(with_b, len(nodes))
        c, R = enclosing(level.points, level.sizes)
        balls = map(Ball, c, R.tolist(), parents.pairs(a, b))
        attach_level(nodes, parents, level, balls)
        yield "split", Search(nodes[-1].depth)
    return (yield from search(X, nodes, query, k))


def enclosing(points: Floats, sizes: Ints) -> tuple[Floats, Floats]:
    """Each ball's centre and radius. points (m, d) -> c (g, d), R (g,)"""
    c = mean_by(points, sizes)
    R = max_by(distances_from(c, points, sizes), sizes)
    return c, R


def poles(points: Floats, sizes: Ints, c: Floats) -> tuple[Ints, Ints]:
    """Two far points in each ball, as places among the m. points (m, d), c (g, d) -> (g,), (g,)"""
    a = argmax_by(distances_from(c, points, sizes), sizes)
    b = argmax_by(distances_from(points[a], points, sizes), sizes)
    return a, b


def nearer_to_b(points: Floats, sizes: Ints, a: Ints, b: Ints) -> Mask:
    """Which points (m, d) join their ball's pole b. -> (m,)"""
    to_a = distances_from(points[a], points, sizes)
    to_b = distances_from(points[b], points, sizes)
    return to_b < to_a * (1 - TIE)  # a tie goes to a


def nearer_first(q: Floats, c_1: Floats, c_2: Floats) -> bool:
    """Whether the first of two centres is at least as near to the query. All (d,)"""
    return bool(euclidean(q, c_1) <= euclidean(q, c_2))


def ball_gap(q: Floats, c: Floats, R: float) -> float:
    """By the triangle inequality, no point of the ball is nearer to the query than this."""
    return max(0.0, float(euclidean(q, c)) - R)
