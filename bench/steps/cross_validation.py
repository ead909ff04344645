"""The same five folds of scaled nearest neighbours, then a fit on all rows.

Ours always scores the training rows too; scikit-learn is asked to only for the steps.
"""

import numpy as np
from sklearn import model_selection
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from algos import fit
from algos.cross_validation import cross_validate
from algos.knn import knn
from algos.parts.evaluation.pipeline import Pipeline
from bench.contest import (
    Contest,
    response,
    same,
    splits,
)

ROWS = (500, 5_000)


def contest(X, classes):
    y = response(X, classes)  # votes for a class can tie, and the two sides break ties differently

    def ours():
        learner = Pipeline(knn, {"task": "regress"}, (False,) * X.shape[1], scale="standard")
        return cross_validate(learner, X, y, np.random.default_rng(0))

    folds = splits(fit(ours()).deals[0])

    def theirs(**extras):
        model = make_pipeline(StandardScaler(), KNeighborsRegressor())
        scores = model_selection.cross_validate(
            model, X, y, cv=folds, scoring="neg_mean_squared_error", **extras
        )
        model.fit(X, y)
        return scores

    return Contest(
        ours,
        [theirs],
        lambda found, scores: same([t.error for t in found.trials], -scores["test_score"]),
        [lambda: theirs(return_train_score=True, return_estimator=True)],
    )
