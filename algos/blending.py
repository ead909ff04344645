"""Blending: models learn from some rows, and how to combine them is learnt from the rest.

A weighted mean is tuned for the Brier score, the squared error of the probabilities summed over
the classes. That is a quadratic in the weights, so each move has an exact best size.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput, as_classes
from algos.core.model import Classifier, Learner
from algos.core.params import Choice, Real, checked, evenly
from algos.core.steps import Steps, fit
from algos.logistic import Logistic
from algos.parts.evaluation.meta import meta_logistic, meta_rows, opinions
from algos.parts.evaluation.sampling import train_test_split
from algos.parts.linear.posteriors import highest

PSEUDOCODE = """
hold out some of the training rows           # split
fit each model, preparation too, to the rest # fit
start from equal weights                     # equal?
repeat: shift weight between two models,     # shift?
  as far as the held-out error falls         # shift?
regress the held-out classes on the logits   # regress?
predict with the blend                       # done limit
"""
LEAST_GAIN, MAX_SHIFTS = 1e-7, 300
SUREST = 0.99  # a probability of 0 or 1 has no logit

Method = Annotated[
    str,
    Choice(
        "Blend by",
        "A mean's weights are positive and add up to 1. A regression's may be anything.",
        {"mean": "Weighted mean", "logits": "Logistic regression on logits"},
    ),
]
Holdout = Annotated[
    float,
    Real(
        "Held-out share",
        "The share of the training rows that tunes the blend; no model learns from them.",
        0.05,
        0.9,
        evenly(0.1, 0.7, 0.1),
    ),
]


class Blend(NamedTuple):
    models: list[Classifier]
    held: Mask  # (n,): the rows that tuned it
    weights: Floats  # (M,) for a mean; for a regression, as `Logistic` holds them

    def probabilities(self, X: Floats) -> Floats:
        return blended(opinions(self.models, X), self.weights)

    def predict(self, X: Floats) -> Ints:
        return highest(self.probabilities(X).T)


class Mix(NamedTuple):
    fitted: int  # how many models there are so far
    weights: Floats | None = None
    number: int = 0  # of the shift, or of the regression's step
    giver: int = 0
    taker: int = 0
    amount: float = 0.0


@checked
def blending(
    X: Floats,
    y: Ints,
    learners: Sequence[Learner],
    rng: Generator,
    *,
    method: Method = "mean",
    holdout: Holdout = 0.4,
) -> Steps[Mix, Blend]:
    """Blend M learners of the classes y (n,) of the rows X (n, c), which each prepares itself."""
    y, M = as_classes(y, len(X)), len(learners)
    held = ~train_test_split(y, holdout, rng)
    check_held(y, held, method)
    yield "split", Mix(0)

    models: list[Classifier] = []
    for learner in learners:
        models.append(fit(learner(X[~held], y[~held], rng)))
        yield "fit", Mix(len(models))

    P, truth = opinions(models, X[held]), y[held]  # P is (M, n, K)
    if method == "logits":
        for label, descent in meta_logistic(logits(P), truth):
            w, settled = descent.weights, label == "done"
            now = Mix(M, w, descent.step)
            if label in ("start", "step"):
                yield "regress", now
    else:
        w = np.full(M, 1 / M)
        E = brier(weighted_mean(P, w), truth)
        now = Mix(M, w)
        yield "equal", now

        Q = error_products(P, truth)  # then E = w @ Q @ w
        while True:
            giver, taker, amount = best_shift(Q, w)
            w_new = shifted(w, giver, taker, amount)
            E_new = brier(weighted_mean(P, w_new), truth)
            settled = E - E_new < LEAST_GAIN
            if settled or now.number == MAX_SHIFTS:
                break
            w, E = w_new, E_new
            now = Mix(M, w, now.number + 1, giver, taker, amount)
            yield "shift", now

    blend = Blend(models, held, w)
    if settled:
        yield "done", now
    else:
        yield "limit", now
    return blend


def check_held(y: Ints, held: Mask, method: str) -> None:
    if not held.any():
        raise BadInput("There are too few training rows to hold any out.")
    if method == "logits" and len(np.unique(y[held])) < len(np.unique(y)):
        raise BadInput("A class has no held-out row to regress on: blend by a weighted mean.")


def weighted_mean(P: Floats, w: Floats) -> Floats:
    """The models' probabilities P (M, n, K), their weights w (M,) -> (n, K)"""
    return np.tensordot(w, P, axes=1)  # the sum of w[m] * P[m]


def brier(p: Floats, y: Ints) -> float:
    """Probabilities p (n, K), classes y (n,)"""
    return float(np.sum((p - one_hot(y, p.shape[1])) ** 2) / len(y))


def error_products(P: Floats, y: Ints) -> Floats:
    """The mean product (M, M) of two models' errors. Its diagonal holds their Brier scores."""
    M, n, K = P.shape
    errors = (P - one_hot(y, K)).reshape(M, n * K)
    Q: Floats = errors @ errors.T / n
    return Q


def best_shift(Q: Floats, w: Floats) -> tuple[int, int, float]:
    """The move of weight that lowers w Q w most. Q (M, M), w (M,) -> giver, taker, amount"""
    # For each [giver, taker], moving t takes 2 slope t − curve t² off E.
    slope = np.subtract.outer(Q @ w, Q @ w)
    curve = np.add.outer(Q.diagonal(), Q.diagonal()) - 2 * Q
    curve = np.maximum(curve, 1e-15)  # 0 if two models always agree
    t = np.clip(slope / curve, 0, w[:, None])  # at most what it has
    gain = t * (2 * slope - t * curve)
    giver, taker = divmod(int(gain.argmax()), len(w))
    return giver, taker, float(t[giver, taker])


def shifted(w: Floats, giver: int, taker: int, amount: float) -> Floats:
    """(M,) -> (M,)"""
    w = w.copy()
    w[giver] -= amount
    w[taker] += amount
    return w


def logits(P: Floats) -> Floats:
    """Probabilities (M, n, K) -> (n, M K), or (n, M) for two classes"""
    p = meta_rows(P).clip(1 - SUREST, SUREST)
    z: Floats = np.log(p / (1 - p))
    return z


def blended(P: Floats, weights: Floats) -> Floats:
    """The models' probabilities (M, n, K) as one set (n, K)."""
    if weights.ndim == 1:
        return weighted_mean(P, weights)
    return Logistic(weights).probabilities(logits(P))


def one_hot(y: Ints, K: int) -> Floats:
    return np.eye(K)[y]
