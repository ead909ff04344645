"""Against scikit-learn and NumPy, neither of which keeps the fits to fewer features."""

import numpy as np
from sklearn.linear_model import LinearRegression

from algos.least_squares import least_squares
from bench.contest import (
    Contest,
    response,
    same,
)


def contest(X, classes):
    y = response(X, classes)
    return Contest(
        lambda: least_squares(X, y),
        [
            lambda: LinearRegression().fit(X, y).coef_,
            lambda: np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), y)[0][:-1],
        ],
        lambda solution, weights: same(solution.line.weights, weights),
    )
