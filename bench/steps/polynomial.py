"""Both sides cross-validate degrees up to 6 on the same five folds.

The reference makes the powers once. Stepped, it fits every degree to all rows; bare, only the best.
"""

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import minmax_scale

from algos.parts.linear.linear import held_out
from algos.parts.linear.powers import powers
from algos.polynomial import polynomial
from bench.contest import (
    Contest,
    same,
    splits,
)

DEGREE = 6
ROWS = (500, 5_000, 20_000)


def contest(X, classes):
    y = np.sin(X[:, 0]) + classes
    folds = splits(np.argmax(held_out(len(y), 5, np.random.default_rng(0)), axis=0))

    def theirs(every=False):
        terms = powers(minmax_scale(X, (-1, 1)), DEGREE)
        tables = [terms[:, : 1 + p * X.shape[1]] for p in range(DEGREE + 1)]
        scoring = {"cv": folds, "scoring": "neg_mean_squared_error"}
        best = np.argmax(
            [cross_val_score(LinearRegression(), A, y, **scoring).mean() for A in tables]
        )
        degrees = range(DEGREE + 1) if every else [best]
        return {p: LinearRegression().fit(tables[p], y) for p in degrees}[best], tables[best]

    def check(found, chosen):
        model, table = chosen
        same(found.predict(X), model.predict(table))

    return Contest(
        lambda: polynomial(X, y, np.random.default_rng(0), degree=DEGREE),
        [theirs],
        check,
        [lambda: theirs(every=True)],
    )
