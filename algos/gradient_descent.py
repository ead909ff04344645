"""Gradient descent on the mean squared error of a linear model.

The loss has no ½, so its gradient has a 2; with the ½, the same path needs twice the rate.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints
from algos.checks import BadInput, as_rows
from algos.fit_scores import as_response
from algos.linear import Linear
from algos.params import Choice, Real, Typed, Whole, checked
from algos.scatter import blocks
from algos.steps import Steps

PSEUDOCODE = """
choose a starting intercept and weights   # start
repeat
  take all rows, a few, or one            # gradient
  find the gradient of their loss         # gradient
  stop if the loss runs away              # diverged?
  step against it: rate × gradient        # step
until it is flat, or steps run out        # converged limit
"""

RUNAWAY = 10_000  # times the loss at the start
FEW = 1000  # rows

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


class Loss:
    """The mean squared error over all the rows. No step needs it, so it waits to be asked."""

    def __init__(self, X: Floats, y: Floats) -> None:
        self.X, self.y, flat = X, y, X.ravel(order="K")
        self.y_size = math.sqrt(y.dot(y) / len(y))
        self.row_size = math.sqrt(1 + flat.dot(flat) / len(y))

    def __deepcopy__(self, memo: object) -> "Loss":
        return self  # it never changes, so all snapshots share it

    @cached_property
    def table(self) -> Floats:
        """The rows as 1, x, y. QR turns many into a few with the same sum of squared errors."""
        parts = [np.column_stack([with_ones(self.X[i]), self.y[i]]) for i in blocks(self.X)]
        if len(self.y) <= FEW:
            return np.vstack(parts)
        triangles = [np.linalg.qr(part, "r") for part in parts]
        return np.asarray(np.linalg.qr(np.vstack(triangles), "r"))

    def at(self, theta: Floats) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            errors = self.table[:, :-1] @ theta - self.table[:, -1]
            return float(errors.dot(errors)) / len(self.y)

    def exceeds(self, theta: Floats, level: float) -> bool:
        """Small weights cannot make large errors, which mostly settles it without the rows."""
        most = self.y_size + self.row_size * math.hypot(*theta.tolist())
        return not (most * most <= level or self.at(theta) <= level)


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
    n, d = X.shape
    y = as_response(y, n)
    size = min(n, {"all": n, "mini": batch_size, "one": 1}[batch])
    rate = rate or safe_rate(with_ones(X), size)
    flat = tolerance * np.append(1, X.std(axis=0)) * (y.std() or 1) if size == n else 0
    loss = Loss(X, y)
    theta = first = starting(start, 1 + d)
    if loss.exceeds(theta, 1e250):
        raise BadInput("That start is too far from the data to square its errors.")
    ceiling = RUNAWAY * loss.y_size**2
    now = Position(0, theta, loss, rate)
    yield "start", now

    for t, (rows, A, truth) in zip(range(1, rounds + 1), batches(X, y, size, rng), strict=False):
        errors = A.dot(theta) - truth
        gradient = errors.dot(A) / (len(A) / 2)
        now = Position(t, theta, loss, rate, gradient, rows)
        yield "gradient", now

        if rows is None and (np.abs(gradient) <= flat).all():
            yield "converged", now
            return now.line

        theta = theta - rate * gradient
        if loss.exceeds(theta, ceiling) and loss.exceeds(theta, RUNAWAY * loss.at(first)):
            yield "diverged", now
            return now.line
        now = Position(t, theta, loss, rate, gradient, rows)
        yield "step", now

    yield "limit", now
    return now.line


def with_ones(X: Floats) -> Floats:
    """(n, 1 + d): the intercept is the weight of a feature that is always 1."""
    A = np.ones((len(X), 1 + X.shape[1]), order="F")
    A[:, 1:] = X
    return A


def starting(start: ArrayLike | None, count: int) -> Floats:
    theta = np.zeros(count) if start is None else np.array(start, dtype=float).ravel()
    if len(theta) != count:
        raise BadInput(
            f"start needs the intercept and one weight per feature, so {count} numbers, not "
            f"{len(theta)}."
        )
    return theta


def batches(
    X: Floats, y: Floats, size: int, rng: Generator
) -> Iterator[tuple[Ints | None, Floats, Floats]]:
    """Each step's row numbers (None for all), those rows with ones, and their responses.

    It makes pass after pass through the rows, each in a new order.
    """
    if size == len(y):
        yield from repeat((None, with_ones(X), y))
    fetched = size * (1 + 128 // size)  # fetching costs much the same for many rows as for one
    while True:
        order = rng.permutation(len(y))
        for first in range(0, len(y), fetched):
            rows = order[first : first + fetched]
            A, truth = with_ones(X[rows]), y[rows]
            for i in range(0, len(rows), size):
                yield rows[i : i + size], A[i : i + size], truth[i : i + size]


def steepest(A: Floats) -> float:
    """The loss's greatest curvature L. Batch descent settles only at rates below 2 / L."""
    gram = A.T @ A if A.shape[1] <= len(A) else A @ A.T
    return 2 * float(np.linalg.eigvalsh(gram)[-1]) / len(A)


def safe_rate(A: Floats, size: int) -> float:
    """1 / L to two digits, and at most 0.1. A few rows can curve more than all of them do."""
    curvature = steepest(A)
    if size < len(A):
        curvature += 2 * np.einsum("ij,ij->i", A, A).max() / size
    return min(0.1, float(f"{1 / curvature:.2g}"))
