"""The tree search by XGBoost's gain, on each round's sample of the rows and features."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints, Mask
from algos.core.steps import fit
from algos.gradient_boosting import FLAT, Member
from algos.parts.trees.growing import grow
from algos.parts.trees.impurity import TIE, TINY
from algos.parts.trees.levels import Level, Ranking
from algos.parts.trees.splits import Search, Splits, Terms
from algos.parts.trees.tree_model import Tree

Gain = Callable[[Floats, Floats, Floats, Floats, float], Floats]  # G_L, H_L, G_R, H_R, λ


class GainTree(NamedTuple):
    """A tree whose leaves have no weights yet."""

    grown: Tree
    G: Floats  # (nodes,): the sums of its rows' gradients
    H: Floats  # (nodes,): and of their Hessians
    splits: Mask  # (nodes,): those that pruning has left

    def bottom_up(self) -> Iterator[tuple[int, int, int]]:
        """Each split, with its left and right child."""
        for node in self.splits.nonzero()[0][::-1].tolist():
            left = int(self.grown.firsts[node])
            yield node, left, left + 1

    def weighed(self, w: Floats) -> Member:
        """With these weights (nodes,). Nodes that are cut off keep their places."""
        grown = replace(self.grown, means=w, says=w)
        return Member(grown.cut(self.splits), w, np.array([-self.G, self.H]), grown)


@dataclass(kw_only=True)
class GainSearch(Search):
    """`y` holds g and `weights` h, so a side's sums are H and G, as are a node's mass and mean."""

    gain: Gain
    l2: float
    min_hessian: float
    features: Ints | None  # those that were drawn; None for all

    def __post_init__(self) -> None:
        super().__post_init__()
        # Gradients are in other units than Hessians, so they need a scale of their own. Scaling
        # G, and H together with λ, multiplies every gain by the same number.
        self.scaled = self.y * (2.0**61 / (np.abs(self.y).sum() + FLAT))
        self.penalty = self.l2 * self.scale + 1
        self.whole = self.whole[:2]
        self.whole[1] = self.scaled
        self.least = self.min_hessian * self.scale * (1 - 1e-9)  # rounding must not forbid a split

    def summary(self, level: Level) -> tuple[Floats, Floats]:
        return level.total(level.own(self.weights))[:, None], level.total(level.own(self.y))

    def terms(self, level: Level, mass: Floats, means: Floats) -> Terms:
        """A split must gain something."""
        g = level.own(self.scaled)
        return Terms(self.whole, level.sizes > 1, level.total(g * g) / self.scale + TINY, -TIE)

    def costs(self, sides: Floats) -> Floats:
        (H_L, H_R), (G_L, G_R) = sides
        costs = -self.gain(G_L, H_L, G_R, H_R, self.penalty)
        costs[np.minimum(H_L, H_R) < self.least] = np.inf
        return costs

    def splits(self, level: Level, terms: Terms, offered: Ints | None = None) -> Splits:
        if self.features is None or len(self.features) == len(self.Xt):
            return super().splits(level, terms)
        few = super().splits(level, terms, self.features[:, None].repeat(level.L, axis=1))
        shape = len(self.Xt), level.L
        costs, pairs = np.full(shape, np.inf), np.zeros((2, *shape), np.intp)
        costs[self.features], pairs[:, self.features] = few.costs, few.pairs
        return Splits(costs, pairs, np.empty((0, 2, *shape)), {})


class Grower:
    """Grows trees on X (n, d), which it sorts once."""

    def __init__(self, X: Floats, rng: Generator, max_depth: int, min_hessian: float) -> None:
        (self.n, self.d), self.rng = X.shape, rng
        self.ranking, self.max_depth, self.min_hessian = Ranking.of(X.T), max_depth, min_hessian
        self.offered, self.sampling, ones = self.d, False, np.ones(self.n)
        self.root = self.all_rows = Search(self.ranking, ones, ones, 0, "variance").root(keep=True)

    def draw(self, row_share: float, feature_share: float) -> Mask:
        """The rows (n,) that the next trees grow on. Each of them draws its own features."""
        self.offered = max(1, int(feature_share * self.d))
        self.sampling, used = row_share < 1 or self.offered < self.d, np.ones(self.n, bool)
        if self.sampling:
            used = self.rng.permutation(self.n) < max(1, round(row_share * self.n))
        self.root = Level.root(used.nonzero()[0]) if row_share < 1 else self.all_rows
        return used

    def tree(self, g: Floats, h: Floats, gain: Gain, l2: float) -> GainTree:
        """Each node takes the split with the greatest gain. g and h are (n,)."""
        few = np.sort(self.rng.permutation(self.d)[: self.offered]) if self.sampling else None
        search = GainSearch(
            self.ranking,
            g,
            h,
            0,
            "variance",
            gain=gain,
            l2=l2,
            min_hessian=self.min_hessian,
            features=few,
        )
        tree = fit(grow(search, self.max_depth, root=self.root))
        return GainTree(tree, tree.means, tree.mass[:, 0], tree.branches > 0)
