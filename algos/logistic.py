"""Logistic regression: log-odds that are linear in the features, fitted by maximum likelihood.

The loss is the mean negative log-likelihood plus λ·½‖w‖² or λ‖w‖₁, never on the intercepts.
scikit-learn's C is 1 / (n λ).
"""

import math
from collections import deque
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints, Mask
from algos.checks import BadInput, as_classes, as_rows
from algos.params import Choice, Real, Whole, checked
from algos.posteriors import Scored
from algos.scatter import by_feature
from algos.steps import Steps

PSEUDOCODE = """
set every weight to 0                       # start
repeat
  turn each row's score into a probability  # step
  gradient = mean of (p − y) × the row      # step
  step against it, halving if the loss rose # step
until the gradient is about 0               # done limit
"""
ROUNDING = 1e-6  # below this slope, a fall in the loss may be too small for a float
MOST_STEPS = 20_000
MAX_NEWTON = 1000  # weights; its matrix has the square of that many entries

Penalty = Annotated[
    str,
    Choice(
        "Penalty",
        "L2 adds λ·½‖w‖² to the mean loss and shrinks weights; L1 adds λ‖w‖₁ and zeroes some. "
        "L2 with λ = 1/n is scikit-learn's default.",
        {"none": "None", "light": "L2 with λ = 1/n", "l2": "L2", "l1": "L1"},
    ),
]
Strength = Annotated[
    float,
    Real(
        "Strength, λ",
        "How much the penalty counts, if there is one. scikit-learn's C is 1 / (n λ).",
        0,
        1000,
        (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1),
    ),
]
Method = Annotated[
    str,
    Choice(
        "Method",
        "Newton's method also uses the curvature: dearer steps, but far fewer.",
        {"gradient": "Gradient descent", "newton": "Newton's method"},
    ),
]
MaxSteps = Annotated[
    int,
    Whole(
        "Most steps",
        "Stop here even if the weights still move.",
        1,
        MOST_STEPS,
        (1, 3, 10, 30, 100, 300, 1000, 3000),
        advanced=True,
    ),
]
Tolerance = Annotated[
    float,
    Real(
        "Tolerance",
        "Stop when no slope of the loss is steeper than this.",
        1e-10,
        1,
        (1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2),
        advanced=True,
    ),
]


@dataclass(frozen=True)
class Logistic(Scored):
    # (K, 1 + d), each intercept first. Two classes have one row: the second one's log-odds.
    weights: Floats

    def scores(self, X: Floats) -> Floats:
        z: Floats = self.weights[:, 1:] @ X.T + self.weights[:, :1]
        return np.vstack([np.zeros_like(z), z]) if len(z) == 1 else z


class Descent(NamedTuple):
    step: int
    weights: Floats
    log_likelihood: float  # summed over the rows
    loss: float
    gradient: Floats  # of the loss, less any L1 part
    rate: float = 0.0  # what the last step multiplied its direction by


@checked
def logistic(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator | None = None,
    *,
    penalty: Penalty = "none",
    strength: Strength = 0.01,
    method: Method = "gradient",
    max_steps: MaxSteps = 300,
    tolerance: Tolerance = 1e-4,
) -> Steps[Descent, Logistic]:
    """Learn classes y (n,) from X (n, d): by the sigmoid for two, by the softmax for more."""
    X = as_rows(X)
    if penalty == "light":
        penalty, strength = "l2", 1 / len(X)
    loss = Loss(X, y, strength * (penalty == "l1"), strength * (penalty == "l2"))
    if method == "newton":
        loss.check_newton()
    now = loss.at(np.zeros(loss.shape), step=0)
    rate, recent = rounded(1 / float(loss.sizes.max()) ** 2), deque[float](maxlen=5)
    yield "start", now

    while (slope := loss.slope(now)) > tolerance:
        direction = now.gradient
        if method == "newton":
            direction, rate = loss.newton(now), 1.0
        for _ in range(60):
            weights = loss.shrunk(now.weights - rate * direction, rate)
            new = loss.at(weights, now.step + 1, rate)
            if new.loss < now.loss:
                break
            rate /= 2
        stalled = not new.loss < now.loss
        if stalled and slope < ROUNDING:
            break
        if stalled or now.step == max_steps:
            yield "limit", now
            return Logistic(now.weights)
        now, rate = new, next_rate(now, new, recent)
        yield "step", now

    yield "done", now
    return Logistic(now.weights)


def next_rate(old: Descent, new: Descent, recent: deque[float]) -> float:
    """1 over the curvature that the last step met, by Barzilai and Borwein's two estimates.

    If they agree, the longer is safe. If not, the least of the `recent` short ones damps the
    steep directions first (the rule of Frassoldati, Zanni and Zanghirati).
    """
    moved, turned = new.weights - old.weights, new.gradient - old.gradient
    along, squared = float(np.vdot(moved, turned)), float(np.vdot(turned, turned))
    if not (along > 0 and squared > 0):
        return 2 * new.rate
    long = float(np.vdot(moved, moved)) / along
    recent.append(along / squared)
    return rounded(long if recent[-1] >= 0.8 * long else min(recent))


