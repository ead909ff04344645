"""Pruning a grown tree: by cost-complexity (Breiman and others) or reduced error (Quinlan).

Errors are counted in rows, so α is the price of a leaf in errors. scikit-learn's `ccp_alpha`
prices impurity instead, and per training row.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from algos.arrays import Floats, Ints, Mask
from algos.checks import BadInput, as_classes, as_rows
from algos.growing import grow
from algos.params import Choice, Real, checked, evenly, parameters
from algos.sampling import train_test_split
from algos.splits import searching
from algos.steps import Steps, fit
from algos.tree import MaxDepth, MinLeaf, decision_tree
from algos.tree_model import Tree, first_children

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


class Family(NamedTuple):
    """A tree's shape. A subtree of it is a mask `splits` (nodes,) of the nodes that still split."""

    parents: Ints  # (nodes,)
    branches: Ints  # (nodes,): how many children each has
    levels: list[slice]  # the nodes of each depth from 1 down
    walk: Ints  # (nodes,): depth first, so that every branch is one stretch of it
    starts: Ints  # (nodes,): where each node's stretch begins
    stops: Ints

    @classmethod
    def of(cls, tree: Tree) -> "Family":
        firsts = tree.depths.searchsorted(np.arange(1, tree.depths[-1] + 2)).tolist()
        parents, levels = tree.parents, list(map(slice, firsts, firsts[1:]))
        sizes = np.ones(len(parents), np.intp)
        for level in reversed(levels):
            np.add.at(sizes, parents[level], sizes[level].copy())
        earlier = sizes.cumsum() - sizes
        starts = 1 + earlier - earlier[tree.firsts[parents]]  # counted from its parent
        starts[0] = 0
        for level in levels:
            starts[level] += starts[parents[level]]
        return cls(parents, tree.branches, levels, starts.argsort(), starts, starts + sizes)

    def below(self, values: NDArray[Any], splits: Mask) -> Floats:
        """For each node, the sum of `values` (nodes,) over the splits at and under it."""
        running = np.zeros(len(splits) + 1)
        running[1:] = (values * splits).take(self.walk).cumsum()
        return running.take(self.stops) - running.take(self.starts)

    def leaves(self, splits: Mask) -> Floats:
        """How many leaves each node's branch has."""
        return 1 + self.below(self.branches - 1, splits)

    def ends(self, splits: Mask) -> Ints:
        """Where a row bound for each node now ends: there, or at a leaf above it."""
        ends = np.arange(len(splits))
        for level in self.levels:
            parents = self.parents[level]
            ends[level] = np.where(splits[parents], ends[level], ends[parents])
        return ends

    def cut(self, splits: Mask, nodes: Collection[int]) -> Mask:
        """With these nodes made leaves."""
        splits = splits.copy()
        for node in nodes:
            splits[self.walk[self.starts[node] : self.stops[node]]] = False
        return splits


class Errors(NamedTuple):
    """What some rows make of each node: mistakes, or for a response squared errors."""

    as_leaf: Floats  # (nodes,): among the rows that reach it, if it were a leaf
    saved: Floats  # (nodes,): how many fewer there are for its own split

    @classmethod
    def of(cls, tree: Tree, X: Floats, y: NDArray[Any]) -> "Errors":
        says, parents, count = tree.says, tree.parents, len(tree.means)

        def errors(at: Ints, truth: NDArray[Any]) -> Floats:
            each = (says.take(at) - truth) ** 2 if tree.regression else says.take(at) != truth
            return np.asarray(each, dtype=float)

        at = tree.leaves(X)
        stopped = np.zeros(count) + np.bincount(at, errors(at, y), count)
        as_leaf = stopped.copy()
        while len(going := at.nonzero()[0]):  # every row climbs to the root
            at, y = parents.take(at.take(going)), y.take(going)
            as_leaf += np.bincount(at, errors(at, y), count)
        return cls(as_leaf, as_leaf - stopped - np.bincount(parents[1:], as_leaf[1:], count))

    def total(self, splits: Mask) -> float:
        return float(self.as_leaf[0] - self.saved[splits].sum())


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
    growing = train_test_split(y, validation_share, rng)
    if growing.all():
        raise BadInput("There are too few training rows to hold any back for pruning.")
    own = X[growing], y[growing]
    search = searching(own[0].T, own[1], np.ones(len(own[1])), criterion, categorical, min_leaf)
    full = fit(grow(search, max_depth))
    family, held = Family.of(full), Errors.of(full, X[~growing], y[~growing])
    yield "grow", Cutting(family.branches > 0)

    if method == "cost-complexity":
        splits = yield from cost_complexity(family, Errors.of(full, *own), held)
    else:
        splits = yield from reduced_error(family, held)
    return Pruned(trimmed(full, splits), full, growing)


def cost_complexity(family: Family, own: Errors, held: Errors) -> Steps[Cutting, Mask]:
    """Each tree on the path has the least errors + α × leaves, from its α up to the next."""
    splits = family.branches > 0
    best, least = Cutting(splits), held.total(splits)
    while splits[0]:
        alphas = link_strengths(family, own, splits)
        alpha = float(alphas.min())
        tied = np.flatnonzero(alphas <= alpha + 1e-9)
        after = family.cut(splits, tied.tolist())
        weakest = tuple(t for t in tied.tolist() if t == 0 or after[family.parents[t]])
        yield "weakest", Cutting(splits, weakest, alpha)

        splits = after
        if (errors := held.total(splits)) <= least:  # a tie goes to the smaller tree
            best, least = Cutting(splits, (), alpha), errors
        yield "cut", Cutting(splits, weakest, alpha)

    yield "choose", best
    return best.splits


def reduced_error(family: Family, held: Errors) -> Steps[Cutting, Mask]:
    """Gives the smallest of the subtrees with the fewest validation errors."""
    splits = family.branches > 0
    saved = held.saved.copy()  # by each node's whole branch, once those below it are settled
    for node in reversed(np.flatnonzero(splits).tolist()):
        yield "check", Cutting(splits, (node,))

        if saved[node] <= 0:
            splits = family.cut(splits, [node])
            yield "replace", Cutting(splits, (node,))
        else:
            saved[family.parents[node]] += saved[node]
            yield "keep", Cutting(splits, (node,))

    yield "done", Cutting(splits)
    return splits


def link_strengths(family: Family, own: Errors, splits: Mask) -> Floats:
    """The errors that each node's branch saves per extra leaf; infinite where it is no split."""
    extra = np.maximum(family.leaves(splits) - 1, 1)
    return np.where(splits, family.below(own.saved, splits) / extra, np.inf)


def trimmed(tree: Tree, splits: Mask) -> Tree:
    """The subtree as a tree of its own."""
    parents, tree = tree.parents, tree.cut(splits)
    reached = splits[parents]
    reached[0] = True
    while (reached > reached[parents]).any():
        reached &= reached[parents]
    kept, numbers = reached.nonzero()[0], (reached.cumsum() - 1).tolist()
    columns: tuple[NDArray[Any], ...] = (
        tree.mass,
        tree.means,
        tree.says,
        tree.depths,
        tree.features,
        tree.thresholds,
    )
    mass, means, says, depths, features, thresholds = (column[kept] for column in columns)
    groups = {numbers[node]: own for node, own in tree.groups.items() if reached[node]}
    branches = tree.branches[kept]
    firsts = first_children(branches)
    return Tree(
        mass, means, says, depths, features, thresholds, firsts, branches, groups, tree.regression
    )
