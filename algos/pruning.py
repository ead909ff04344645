"""Pruning a grown tree: by cost-complexity (Breiman and others) or reduced error (Quinlan).

Errors are counted in rows, so α is the price of a leaf in errors. scikit-learn's `ccp_alpha`
prices impurity instead, and per training row.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput, as_classes, as_rows
from algos.core.params import Choice, Real, checked, evenly, parameters
from algos.core.steps import Steps, fit
from algos.parts.evaluation.sampling import train_test_split
from algos.parts.trees.growing import grow
from algos.parts.trees.splits import searching
from algos.parts.trees.subtrees import Errors, Family, trimmed
from algos.parts.trees.tree_model import Tree
from algos.tree import MaxDepth, MinLeaf, decision_tree

PSEUDOCODE = """
hold back validation rows, grow a tree        # grow
while the root still splits                   # weakest? cut?
  find the least errors saved per leaf, α     # weakest?
  make each branch with that α a leaf         # cut?
keep the tree with least validation error     # choose?
for each split, from the bottom up            # check? replace? keep?
  count validation errors with and without    # check?
  if a leaf is no worse, replace the split    # replace?
  otherwise keep it                           # keep?
predict by the pruned tree                    # done?
"""

Method = Annotated[
    str,
    Choice(
        "Prune by",
        "Cost-complexity cuts by the growing rows and lets the validation rows choose when to "
        "stop; reduced error lets them judge every split.",
        {"cost-complexity": "Cost-complexity", "reduced-error": "Reduced error"},
    ),
]
ValidationShare = Annotated[
    float,
    Real(
        "Validation share",
        "The share of the training rows kept from growing, to prune by.",
        0.05,
        0.9,
        evenly(0.1, 0.6, 0.05),
    ),
]
_SPLIT_BY = parameters(decision_tree)["criterion"]
assert isinstance(_SPLIT_BY, Choice)
Criterion = Annotated[
    str,
    replace(
        _SPLIT_BY,
        help="How the tree is grown before it is pruned.",
        options={key: name for key, name in _SPLIT_BY.options.items() if key != "variance"},
        advanced=True,
    ),
]


class Cutting(NamedTuple):
    splits: Mask  # (nodes,) of the full tree
    nodes: tuple[int, ...] = ()  # those in question
    alpha: float = 0.0


class Pruned(NamedTuple):
    tree: Tree
    full: Tree
    growing: Mask  # (n,): the rows that grew it; the others pruned it

    def predict(self, X: Floats) -> Ints:
        return self.tree.predict(X)

    def probabilities(self, X: Floats) -> Floats:
        return self.tree.probabilities(X)


@checked
def prune(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    categorical: Collection[int] = (),
    *,
    method: Method = "cost-complexity",
    validation_share: ValidationShare = 0.3,
    max_depth: MaxDepth = 12,
    min_leaf: MinLeaf = 1,
    criterion: Criterion = "gini",
) -> Steps[Cutting, Pruned]:
    """Learn classes y (n,), numbered from 0, from the rows of X (n, d)."""
    X = as_rows(X)
    y = as_classes(y, len(X))
    growing = rows_to_grow_on(y, validation_share, rng)
    X_R, y_R = X[growing], y[growing]
    w = np.ones(len(y_R))  # every row counts the same
    search = searching(X_R.T, y_R, w, criterion, categorical, min_leaf)
    full = fit(grow(search, max_depth))
    family = Family.of(full)
    V = Errors.of(full, X[~growing], y[~growing])  # validation errors
    yield "grow", Cutting(family.branches > 0)

    if method == "cost-complexity":
        R = Errors.of(full, X_R, y_R)  # the growing rows' errors
        splits = yield from cost_complexity(family, R, V)
    else:
        splits = yield from reduced_error(family, V)
    return Pruned(trimmed(full, splits), full, growing)


def cost_complexity(family: Family, R: Errors, V: Errors) -> Steps[Cutting, Mask]:
    """Each tree on the path has the least errors + α × leaves, from its α up to the next."""
    splits = family.branches > 0  # the nodes that still split
    path, errors = [Cutting(splits)], [V.total(splits)]
    while splits[0]:
        t = np.flatnonzero(splits)
        R_branch = R.as_branch(family, splits)[t]
        leaves = family.leaves(splits)[t]
        alphas = link_strength(R.as_leaf[t], R_branch, leaves)
        alpha = float(alphas.min())
        weakest = family.topmost(splits, t[alphas <= alpha + 1e-9])
        yield "weakest", Cutting(splits, weakest, alpha)

        splits = family.cut(splits, weakest)
        path.append(Cutting(splits, (), alpha))
        errors.append(V.total(splits))
        yield "cut", Cutting(splits, weakest, alpha)

    best = path[best_on_path(np.array(errors))]
    yield "choose", best
    return best.splits


def reduced_error(family: Family, V: Errors) -> Steps[Cutting, Mask]:
    """Gives the smallest of the subtrees with the fewest validation errors."""
    splits = family.branches > 0  # the nodes that still split
    saved = V.saved.copy()  # by a split and those kept under it
    for t in family.bottom_up():
        V_leaf, V_branch = V.as_leaf[t], V.as_leaf[t] - saved[t]
        yield "check", Cutting(splits, (t,))

        if leaf_is_no_worse(V_leaf, V_branch):
            splits = family.cut(splits, [t])
            yield "replace", Cutting(splits, (t,))
        else:
            saved[family.parents[t]] += saved[t]
            yield "keep", Cutting(splits, (t,))

    yield "done", Cutting(splits)
    return splits


def link_strength(R_leaf: Floats, R_branch: Floats, leaves: Floats) -> Floats:
    """α: the errors that each branch saves for each extra leaf. All (splits,)"""
    return (R_leaf - R_branch) / (leaves - 1)


def best_on_path(errors: Floats) -> int:
    """The place of the best of ever smaller trees, from their validation errors (trees,)."""
    fewest = np.flatnonzero(errors == errors.min())
    return int(fewest[-1])  # a tie goes to the smaller tree


def leaf_is_no_worse(V_leaf: float, V_branch: float) -> bool:
    """Whether to replace a branch, from the validation errors without it and with it."""
    return V_leaf <= V_branch


def rows_to_grow_on(y: Ints, validation_share: float, rng: Generator) -> Mask:
    growing = train_test_split(y, validation_share, rng)
    if growing.all():
        raise BadInput("There are too few training rows to hold any back for pruning.")
    return growing
