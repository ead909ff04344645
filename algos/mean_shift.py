"""Mean shift: move a window to the mean of the points in it, until it rests on a density peak."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, divided
from algos.core.checks import as_rows
from algos.core.params import Choice, Real, Whole, checked
from algos.core.radius import FACTORS, Radius
from algos.core.steps import Steps
from algos.parts.clusters.neighbourhoods import RIM
from algos.parts.clusters.windows import closest, decay, lengths, starting_rows, usual_bandwidth
from algos.parts.neighbours.nearest_rows import blocks
from algos.parts.numbers.distances import distances

PSEUDOCODE = """
centre a window on each point                  # start
repeat
  move each window to its points' mean         # shift
until no window moves
merge windows within h into one mode           # merge
give each point its window's mode              # label
"""

Bandwidth = Annotated[
    float | None,
    Radius(
        "Bandwidth, h",
        "A flat window's radius, or a Gaussian one's standard deviation, in the data's units. "
        "If left empty, it is worked out from the data.",
        in_units=True,
    ),
]
Factor = Annotated[
    float, Real("Multiply h by", "Scales the typed or automatic bandwidth.", 0.01, 100, FACTORS)
]
Kernel = Annotated[
    str,
    Choice(
        "Kernel",
        "Flat counts the points within h equally; Gaussian counts all, the far ones less.",
        {"flat": "Flat", "gaussian": "Gaussian"},
    ),
]
Windows = Annotated[
    int,
    Whole(
        "Windows",
        "With more rows than this, windows start on a random sample, and on any row farther "
        "than h from it.",
        1,
        10_000,
        (10, 30, 100, 300, 500, 1000, 3000, 10_000),
        advanced=True,
    ),
]
MaxRounds = Annotated[
    int,
    Whole(
        "Most rounds",
        "Stop after this many rounds even if windows still move.",
        1,
        1000,
        (1, 2, 3, 5, 10, 30, 100, 300),
        advanced=True,
    ),
]

AT_REST = 1e-3  # a window that moves less than this share of h has stopped


class Climb(NamedTuple):
    bandwidth: float
    starts: Ints  # (m,) the row that each window started on
    own: Ints  # (n,) each row's window: the one that started nearest to it
    windows: Floats  # (m, d) their centres
    moving: Ints  # the windows not yet at rest
    modes: Floats  # (k, d), the heaviest first; empty until the windows are merged
    labels: Ints  # (n,), -1 until the last step
    round: int = 0
    longest: float = 0.0  # the longest move of this round

    def shifted(self, moving: Ints, moves: Floats) -> "Climb":
        return self._replace(moving=moving, round=self.round + 1, longest=float(moves.max()))


@checked
def mean_shift(
    X: ArrayLike,
    rng: Generator,
    *,
    bandwidth: Bandwidth = None,
    factor: Factor = 1.0,
    kernel: Kernel = "flat",
    windows: Windows = 500,
    max_rounds: MaxRounds = 300,
) -> Steps[Climb, Climb]:
    """Cluster the rows of X (n, d) by the peak that each climbs to. Every window weighs all n."""
    X = np.ascontiguousarray(as_rows(X))
    h = factor * (bandwidth or usual_bandwidth(X, kernel))
    starts, own = starting_rows(X, h, windows, rng)
    c, moving = X[starts], np.arange(len(starts))  # the windows' centres
    now = Climb(h, starts, own, c, moving, X[:0], np.full(len(X), -1))
    yield "start", now

    mass = np.zeros(len(c))  # the total weight in each window
    while len(moving) and now.round < max_rounds:
        before = c[moving]
        for block in blocks(len(moving), len(X)):  # to save memory
            some = moving[block]
            w = weights(distances(c[some], X, "squared"), h, kernel)
            c[some], mass[some] = shift(c[some], X, w), w.sum(axis=1)
        moves = lengths(c[moving] - before, h)
        moving = moving[moves > AT_REST * h]
        now = now.shifted(moving, moves)
        yield "shift", now

    modes = merge(c, mass, h)
    now = now._replace(modes=modes)
    yield "merge", now

    nearest_mode, _ = closest(c, modes)
    labels = nearest_mode[own]  # each point follows its own window
    now = now._replace(labels=labels)
    yield "label", now
    return now


def weights(squared: Floats, h: float, kernel: str) -> Floats:
    """How much each point counts, from its squared distance to each centre. (m, n) -> (m, n)"""
    if kernel == "flat":
        return (squared <= h * h * RIM).astype(float)  # the rim counts
    return decay(squared / (2 * h * h))  # exp(−…)


def shift(c: Floats, X: Floats, w: Floats) -> Floats:
    """Each window's weighted mean; an empty one stays. c (m, d), X (n, d), w (m, n) -> (m, d)"""
    return divided(w @ X, w.sum(axis=1)[:, None], otherwise=c)


def merge(c: Floats, mass: Floats, h: float) -> Floats:
    """The heaviest window left stands for all within h of it. c (m, d), mass (m,) -> (k, d)"""
    modes, left = [], c[np.argsort(-mass, kind="stable")]
    while len(left):
        modes.append(left[0].copy())  # the heaviest window left
        left = left[distances(left[:1], left)[0] > h]
    return np.array(modes)
