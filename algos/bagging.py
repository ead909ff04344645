"""Bagging and the random forest: trees grown on bootstrap samples, then a vote or a mean."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from algos.arrays import Floats, Ints
from algos.branch_sums import shares
from algos.checks import as_rows
from algos.growing import Sapling
from algos.impurity import gini
from algos.params import Whole, checked, evenly
from algos.splits import Search, searching
from algos.steps import Steps, fit
from algos.targets import as_target
from algos.tree import MaxDepth, MinLeaf, Tree

PSEUDOCODE = """
begin with no trees                           # start
for each round
  draw n of the n rows, with replacement      # sample
  grow a tree on that sample                  # fit
  add its vote; score it on the rows left out # vote
predict by majority, or by the mean           # done
"""

FOREST_PSEUDOCODE = """
begin with no trees                           # start
for each round
  draw n of the n rows, with replacement      # sample
  grow a tree on that sample, and at a node   # fit
    split by the best of m random features    # fit
  add its vote; score it on the rows left out # vote
predict by majority, or by the mean           # done
"""

Rounds = Annotated[
    int, Whole("Trees", "How many trees to grow.", 1, 2000, (1, 2, 3, 5, 10, 25, 50, 100, 200, 500))
]
MaxFeatures = Annotated[
    int,
    Whole(
        "Features offered",
        "How many random features each split may choose from. 0 takes the usual number: √d for "
        "classes, d/3 for a number. Offering all d is bagging.",
        0,
        10**6,
        (*evenly(0, 5), 7, 10, 13, 20, 30, 50),
    ),
]


class Member(NamedTuple):
    tree: Tree
    counts: Ints  # (n,): how often its sample drew each row
    votes: Floats  # (K, nodes): 1 for a leaf's class; for a response (1, nodes), its mean
    offered: dict[int, Sequence[int]]  # the features that each split could choose from

    def vote(self, X: Floats) -> Floats:
        return self.votes.take(self.tree.leaves(X), axis=1)


class Forest(NamedTuple):
    members: list[Member]

    def staged(self, X: Floats) -> Iterator[tuple[Floats, Floats]]:
        """After each round, the newest tree's vote and the mean vote so far; both (K, n)."""
        total = np.zeros((len(self.members[0].votes), len(X)))
        for t, member in enumerate(self.members, 1):
            newest = member.vote(X)
            total += newest
            yield newest, total / t

    def decided(self, votes: Floats) -> NDArray[Any]:
        """The class with the most votes (the first, if they tie), or the mean response."""
        return np.asarray(votes[0] if len(votes) == 1 else votes.argmax(axis=0))

    def probabilities(self, X: Floats) -> Floats:
        """Each class's share of the votes; (n, K)."""
        return deque(self.staged(X), maxlen=1)[0][1].T

    def predict(self, X: Floats) -> NDArray[Any]:
        return self.decided(self.probabilities(X).T)


class Bag(NamedTuple):
    round: int
    judged: int = 0  # the rows that at least one tree has not seen
    out_of_bag: float | None = None  # their error, each by the vote of only those trees


@checked
def bagging(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    *,
    rounds: Rounds = 25,
    max_depth: MaxDepth = 100,
    min_leaf: MinLeaf = 1,
) -> Steps[Bag, Forest]:
    """Learn y (n,) from X (n, d). Whole numbers from 0 are classes, floats a response."""
    return (yield from bag(search_of(X, y, min_leaf), rng, rounds, max_depth))


@checked
def random_forest(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    *,
    rounds: Rounds = 25,
    max_features: MaxFeatures = 0,
    max_depth: MaxDepth = 100,
    min_leaf: MinLeaf = 1,
) -> Steps[Bag, Forest]:
    """Bagging, but each split chooses among a few features drawn afresh."""
    search = search_of(X, y, min_leaf)
    m = max_features or usual_offer(len(search.Xt), search.criterion == "variance")
    return (yield from bag(search, rng, rounds, max_depth, m))


def bag(
    search: Search, rng: Generator, rounds: int, max_depth: int, m: int = 0
) -> Steps[Bag, Forest]:
    X, y, n = search.Xt.T.copy(), search.y, len(search.y)
    K = search.K or 1
    forest, now = Forest([]), Bag(0)
    unseen_votes, unseen_by = np.zeros((K, n)), np.zeros(n)
    yield "start", now

    for t in range(1, rounds + 1):
        counts = np.bincount(rng.integers(n, size=n), minlength=n).astype(np.int16)
        yield "sample", now._replace(round=t)

        # A row drawn twice counts as one row of twice the weight.
        sample = replace(search, weights=counts.astype(float))
        tree, offered = grown(sample, max_depth, m, rng)
        votes = tree.says[None] if K == 1 else (tree.says == np.arange(K)[:, None]) * 1.0
        forest.members.append(member := Member(tree, counts, votes, offered))
        yield "fit", now._replace(round=t)

        left_out = (counts == 0).nonzero()[0]
        unseen_votes[:, left_out] += member.vote(X.take(left_out, axis=0))
        unseen_by[left_out] += 1
        judged = np.flatnonzero(unseen_by)
        verdicts = forest.decided(unseen_votes.take(judged, axis=1) / unseen_by[judged])
        error = float(mistakes(y[judged], verdicts).mean()) if len(judged) else None
        now = Bag(t, len(judged), error)
        yield "vote", now

    yield "done", now
    return forest


def grown(
    search: Search, max_depth: int, m: int, rng: Generator
) -> tuple[Tree, dict[int, Sequence[int]]]:
    """A tree, and the features that were on offer at each of its splits."""
    sapling = Sapling(search, max_depth, max_features=m, rng=rng)
    return fit(sapling.grow()), sapling.offers()


def search_of(X: ArrayLike, y: ArrayLike, min_leaf: int) -> Search:
    Xt = as_rows(X).T
    y = as_target(y, Xt.shape[1])
    criterion = "variance" if y.dtype.kind == "f" else "gini"
    return searching(Xt, y, np.ones(len(y)), criterion, min_leaf=min_leaf)


def usual_offer(d: int, regression: bool) -> int:
    return max(1, d // 3 if regression else math.isqrt(d))


def mistakes(y: NDArray[Any], predicted: NDArray[Any]) -> Floats:
    """1 for each wrong class, or each squared error; shape (n,)."""
    return np.asarray((y - predicted) ** 2 if y.dtype.kind == "f" else y != predicted, dtype=float)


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
