"""AdaBoost: a weighted vote of weak trees, each fitted to what the others get wrong.

α carries Freund and Schapire's ½; scikit-learn's and Hastie's α is twice as large and predicts
the same. With more than two classes the discrete form is SAMME and the real form SAMME.R.
"""

import math
from collections.abc import Collection, Iterator
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import as_classes, as_rows
from algos.core.params import Choice, Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.numbers.distances import nearest
from algos.parts.trees.impurity import TIE, TINY
from algos.parts.trees.weak_trees import WeakTrees
from algos.tree import Tree

PSEUDOCODE = """
give every point the same weight               # start
for each round
  fit a weak tree to the weighted points       # fit
  add its vote, larger if its error is small   # vote
  stop if it is perfect, or only guesses       # perfect stuck
  raise its mistakes' weights, lower the rest  # reweight
predict the class with the most votes          # done
"""

Rounds = Annotated[
    int,
    Whole(
        "Rounds",
        "How many weak trees to add.",
        1,
        2000,
        (1, 2, 3, 5, 10, 20, 30, 50, 75, 100, 200, 400),
    ),
]
MaxDepth = Annotated[int, Whole("Tree depth", "Depth 1 is a stump.", 1, 8, evenly(1, 5))]
Variant = Annotated[
    str,
    Choice(
        "Votes",
        "Discrete trees vote for one class with weight α; real trees vote by leaf probabilities.",
        {"discrete": "Discrete", "real": "Real"},
    ),
]
Criterion = Annotated[
    str,
    Choice(
        "Split by",
        "What a weak tree minimises. Exercise sheets mostly use the weighted error.",
        {
            "gini": "Gini impurity",
            "entropy": "Entropy",
            "error": "Weighted error",
            "random": "Chance: a random stump",
        },
        advanced=True,
    ),
]


class Member(NamedTuple):
    tree: Tree
    votes: Floats  # (K, nodes): what a point in each leaf adds to each class
    says: Ints  # (nodes,): the class that each leaf names


class Ensemble(NamedTuple):
    members: list[Member]

    def staged_votes(self, X: Floats) -> Iterator[Floats]:
        """The votes (K, n) after each round, in one array that is updated in place."""
        votes = np.zeros((len(self.members[0].votes), len(X)))
        for member in self.members:
            votes += member.votes.take(member.tree.leaves(X), axis=1)
            yield votes

    def votes(self, X: Floats) -> Floats:
        *_, last = self.staged_votes(X)
        return last

    def predict(self, X: Floats) -> Ints:
        return winners(self.votes(X))

    def probabilities(self, X: Floats) -> Floats:
        """The probabilities for which these votes minimise the exponential loss; (n, K)."""
        votes = self.votes(X)
        odds = np.exp(2 * (votes - votes.max(axis=0)))
        shares: Floats = (odds / odds.sum(axis=0)).T
        return shares


class Round(NamedTuple):
    round: int
    weights: Floats  # (n,), adding up to 1
    loss: float = 1.0  # the mean exponential loss: the product of every Z so far
    wrong: Mask | None = None  # (n,): this round's tree's mistakes
    error: float = 0.0  # their weight, ε
    alpha: float = 0.0
    Z: float = 1.0  # what the new weights were divided by


@checked
def adaboost(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    categorical: Collection[int] = (),
    *,
    rounds: Rounds = 50,
    max_depth: MaxDepth = 1,
    variant: Variant = "discrete",
    criterion: Criterion = "gini",
) -> Steps[Round, Ensemble]:
    """Learn classes y (n,), numbered from 0, from the rows of X (n, d).

    The `categorical` features hold codes 0, 1, 2, …, which a split parts into two groups.
    """
    X = as_rows(X)
    y = as_classes(y, len(X))
    n, K = len(y), int(y.max()) + 1
    weak = WeakTrees(X, y, categorical, criterion, max_depth)
    ensemble, classes = Ensemble([]), np.arange(K)[:, None]
    w, loss = np.full(n, 1 / n), 1.0
    yield "start", Round(0, w)

    for t in range(1, rounds + 1):
        tree, says = weak.fit(w, variant, rng)
        leaves = tree.leaves(X)
        wrong = says[leaves] != y
        error = weighted_error(w, wrong)
        yield "fit", Round(t, w, loss, wrong, error)

        decisive = not wrong.any() or (K == 2 and wrong.all())
        if variant == "real":
            alpha, votes = 0.0, real_votes(tree.mass.T, n)
        else:
            alpha = vote_weight(error, K)
            if decisive:  # α has no limit at an error of 0 or 1
                alpha = outvote(ensemble, error)
            votes = alpha * (says == classes)
        ensemble.members.append(Member(tree, votes, says))
        if K == 2 and variant == "discrete":
            margins = alpha * np.where(wrong, -1.0, 1.0)  # α y h(x)
        else:
            margins = leads(votes)[y, leaves]
        Z = normaliser(w, margins)
        loss *= Z
        now = Round(t, w, loss, wrong, error, alpha, Z)
        yield "vote", now

        if decisive and variant == "discrete":
            yield "perfect", now
            return ensemble
        # Unchanged weights would give the same tree in every round.
        if criterion != "random" and np.abs(margins).max() < TIE:
            yield "stuck", now
            return ensemble

        w = reweight(w, margins, Z)
        now = now._replace(weights=w)
        yield "reweight", now

    yield "done", now
    return ensemble


def weighted_error(w: Floats, wrong: Mask) -> float:
    """ε, the weight of the mistakes. Both (n,)"""
    return float(w @ wrong)


def vote_weight(error: float, K: int) -> float:
    """α: zero for a tree no better than guessing among K classes, negative for a worse one."""
    odds = max(1 - error, TINY) / max(error, TINY)
    return 0.5 * math.log(odds * (K - 1))


def real_votes(mass: Floats, n: int) -> Floats:
    """From each class's weight in each leaf, among n rows. (K, nodes) -> (K, nodes)"""
    p = mass + 0.5 / n  # keeps a pure leaf's vote finite
    v = 0.5 * np.log(p)
    mean: Floats = v.mean(axis=0)
    return v - mean


def leads(v: Floats) -> Floats:
    """What takes the place of α y h(x) for a row of each class in each leaf. (K, nodes) -> same"""
    mean: Floats = v.mean(axis=0)
    return 2 * (v - mean)


def normaliser(w: Floats, margins: Floats) -> float:
    """Z, which makes the new weights add up to 1. Both (n,)"""
    return float((w * np.exp(-margins)).sum())


def reweight(w: Floats, margins: Floats, Z: float) -> Floats:
    """Mistakes have negative margins, so their weights rise. Both (n,) -> (n,)"""
    return w * np.exp(-margins) / Z


def outvote(ensemble: Ensemble, error: float) -> float:
    """More than all earlier votes together, which has the same effect as an infinite α."""
    earlier = sum(float(np.abs(member.votes).max()) for member in ensemble.members)
    return math.copysign(min(earlier + 1, 300), 0.5 - error)


def winners(votes: Floats) -> Ints:
    """The class with the most votes (K, n) at each point; a tie goes to the first class."""
    return (votes[1] > votes[0]).view(np.int8) if len(votes) == 2 else nearest(-votes)[0]
