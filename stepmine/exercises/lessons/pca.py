"""PCA: the covariance, the power method, and projecting."""

import numpy as np

from algos.core.arrays import Floats
from algos.pca import covariance, deflate, project, turn
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import dot, n, total


def products(spot: Spot, gaps: Floats) -> str:
    return f"{dot(*gaps.T[list(spot.at)])} / {len(gaps) - 1}"


def turned(spot: Spot, C: Floats, v: Floats) -> str:
    return f"{dot(C[spot.at], v)} / √{total(f'{n(value)}²' for value in C @ v)}"


def deflated(spot: Spot, C: Floats, eigenvalue: float, v: Floats) -> str:
    a, b = spot.at
    return f"{n(C[a, b])} − {n(eigenvalue)} × {n(v[a])} × {n(v[b])}"


GAPS, AXIS = np.array([[-2.0, -1.0], [0.0, -1.0], [2.0, 2.0]]), np.array([0.8, 0.6])
SPREAD = np.array([[4.0, 3.0], [3.0, 3.0]])

EXERCISE = Exercise(
    [
        Task(
            covariance, "C[a, b] = (the sum of gaps[i, a] gaps[i, b]) / (n − 1)", (GAPS,), products
        ),
        Task(turn, "C v, divided by its length", (SPREAD, AXIS), turned),
        Task(
            deflate,
            "the new C[a, b] = C[a, b] − eigenvalue v[a] v[b]",
            (np.diag([4.0, 1.0]), 4.0, np.array([1.0, 0.0])),
            deflated,
        ),
        Task(
            project,
            "z[i, a] = the dot product of gaps[i] and V[a]",
            (GAPS, AXIS[None]),
            lambda spot, gaps, V: dot(gaps[spot.at[0]], V[spot.at[1]]),
            row_axis=0,
        ),
    ],
    ["plain", "wide", "outlier"],
    {"components": "2"},
)
