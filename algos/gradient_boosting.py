"""Friedman's gradient boosting: each tree is fitted to the residuals of the sum so far."""

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from algos.core.arrays import Floats, Mask
from algos.core.checks import BadInput, as_rows
from algos.core.params import Choice, Real, Whole, checked, evenly
from algos.core.steps import Steps
from algos.core.targets import as_target
from algos.parts.evaluation.sampling import train_test_split
from algos.parts.trees.losses import Loss, best_constant
from algos.parts.trees.residual_trees import ResidualTrees
from algos.tree import MinLeaf, Tree

PSEUDOCODE = """
F = the best constant                         # start
for each round
  r = each row's residual, −∂loss/∂F          # residuals
  fit a small tree to r; value its leaves     # fit
  F = F + rate × tree                         # add
  stop if held-out rows no longer gain        # stop
predict by F                                  # done
"""

HELD_OUT = 0.2
FLAT = 1e-150  # a leaf with less curvature than this takes no step

Rounds = Annotated[
    int,
    Whole("Rounds", "How many trees to add.", 1, 2000, (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500)),
]
Rate = Annotated[
    float,
    Real(
        "Learning rate",
        "The share of each tree that is added. A smaller one needs more rounds.",
        0.001,
        1,
        (0.01, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1),
    ),
]
MaxDepth = Annotated[int, Whole("Tree depth", "Depth 1 is a stump.", 1, 10, evenly(1, 6))]
LossName = Annotated[
    str,
    Choice(
        "Loss",
        "What boosting lowers. The usual one is squared for a number and logistic for classes.",
        {
            "auto": "The usual one",
            "squared": "Squared",
            "logistic": "Logistic",
            "exponential": "Exponential",
        },
    ),
]
Patience = Annotated[
    int,
    Whole(
        "Early stopping",
        "Hold out a fifth of the training rows, and stop once their loss has not improved for "
        "this many rounds. 0 never stops.",
        0,
        2000,
        (0, 3, 5, 10, 20, 50),
    ),
]


class Member(NamedTuple):
    tree: Tree
    values: Floats  # (nodes,): each leaf's step, before the learning rate
    sums: Floats  # (2, nodes): the residuals and the curvatures of its rows
    grown: Tree  # the tree before any pruning


class Boosted(NamedTuple):
    loss: Loss
    start: Floats  # (C,)
    rate: float
    rounds: list[list[Member]]  # a tree for each of the C scores
    kept: int = 0  # the rounds that predict; early stopping drops the rest
    held_out: Mask | None = None  # (n,)

    def step(self, members: list[Member], X: Floats) -> Floats:
        """What one round's trees say, before the learning rate; (C, n)."""
        return np.array([member.values.take(member.tree.leaves(X)) for member in members])

    def staged(self, X: Floats) -> Iterator[tuple[Floats, Floats]]:
        """After each round, the newest trees' values and the scores so far; both (C, n)."""
        F = self.start[:, None]
        for members in self.rounds:
            newest = self.step(members, X)
            F = F + self.rate * newest
            yield newest, F

    def scores(self, X: Floats) -> Floats:
        F = np.repeat(self.start[:, None], len(X), axis=1)
        for members in self.rounds[: self.kept]:
            F += self.rate * self.step(members, X)
        return F

    def decided(self, F: Floats) -> NDArray[Any]:
        if self.loss.K == 2:
            return np.asarray(F[0] > 0, dtype=np.intp)
        return np.asarray(F.argmax(axis=0) if self.loss.K else F[0])

    def predict(self, X: Floats) -> NDArray[Any]:
        return self.decided(self.scores(X))

    def probabilities(self, X: Floats) -> Floats:
        return self.loss.probabilities(self.scores(X)).T


class Round(NamedTuple):
    round: int
    F: Floats  # (C, n): the training rows' scores
    residuals: Floats | None = None  # (C, n): those that this round's trees are fitted to
    curvatures: Floats | None = None  # (C, n)
    used: Mask | None = None  # (n,): the rows that they are fitted to


@checked
def gradient_boosting(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    *,
    rounds: Rounds = 50,
    learning_rate: Rate = 0.1,
    max_depth: MaxDepth = 3,
    loss: LossName = "auto",
    patience: Patience = 0,
    min_leaf: MinLeaf = 1,
) -> Steps[Round, Boosted]:
    """Learn y (n,) from X (n, d). Whole numbers from 0 are classes, floats a response."""
    X = as_rows(X)
    y = as_target(y, len(X))
    L = Loss.of(loss, y)
    Y = L.targets(y)  # one row, or one for each of 3+ classes
    used = rows_to_fit(y, rng) if patience else np.ones(len(y), bool)
    trees = ResidualTrees(X, used, max_depth, min_leaf)
    F_0 = best_constant(Y[:, used], L.name)
    model = Boosted(L, F_0, learning_rate, [], rounds, ~used)
    F = np.repeat(F_0[:, None], len(y), axis=1)
    best, least = Round(0, F), np.inf
    yield "start", best

    for t in range(1, rounds + 1):
        g, h = L.derivatives(Y, F)
        r = -g  # the residuals, such as y − F
        now = Round(t, F, r, h, used)
        yield "residuals", now

        members, v = [], np.empty_like(F)
        for c in range(len(F)):
            tree, leaves = trees.fit(r[c])  # by least squares
            sums = trees.leaf_sums(tree, leaves, r[c], h[c])
            values = damping(L) * leaf_values(*sums)
            members.append(Member(tree, values, sums, tree))
            v[c] = values[leaves]
        model.rounds.append(members)
        yield "fit", now

        F = F + learning_rate * v
        now = now._replace(F=F)
        yield "add", now

        held_loss = L.each(Y, F)[~used].mean() if patience else 0.0
        if not patience or held_loss < least:
            best, least = now, held_loss
        elif t - best.round >= patience:
            yield "stop", best
            return model._replace(kept=best.round)

    yield "done", best
    return model._replace(kept=best.round)


def leaf_values(sum_r: Floats, sum_h: Floats) -> Floats:
    """One Newton step for each leaf, from its rows' residuals and curvatures. All (nodes,)"""
    curved = sum_h > FLAT  # a flat leaf takes no step
    return sum_r / np.where(curved, sum_h, np.inf)


def rows_to_fit(y: NDArray[Any], rng: Generator) -> Mask:
    used = train_test_split(np.zeros(len(y), int) if y.dtype.kind == "f" else y, HELD_OUT, rng)
    if used.all():
        raise BadInput("There are too few training rows to hold some out for early stopping.")
    return used


def damping(L: Loss) -> float:
    """K logistic scores have only K − 1 degrees of freedom, so their steps would overshoot."""
    return (L.K - 1) / L.K if L.K > 2 and L.name == "logistic" else 1.0
