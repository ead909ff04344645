"""AdaBoost: a tree's error, its vote, and the rows' new weights."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algos.adaboost import normaliser, reweight, vote_weight, weighted_error
from stepmine.exercises.exercise import Exercise, Task
from stepmine.exercises.terms import n, total


def scaled(w: float, margin: float) -> str:
    return f"{n(w)} × exp({n(-margin)})"


def unless_decisive(error: float, K: int) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    if 0 < error < 1 - 1e-12:
        yield ..., (error, K)


WEIGHTS, MARGINS = np.array([0.5, 0.25, 0.25]), np.array([0.55, 0.55, -0.55])

EXERCISE = Exercise(
    [
        Task(
            weighted_error,
            "ε = the sum of w[i] over the rows that are wrong",
            (WEIGHTS, MARGINS < 0),
            lambda spot, w, wrong: total(map(n, w[wrong])),
        ),
        Task(
            vote_weight,
            "α = ½ ln((K − 1) (1 − ε) / ε), for 0 < ε < 1. Some books leave out the ½; we keep it.",
            (0.25, 2),
            lambda spot, error, K: f"½ × ln({K - 1} × (1 − {n(error)}) / {n(error)})",
            pieces=unless_decisive,
        ),
        Task(
            normaliser,
            "Z = the sum of w[i] exp(−margins[i]). With two classes a margin is α "
            "if right, else −α.",
            (WEIGHTS, MARGINS),
            lambda spot, w, margins: total(map(scaled, w, margins)),
        ),
        Task(
            reweight,
            "the new w[i] = w[i] exp(−margins[i]) / Z",
            (WEIGHTS, MARGINS, 0.866),
            lambda spot, w, margins, Z: f"{scaled(w[spot.at], margins[spot.at])} / {n(Z)}",
            row_axis=0,
        ),
    ],
    ["two", "wide", "outlier"],
    {"rounds": "10", "max_depth": "1"},
)
