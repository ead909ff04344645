"""A whole level of a search tree at once: its g nodes' m rows end to end, `sizes` (g,) to each."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.parts.neighbours.nearest_rows import TIE
from algos.parts.neighbours.tree_nodes import Node, R, attach


def starts(sizes: Ints) -> Ints:
    first: Ints = sizes.cumsum() - sizes
    return first


def per_row(values: Floats, sizes: Ints) -> Floats:
    """Each node's value (g, …), repeated for its rows (m, …)."""
    return values.repeat(sizes, axis=0)


def mean_by(points: Floats, sizes: Ints) -> Floats:
    """(m, d) -> (g, d). Measured from a row of the node, a feature constant there stays exact."""
    first = starts(sizes)
    origins = points.take(first, axis=0)
    sums = np.add.reduceat(points - per_row(origins, sizes), first)
    means: Floats = origins + sums / sizes[:, None]
    return means


def distances_from(own: Floats, points: Floats, sizes: Ints) -> Floats:
    """To each of the points (m, d) from its node's `own` point (g, d). -> (m,)"""
    squares = per_row(own, sizes)
    squares -= points
    squares *= squares
    total = squares[:, 0].copy()
    for column in squares.T[1:]:  # NumPy is slow to sum along short rows
        total += column
    return np.sqrt(total, out=total)


def max_by(values: Floats, sizes: Ints) -> Floats:
    """(m,) -> (g,)"""
    return np.maximum.reduceat(values, starts(sizes))


def argmax_by(values: Floats, sizes: Ints) -> Ints:
    """Where each node has its greatest value, which is not negative; of ties, the first."""
    (places,) = (values >= per_row(max_by(values, sizes) * (1 - TIE), sizes)).nonzero()
    return places[places.searchsorted(starts(sizes))]


class Level(NamedTuple):
    places: Ints  # (g,) in the list of nodes
    sizes: Ints  # (g,)
    rows: Ints  # (m,)
    points: Floats  # (m, d)

    @classmethod
    def root(cls, X: Floats) -> "Level":
        return cls(np.array([0]), np.array([len(X)]), np.arange(len(X)), X)

    def only(self, wanted: Mask) -> "Level":
        """The nodes marked in `wanted` (g,)."""
        if wanted.all():
            return self
        (kept,) = wanted.repeat(self.sizes).nonzero()
        points = self.points.take(kept, axis=0)
        return Level(self.places[wanted], self.sizes[wanted], self.rows[kept], points)

    def parted(self, second: Mask, first_place: int) -> "Level":
        """Two children for each node; the rows marked in `second` (m,) go to the second."""
        end = 2 * len(self.sizes)
        evens = np.arange(0, end, 2, dtype=np.min_scalar_type(end))  # a small type sorts fastest
        child = evens.repeat(self.sizes) + second
        order = child.argsort(kind="stable")
        points = self.points.take(order, axis=0)
        return Level(first_place + np.arange(end), np.bincount(child), self.rows[order], points)

    def pairs(self, a: Ints, b: Ints) -> list[int]:
        """The rows at the places a (g,) and b (g,) among the m, in the children's order."""
        return list(self.rows[np.array([a, b]).ravel("F")].tolist())


def attach_level(
    nodes: list[Node[R]], parents: Level, children: Level, regions: Iterable[R]
) -> None:
    """Add the children that `parents.parted` made, each with its region."""
    bounds, above = [0, *children.sizes.cumsum().tolist()], parents.places.repeat(2).tolist()
    for at, start, end, region in zip(above, bounds, bounds[1:], regions, strict=False):
        attach(nodes, at, children.rows[start:end], region)
