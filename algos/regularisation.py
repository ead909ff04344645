"""Ridge and lasso over a falling α, which is then chosen on held-out rows.

α is scaled as in scikit-learn: ridge minimises RSS + α‖w‖², and lasso RSS / 2n + α‖w‖₁, where RSS
is the sum of squared residuals. Neither penalises the intercept.
"""

from math import copysign
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import BadInput, as_rows
from algos.core.params import Choice, Real, Switch, checked
from algos.core.steps import Steps
from algos.parts.evaluation.fit_scores import as_response
from algos.parts.linear.linear import Folds, Linear, held_out
from algos.parts.linear.penalised import Folded, Problem, moved_together, solved, unsettled

PSEUDOCODE = """
put the features on one scale              # start
for each α, from large to small
  minimise squared error + α × penalty     # fit
  fit again with some rows held out        # fit
  measure the error on those rows          # fit
keep one α, and its weights                # choose
"""

PATH = 25  # values of α
MAX_FEATURES = 1000
MAX_SWEEPS = 1000

Penalty = Annotated[
    str,
    Choice(
        "Penalty",
        "What large weights cost.",
        {"lasso": "Lasso: sum of |w|", "ridge": "Ridge: sum of w²"},
    ),
]
Alpha = Annotated[
    float,
    Real(
        "α to keep",
        "The strength of the penalty. 0 keeps the α with the least validation error.",
        0,
        1e12,
        (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000),
    ),
]
Validation = Annotated[
    str,
    Choice(
        "Validate on",
        "Each fold in turn, or only the first as a validation set. Test rows play no part.",
        {"folds": "k folds", "holdout": "One validation set"},
    ),
]
Standardise = Annotated[
    bool,
    Switch(
        "Standardise",
        "Without it, how much a weight is penalised depends on its feature's unit.",
        advanced=True,
    ),
]


class Penalised(NamedTuple):
    alpha: float
    w: Floats  # (d,), for the scaled features
    line: Linear
    train_error: float
    validation_error: float | None = None
    settled: bool = True  # whether every fit at this α reached its minimum

    def predict(self, X: Floats) -> Floats:
        return self.line.predict(X)


@checked
def regularisation(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    *,
    penalty: Penalty = "lasso",
    alpha: Alpha = 0.0,
    validation: Validation = "folds",
    folds: Folds = 5,
    standardise: Standardise = True,
) -> Steps[Penalised, Penalised]:
    """Fit y (n,) to the rows of X (n, d)."""
    X = as_rows(X)
    y = as_response(y, len(X))
    if X.shape[1] > MAX_FEATURES:
        raise BadInput(f"A path takes at most {MAX_FEATURES:,} features, not {X.shape[1]:,}.")
    parts = held_out(len(y), folds, rng)
    rows = Folded(X, y, parts, 1 if validation == "holdout" else len(parts), standardise)
    problems, whole = rows.problems, rows.problems[0]  # all the rows, then all but each fold
    weights = [np.zeros(X.shape[1]) for _ in problems]
    alphas = strengths(whole, penalty, alpha)
    yield "start", Penalised(alphas[0], weights[0], whole.line(weights[0]), y.var())

    path = []
    for a in alphas:
        if penalty == "ridge":
            weights, settled = [ridge(problem, a) for problem in problems], True
        else:
            # Each fit starts from the last α's weights.
            fits = [lasso(problem, a, w) for problem, w in zip(problems, weights, strict=True)]
            weights, settled = [w for w, _ in fits], all(reached for _, reached in fits)
        train_error, validation_error = rows.errors(weights)
        w = weights[0]
        path.append(Penalised(a, w, whole.line(w), train_error, validation_error, settled))
        yield "fit", path[-1]

    best = min(path, key=lambda fit: fit.validation_error or 0)
    kept = path[alphas.index(alpha)] if alpha else best
    yield "choose", kept
    return kept


def ridge(problem: Problem, alpha: float) -> Floats:
    """The w (d,) with the least RSS + α‖w‖²."""
    # (ZᵀZ + αI) w = Zᵀy, with both sides over n.
    return solved(problem.gram, alpha / problem.n, problem.pull)


def lasso(problem: Problem, alpha: float, w: Floats) -> tuple[Floats, bool]:
    """The least RSS / 2n + α‖w‖₁, by coordinate descent from w (d,); and whether it got there."""
    gram, pull = problem.gram, problem.pull  # ZᵀZ / n and Zᵀy / n
    for _ in range(MAX_SWEEPS):
        w = moved_together(problem, alpha, w)
        if not (wrong := unsettled(problem, alpha, w)):
            return w, True
        for j in wrong:
            rho = pull[j] - gram[j] @ w + gram[j, j] * w[j]  # what the others leave to feature j
            w[j] = soft_threshold(rho, alpha) / gram[j, j]
    return w, False


def soft_threshold(rho: float, alpha: float) -> float:
    """ρ moved toward 0 by α, and no further."""
    return copysign(max(abs(rho) - alpha, 0), rho)


def strengths(problem: Problem, penalty: str, asked: float) -> list[float]:
    """Falling values of α, from weights at or near zero to nearly plain least squares."""
    if penalty == "lasso":
        top, span = float(np.abs(problem.pull).max()), 1e-3  # the least α that zeroes them all
    else:
        top, span = 100 * problem.n * float(problem.gram.diagonal().mean()), 1e-6
    grid = (top or 1) * np.geomspace(1, span, PATH)
    return sorted({*grid.tolist(), asked} - {0}, reverse=True)
