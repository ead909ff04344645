"""What can be read off a grown forest: the features that matter, and how alike its trees are."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algos.core.arrays import Floats
from algos.parts.trees.branch_sums import shares
from algos.parts.trees.impurity import gini
from algos.parts.trees.tree_model import Tree


def importances(tree: Tree, d: int) -> Floats:
    """Each feature's share of the impurity that the tree's splits remove; shape (d,)."""
    parents, mass, features = tree.parents, tree.mass, tree.features
    removed: NDArray[Any]
    if tree.regression:
        removed = np.bincount(
            parents, mass[:, 0] * (tree.says - tree.says[parents]) ** 2, len(mass)
        )
    else:
        n, p = shares(mass.T, "gini")
        own = n * gini(p)
        removed = own - np.bincount(parents[1:], own[1:], len(mass))
    drops = np.bincount(features[features >= 0], removed[features >= 0].clip(0), d)
    parts: Floats = drops / (drops.sum() or 1.0)
    return parts


def correlations(errors: Iterator[Floats]) -> Iterator[float | None]:
    """As each tree's errors (n,) arrive, the mean correlation over all pairs of trees so far.

    For centred unit vectors, the square of their sum is t plus every pair's correlation twice.
    A tree whose errors do not vary has no correlation, and is left out.
    """
    total, t = np.zeros(1), 0
    for error in errors:
        if np.ptp(error):
            centred = error - error.mean()
            total, t = total + centred / np.linalg.norm(centred), t + 1
        yield (float(total @ total) - t) / (t * (t - 1)) if t > 1 else None
