"""Gradient boosting's regression trees: the same rows each round, with new residuals."""

from dataclasses import replace

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.core.steps import fit
from algos.parts.trees.growing import grow
from algos.parts.trees.splits import searching
from algos.parts.trees.tree_model import Tree


class ResidualTrees:
    """Fits trees to the `used` (n,) rows of X (n, d), which it sorts once."""

    def __init__(self, X: Floats, used: Mask, max_depth: int, min_leaf: int) -> None:
        r, w = np.zeros(len(X)), used.astype(float)
        self.search = searching(X.T, r, w, "variance", min_leaf=min_leaf)
        self.root, self.max_depth = self.search.root(keep=True), max_depth

    def fit(self, r: Floats) -> tuple[Tree, Ints]:
        """A least-squares tree for r (n,), and every row's leaf (n,)."""
        tree = fit(grow(replace(self.search, y=r), self.max_depth, root=self.root))
        return tree, tree.leaves(self.search.Xt.T)

    def leaf_sums(self, tree: Tree, leaves: Ints, *terms: Floats) -> Floats:
        """Of each of the terms (n,), over the used rows in each leaf; (terms, nodes)."""
        used, count = self.search.weights, len(tree.means)
        return np.array([np.bincount(leaves, each * used, count) for each in terms], float)
