"""DBSCAN: which points are core points."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algos.core.arrays import Floats
from algos.dbscan import core_points, k_distances
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import squared_distance
from stepmine.lessons.kit.arithmetic import remark, worked
from viz.scene import Line
from viz.text import num


def kth(spot: Spot, X: Floats, k: int) -> list[Line]:
    away = np.linalg.norm(X - X[spot.at], axis=1)
    order = np.argsort(away, kind="stable")[:k]
    listed = ", ".join(num(d) for d in away[order[-8:]])
    gap = squared_distance(X[spot.at], X[order[-1]])
    return [
        remark(f"Its least {k} distances, its own 0 included, end with {listed}."),
        worked(f"to X[{order[-1]}]", f"√{gap}", away[order[-1]]),
    ]


def within(spot: Spot, d_k: Floats, eps: float) -> list[Line]:
    side = "at most" if core_points(d_k, eps)[spot.at] else "more than"
    return [remark(f"Its k-distance, {num(d_k[spot.at], 6)}, is {side} ε = {num(eps, 6)}.")]


def by_rounding(spot: Spot, theirs: float, d_k: Floats, eps: float) -> bool:
    """Exactly ε is within ε; only what rounding put a hair beyond it may go either way."""
    return bool(theirs == 0 and d_k[spot.at] > eps)


def if_enough(X: Floats, k: int) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    if len(X) >= k:
        yield ..., (X, k)


EXERCISE = Exercise(
    [
        Task(
            k_distances,
            "d_k[i] = the k-th smallest Euclidean distance from X[i] to the rows of X.\n"
            "The row itself counts as the first, at distance 0.",
            (np.array([[0.0, 0.0], [3.0, 4.0], [3.0, 5.0]]), 2),
            kth,
            "From each row to its k-th nearest. X (n, d) -> (n,)",
            row_axis=0,
            pieces=if_enough,
        ),
        Task(
            core_points,
            "core[i] is true if d_k[i] is at most ε",
            (np.array([5.0, 1.0, 2.0]), 2.0),
            within,
            row_axis=0,
            fair=by_rounding,
        ),
    ],
    ["plain", "wide", "outlier", "ties"],
    {"eps": "1"},
    [{"min_points": "4"}, {"min_points": "7"}],
)
