"""What gradient descent needs besides its steps: batches, a safe rate, and the loss on demand."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput
from algos.parts.numbers.scatter import blocks

RUNAWAY = 10_000  # times the loss at the start
FEW = 1000  # rows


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

    def has_run_away(self, theta: Floats, first: Floats) -> bool:
        """Far above both the loss at the start and that of predicting 0."""
        return self.exceeds(theta, RUNAWAY * self.y_size**2) and self.exceeds(
            theta, RUNAWAY * self.at(first)
        )


def with_ones(X: Floats) -> Floats:
    """(n, 1 + d): the intercept is the weight of a feature that is always 1."""
    A = np.ones((len(X), 1 + X.shape[1]), order="F")
    A[:, 1:] = X
    return A


def starting(start: ArrayLike | None, loss: Loss) -> Floats:
    """The first θ (1 + d,): zeros, unless it is typed."""
    count = 1 + loss.X.shape[1]
    theta = np.zeros(count) if start is None else np.array(start, dtype=float).ravel()
    if len(theta) != count:
        raise BadInput(
            f"start needs the intercept and one weight per feature, so {count} numbers, not "
            f"{len(theta)}."
        )
    if loss.exceeds(theta, 1e250):
        raise BadInput("That start is too far from the data to square its errors.")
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
