"""Finding each feature's best test in every node of a level: a threshold, or groups of categories.

A row's terms are what it adds to the S sums of its side. They are scaled up to whole numbers,
whose running sums are exact, so no node inherits the rounding of those that are swept before it.
"""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algos.core.arrays import Floats, Ints, Mask
from algos.parts.trees.branch_sums import impurity_left, ratio_of
from algos.parts.trees.groupings import Groups, grouped
from algos.parts.trees.impurity import TIE, TINY
from algos.parts.trees.levels import Level, Lines, Ranking

BLOCK = 2**15  # terms swept at a time: enough to hide NumPy's overhead, few enough for the cache
FIRST_OF_THREE = np.array([[1], [0], [0]])


class Terms(NamedTuple):
    values: Ints  # (S, n)
    mixed: Mask  # (L,): whether the node's rows disagree
    units: Floats | float = 1.0  # (L,): what each node's costs are measured against
    bar: float = math.inf  # the cost that a split must be below


class Splits(NamedTuple):
    """The best split by each of m features in each of L nodes."""

    costs: Floats  # (m, L): lower is better; infinite if the feature cannot split the node
    pairs: Ints  # (2, m, L): the rows on either side of its threshold
    sums: Floats  # (S, 2, m, L): of those two sides; S is 0 unless the search keeps them
    groups: dict[tuple[int, int], tuple[Groups, Floats]]  # or groups, with their sums (S, B)


@dataclass
class Search:
    """The training rows, and the rules for splitting them."""

    ranking: Ranking
    y: NDArray[Any]  # (n,): class numbers, or for `variance` floats
    weights: Floats  # (n,)
    K: int  # classes; 0 for a response
    criterion: str
    categorical: Collection[int] = ()  # the features that hold category codes 0, 1, 2, …
    min_leaf: int = 1
    keeps_sums: bool = False  # of each feature's best split, for a learner that scores them itself

    def __post_init__(self) -> None:
        self.Xt = self.ranking.Xt
        self.scale = 2.0 ** (61 - math.frexp(np.add.reduce(self.weights))[1])
        # The terms (S, n) that no node changes: a row's weight, under its class if it has one.
        own = self.y == np.arange(self.K)[:, None] if self.K else FIRST_OF_THREE
        # Rounded up, so that a node of boosting's lightest rows still weighs something.
        self.whole: Ints = own * np.ceil(self.weights * self.scale).astype(np.int64)

    def root(self, keep: bool = False) -> Level:
        """A row of weight 0, such as one that a bootstrap sample missed, takes no part.

        With `keep` it is lined up once, for many trees on the same rows and classes.
        """
        level = Level.root(self.weights.nonzero()[0])
        return replace(level, lines=list(self.lines(level))) if keep else level

    def summary(self, level: Level) -> tuple[Floats, Floats]:
        """Each node's class weights (L, K), or its weight (L, 1) and its mean response (L,)."""
        w, y, L = level.own(self.weights), level.own(self.y), level.L
        if self.K:
            mass: NDArray[Any] = np.bincount(
                level.nodes * self.K + y if L > 1 else y, w, L * self.K
            )
            return mass.reshape(L, self.K), np.zeros(L)
        # Measured from one of its own rows, a node's mean is exact if they all agree.
        weight, one = level.total(w), np.empty(L)
        one[level.nodes] = y
        return weight[:, None], one + level.total(w * (y - one.take(level.nodes))) / weight

    def terms(self, level: Level, mass: Floats, means: Floats) -> Terms:
        if self.K:
            return Terms(self.whole, (mass > 0) @ np.ones(self.K) > 1)
        # In units of its node's spread, or a large offset or a wider node would swamp a response.
        e = level.own(self.y) - means.take(level.nodes)
        weighted, weight = level.own(self.weights) * e, mass[:, 0]
        variance = level.total(weighted * e) / weight
        values, spread = self.whole.copy(), np.sqrt(variance + TINY).take(level.nodes)
        values[1][level.rows] = weighted = weighted / spread * self.scale
        values[2][level.rows] = weighted * (e / spread)
        return Terms(values, variance > 0)

    def lines(self, level: Level, offered: Ints | None = None) -> Iterable[Lines]:
        if level.lines and offered is None:
            return level.lines
        width = max(1, BLOCK // (len(level.rows) * len(self.whole)))
        return level.lined_up(
            self.ranking, offered, width, self.y if self.K else None, self.min_leaf
        )

    def costs(self, sides: Floats) -> Floats:
        """Of cuts whose sides have these sums (S, 2, R). Lower is better."""
        return impurity_left(sides, self.criterion)

    def splits(self, level: Level, terms: Terms, offered: Ints | None = None) -> Splits:
        """By the `offered` features (m, L), or by all."""
        L, blocks = level.L, []
        for lines in self.lines(level, offered):
            costs, best, sums = best_thresholds(self, lines, terms)
            if self.criterion == "ratio":
                parting = costs < np.inf
                costs[parting] = -ratio_of(sums[:, :, parting])
            blocks.append((costs, lines.beside(best), sums if self.keeps_sums else sums[:0].copy()))
        costs, pairs, sums = (np.concatenate(each, axis=-1) for each in zip(*blocks, strict=True))
        found = Splits(
            costs.reshape(-1, L) / terms.units,
            pairs.reshape(2, -1, L),
            sums.reshape(len(sums), 2, len(costs) // L, L),
            {},
        )
        if self.categorical:
            self.regroup(found, level, terms, offered)
        return found

    def regroup(self, found: Splits, level: Level, terms: Terms, offered: Ints | None) -> None:
        """Put groups of categories in the place of thresholds between their codes."""
        for node, rows in enumerate(level.members()):
            features = range(len(self.Xt)) if offered is None else offered[:, node].tolist()
            own = terms.values.take(rows, axis=1)
            for at, f in enumerate(features if terms.mixed[node] else ()):
                if f not in self.categorical:
                    continue
                found.costs[at, node] = np.inf
                if best := grouped(self.Xt[f, rows], own, self.criterion, self.min_leaf):
                    found.groups[at, node], sums = best, best[1]
                    ratio = self.criterion == "ratio"
                    found.costs[at, node] = -ratio_of(sums) if ratio else self.costs(sums)


def best_thresholds(search: Search, lines: Lines, terms: Terms) -> tuple[Floats, Ints, Floats]:
    """Of each of G lines, a feature in a node: the best cut's cost, place and sums (S, 2, G)."""
    sides = lines.both_sides(terms.values)  # of every threshold
    costs = search.costs(sides)
    least, best = lines.least(costs, TIE * terms.units)
    return least, best, sides.take(best, axis=2)


def searching(
    Xt: Floats,
    y: NDArray[Any],
    weights: Floats,
    criterion: str = "gini",
    categorical: Collection[int] = (),
    min_leaf: int = 1,
) -> Search:
    """How to split Xt (d, n) by y (n,): class numbers, or for `variance` floats."""
    K = 0 if criterion == "variance" else int(y.max()) + 1
    return Search(Ranking.of(Xt), y, weights, K, criterion, categorical, min_leaf)
