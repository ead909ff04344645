"""One decision tree for weighted rows, grown greedily from the root: ID3, C4.5 and CART."""

from collections.abc import Collection, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats
from algos.checks import BadInput, as_classes, as_rows
from algos.growing import Layer, Picks, assembled, layers
from algos.impurity import TIE
from algos.params import Choice, Whole, checked, evenly
from algos.splits import Search, searching
from algos.steps import Steps
from algos.tree_depth import best_depth
from algos.tree_model import Node, Tree, is_pure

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
        "Depth",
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
    tied: Sequence[int] = ()  # the features that share the best score
    picks: Picks = ()
    max_depth: int = 0  # at the start: as given, or as chosen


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
    Xt = as_rows(X).T
    n = Xt.shape[1]
    y = as_response(y, n) if criterion == "variance" else as_classes(y, n)
    search = searching(Xt, y, np.ones(n), criterion, categorical, min_leaf)
    max_depth = max_depth or best_depth(search, min_split, rng)
    grown, size = [], 1
    yield "start", Growth(0, size, max_depth=max_depth)

    # No node's choice depends on another's, so a whole level's are worked out together.
    for layer in layers(search, max_depth, min_split, max_features, rng, picks):
        grown.append(layer)
        choices = told(layer, search)
        for node in range(layer.first, size):
            if node not in choices:
                yield "leaf", Growth(node, size)
                continue

            branches, offered, tied, swept = choices[node]
            now = Growth(node, size, offered, tied, picks)
            if swept:
                yield "sweep", now
            yield "compare", now

            size += branches
            yield "split", Growth(node, size, offered, tied, picks)

    yield "done", Growth(0, size)
    return assembled(grown, search)


def as_response(y: ArrayLike, n: int) -> Floats:
    if np.shape(y) != (n,):
        raise BadInput("The response must be one number for each row.")
    return as_rows(np.reshape(y, (n, 1)))[:, 0]


class Choosing(NamedTuple):
    branches: int
    offered: Sequence[int]
    tied: list[int]
    swept: bool  # whether any feature had a threshold to try


def told(layer: Layer, search: Search) -> dict[int, Choosing]:
    """How each of the level's nodes that split came to its test."""
    if layer.costs is None:
        return {}
    choices, branches, costs = {}, layer.tests.branches.tolist(), layer.costs.T.tolist()
    for node, offered in layer.offers(len(search.Xt)).items():
        own = costs[node - layer.first][-len(offered) :]
        scored, bar = list(zip(offered, own, strict=True)), min(own) + TIE
        tied = [f for f, cost in scored if cost <= bar]
        swept = any(cost < np.inf and f not in search.categorical for f, cost in scored)
        choices[node] = Choosing(branches[node - layer.first], offered, tied, swept)
    return choices
