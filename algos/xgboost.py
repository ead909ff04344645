"""Chen and Guestrin's XGBoost, with exact splits: the loss's curvature and two penalties shape
each tree.

As in their package, a gain has no ½, so γ here is twice the γ of their paper.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints
from algos.bagging import as_target
from algos.checks import LARGEST, as_rows
from algos.gradient_boosting import FLAT, Boosted, MaxDepth, Member, Rate, Round, Rounds
from algos.growing import grow
from algos.impurity import TIE, TINY
from algos.levels import Level, Ranking
from algos.losses import Loss
from algos.params import Real, checked, evenly
from algos.splits import Search, Splits, Terms
from algos.steps import Steps, fit
from algos.tree import Tree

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


@dataclass
class GainSearch(Search):
    """The tree's search by XGBoost's gain. `y` holds −g and `weights` h, so the sums are H and −G.

    A node's mass is its H, and its mean its leaf weight −G / (H + λ).
    """

    l2: float = 0.0
    min_hessian: float = 0.0
    features: Ints | None = None  # those that were drawn; None for all

    def __post_init__(self) -> None:
        super().__post_init__()
        # Gradients are in other units than Hessians, so they need a scale of their own.
        self.stretch = 2.0**61 / (np.abs(self.y).sum() + FLAT)
        self.scaled, self.penalty = self.y * self.stretch, self.l2 * self.scale + 1
        self.whole = self.whole[:2]
        self.whole[1] = self.scaled
        self.least = self.min_hessian * self.scale * (1 - 1e-9)  # rounding must not forbid a split

    def summary(self, level: Level) -> tuple[Floats, Floats]:
        H = level.total(self.weights.take(level.rows))
        return H[:, None], level.total(self.y.take(level.rows)) / (H + self.l2)

    def terms(self, level: Level, mass: Floats, means: Floats) -> Terms:
        """A split must gain something: it must leave less than the node does as a leaf."""
        g, H = self.scaled.take(level.rows), mass[:, 0]
        G, units = means * (H + self.l2) * self.stretch, level.total(g * g) / self.scale + TINY
        as_leaf = similarity(G, H * self.scale, self.penalty)
        return Terms(self.whole, level.sizes > 1, units, -TIE - as_leaf / units)

    def costs(self, sides: Floats) -> Floats:
        H, G = sides[0], sides[1]
        both, light = similarity(G, H, self.penalty), self.least > H
        after: Floats = -both[0] - both[1]
        after[light[0] | light[1]] = np.inf
        return after

    def splits(self, level: Level, terms: Terms, offered: Ints | None = None) -> Splits:
        if self.features is None or len(self.features) == len(self.Xt):
            return super().splits(level, terms)
        L = level.L
        found = super().splits(level, terms, self.features[:, None].repeat(L, axis=1))
        costs, pairs = np.full((len(self.Xt), L), np.inf), np.zeros((2, len(self.Xt), L), np.intp)
        costs[self.features], pairs[:, self.features] = found.costs, found.pairs
        return Splits(costs, pairs, found.sums, {})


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
    (n, d), y = X.shape, as_target(y, len(X))
    L = Loss.of("auto", y)
    Y = L.targets(y)
    ranking, offered = Ranking.of(X.T), max(1, int(feature_share * d))
    used, sampling = np.ones(n, bool), subsample < 1 or offered < d
    root = Search(ranking, Y[0], np.ones(n), 0, "variance").root(keep=True)
    model = Boosted(L, L.best_constant(Y), learning_rate, [], rounds)
    F = np.repeat(model.start[:, None], n, axis=1)
    yield "start", Round(0, F)

    for t in range(1, rounds + 1):
        if sampling:
            used = rng.permutation(n) < max(1, round(subsample * n))
            root = root if subsample == 1 else Level.root(used.nonzero()[0])
        residuals, h = L.slopes(Y, F)  # the gradient g is −residuals
        # With a tree for each class, the package doubles h to bound the whole Hessian matrix.
        h = np.maximum(h * (2 if L.K > 2 else 1), LEAST_HESSIAN)
        now = Round(t, F, residuals, h, used)
        yield "residuals", now

        members = []
        for c in range(len(F)):
            few = np.sort(rng.permutation(d)[:offered]) if sampling else None
            search = GainSearch(
                ranking, residuals[c], h[c], 0, "variance", (), 1, l2, min_hessian, few
            )
            members.append(weighed(fit(grow(search, max_depth, root=root)), l2))
        yield "fit", now

        if gamma:
            members = [pruned(member, l2, gamma) for member in members]
            yield "prune", now

        model.rounds.append(members)
        F = F + learning_rate * model.step(members, ranking.Xt.T)
        now = now._replace(F=F)
        yield "add", now

    yield "done", now
    return model


def similarity(G: Floats, H: Floats, l2: float) -> Floats:
    """Twice what a leaf's best weight takes off the penalised, second-order loss."""
    return G * G / (H + (l2 + FLAT))


def gain(sums: Floats, l2: float) -> float:
    """From both branches' sums (2, 2): G or −G in the first row, H in the second."""
    G, H = sums
    return float(similarity(G, H, l2).sum() - similarity(G.sum(), H.sum(), l2))


def weighed(tree: Tree, l2: float) -> Member:
    """With every node's −G and H, and its weight −G / (H + λ)."""
    H = tree.mass[:, 0]
    return Member(tree, tree.means, np.array([tree.means * (H + l2), H]), tree)


def pruned(member: Member, l2: float, gamma: float) -> Member:
    """From the bottom up, so a weak split stays if a strong one hangs below it.

    Nodes that are cut off keep their places in the tree, so that the sums still line up.
    """
    splits = member.tree.branches > 0
    for node in splits.nonzero()[0][::-1]:
        children = slice(first := member.tree.firsts[node], first + 2)
        splits[node] = splits[children].any() or gain(member.sums[:, children], l2) >= gamma
    return member._replace(tree=member.tree.cut(splits))
