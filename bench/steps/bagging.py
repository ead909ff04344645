"""Twenty-five full trees. One fit keeps them all; only ours works out out-of-bag errors."""

import numpy as np
from sklearn.ensemble import BaggingClassifier
from sklearn.metrics import brier_score_loss

from algos.bagging import bagging
from bench.contest import (
    Contest,
    as_good,
    overlapping,
    same,
)

ROUNDS = 25
ROWS = (500, 5_000)


def voting(X, y, algorithm, Reference):
    def theirs():
        return Reference(n_estimators=ROUNDS, random_state=0).fit(X, y)

    def check(forest, model):
        same(len(forest.members), len(model.estimators_))
        new, truth = overlapping(2_000, X.shape[1], seed=1)
        votes = forest.probabilities(new), model.predict_proba(new)
        as_good(*(brier_score_loss(truth, shares) for shares in votes), within=0.06)
        leaves = [np.sum(member.tree.branches == 0) for member in forest.members]
        as_good(sum(leaves), sum(tree.get_n_leaves() for tree in model.estimators_), within=0.1)

    return Contest(
        lambda: algorithm(X, y, np.random.default_rng(0), rounds=ROUNDS), [theirs], check, [theirs]
    )


def contest(X, y):
    return voting(X, y, bagging, BaggingClassifier)
