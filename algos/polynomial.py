"""Polynomials of rising degree, fitted by least squares and compared by cross-validation.

Each feature is mapped to −1…1 over the rows being fitted, which keeps high powers apart. Several
features each get their own powers; products of different features are not formed.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import as_rows
from algos.core.params import Choice, Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.evaluation.fit_scores import as_response
from algos.parts.linear.linear import Folds, held_out
from algos.parts.linear.powers import Design, Polynomial

PSEUDOCODE = """
for each degree from 0 up
  fit its weights to all training rows    # fit
  for each fold                           # validate
    fit again without the fold's rows     # validate
    square its errors on those rows       # validate
keep one degree                           # choose
"""

Degree = Annotated[int, Whole("Highest degree", "The last degree to try.", 0, 20, evenly(0, 15))]
Keep = Annotated[
    str,
    Choice(
        "Keep",
        "Which of the fits is the result.",
        {"best": "Least cross-validated error", "last": "The highest degree"},
    ),
]


class Trial(NamedTuple):
    model: Polynomial
    train_error: float
    fold_models: tuple[Polynomial, ...] = ()
    fold_errors: tuple[float, ...] = ()  # each fold's sum of squared errors
    cv_error: float = 0.0  # their total over the number of rows


@checked
def polynomial(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    *,
    degree: Degree = 10,
    folds: Folds = 5,
    keep: Keep = "best",
) -> Steps[Trial, Polynomial]:
    """Fit y (n,) to the powers of the features of X (n, d)."""
    X = as_rows(X)
    y = as_response(y, len(X))
    parts = held_out(len(y), folds, rng)
    whole = Design.of(X, y, degree)
    # Each fold learns its own scaling, so its held-out rows stay unseen.
    others = [Design.of(X[~held], y[~held], degree) for held in parts]
    unseen = [(X[held], y[held]) for held in parts]
    trials = []
    for p in range(degree + 1):
        model = whole.least_squares(p)
        train_error = squared_errors(model, X, y) / len(y)
        yield "fit", Trial(model, train_error)

        models, errors = [], []
        for rest, (X_held, y_held) in zip(others, unseen, strict=True):
            models.append(rest.least_squares(p))
            errors.append(squared_errors(models[-1], X_held, y_held))
        cv_error = sum(errors) / len(y)
        trials.append(Trial(model, train_error, tuple(models), tuple(errors), cv_error))
        yield "validate", trials[-1]

    # Errors that differ only by rounding are a tie, which the lower degree wins.
    least = min(trial.cv_error for trial in trials) + 1e-12 * y.var()
    best = next(trial for trial in trials if trial.cv_error <= least)
    kept = best if keep == "best" else trials[-1]
    yield "choose", kept
    return kept.model


def squared_errors(model: Polynomial, X: Floats, y: Floats) -> float:
    """Σ (y − ŷ)² over the rows X (n, d), y (n,)."""
    y_hat = model.predict(X)
    return float(np.sum((y - y_hat) ** 2))
