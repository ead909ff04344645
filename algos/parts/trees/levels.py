"""Lining up the rows of all the nodes of one depth, so that one sweep serves them all.

A line is one node's rows in order of one feature. Lines are laid end to end in one array, because
a NumPy call for each would cost more than its arithmetic.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algos.core.arrays import Floats, Ints, Mask


class Ranking(NamedTuple):
    """The rows in order of each feature. Sorting once serves every node of every tree."""

    Xt: Floats  # (d, n)
    rows: Ints  # (d, n): from the lowest value to the highest
    places: NDArray[np.int32]  # (d, n): where each row is in the flattened `rows`
    repeating: Ints  # the features in which some rows have equal values
    values: Floats | None  # (d, n) in order, if there are such features

    @classmethod
    def of(cls, Xt: Floats) -> "Ranking":
        Xt = np.ascontiguousarray(Xt)
        rows, places = Xt.argsort(axis=1), np.empty(Xt.size, np.int32)
        cells = (rows + np.arange(0, Xt.size, Xt.shape[1])[:, None]).ravel()
        places[cells] = np.arange(Xt.size, dtype=np.int32)
        values = Xt.take(cells).reshape(Xt.shape)
        repeating = (values[:, 1:] == values[:, :-1]).any(axis=1).nonzero()[0]
        return cls(
            Xt, rows, places.reshape(Xt.shape), repeating, values if len(repeating) else None
        )

    def between(self, features: Ints | int, pairs: Ints) -> Floats:
        """The thresholds between pairs of rows (2, ...)."""
        return midpoint(*self.Xt[features, pairs])


def midpoint(below: Floats, above: Floats) -> Floats:
    """The thresholds between neighbouring values. Both (...) -> (...)"""
    t = (below + above) / 2
    return np.where(t < above, t, below)  # rounding may reach `above`


class Lines(NamedTuple):
    """G lines with M rows in all, and the R cuts worth trying. A cut follows a row, and the last
    of each line, which parts nothing, is there to keep every line's share from being empty."""

    rows: Ints  # (M,)
    firsts: Ints  # (G,): where each line begins among the rows
    cuts: Ints | None  # (R,): the places of the rows that they follow; None for all
    counts: Ints  # (G,): how many cuts each line has
    starts: Ints  # (G,): where they begin among the cuts
    lasts: Ints  # (G,): and where they end

    def both_sides(self, terms: Ints) -> Floats:
        """At every cut, each side's sums of its rows' terms. (S, n) -> (S, 2, R)"""
        running = terms.take(self.rows, axis=1)
        totals = np.add.reduceat(running, self.firsts, axis=1)
        running[:, self.firsts[1:]] -= totals[:, :-1]  # so that each line starts from nothing
        np.add.accumulate(running, axis=1, out=running)
        left = running if self.cuts is None else running.take(self.cuts, axis=1)
        sides = np.empty((len(left), 2, left.shape[1]))
        sides[:, 0] = left
        np.subtract(totals.astype(float).repeat(self.counts, axis=1), sides[:, 0], out=sides[:, 1])
        return sides

    def least(self, costs: Floats, ties: Floats | float) -> tuple[Floats, Ints]:
        """Each line's least cost (G,), and the first cut that is within its node's tie (L,) of it.

        The cost of a cut that parts nothing is overwritten with infinity.
        """
        costs[self.lasts] = np.inf
        least = np.minimum.reduceat(costs, self.starts)
        bars = least.reshape(-1, np.size(ties)) + ties
        (good,) = (costs <= bars.repeat(self.counts)).nonzero()
        return least, good.take(good.searchsorted(self.starts))

    def beside(self, cuts: Ints) -> Ints:
        """The rows (2, ...) on either side of these cuts."""
        places = cuts if self.cuts is None else self.cuts.take(cuts)
        pairs: Ints = self.rows.take(places + _NEXT, mode="clip")
        return pairs

    @property
    def parting(self) -> Ints:
        """The cuts that have rows on both sides."""
        return np.delete(np.arange(self.lasts[-1] + 1), self.lasts)


_NEXT = np.array([[0], [1]])


