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

from algos.arrays import Floats, Ints, Mask
from algos.checks import BadInput, as_classes, as_rows
from algos.distances import nearest
from algos.growing import Sapling, grow
from algos.impurity import TIE, TINY
from algos.levels import Level, Lines
from algos.params import Choice, Whole, checked, evenly
from algos.splits import Search, searching
from algos.steps import Steps, fit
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
    search = searching(X.T, y, np.ones(len(y)), criterion, categorical)
    n, K, root = len(y), search.K, search.root(keep=True)
    if not np.ptp(search.Xt, axis=1).any():
        raise BadInput("Every feature is constant in the training rows, so no tree can split.")
    if criterion == "random" and max_depth > 1:
        raise BadInput("A random stump has one split, so it needs a tree depth of 1.")
    ensemble, classes = Ensemble([]), np.arange(K)[:, None]
    now = Round(0, weights=np.full(n, 1 / n))
    yield "start", now

    for t in range(1, rounds + 1):
        w = now.weights
        search = Search(search.ranking, y, w, K, criterion, categorical)
        if criterion == "random":
            tree = random_stump(search, root, rng)
        else:
            tree = fit(grow(search, max_depth, root=root))
        mass, leaves = tree.mass, tree.leaves(search.Xt.T)
        guessing = criterion == "random" and variant == "discrete"
        says = rng.permutation(K)[[0, 0, 1]] if guessing else heaviest(mass)
        wrong = says.take(leaves) != y
        error = float(w @ wrong)
        yield "fit", Round(t, w, now.loss, wrong, error)

        mistakes = np.count_nonzero(wrong)
        decisive = mistakes == 0 or (K == 2 and mistakes == n)
        if variant == "real":
            # Half a point's weight more for each class keeps a pure leaf's vote finite.
            alpha, votes = 0.0, 0.5 * np.log(mass.T + 0.5 / n)
            votes -= votes.mean(axis=0)
        else:
            alpha = outvote(ensemble, error) if decisive else vote_weight(error, K)
            votes = alpha * (says == classes)
        ensemble.members.append(Member(tree, votes, says))
        # For two classes y = ±1 this factor is the textbook's exp(−α y h(x)).
        factors = np.exp(-2 * (votes - votes.sum(axis=0) / K))  # (K, nodes)
        raised = w * factors.take(y * len(mass) + leaves)
        Z = float(raised.sum())
        now = Round(t, w, now.loss * Z, wrong, error, alpha, Z)
        yield "vote", now

        if decisive and variant == "discrete":
            yield "perfect", now
            return ensemble
        # Unchanged weights would give the same tree in every later round.
        if criterion != "random" and abs(Z - 1) < 1e-12 and np.allclose(raised, w, 1e-12, 0):
            yield "stuck", now
            return ensemble

        now = now._replace(weights=raised / Z)
        yield "reweight", now

    yield "done", now
    return ensemble


def heaviest(mass: Floats) -> Ints:
    """Each node's class, from its weights (nodes, K). Rounding must not decide a tie."""
    says: Ints = (mass * (1 - TIE * np.arange(mass.shape[1]))).argmax(axis=1)
    return says


def vote_weight(error: float, K: int) -> float:
    """α: zero for a tree no better than guessing among K classes, negative for a worse one."""
    return 0.5 * math.log(max(1 - error, TINY) / max(error, TINY) * (K - 1))


def outvote(ensemble: Ensemble, error: float) -> float:
    """α has no limit at ε = 0 or 1; more than all earlier votes together has the same effect."""
    earlier = sum(float(np.abs(member.votes).max()) for member in ensemble.members)
    return math.copysign(min(earlier + 1, 300), 0.5 - error)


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


def winners(votes: Floats) -> Ints:
    """The class with the most votes (K, n) at each point; a tie goes to the first class."""
    return (votes[1] > votes[0]).view(np.int8) if len(votes) == 2 else nearest(-votes)[0]
