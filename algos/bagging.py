"""Bagging and the random forest: trees grown on bootstrap samples, then a vote or a mean."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from algos.core.arrays import Floats, Ints
from algos.core.checks import as_rows
from algos.core.params import Whole, checked, evenly
from algos.core.steps import Steps, fit
from algos.core.targets import as_target
from algos.parts.trees.growing import Sapling, majority
from algos.parts.trees.splits import Search, searching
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
        return combine(votes)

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
    search = search_of(X, y, min_leaf)
    return (yield from bag(search, rng, rounds, max_depth))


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
    d, regression = len(search.Xt), search.criterion == "variance"
    m = max_features or usual_offer(d, regression)
    return (yield from bag(search, rng, rounds, max_depth, m))


def bag(
    search: Search, rng: Generator, rounds: int, max_depth: int, m: int = 0
) -> Steps[Bag, Forest]:
    X, y, n = search.Xt.T.copy(), search.y, len(search.y)
    forest, now = Forest([]), Bag(0)
    # Each row's votes, and voters, among the trees that missed it.
    tally, voters = np.zeros((search.K or 1, n)), np.zeros(n)
    yield "start", now

    for t in range(1, rounds + 1):
        counts = bootstrap(n, rng)
        yield "sample", now._replace(round=t)

        member = grown(search, counts, max_depth, m, rng)
        forest.members.append(member)
        yield "fit", now._replace(round=t)

        missed = np.flatnonzero(counts == 0)
        tally[:, missed] += member.vote(X[missed])
        voters[missed] += 1
        error = out_of_bag_error(y, tally, voters)
        now = Bag(t, int(np.count_nonzero(voters)), error)
        yield "vote", now

    yield "done", now
    return forest


def bootstrap(n: int, rng: Generator) -> Ints:
    """How often each of n rows is drawn in n draws. -> (n,)"""
    drawn = rng.integers(n, size=n)  # with replacement
    return np.bincount(drawn, minlength=n)


def combine(votes: Floats) -> NDArray[Any]:
    """H(x), from the trees' mean vote: (K, n) for classes, (1, n) for a response. -> (n,)"""
    if len(votes) > 1:
        return majority(votes)
    return votes.ravel()  # the mean response


def out_of_bag_error(y: NDArray[Any], tally: Floats, voters: Floats) -> float | None:
    """Of the rows that some tree missed, if any. y (n,), tally (K, n), voters (n,)"""
    judged = voters > 0
    if not judged.any():
        return None
    H = combine(tally[:, judged] / voters[judged])
    return float(mistakes(y[judged], H).mean())


def grown(search: Search, counts: Ints, max_depth: int, m: int, rng: Generator) -> Member:
    """A tree on a sample, in which a row drawn twice is one row of twice the weight."""
    sample = replace(search, weights=counts.astype(float))
    sapling = Sapling(sample, max_depth, max_features=m, rng=rng)
    tree, K = fit(sapling.grow()), search.K
    votes = (tree.says == np.arange(K)[:, None]) * 1.0 if K else tree.says[None]
    return Member(tree, counts.astype(np.int16), votes, sapling.offers())


def search_of(X: ArrayLike, y: ArrayLike, min_leaf: int) -> Search:
    Xt = as_rows(X).T
    y = as_target(y, Xt.shape[1])
    criterion = "variance" if y.dtype.kind == "f" else "gini"
    return searching(Xt, y, np.ones(len(y)), criterion, min_leaf=min_leaf)


def usual_offer(d: int, regression: bool) -> int:
    """m, of d features."""
    return max(1, d // 3 if regression else math.isqrt(d))


def mistakes(y: NDArray[Any], predicted: NDArray[Any]) -> Floats:
    """1 for each wrong class, or each squared error; shape (n,)."""
    if y.dtype.kind == "f":
        return np.asarray((y - predicted) ** 2, dtype=float)
    return np.asarray(y != predicted, dtype=float)
