"""Least squares by successive orthogonalisation (Gram–Schmidt), one feature at a time.

With one feature this is the familiar slope Sxy / Sxx, through the point of means.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import as_rows
from algos.core.steps import Steps
from algos.parts.evaluation.fit_scores import as_response
from algos.parts.linear.linear import Linear
from algos.parts.linear.orthogonal import Basis
from algos.parts.numbers.scatter import centred

PSEUDOCODE = """
start from any line                        # guess
shift it through the point of means        # centre
for each feature
  skip it if earlier ones determine it     # redundant?
  turn the line until squares are least    # turn
split total into explained and residual    # split
look for a pattern in the residuals        # check
read off the slope and the intercept       # done
"""


class Fit(NamedTuple):
    line: Linear
    squares: float  # the sum of squared residuals
    feature: int = -1  # the one just taken in
    products: float = 0.0  # Σ z r, where z is what that feature adds to the earlier ones
    spread: float = 0.0  # Σ z²
    r_squared: float = 0.0  # once the line is fitted


class Solution(NamedTuple):
    line: Linear
    redundant: list[int]  # features that earlier ones determine
    leverage: Floats  # (n,): the share of each row's prediction that is its own response

    def predict(self, X: Floats) -> Floats:
        return self.line.predict(X)


def least_squares(X: ArrayLike, y: ArrayLike, guess: Linear | None = None) -> Steps[Fit, Solution]:
    """Fit y (n,) to the rows of X (n, d). Any `guess` ends at the same predictions."""
    X = as_rows(X)
    n, d = X.shape
    y = as_response(y, n)
    line = guess or Linear(float(y.min() + y.mean()) / 2, np.zeros(d))
    r = y - line.predict(X)
    yield "guess", Fit(line, squares(r))

    (x_mean, deviations), y_mean = centred(X), float(y.mean())
    line = through_means(line.weights, x_mean, y_mean)
    r = r - r.mean()
    yield "centre", Fit(line, squares(r))

    earlier, redundant = Basis(n, d), []
    for j, x in enumerate(deviations):
        # z is what the earlier features cannot predict of x.
        z, recipe = earlier.new_part(j, x)
        if z is None:
            redundant.append(j)
            yield "redundant", Fit(line, squares(r), j)
            continue
        products, spread = float(z @ r), squares(z)
        slope = products / spread
        line = through_means(line.weights + slope * recipe, x_mean, y_mean)
        r = r - slope * z
        earlier.add(z, recipe)
        yield "turn", Fit(line, squares(r), j, products, spread)

    residual, total = squares(r), squares(y - y_mean)
    fit = Fit(line, residual, r_squared=1 - residual / total if total else 1)
    yield "split", fit

    leverage = 1 / n + earlier.squared_scores()
    yield "check", fit

    yield "done", fit
    return Solution(line, redundant, leverage)


def squares(r: Floats) -> float:
    """Σ r², for residuals or deviations r (n,)."""
    return float(r @ r)


def through_means(w: Floats, x_mean: Floats, y_mean: float) -> Linear:
    """The line with weights w (d,) whose residuals sum to zero."""
    b = y_mean - float(w @ x_mean)
    return Linear(b, w)
