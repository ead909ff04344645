"""The losses that boosting lowers, with their first two derivatives.

Scores F and targets Y are (C, n): one row for a response or two classes, else one for each class.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit as sigmoid
from scipy.special import logsumexp, softmax

from algos.core.arrays import Floats
from algos.core.checks import BadInput

STEEPEST = 300  # e to a higher power could overflow when it is squared


class Loss(NamedTuple):
    name: str  # squared, logistic or exponential
    K: int  # classes; 0 for a response

    @classmethod
    def of(cls, name: str, y: NDArray[Any]) -> "Loss":
        K = 0 if y.dtype.kind == "f" else int(y.max()) + 1
        name = ("logistic" if K else "squared") if name == "auto" else name
        if not K and name != "squared":
            raise BadInput(f"The {name} loss is for classes; a number needs the squared loss.")
        if K > 2 and name == "exponential":
            raise BadInput(f"The exponential loss is for two classes, and there are {K}.")
        if K and not np.bincount(y).all():
            raise BadInput("Every class needs at least one training row.")
        return cls(name, K)

    def targets(self, y: NDArray[Any]) -> Floats:
        """Two classes are 0 and 1 for the logistic loss, and −1 and +1 for the others."""
        if self.K > 2:
            return np.asarray(y == np.arange(self.K)[:, None], dtype=float)
        return np.asarray(2 * y - 1 if self.K and self.name != "logistic" else y, dtype=float)[None]

    def each(self, Y: Floats, F: Floats) -> Floats:
        """Every row's loss; shape (n,)."""
        if self.name == "squared":
            return np.asarray(((Y - F) ** 2).sum(axis=0))
        if self.name == "exponential":
            return np.asarray(np.exp(np.minimum(-Y * F, STEEPEST))[0])
        if self.K > 2:
            return np.asarray(logsumexp(F, axis=0) - (Y * F).sum(axis=0))
        return np.asarray(np.logaddexp(0, (1 - 2 * Y) * F)[0])

    def derivatives(self, Y: Floats, F: Floats) -> tuple[Floats, Floats]:
        """The gradients g = ∂L/∂F and the Hessians h = ∂²L/∂F², both (C, n)."""
        if self.name == "squared":
            return squared_derivatives(Y, F)
        if self.name == "exponential":
            return exponential_derivatives(Y, F)
        return logistic_derivatives(Y, F)

    def probabilities(self, F: Floats) -> Floats:
        """The class probabilities (K, n) for which these scores have the least expected loss."""
        if self.name == "squared":
            shares = (np.vstack([1 - F, 1 + F]) if self.K == 2 else F).clip(1e-12)
            return np.asarray(shares / shares.sum(axis=0))
        if self.K > 2:
            return np.asarray(softmax(F, axis=0))
        p = sigmoid(F if self.name == "logistic" else 2 * F)
        return np.vstack([1 - p, p])


def best_constant(y: Floats, loss: str) -> Floats:
    """The scores with the least loss if every row must get the same. y (C, n) -> (C,)"""
    if loss == "squared":
        mean: Floats = y.mean(axis=1)
        return mean
    p: Floats = (y > 0).mean(axis=1)  # each class's share
    if len(p) > 1:
        centre = float(np.log(p).mean())
        return np.log(p) - centre
    log_odds = np.log(p / (1 - p))
    return log_odds if loss == "logistic" else log_odds / 2


def squared_derivatives(y: Floats, F: Floats) -> tuple[Floats, Floats]:
    """Of ½ (y − F)². y, F (C, n) -> g, h (C, n)"""
    g = F - y
    h = np.ones_like(F)
    return g, h


def logistic_derivatives(y: Floats, F: Floats) -> tuple[Floats, Floats]:
    """Of −ln p, the true class's probability. y is 0 or 1. y, F (C, n) -> g, h (C, n)"""
    p = sigmoid(F) if len(F) == 1 else softmax(F, axis=0)
    g = p - y
    h = p * (1 - p)
    return g, h


def exponential_derivatives(y: Floats, F: Floats) -> tuple[Floats, Floats]:
    """Of exp(−y F). y is −1 or +1. y, F (1, n) -> g, h (1, n)"""
    h = np.exp(np.minimum(-y * F, STEEPEST))
    g = -y * h
    return g, h
