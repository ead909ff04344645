"""Thirty stumps on two classes. One fit of scikit-learn keeps every round's stump and weight."""

import numpy as np
from sklearn.ensemble import AdaBoostClassifier

from algos.adaboost import adaboost
from bench.contest import (
    Contest,
    same,
)

ROUNDS = 30


def contest(X, classes):
    y = classes % 2

    def theirs():
        return AdaBoostClassifier(n_estimators=ROUNDS, random_state=0).fit(X, y)

    def check(ensemble, model):
        same(len(ensemble.members), len(model.estimators_))
        same(np.mean(ensemble.predict(X) == model.predict(X)), 1, within=0.005)

    return Contest(lambda: adaboost(X, y, None, rounds=ROUNDS), [theirs], check, [theirs])
