"""Mean shift: move a window to the mean of the points in it, until it rests on a density peak."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints
from algos.checks import as_rows
from algos.distances import distances
from algos.nearest_rows import blocks
from algos.params import Choice, Real, Whole, checked
from algos.radius import FACTORS, Radius, tidy
from algos.steps import Steps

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
    centres, moving = X[starts], np.arange(len(starts))
    state = Climb(h, starts, own, centres, moving, X[:0], np.full(len(X), -1))
    yield "start", state

    mass = np.zeros(len(starts))  # the total weight in each window
    while len(moving) and state.round < max_rounds:
        means, mass[moving] = window_means(centres[moving], X, h, kernel)
        moves = np.linalg.norm(means - centres[moving], axis=1)
        moves[moves < 1e-9 * h] = 0  # the same mean again, but for rounding
        centres[moving] = means
        moving = moving[moves > AT_REST * h]
        state = state._replace(moving=moving, round=state.round + 1, longest=float(moves.max()))
        yield "shift", state

    kept, left = [], np.argsort(-mass, kind="stable")
    while len(left):
        kept.append(left[0])  # the heaviest window left stands for all within h of it
        left = left[distances(centres[left[:1]], centres[left])[0] > h]
    state = state._replace(modes=centres[kept])
    yield "merge", state

    mode, _ = closest(centres, state.modes)
    state = state._replace(labels=mode[own])
    yield "label", state
    return state


def weights(squared: Floats, h: float, kernel: str) -> Floats:
    """How much a point counts, given its squared distance from the window's centre."""
    if kernel == "flat":
        return (squared <= h * h * (1 + 1e-9)).astype(float)  # the rim counts, despite rounding
    return np.exp(np.minimum(squared, 1400 * h * h) / (-2 * h * h))  # underflow is slow


def window_means(centres: Floats, X: Floats, h: float, kernel: str) -> tuple[Floats, Floats]:
    """The weighted mean (m, d) and total weight (m,) of X under each window."""
    means, mass = centres.copy(), np.empty(len(centres))
    for block in blocks(len(centres), len(X)):
        w = weights(distances(centres[block], X, "squared"), h, kernel)  # (block, n)
        mass[block] = w.sum(axis=1)
        # An h below the numbers' precision can leave a window empty; it then stays.
        np.divide(w @ X, mass[block, None], out=means[block], where=mass[block, None] > 1e-200)
    return means, mass


def starting_rows(X: Floats, h: float, windows: int, rng: Generator) -> tuple[Ints, Ints]:
    """The rows that get a window, and each row's window. None is more than h from its own."""
    if len(X) <= windows:
        return np.arange(len(X)), np.arange(len(X))
    sample = rng.choice(len(X), windows, replace=False)
    own, gap = closest(X, X[sample])
    remote = np.flatnonzero(gap > h)
    own[remote] = windows + np.arange(len(remote))
    return np.concatenate([sample, remote]), own


def usual_bandwidth(X: Floats, kernel: str) -> float:
    """Half as much for a Gaussian window, whose weight reaches beyond h."""
    radius, _ = usual_radius(X)
    return tidy(radius if kernel == "flat" else radius / 2)


def usual_radius(X: Floats) -> tuple[float, bool]:
    """The median radius that holds a fifth of the points, and whether the rule could be used."""
    some = X[np.linspace(0, len(X) - 1, min(len(X), 500)).astype(int)]
    D = np.sort(distances(some, some))
    radius = float(np.median(D[:, min(len(D) - 1, max(2, len(D) // 5))]))
    if radius == 0:  # most rows are repeats
        return float(D[D > 0].min()) / 2 if D.any() else 1.0, False
    return radius, len(D) >= 10


def closest(X: Floats, to: Floats) -> tuple[Ints, Floats]:
    """For each row of X, the nearest row of `to` and its distance."""
    index, gap = np.empty(len(X), np.intp), np.empty(len(X))
    for block in blocks(len(X), len(to)):
        D = distances(X[block], to)
        index[block], gap[block] = D.argmin(axis=1), D.min(axis=1)
    return index, gap