@dataclass
class Level:
    """The rows that have come down to the L nodes of one depth."""

    rows: Ints  # (N,), rising
    nodes: Ints  # (N,): each one's node, from 0
    L: int
    lines: list[Lines] | None = None  # a root's may be kept for the next tree on the same rows

    @classmethod
    def root(cls, rows: Ints) -> "Level":
        return cls(rows, np.zeros(len(rows), np.intp), 1)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.nodes)

    def own(self, values: NDArray[Any]) -> NDArray[Any]:
        """These rows' values (N,), of all rows' (n,)."""
        return values if len(values) == len(self.rows) else values.take(self.rows)

    def total(self, terms: Floats) -> Floats:
        """Each node's sum of its rows' terms (N,)."""
        return np.bincount(self.nodes, terms)  # type: ignore[return-value]

    def part(self, nodes: range) -> "Level":
        """A run of its nodes, numbered from 0."""
        inside = (nodes.start <= self.nodes) & (self.nodes < nodes.stop)
        return Level(self.rows[inside], self.nodes[inside] - nodes.start, len(nodes))

    def members(self) -> list[Ints]:
        rows, ends = self.rows.take(self.nodes.argsort()), self.sizes.cumsum().tolist()
        return [rows[start:end] for start, end in pairwise([0, *ends])]

    def varying(self, ranking: Ranking) -> Mask:
        """Whether each feature has more than one value in each node of several rows; (L, d)."""
        varies = np.ones((self.L, len(ranking.Xt)), bool)
        if len(ranking.repeating):
            rows = self.rows[self.nodes.argsort()]
            values = ranking.Xt.take(ranking.repeating[:, None] * ranking.Xt.shape[1] + rows)
            firsts = self.sizes.cumsum() - self.sizes
            low, high = (end.reduceat(values, firsts, axis=1) for end in (np.minimum, np.maximum))
            varies[:, ranking.repeating] = (low < high).T
        return varies

    def lined_up(
        self,
        ranking: Ranking,
        offered: Ints | None,
        width: int,
        classes: Ints | None,
        min_leaf: int,
    ) -> Iterator[Lines]:
        """Lines by the `offered` features (m, L), or by all, `width` features at a time.

        Sorting by node and then by place is one sort of numbers that hold both.
        """
        d, n = ranking.Xt.shape
        bits = (d * n).bit_length()
        high = (self.nodes << bits).astype(np.int32 if self.L << bits < 2**31 else np.int64)
        for first in range(0, d if offered is None else len(offered), width):
            if offered is None:
                keys = ranking.places[first : first + width].take(self.rows, axis=1)
            else:
                features = offered[first : first + width] * n
                keys = ranking.places.take(features.take(self.nodes, axis=1) + self.rows)
            keys = keys + high
            keys.sort()
            keys &= (1 << bits) - 1
            sizes = self.sizes[None].repeat(len(keys), axis=0).ravel()
            yield _lines(ranking, keys.ravel(), sizes, classes, min_leaf)


def _lines(
    ranking: Ranking, places: NDArray[np.int32], sizes: Ints, classes: Ints | None, min_leaf: int
) -> Lines:
    """No cut parts equal values, or leaves fewer than `min_leaf` rows.

    The best never parts two neighbours of the same class (Fayyad and Irani), so given the rows'
    `classes` those cuts are skipped too, unless `min_leaf` may forbid the best.
    """
    rows, ends = ranking.rows.take(places), np.add.accumulate(sizes)
    firsts, lasts = ends - sizes, ends - 1
    if classes is None and ranking.values is None and min_leaf == 1:
        return Lines(rows, firsts, None, sizes, firsts, lasts)
    worth = np.ones(len(rows), bool)
    if min_leaf > 1:
        before = np.arange(1, len(rows) + 1) - firsts.repeat(sizes)
        worth = (before >= min_leaf) & (before <= (sizes - min_leaf).repeat(sizes))
    elif classes is not None:
        own = classes.take(rows)
        np.not_equal(own[1:], own[:-1], out=worth[:-1])
    if ranking.values is not None:
        values = ranking.values.take(places)
        tied = values[1:] == values[:-1]
        tied[lasts[:-1]] = False
        if min_leaf == 1:  # equal values may hide another class
            worth[1:] |= tied
            worth[:-2] |= tied[1:]
        worth[:-1] &= ~tied
    worth[lasts] = True
    cuts = worth.nonzero()[0]
    starts, lasts = cuts.searchsorted(firsts), cuts.searchsorted(lasts)
    return Lines(rows, firsts, cuts, lasts - starts + 1, starts, lasts)
