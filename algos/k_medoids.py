"""k-medoids by PAM: each cluster's centre is one of its own rows, so any distance will do."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput, as_distances
from algos.core.params import Choice, Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.numbers.ties import first_least

PSEUDOCODE = """
k times, add the row that saves most       # build
repeat
  cost each swap of a medoid for a row     # weigh
  make the best, if it lowers the cost     # swap
until none does                            # converged
"""
LISTED = 6  # swaps that a snapshot keeps

K = Annotated[int, Whole("Clusters, k", "How many medoids.", 1, 30, evenly(1, 10))]
Start = Annotated[
    str,
    Choice("Start", "PAM's own build, or any rows.", {"build": "Build", "random": "Random rows"}),
]


class Swap(NamedTuple):
    medoid: int  # which of the k
    row: int
    cost: float  # after it


class Medoids(NamedTuple):
    rows: Ints  # (k,), or fewer while they are built
    labels: Ints  # (n,)
    cost: float
    swaps: tuple[Swap, ...] = ()  # the best, in order
    round: int = 0


@checked
def k_medoids(
    D: Floats, rng: Generator, *, k: K = 3, start: Start = "build"
) -> Steps[Medoids, Medoids]:
    """Cluster n rows by their distances D (n, n)."""
    D = as_distances(D)
    rows, nearest = list[int](), np.full(len(D), np.inf)
    for _ in range(k):
        if not (free := np.flatnonzero(nearest > 0)).size:
            raise BadInput(f"k is {k}, but only {len(rows)} of the rows are apart from each other.")
        best = (
            first_least(costs_with(D, nearest)[free])
            if start == "build"
            else rng.integers(len(free))
        )
        rows.append(int(free[best]))
        nearest = np.minimum(nearest, D[rows[-1]])
        now = assigned(D, rows, 0)
        yield "build", now

    while True:
        costs = np.array([costs_with(D, nearest_but(D, rows, m)) for m in range(k)])  # (k, n)
        costs[:, rows] = np.inf
        now = now._replace(swaps=best_swaps(costs), round=now.round + 1)
        yield "weigh", now

        if not now.swaps or now.swaps[0].cost >= now.cost * (1 - 1e-9):
            yield "converged", now
            return now
        rows[now.swaps[0].medoid] = now.swaps[0].row
        now = assigned(D, rows, now.round)._replace(swaps=now.swaps)
        yield "swap", now


def costs_with(D: Floats, nearest: Floats) -> Floats:
    """The cost if each row were made a medoid too. D (n, n), distances to medoids (n,) -> (n,)"""
    costs: Floats = np.minimum(D, nearest).sum(axis=1)
    return costs


def nearest_but(D: Floats, rows: list[int], m: int) -> Floats:
    """Each row's distance to the nearest medoid, were the m-th taken away. -> (n,)"""
    nearest: Floats = D[rows[:m] + rows[m + 1 :]].min(axis=0, initial=np.inf)
    return nearest


def assigned(D: Floats, rows: list[int], round: int) -> Medoids:
    """Each row goes to its nearest medoid, and the cost is the sum of those distances."""
    return Medoids(
        np.array(rows), D[rows].argmin(axis=0), float(D[rows].min(axis=0).sum()), (), round
    )


def best_swaps(costs: Floats) -> tuple[Swap, ...]:
    left, swaps = costs.ravel().copy(), []
    for _ in range(min(LISTED, int(np.isfinite(left).sum()))):
        at = first_least(left)
        m, row = divmod(at, len(costs[0]))
        swaps.append(Swap(m, row, float(left[at])))
        left[at] = np.inf
    return tuple(swaps)
