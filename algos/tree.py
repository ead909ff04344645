"""One decision tree for weighted rows, grown greedily from the root: ID3, C4.5 and CART."""

from collections.abc import Collection, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import BadInput, as_classes, as_rows
from algos.core.params import Choice, Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.trees.branch_sums import without_noise
from algos.parts.trees.growing import Sapling, majority
from algos.parts.trees.impurity import gain, gain_ratio, measure
from algos.parts.trees.levels import midpoint
from algos.parts.trees.node_by_node import Picks, level_by_level, picked, shares_of_all
from algos.parts.trees.splits import searching
from algos.parts.trees.tree_depth import best_depth
from algos.parts.trees.tree_model import Node, Tree, is_pure

__all__ = ["Growth", "Node", "Tree", "decision_tree", "is_pure"]

PSEUDOCODE = """
put every row in the root                     # start
for each node, level by level
  if it is pure or may not split: a leaf      # leaf
  try each number's thresholds                # sweep?
  score each feature's best split             # compare
  split by the best, a child per branch       # split
predict by the leaf that a case reaches       # done
"""

Criterion = Annotated[
    str,
    Choice(
        "Split by",
        "ID3 and C4.5 give each category a branch; CART makes two groups of them. Variance "
        "predicts a number instead of a class.",
        {
            "gain": "ID3: information gain",
            "ratio": "C4.5: gain ratio",
            "gini": "CART: Gini impurity",
            "entropy": "CART: entropy",
            "variance": "Regression: variance",
        },
    ),
]
DEPTHS = (*evenly(1, 8), 10, 12, 15, 20, 30, 100)
MaxDepth = Annotated[int, Whole("Depth", "The most tests on a path.", 1, 100, DEPTHS)]
DepthOrBest = Annotated[
    int,
    Whole(
        "Depth (0 is automatic)",
        "The most tests on a path. 0 chooses it by cross-validation on the training rows.",
        0,
        100,
        (0, *DEPTHS),
    ),
]
MinSplit = Annotated[
    int,
    Whole(
        "Rows to split",
        "A node with fewer rows becomes a leaf.",
        2,
        10**6,
        (2, 3, 4, 5, 10, 20, 50, 100),
        advanced=True,
    ),
]
MinLeaf = Annotated[
    int,
    Whole(
        "Rows per leaf",
        "No split may leave a branch with fewer rows.",
        1,
        10**6,
        (1, 2, 3, 5, 7, 10, 20, 50),
    ),
]
MaxFeatures = Annotated[
    int,
    Whole(
        "Features offered",
        "How many features, drawn at random, each node may choose from; 0 offers them all.",
        0,
        10**6,
        (*evenly(0, 5), 7, 10, 20),
        advanced=True,
    ),
]


class Growth(NamedTuple):
    """Nodes are only ever added, so the tree so far is the first `size` nodes of the result."""

    node: int
    size: int
    offered: Sequence[int] = ()
    tied: Sequence[int] = ()  # the features that share the best score, once they are compared
    picks: Picks = ()
    max_depth: int = 0  # at the start: as given, or as chosen
    impurity: float = 0.0  # at the start: of all the rows


@checked
def decision_tree(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    categorical: Collection[int] = (),
    picks: Picks = (),
    *,
    criterion: Criterion = "gini",
    max_depth: DepthOrBest = 4,
    min_split: MinSplit = 2,
    min_leaf: MinLeaf = 1,
    max_features: MaxFeatures = 0,
) -> Steps[Growth, Tree]:
    """Learn y (n,), classes from 0 or a response, from X (n, d).

    The `categorical` features hold codes 0, 1, 2, ….
    """
    X, regression = as_rows(X), criterion == "variance"
    y = (as_response if regression else as_classes)(y, len(X))
    w = np.ones(len(y))  # every row counts the same
    search = searching(X.T, y, w, criterion, categorical, min_leaf)
    max_depth = max_depth or best_depth(search, min_split, rng)
    tree = Sapling(search, max_depth, min_split, max_features, rng)
    impurity = measure(criterion)  # entropy, gini or variance
    size, at_root = 1, float(impurity(shares_of_all(search)))
    yield "start", Growth(0, size, (), (), (), max_depth, at_root)

    for node in level_by_level(tree):
        y_hat = node.mean if regression else majority(node.counts)
        node.predicts(y_hat)
        # Each feature's best split; a level's are found together.
        splits = node.best_splits() if node.may_split else None
        if not splits:
            yield "leaf", Growth(node.number, size)
            continue

        at, offered, thresholds = node.number, splits.offered, None
        if splits.has_numbers:
            thresholds = midpoint(splits.below, splits.above)
            yield "sweep", Growth(at, size, offered, (), picks)

        before = impurity(splits.p)
        n_b, I_b = splits.n_b, impurity(splits.p_b)  # by branch
        scores = gain(before, n_b, I_b)  # one for each feature
        if criterion == "ratio":
            scores = gain_ratio(without_noise(scores), n_b)
        tied = splits.best_features(scores)
        yield "compare", Growth(at, size, offered, tied, picks)

        feature = picked(tied, at, picks)
        size += node.split(feature, splits, thresholds)
        yield "split", Growth(at, size, offered, tied, picks)

    yield "done", Growth(0, size)
    return tree.tree()


def as_response(y: ArrayLike, n: int) -> Floats:
    if np.shape(y) != (n,):
        raise BadInput("The response must be one number for each row.")
    return as_rows(np.reshape(y, (n, 1)))[:, 0]
