"""Fuzzy c-means: every point belongs to every cluster, by a degree that falls with distance."""

from itertools import count
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import as_rows, as_start, distinct_rows
from algos.core.params import Real, Typed, Whole, checked
from algos.core.steps import Steps
from algos.kmeans import K
from algos.parts.clusters.starts import plusplus
from algos.parts.numbers.distances import distances
from algos.parts.numbers.underflow import scaled_inverse

PSEUDOCODE = """
choose k starting centres                      # start
repeat
  share each point by inverse distance         # share
  move each centre to the mean of all          # move
    points, weighted by membership^m           # move
until the memberships stop changing            # converged limit
"""

Fuzzifier = Annotated[
    float,
    Real(
        "Fuzzifier, m",
        "Near 1, memberships are all or nothing, as in k-means. Large values make them equal.",
        1.01,
        30,
        (1.05, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 6, 10, 20),
    ),
]
Centres = Annotated[
    ArrayLike | None,
    Typed(
        "Start by hand",
        "The first centres, one per cluster, one number per feature.",
        counts="k",
        in_units=True,
    ),
]
Tolerance = Annotated[
    float,
    Real(
        "Tolerance",
        "Stop when no membership changes by more than this.",
        0,
        1,
        tuple(10.0**power for power in range(-6, 0)),
        advanced=True,
    ),
]
MaxRounds = Annotated[
    int,
    Whole(
        "Most rounds",
        "Stop after this many rounds even if memberships still change.",
        1,
        1000,
        (1, 2, 3, 5, 10, 30, 100, 300),
        advanced=True,
    ),
]


class Partition(NamedTuple):
    centres: Floats  # (k, d)
    memberships: Floats | None = None  # (k, n); each column adds up to 1
    objective: float = 0.0  # the sum of membership^m × squared distance
    change: float = 1.0  # the most that a membership changed when they were last worked out
    round: int = 0
    converged: bool = False


@checked
def fuzzy_cmeans(
    X: ArrayLike,
    rng: Generator,
    *,
    k: K = 3,
    fuzzifier: Fuzzifier = 2.0,
    centres: Centres = None,
    tolerance: Tolerance = 1e-3,
    max_rounds: MaxRounds = 100,
) -> Steps[Partition, Partition]:
    """Share the rows of X (n, d) among k clusters. Typed `centres` (k, d) replace the start."""
    X = np.ascontiguousarray(as_rows(X))
    distinct_rows(X, k)
    if centres is None:
        # On a point, a centre owns it wholly and may never leave.
        first = (plusplus(X, k, rng) + X.mean(axis=0)) / 2
    else:
        first = as_start(centres, "centres", k, X.shape[1])
    settings = fuzzifier, tolerance, max_rounds
    return (yield from alternate(X, Partition(first), *settings))


def alternate(
    X: Floats, state: Partition, m: float, tolerance: float, max_rounds: int
) -> Steps[Partition, Partition]:
    """Bezdek's two updates, from the centres in `state`."""
    centres, before, change = state.centres, None, 1.0
    squared = distances(centres, X, "squared")  # d², (k, n)
    yield "start", Partition(centres, round=state.round)

    for t in count(state.round + 1):
        u = memberships(squared, m)
        weights = u**m
        J = objective(weights, squared)
        if before is not None:
            change = float(np.abs(u - before).max())
        now = Partition(centres, u, J, change, t)
        if before is not None and change <= tolerance:
            now = now._replace(converged=True)
            yield "converged", now
            break
        if t > max_rounds:
            yield "limit", now
            break
        yield "share", now

        pulled = weights.sum(axis=1, keepdims=True) > 1e-200
        centres = np.where(pulled, move(X, weights), centres)
        squared = distances(centres, X, "squared")
        before, J = u, objective(weights, squared)
        yield "move", Partition(centres, u, J, change, t)
    return now


def memberships(squared: Floats, m: float) -> Floats:
    """u, from the squared distances; a point on a centre is wholly its own. (k, n) -> (k, n)"""
    inverse = scaled_inverse(squared)  # in proportion to 1 / d²
    closeness = inverse ** (1 / (m - 1))
    u: Floats = closeness / closeness.sum(axis=0)
    return u


@np.errstate(invalid="ignore")  # a centre with no weight gets 0 / 0
def move(X: Floats, weights: Floats) -> Floats:
    """Each centre's weighted mean. X (n, d), weights uᵐ (k, n) -> (k, d)"""
    totals: Floats = weights.sum(axis=1, keepdims=True)
    return weights @ X / totals


def objective(weights: Floats, squared: Floats) -> float:
    """J, from uᵐ and the squared distances, both (k, n)."""
    return float(np.vdot(weights, squared))  # Σᵢ Σⱼ uᵐ d²
