"""Chen and Guestrin's XGBoost, with exact splits: the loss's curvature and two penalties shape
each tree.

As in their package, a gain has no ½, so γ here is twice the γ of their paper.
"""

from typing import Annotated

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import LARGEST, as_rows
from algos.core.params import Real, checked, evenly
from algos.core.steps import Steps
from algos.core.targets import as_target
from algos.gradient_boosting import Boosted, MaxDepth, Rate, Round, Rounds
from algos.parts.trees.gain_search import GainTree, Grower
from algos.parts.trees.losses import Loss, best_constant

PSEUDOCODE = """
F = the best constant                         # start
for each round, on a sample of the rows
  g, h = each row's gradient and Hessian      # residuals
  grow a tree, splitting by greatest gain     # fit
  undo last splits that gain less than γ      # prune
  F = F + rate × leaf weight −G / (H + λ)     # add
predict by F                                  # done
"""

LEAST_HESSIAN = 1e-16

Lambda = Annotated[
    float,
    Real("λ, on weights", "Pulls leaf weights to 0.", 0, LARGEST, (0, 0.1, 0.3, 1, 3, 10, 30, 100)),
]
Gamma = Annotated[
    float,
    Real(
        "γ, per leaf",
        "The gain that a split must bring; for a number, in its squared units.",
        0,
        LARGEST,
        (0, 0.1, 0.3, 1, 2, 3, 5, 10, 30, 100),
    ),
]
Subsample = Annotated[
    float,
    Real("Row share", "The share of rows drawn for each round.", 0.01, 1, evenly(0.1, 1, 0.1)),
]
FeatureShare = Annotated[
    float,
    Real(
        "Feature share",
        "The share of features drawn for each tree.",
        0.01,
        1,
        evenly(0.1, 1, 0.1),
        advanced=True,
    ),
]
MinHessian = Annotated[
    float,
    Real(
        "Hessian per leaf",
        "No split may leave a branch with a smaller H; the package's min_child_weight.",
        0,
        LARGEST,
        (0, 0.1, 0.5, 1, 2, 5, 10),
        advanced=True,
    ),
]


@checked
def xgboost(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    *,
    rounds: Rounds = 30,
    learning_rate: Rate = 0.3,
    max_depth: MaxDepth = 3,
    l2: Lambda = 1.0,
    gamma: Gamma = 0.0,
    subsample: Subsample = 1.0,
    feature_share: FeatureShare = 1.0,
    min_hessian: MinHessian = 1.0,
) -> Steps[Round, Boosted]:
    """Learn y (n,) from X (n, d): classes by the logistic loss, floats by the squared loss."""
    X = as_rows(X)
    y = as_target(y, len(X))
    L = Loss.of("auto", y)
    Y = L.targets(y)  # one row, or one for each of 3+ classes
    grower = Grower(X, rng, max_depth, min_hessian)
    F_0 = best_constant(Y, L.name)
    model = Boosted(L, F_0, learning_rate, [], rounds)
    F = np.repeat(F_0[:, None], len(y), axis=1)
    yield "start", Round(0, F)

    for t in range(1, rounds + 1):
        used = grower.draw(subsample, feature_share)
        g, h = L.derivatives(Y, F)
        if L.K > 2:
            h = 2 * h  # as the package does, to bound the whole Hessian
        h = np.maximum(h, LEAST_HESSIAN)
        now = Round(t, F, -g, h, used)
        yield "residuals", now

        trees = []
        for c in range(len(F)):  # each node splits by the greatest gain
            trees.append(grower.tree(g[c], h[c], gain, l2))
        yield "fit", now

        if gamma:
            trees = [pruned(tree, l2, gamma) for tree in trees]
            yield "prune", now

        members = []
        for tree in trees:
            w = leaf_weight(tree.G, tree.H, l2)
            members.append(tree.weighed(w))
        model.rounds.append(members)
        F = F + learning_rate * model.step(members, X)
        now = now._replace(F=F)
        yield "add", now

    yield "done", now
    return model


def similarity(G: Floats, H: Floats, l2: float) -> Floats:
    """Twice what a leaf's best weight takes off the penalised, second-order loss.

    G and H (...) are the sums of its rows' gradients and Hessians. -> (...)
    """
    return G**2 / (H + l2)


def gain(G_L: Floats, H_L: Floats, G_R: Floats, H_R: Floats, l2: float) -> Floats:
    """Of splits, from the sums on their left and their right. All (...) -> (...)"""
    after = similarity(G_L, H_L, l2) + similarity(G_R, H_R, l2)
    before = similarity(G_L + G_R, H_L + H_R, l2)
    return after - before


def leaf_weight(G: Floats, H: Floats, l2: float) -> Floats:
    """The w with the least G w + ½ (H + λ) w². G, H (nodes,) -> (nodes,)"""
    return -G / (H + l2)


def pruned(tree: GainTree, l2: float, gamma: float) -> GainTree:
    """From the bottom up, so a weak split stays if a strong one hangs below it."""
    G, H, splits = tree.G, tree.H, tree.splits.copy()
    for node, L, R in tree.bottom_up():
        last = not splits[L] and not splits[R]
        if last and gain(G[L], H[L], G[R], H[R], l2) < gamma:
            splits[node] = False
    return tree._replace(splits=splits)
