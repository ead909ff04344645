"""Both sides choose lasso's α from the same 25 values on the same folds, without standardising.

For the steps, scikit-learn also gives the path on all rows.
"""

import numpy as np
from sklearn.linear_model import LassoCV, lasso_path

from algos.parts.linear.linear import held_out
from algos.parts.linear.penalised import Problem
from algos.regularisation import regularisation, strengths
from bench.contest import (
    Contest,
    as_good,
    response,
    same,
    splits,
)


def contest(X, classes):
    y = response(X, classes)
    alphas = strengths(Problem.of(X, y, standardise=False), "lasso", 0)
    folds = splits(np.argmax(held_out(len(y), 5, np.random.default_rng(0)), axis=0))

    def theirs():
        return LassoCV(alphas=alphas, cv=folds).fit(X, y)

    def stepped():
        lasso_path(X - X.mean(axis=0), y - y.mean(), alphas=alphas)
        return theirs()

    def check(kept, model):
        as_good(kept.validation_error, model.mse_path_.mean(axis=1).min(), within=1e-4)
        same(kept.line.weights, model.coef_, within=0.01)

    return Contest(
        lambda: regularisation(X, y, np.random.default_rng(0), standardise=False),
        [theirs],
        check,
        [stepped],
    )