def rounded(rate: float) -> float:
    """To a power of √2.

    An exact rate feeds each step's rounding error into the next, where it grows until data that
    differs only in its last digits takes another path.
    """
    return math.pow(2, round(2 * math.log2(min(max(rate, 1e-300), 1e300))) / 2)


class Loss:
    def __init__(self, X: Floats, y: ArrayLike, l1: float, l2: float) -> None:
        classes = as_classes(y, len(X))
        self.Xt = np.ones((1 + X.shape[1], len(X)))  # the row of ones is the intercept's feature
        self.Xt[1:] = by_feature(X)
        K = int(classes.max()) + 1
        self.Y = (classes == np.arange(K == 2, K)[:, None]).astype(float)  # (1 or K, n)
        self.shape = len(self.Y), len(self.Xt)
        penalised = np.arange(len(self.Xt)) > 0
        self.corner = bool(l1)
        self.l1, self.l2 = l1 * penalised, l2 * penalised
        sizes = np.sqrt(np.einsum("dn,dn->d", self.Xt, self.Xt) / len(X))
        self.sizes = np.where(sizes > 0, sizes, 1)
        self.means, deviations = self.Xt.mean(axis=1) * penalised, self.Xt.std(axis=1)
        self.deviations = np.where(deviations > 1e-14 * sizes, deviations, self.sizes)

    def fitted(self, weights: Floats) -> tuple[Floats, float]:
        """The probabilities, shaped like Y, and the log-likelihood."""
        z = weights.dot(self.Xt)
        two = len(z) == 1  # then the first class has the score 0
        largest = np.maximum(z[0], 0) if two else z.max(axis=0)
        z -= largest
        own = np.vdot(self.Y, z) - (largest.dot(1 - self.Y[0]) if two else 0)
        odds = np.exp(z, out=z)
        total = odds[0] + np.exp(-largest) if two else odds.sum(axis=0)
        odds *= 1 / total
        return odds, float(own - np.log(total).sum())

    def at(self, weights: Floats, step: int, rate: float = 0.0) -> Descent:
        p, log_likelihood = self.fitted(weights)
        p -= self.Y
        n, decay = self.Xt.shape[1], self.l2 * weights
        penalty = np.abs(weights).dot(self.l1).sum() if self.corner else np.vdot(decay, weights) / 2
        gradient = p.dot(self.Xt.T) / n + decay
        loss = float(penalty - log_likelihood / n)
        return Descent(step, weights, log_likelihood, loss, gradient, rate)

    def shrunk(self, weights: Floats, rate: float) -> Floats:
        """L1's part of a step: every weight moves towards 0, and stops there."""
        if not self.corner:
            return weights
        moved: Floats = np.sign(weights) * np.maximum(np.abs(weights) - rate * self.l1, 0)
        return moved

    def slope(self, now: Descent) -> float:
        """The steepest slope as it would be on standardised features, whatever their units."""
        slopes = now.gradient
        if self.corner:
            in_use = slopes + self.l1 * np.sign(now.weights)
            slopes = np.where(now.weights == 0, self.shrunk(slopes, 1), in_use)
        return float(np.abs((slopes - slopes[:, :1] * self.means) / self.deviations).max())

    def check_newton(self) -> None:
        if self.corner:
            raise BadInput("L1 has a corner at 0, so it needs gradient descent, not Newton.")
        if (count := self.shape[0] * self.shape[1]) > MAX_NEWTON:
            raise BadInput(f"Newton's method takes at most {MAX_NEWTON:,} weights, not {count:,}.")

    def newton(self, now: Descent) -> Floats:
        """The gradient divided by the curvature. Directions that change nothing are left out."""
        p, (m, width) = self.fitted(now.weights)[0], self.shape
        hessian = np.empty((m, width, m, width))
        for a in range(m):
            for b in range(a + 1):
                block = (self.Xt * (p[a] * ((a == b) - p[b]))) @ self.Xt.T / p.shape[1]
                hessian[a, :, b] = hessian[b, :, a] = block + (a == b) * np.diag(self.l2)
        units = np.tile(self.sizes, m)
        scaled = hessian.reshape(len(units), -1) / units / units[:, None]
        solved = np.linalg.pinv(scaled, 1e-13, hermitian=True) @ (now.gradient.ravel() / units)
        direction: Floats = (solved / units).reshape(self.shape)
        return direction


def separated(model: Logistic, X: Floats, y: Ints) -> list[int]:
    """Classes that a plane is seen to part from all others; then no weights are the likeliest.

    The planes tried are the model's own, and those across a single feature.
    """
    scores, found = model.scores(X), []
    classes = np.unique(y).tolist()
    if (scores.argmax(axis=0) == y).all() and np.ptp(scores, axis=0).all():
        return list(classes)
    for c in classes:
        along = np.vstack([scores[c] - scores, X.T])
        if (clearances(along, y == c) >= 0).any():
            found.append(c)
    return found


def clearances(along: Floats, own: Mask) -> Floats:
    """For each row of `along` (m, n), the room between the `own` columns' values and the others'.

    It is 0 where they only touch, and negative where they overlap.
    """
    ours, rest = along[:, own], along[:, ~own]
    room = np.maximum(ours.min(axis=1) - rest.max(axis=1), rest.min(axis=1) - ours.max(axis=1))
    return np.where(np.ptp(along, axis=1) > 0, room, -np.inf)
