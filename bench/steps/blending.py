"""The reference fits scikit-learn's models to the same rows, then lets SciPy find the weights."""

import numpy as np
from scipy.optimize import minimize

from algos import fit
from algos.blending import blending
from bench.contest import (
    Contest,
    as_good,
)
from bench.steps.stacking import our_models, their_models

ROWS = (500, 5_000)


def contest(X, y):
    def ours():
        return blending(X, y, our_models(X, y), np.random.default_rng(0))

    held = fit(ours()).held
    truth = np.eye(y.max() + 1)[y[held]]

    def theirs():
        P = np.array([m.fit(X[~held], y[~held]).predict_proba(X[held]) for m in their_models()])
        errors = (P - truth).reshape(3, -1)
        Q, whole = errors @ errors.T / len(truth), {"type": "eq", "fun": lambda w: w.sum() - 1}
        return minimize(
            lambda w: w @ Q @ w, np.full(3, 1 / 3), bounds=[(0, 1)] * 3, constraints=whole
        )

    def check(blend, least):
        as_good(((blend.probabilities(X[held]) - truth) ** 2).sum(axis=1).mean(), least.fun)

    return Contest(ours, [theirs], check)
