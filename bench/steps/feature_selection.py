"""Both sides search forward for half the features, three at most, with LDA on the same folds.

scikit-learn's selector keeps no candidate's score, so it has no steps.
"""

import numpy as np
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import cross_val_score

from algos import fit
from algos.feature_selection import feature_selection
from bench.contest import (
    Contest,
    as_good,
    same,
    splits,
)
from bench.steps.stacking import our_models, their_models

ROWS = (500, 2_000)


def contest(X, y):
    keep, model, lda = min(3, X.shape[1] // 2), our_models(X, y)[0], their_models()[0]

    def ours():
        return feature_selection(
            X, y, model.categorical, model, np.random.default_rng(0), keep=keep
        )

    folds = splits(fit(ours()).fold)

    def theirs():
        return SequentialFeatureSelector(lda, n_features_to_select=keep, cv=folds).fit(X, y)

    def check(selection, selector):
        both = selection.chosen, selector.support_
        same(selection.chosen.sum(), keep)
        as_good(*(1 - cross_val_score(lda, X[:, chosen], y, cv=folds).mean() for chosen in both))
        kept = X[:, selection.chosen]
        same(selection.model.probabilities(X), lda.fit(kept, y).predict_proba(kept), 4 / len(y))

    return Contest(ours, [theirs], check)
