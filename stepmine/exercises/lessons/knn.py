"""k-nearest neighbours: distances, and the vote."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.knn import vote
from algos.parts.neighbours.query_distances import euclidean, manhattan
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import n, squared_distance, total
from stepmine.lessons.kit.arithmetic import worked
from viz.scene import Line


def tally(spot: Spot, y: Ints, w: Floats) -> list[Line]:
    return [worked(f"class {c}", total(map(n, w[y == c])), w[y == c].sum()) for c in np.unique(y)]


def leads(spot: Spot, theirs: float, y: Ints, w: Floats) -> bool:
    votes = np.bincount(y, w)
    return theirs in np.flatnonzero(votes >= votes.max() * (1 - 1e-9))


def each_case(y: Ints, w: Floats) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    return ((case, (y[case], w[case])) for case in np.flatnonzero(w.any(axis=1)))


def blocks(spot: Spot, q: Floats, X: Floats) -> str:
    return total(f"|{n(x)} − {n(at)}|" for x, at in zip(X[spot.at], q, strict=True))


GIVEN = np.array([1.0, 1.0]), np.array([[4.0, 5.0], [1.0, 0.0]])
SHAPES = "From the query q (d,) to each row of X (n, d). -> (n,)"

EXERCISE = Exercise(
    [
        Task(
            euclidean,
            "d[i] = the square root of the sum of (X[i, j] − q[j])²",
            GIVEN,
            lambda spot, q, X: f"√{squared_distance(X[spot.at], q)}",
            SHAPES,
            row_axis=0,
        ),
        Task(manhattan, "d[i] = the sum of |X[i, j] − q[j]|", GIVEN, blocks, SHAPES, row_axis=0),
        Task(
            vote,
            "the class c for which the sum of w[i], over the neighbours with y[i] = c, is largest",
            (np.array([1, 0, 0]), np.array([4.0, 1.0, 0.5])),
            tally,
            "The winning class, from k neighbours' classes y (k,) and weights w (k,). -> a class",
            pieces=each_case,
            fair=leads,
            stacked=True,
        ),
    ],
    ["plain", "wide", "outlier", "ties"],
    {"k": "6"},
    [{}, {"distance": "manhattan", "weights": "inverse-square"}],
)
