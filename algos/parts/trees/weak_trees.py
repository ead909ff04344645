"""AdaBoost's weak trees: the best for the weights, or a stump drawn by chance."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput
from algos.core.steps import fit
from algos.parts.trees.growing import Sapling, grow
from algos.parts.trees.impurity import TIE
from algos.parts.trees.levels import Level, Lines
from algos.parts.trees.splits import Search, searching
from algos.parts.trees.tree_model import Tree


class WeakTrees:
    """Fits trees to X (n, d) and y (n,), which it sorts once."""

    def __init__(
        self, X: Floats, y: Ints, categorical: Collection[int], criterion: str, max_depth: int
    ) -> None:
        self.search = searching(X.T, y, np.ones(len(y)), criterion, categorical)
        self.root, self.max_depth = self.search.root(keep=True), max_depth
        if not np.ptp(self.search.Xt, axis=1).any():
            raise BadInput("Every feature is constant in the training rows, so no tree can split.")
        if criterion == "random" and max_depth > 1:
            raise BadInput("A random stump has one split, so it needs a tree depth of 1.")

    def fit(self, w: Floats, variant: str, rng: Generator) -> tuple[Tree, Ints]:
        """A tree for rows of weights w (n,), and the class that each of its nodes names."""
        search = replace(self.search, weights=w)
        if search.criterion != "random":
            tree = fit(grow(search, self.max_depth, root=self.root))
            return tree, heaviest(tree.mass)
        tree = random_stump(search, self.root, rng)
        guessing = variant == "discrete"
        return tree, rng.permutation(search.K)[[0, 0, 1]] if guessing else heaviest(tree.mass)


def heaviest(mass: Floats) -> Ints:
    """Each node's class, from its weights (nodes, K). Rounding must not decide a tie."""
    says: Ints = (mass * (1 - TIE * np.arange(mass.shape[1]))).argmax(axis=1)
    return says


def random_stump(search: Search, root: Level, rng: Generator) -> Tree:
    blocks: list[Lines] = root.lines or []
    ends = np.concatenate([lines.counts - 1 for lines in blocks]).cumsum()
    cut = rng.integers(ends[-1])
    features = ends.searchsorted([cut], "right")
    pairs = np.hstack([lines.beside(lines.parting) for lines in blocks])
    stump = Sapling(search, 1, root=root)
    for frontier in stump.frontiers():
        frontier.predict()
        if frontier.level is not root:
            break
        tests = frontier.layer.tests
        tests.features[:], tests.branches[:] = features, 2
        tests.thresholds[:] = search.ranking.between(features, pairs[:, [cut]])
        if features[0] in search.categorical:
            codes = rng.permutation(np.unique(search.Xt[features]).astype(int))
            sides = np.split(codes, [rng.integers(1, len(codes))])
            tests.groups[0] = tuple(tuple(sorted(side.tolist())) for side in sides)
    return stump.tree()
