"""Back-propagation: the sums that go forward, and the deltas that come back."""

import numpy as np

from algos.core.arrays import Floats
from algos.parts.networks.neurons import gradients, hidden_delta, weighted_sum
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import dot, n, total


def forward(spot: Spot, a: Floats, W: Floats, b: Floats) -> str:
    i, j = spot.at
    return f"{dot(a[i], W[:, j])} + {n(b[j])}"


def back(spot: Spot, a: Floats, f: str, W: Floats, delta: Floats) -> str:
    (i, j), own = spot.at, n(a[spot.at])
    slopes = {"sigmoid": f"{own} × (1 − {own})", "tanh": f"(1 − {own}²)"}
    return f"{slopes.get(f, int(a[i, j] > 0))} × {dot(delta[i], W[j])}"


def slopes(spot: Spot, a: Floats, delta: Floats) -> str:
    into = delta[:, spot.at[-1]]
    return f"{total(map(n, into)) if spot.part else dot(a[:, spot.at[0]], into)} / {len(a)}"


VALUES, WEIGHTS, DELTA = np.array([[0.5, 0.8]]), np.array([[2.0], [-1.0]]), np.array([[0.4]])

EXERCISE = Exercise(
    [
        Task(
            weighted_sum,
            "z[r, j] = (the sum of a[r, i] W[i, j]) + b[j], for each of n rows r",
            (VALUES, WEIGHTS, np.array([0.1])),
            forward,
        ),
        Task(
            hidden_delta,
            "δ[r, j] = f′ times the sum of delta[r, k] W[j, k]. With a = a[r, j], f′ is\n"
            'a (1 − a) if f is "sigmoid", 1 − a² if "tanh", and for "relu" 1 if a > 0, else 0.',
            (VALUES, "sigmoid", WEIGHTS, DELTA),
            back,
        ),
        Task(
            gradients,
            "dW[i, j] = the mean over the rows of a[r, i] delta[r, j]; db[j] = the "
            "mean of delta[r, j]",
            (VALUES, DELTA),
            slopes,
            parts=("dW", "db"),
        ),
    ],
    ["two", "wide"],
    {"layers": "2", "units": "3", "rounds": "2"},
    [{"activation": name} for name in ("sigmoid", "tanh", "relu")],
)
