"""Logistic regression: log-odds that are linear in the features, fitted by maximum likelihood.

The loss is the mean negative log-likelihood plus λ·½‖w‖² or λ‖w‖₁, never on the intercepts.
scikit-learn's C is 1 / (n λ).

The weights w (K, 1 + d) have a row for each class, its intercept first, and A (n, 1 + d) is a 1 and
then the features. Scores z, probabilities p and the 0-or-1 truth Y are (K, n). Two classes need
only the second one's row.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import BadInput, as_classes, as_rows
from algos.core.params import Choice, Real, Whole, checked
from algos.core.steps import Steps
from algos.parts.linear.logistic_steps import Rates, Units, design
from algos.parts.linear.posteriors import Scored, softmax
from algos.parts.numbers.exponentials import ln_sigmoid, ln_softmax, safe_exp

PSEUDOCODE = """
set every weight to 0                       # start
repeat
  turn each row's score into a probability  # step
  gradient = mean of (p − y) × the row      # step
  step against it, halving if the loss rose # step
until the gradient is about 0               # done limit
"""
ROUNDING = 1e-6  # below this slope, a fall in the loss may be too small for a float
MOST_STEPS, MOST_HALVINGS = 20_000, 60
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
    A, Y = design(X, as_classes(y, len(X)))  # A is 1, then the features
    l1, l2 = strengths(penalty, strength, *X.shape)  # λ for each weight
    w = np.zeros((len(Y), A.shape[1]))
    if method == "newton":
        check_newton(w, l1)
    units = Units(A)
    rates = Rates(units)
    eta = rates.first
    z = scores(w, A)
    p = sigmoid(z) if len(z) == 1 else softmax(z)
    g = gradient(A, Y, p, w, l2)
    log_P = log_likelihood(z, Y)
    now = Descent(0, w, log_P, loss(log_P, len(A), w, l1, l2), g)
    yield "start", now

    while (slope := units.steepest(slopes(g, w, l1))) > tolerance:
        direction = g
        if method == "newton":
            H = hessian(A, p, l2)
            direction, eta = units.solve(H, g), 1.0  # H⁻¹ g
        for _ in range(MOST_HALVINGS):
            w = descend(now.weights, direction, eta)
            if penalty == "l1":
                w = shrink(w, eta * l1)
            z = scores(w, A)
            log_P = log_likelihood(z, Y)
            new_loss = loss(log_P, len(A), w, l1, l2)
            if fell := new_loss < now.loss:
                break
            eta /= 2
        if not fell and slope < ROUNDING:
            break
        if not fell or now.step == max_steps:
            yield "limit", now
            return Logistic(now.weights)

        p = sigmoid(z) if len(z) == 1 else softmax(z)
        g = gradient(A, Y, p, w, l2)
        old = now
        now = Descent(old.step + 1, w, log_P, new_loss, g, eta)
        eta = rates.after(eta, w - old.weights, g - old.gradient)
        yield "step", now

    yield "done", now
    return Logistic(now.weights)


def scores(w: Floats, A: Floats) -> Floats:
    """z = w·x + b. w (K, 1 + d), A (n, 1 + d) -> (K, n)"""
    return w @ A.T


def sigmoid(z: Floats) -> Floats:
    """The probability whose log-odds are z, in any shape."""
    return 1 / (1 + safe_exp(-z))


def log_likelihood(z: Floats, Y: Floats) -> float:
    """Σ ln P(y | x) over the rows. z (K, n), Y (K, n)"""
    if len(z) == 1:  # P(y | x) is sigmoid(z) if y is 1, else sigmoid(−z)
        return float(ln_sigmoid((2 * Y - 1) * z).sum())
    return float(np.vdot(Y, ln_softmax(z)))


def loss(log_P: float, n: int, w: Floats, l1: Floats, l2: Floats) -> float:
    """L, from the log-likelihood of n rows. w (K, 1 + d); l1, l2 (1 + d,) hold each weight's λ."""
    penalty = np.sum(l1 * abs(w) + l2 / 2 * w**2)
    return float(-log_P / n + penalty)


def gradient(A: Floats, Y: Floats, p: Floats, w: Floats, l2: Floats) -> Floats:
    """g, of the loss less any L1 part. A (n, 1 + d); Y, p (K, n) -> (K, 1 + d)"""
    return (p - Y) @ A / len(A) + l2 * w


def hessian(A: Floats, p: Floats, l2: Floats) -> Floats:
    """H, the loss's second derivatives. A (n, 1 + d), p (K, n) -> (K (1 + d), K (1 + d))"""
    K, (n, width) = len(p), A.shape
    H = np.empty((K, width, K, width))
    for c in range(K):
        H[c, :, c] = A.T * (p[c] * (1 - p[c])) @ A / n + np.diag(l2)
        for k in range(c):
            H[c, :, k] = H[k, :, c] = A.T * (-p[c] * p[k]) @ A / n
    return H.reshape(K * width, K * width)


def descend(w: Floats, direction: Floats, eta: float) -> Floats:
    """Against the direction, all weights at once. -> (K, 1 + d)"""
    return w - eta * direction


def shrink(w: Floats, by: Floats) -> Floats:
    """L1's part of a step: each weight moves towards 0, and stops there. by (1 + d,)"""
    shrunk: Floats = np.sign(w) * np.maximum(abs(w) - by, 0)
    return shrunk


def slopes(g: Floats, w: Floats, l1: Floats) -> Floats:
    """The whole loss's slopes, (K, 1 + d). At L1's corner, what is left beyond its pull."""
    return np.where(w == 0, shrink(g, l1), g + l1 * np.sign(w)) if l1.any() else g


def strengths(penalty: str, strength: float, n: int, d: int) -> tuple[Floats, Floats]:
    """The λ of L1 and of L2 for each weight, (1 + d,). The intercept's is 0."""
    if penalty == "light":
        penalty, strength = "l2", 1 / n
    each = np.append(0.0, np.full(d, strength))
    return each * (penalty == "l1"), each * (penalty == "l2")


def check_newton(w: Floats, l1: Floats) -> None:
    if l1.any():
        raise BadInput("L1 has a corner at 0, so it needs gradient descent, not Newton.")
    if w.size > MAX_NEWTON:
        raise BadInput(f"Newton's method takes at most {MAX_NEWTON:,} weights, not {w.size:,}.")
