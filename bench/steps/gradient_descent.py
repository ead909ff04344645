"""One whole pass of single-row steps, in the same order. scikit-learn has no batch descent.

Its loss has a ½, so its rate is doubled. It keeps nothing of the steps within a pass.
"""

import numpy as np
from sklearn.linear_model import SGDRegressor

from algos.gradient_descent import gradient_descent
from bench.contest import (
    Contest,
    response,
    same,
)

RATE = 0.005


def contest(X, classes):
    y = response(X, classes)
    order = np.random.default_rng(0).permutation(len(y))
    shuffled = X[order], y[order]

    def ours():
        return gradient_descent(
            X, y, np.random.default_rng(0), rate=RATE, batch="one", rounds=len(y)
        )

    def theirs():
        settings = {"learning_rate": "constant", "eta0": 2 * RATE, "max_iter": 1, "tol": None}
        return SGDRegressor(penalty=None, shuffle=False, **settings).fit(*shuffled)

    return Contest(ours, [theirs], lambda line, model: same(line.predict(X), model.predict(X)))
