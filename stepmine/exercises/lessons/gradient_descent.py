"""Gradient descent: the slope of the loss, and a step against it."""

import numpy as np

from algos.core.arrays import Floats
from algos.gradient_descent import gradient, step
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import n, total


def slope(spot: Spot, A: Floats, y: Floats, theta: Floats) -> str:
    rows = zip(A @ theta, y, A[:, spot.at[0]], strict=True)
    return f"2 / {len(y)} × {total(f'({n(said)} − {n(true)}) × {n(x)}' for said, true, x in rows)}"


EXERCISE = Exercise(
    [
        Task(
            gradient,
            "J is the mean of (A[i] · theta − y[i])², so\n"
            "slope[j] = 2 / m times the sum of (A[i] · theta − y[i]) A[i, j]",
            (np.array([[1.0, 1.0], [1.0, 3.0]]), np.array([2.0, 5.0]), np.array([0.0, 1.0])),
            slope,
        ),
        Task(
            step,
            "the new theta[j] = theta[j] − rate slope[j]",
            (np.array([0.0, 1.0]), np.array([-3.0, -7.0]), 0.1),
            lambda spot, theta, slope, rate: (
                f"{n(theta[spot.at])} − {n(rate)} × {n(slope[spot.at])}"
            ),
        ),
    ],
    ["plain", "wide", "outlier"],
    {"rounds": "20"},
    [{}, {"batch": "mini"}],
)
