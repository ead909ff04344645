"""Gradient descent on the mean squared error of a linear model.

The loss has no ½, so its gradient has a 2; with the ½, the same path needs twice the rate.
"""

from itertools import islice
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints
from algos.core.checks import as_rows
from algos.core.params import Choice, Real, Typed, Whole, checked
from algos.core.steps import Steps
from algos.parts.evaluation.fit_scores import as_response
from algos.parts.linear.descent import Loss, batches, safe_rate, starting, with_ones
from algos.parts.linear.linear import Linear

PSEUDOCODE = """
choose a starting intercept and weights   # start
repeat
  take all rows, a few, or one            # gradient
  find the gradient of their loss         # gradient
  stop if the loss runs away              # diverged?
  step against it: rate × gradient        # step
until it is flat, or steps run out        # converged limit
"""

Rate = Annotated[
    float,
    Real(
        "Learning rate (0 is automatic)",
        "A step is this times the gradient. 0 picks a safe rate from the data.",
        0,
        1000,
        (0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.9, 1, 1.1),
    ),
]
Batch = Annotated[
    str,
    Choice(
        "Rows for each step",
        "Fewer rows give a cheaper but noisier gradient.",
        {"all": "Batch: all", "mini": "Mini-batch: a few", "one": "Stochastic: one"},
    ),
]
BatchSize = Annotated[
    int,
    Whole("Mini-batch size", "Rows in a mini-batch.", 1, 10**5, (2, 4, 8, 32, 128), advanced=True),
]
Rounds = Annotated[
    int,
    Whole(
        "Steps",
        "The most steps to take.",
        1,
        10**5,
        (1, 2, 5, 10, 20, 50, 100, 190, 500, 2000, 10_000),
    ),
]
Start = Annotated[
    ArrayLike | None,
    Typed(
        "Start",
        "The intercept, then each weight. All 0 if empty.",
        "0, 1",
        advanced=True,
        in_units=True,
    ),
]
Tolerance = Annotated[
    float,
    Real(
        "Tolerance",
        "Batch descent stops at a gradient this small, in standard deviations of the data.",
        0,
        1,
        (0, 1e-8, 1e-6, 1e-4, 0.001, 0.01),
        advanced=True,
    ),
]


class Position(NamedTuple):
    round: int
    theta: Floats  # (1 + d,): the intercept, then the weights
    surface: Loss
    rate: float
    gradient: Floats | None = None  # (1 + d,)
    rows: Ints | None = None  # those that gave the gradient; None for all

    @property
    def loss(self) -> float:
        return self.surface.at(self.theta)

    @property
    def line(self) -> Linear:
        return Linear(float(self.theta[0]), self.theta[1:])


@checked
def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    *,
    rate: Rate = 0.0,
    batch: Batch = "all",
    rounds: Rounds = 100,
    batch_size: BatchSize = 8,
    start: Start = None,
    tolerance: Tolerance = 0.001,
) -> Steps[Position, Linear]:
    """Fit y (n,) to the rows of X (n, d)."""
    X = as_rows(X)
    n, y = len(X), as_response(y, len(X))
    m = min(n, {"all": n, "mini": batch_size, "one": 1}[batch])
    rate = rate or safe_rate(with_ones(X), m)
    flat = tolerance * np.append(1, X.std(axis=0)) * (y.std() or 1) if m == n else 0
    loss = Loss(X, y)
    theta = first = starting(start, loss)  # the intercept b, then the weights w
    now = Position(0, theta, loss, rate)
    yield "start", now

    for t, (rows, A, truth) in enumerate(islice(batches(X, y, m, rng), rounds), 1):
        slope = gradient(A, truth, theta)
        now = Position(t, theta, loss, rate, slope, rows)
        yield "gradient", now

        if m == n and (np.abs(slope) <= flat).all():
            yield "converged", now
            return now.line

        theta = step(theta, slope, rate)
        if loss.has_run_away(theta, first):
            yield "diverged", now
            return now.line
        now = Position(t, theta, loss, rate, slope, rows)
        yield "step", now

    yield "limit", now
    return now.line


def gradient(A: Floats, y: Floats, theta: Floats) -> Floats:
    """∂J/∂θ on m rows. A (m, 1 + d) is 1, then the features; y (m,), theta (1 + d,) -> (1 + d,)"""
    y_hat = A @ theta
    return 2 / len(y) * ((y_hat - y) @ A)


def step(theta: Floats, slope: Floats, rate: float) -> Floats:
    """Against the gradient, all parameters at once. -> (1 + d,)"""
    return theta - rate * slope
