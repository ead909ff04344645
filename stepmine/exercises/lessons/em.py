"""EM: the E-step and the M-step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algos.core.arrays import Floats
from algos.em import maximise, responsibilities
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import dot, n, total


def share(spot: Spot, log_p: Floats) -> str:
    j, i = spot.at
    terms = [f"exp({n(gap)})" for gap in log_p[:, i] - log_p[:, i].max()]
    return f"{terms[j]} / {total(terms)}"


def estimate(spot: Spot, X: Floats, r: Floats) -> str:
    j, *features = spot.at
    if spot.part == 0:
        return f"{total(map(n, r[j]))} / {len(X)}"
    order = np.argsort(-r[j])
    weights, rows, size = r[j, order], X[order][:, features], r[j].sum()
    if spot.part == 1:
        return f"{dot(weights, rows[:, 0])} / {n(size)}"
    gaps = rows - weights @ rows / size
    terms = (f"{n(w)} × {n(a)} × {n(b)}" for w, (a, b) in zip(weights, gaps, strict=True))
    return f"{total(terms)} / {n(size)}"


def unless_empty(X: Floats, r: Floats) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    if r.sum(axis=1).all():
        yield ..., (X, r)


EXERCISE = Exercise(
    [
        Task(
            responsibilities,
            "r[j, i] = p[j, i] / (the sum of p[:, i]), where p = exp(log_p).\n"
            "A far point's p may round to 0: take each column's largest log_p off it first.",
            (np.log([[0.3, 0.1], [0.1, 0.4]]).round(4),),
            share,
            row_axis=1,
        ),
        Task(
            maximise,
            "With n[j] the sum of r[j]: pi[j] = n[j] / n, mu[j] = (sum of r[j, i] X[i]) / n[j],\n"
            "and Sigma[j] = (sum of r[j, i] times the outer product of X[i] − "
            "mu[j] with itself) / n[j]",
            (np.array([[0.0], [2.0], [6.0]]), np.array([[1.0, 0.5, 0.0], [0.0, 0.5, 1.0]])),
            estimate,
            parts=("pi", "mu", "Sigma"),
            pieces=unless_empty,
        ),
    ],
    ["plain", "wide", "outlier"],
    {"k": "3", "max_rounds": "10"},
)
