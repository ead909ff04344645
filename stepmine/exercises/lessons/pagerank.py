"""PageRank: the two halves of a round."""

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.pagerank import flow, teleport
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import n


def reaching(spot: Spot, r: Floats, source: Ints, target: Ints, share: Floats) -> str:
    links = np.flatnonzero(target == spot.at[0])
    return " + ".join(f"{n(r[source[link]])} × {n(share[link])}" for link in links) or "0"


def spread(spot: Spot, flowed: Floats, stranded: float, total: float, beta: float) -> str:
    kept = f"{n(beta)} × ({n(flowed[spot.at])} + {n(stranded)} / {len(flowed)})"
    return f"{kept} + (1 − {n(beta)}) × {n(total)} / {len(flowed)}"


LINKS = np.array([0, 0, 1]), np.array([1, 2, 2]), np.array([0.5, 0.5, 1.0])

EXERCISE = Exercise(
    [
        Task(
            flow,
            "f[j] = Σ r[source[l]] × share[l], over the links l whose target is j",
            (np.array([0.4, 0.4, 0.2]), *LINKS),
            reaching,
        ),
        Task(
            teleport,
            "r[j] = β (flowed[j] + stranded / n) + (1 − β) total / n",
            (np.array([0.0, 0.2, 0.6]), 0.2, 1.0, 0.8),
            spread,
        ),
    ],
    ["links"],
)
