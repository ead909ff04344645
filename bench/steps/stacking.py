"""Both sides stack the same three models over the same folds. scikit-learn keeps no fold's fit."""

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import StackingClassifier
from sklearn.metrics import log_loss
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from algos import fit
from algos.lda import lda
from algos.naive_bayes import naive_bayes
from algos.parts.evaluation.pipeline import Pipeline
from algos.stacking import stacking
from algos.tree import decision_tree
from bench.contest import (
    Contest,
    as_good,
    splits,
)

ROWS = (500, 5_000)


def our_models(X, y):
    return [
        Pipeline(algorithm, params, (False,) * X.shape[1], y.max() + 1)
        for algorithm, params in ((lda, {}), (naive_bayes, {}), (decision_tree, {"max_depth": 4}))
    ]


def their_models():
    return [
        LinearDiscriminantAnalysis(solver="lsqr"),
        GaussianNB(),
        DecisionTreeClassifier(max_depth=4, random_state=0),
    ]


def contest(X, y):
    def ours():
        return stacking(X, y, our_models(X, y), np.random.default_rng(0))

    folds = splits(fit(ours()).fold)

    def theirs():
        return StackingClassifier(list(zip("abc", their_models(), strict=True)), cv=folds).fit(X, y)

    def check(stack, model):
        as_good(log_loss(y, stack.probabilities(X)), log_loss(y, model.predict_proba(X)))

    return Contest(ours, [theirs], check)
