"""Segmenting a photo: describe each pixel by its colour and place, then cluster the pixels."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput
from algos.core.params import Choice, Real, Whole, checked, evenly
from algos.core.steps import Steps
from algos.em import Estimate, em
from algos.kmeans import Clustering, kmeans
from algos.mean_shift import Climb, mean_shift
from algos.parts.clusters.gaussians import Mixture
from algos.parts.clusters.membership import sums_by
from algos.parts.clusters.pixels import as_photo, slic, to_lab, varying
from algos.parts.clusters.starts import at_most_distinct
from algos.parts.clusters.windows import closest
from algos.parts.numbers.distances import argmin

PSEUDOCODE = """
describe each pixel by a few numbers           # describe
group neighbours into superpixels              # tile?
  merge stray bits into a neighbour            # connect?
choose where the centres start                 # start
repeat
  give each pixel to its nearest centre        # assign?
  move each centre to its pixels' mean         # move?
  E: share each pixel among the normals        # expect?
  M: refit each normal to its shares           # maximise?
  move each window to its pixels' mean         # shift?
until little changes                           # converged limit
merge nearby windows into modes                # merge?
"""

Method = Annotated[
    str,
    Choice(
        "Method",
        "How the pixels are clustered.",
        {"kmeans": "k-means", "em": "EM", "mean-shift": "Mean shift"},
    ),
]
K = Annotated[
    int,
    Whole("Clusters, k", "For k-means and EM.", 1, 30, (*evenly(1, 10), 12, 16)),
]
Space = Annotated[
    str,
    Choice(
        "Colour space",
        "Distances in Lab are closer to the differences that people see.",
        {"rgb": "RGB", "lab": "Lab"},
    ),
]
Position = Annotated[
    float,
    Real(
        "Position weight",
        "At 1, the photo's longer side counts as much as the whole range of one colour number: "
        "255 in RGB, 100 in Lab. At 0, only colour counts.",
        0,
        100,
        (0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 5, 10),
    ),
]
Superpixels = Annotated[
    int,
    Whole(
        "Superpixels",
        "First group the pixels into about this many patches, and cluster those. 0 is off.",
        0,
        2000,
        (0, 25, 50, 100, 150, 250, 500, 1000),
    ),
]
Bandwidth = Annotated[
    float,
    Real(
        "Bandwidth, %",
        "For mean shift: the windows' radius, as a percentage of 255 in RGB or 100 in Lab.",
        2,
        200,
        (4, 6, 8, 10, 12, 15, 20, 25, 30, 40),
    ),
]
Tolerance = Annotated[
    float,
    Real(
        "Tolerance",
        "k-means stops when at most this share of the pixels changes cluster, and EM when a round "
        "adds at most this to the log-likelihood per pixel.",
        0,
        1,
        (0, 0.0001, 0.001, 0.005, 0.01, 0.05),
        advanced=True,
    ),
]
MaxRounds = Annotated[
    int,
    Whole(
        "Most rounds",
        "Stop after this many rounds even if much still changes.",
        1,
        300,
        (1, 2, 3, 5, 10, 30, 100, 150, 300),
        advanced=True,
    ),
]

RANGE = {"rgb": 255, "lab": 100}
FLOOR = 1e-3  # of EM's variances: many pixels can have exactly the same colour
WEIGHED, WINDOWS = 4000, 200  # mean shift's sample of the points, and its windows
SLIC_ROUNDS = 4
ONE_COLOUR = "There is only one colour to cluster, and EM's normals need spread."


class Painting(NamedTuple):
    X: Floats  # (m, d): the points to cluster, which are pixels or superpixels
    point: Ints  # (h × w,): each pixel's point
    centres: Floats  # (k, d)
    labels: Ints | None = None  # (m,)
    objective: float | None = None  # the SSE, the log-likelihood, or the longest shift
    round: int = 0
    changed: int = 0  # points that changed cluster, windows still moving, or pixels regrouped
    converged: bool = False
    mixture: Mixture | None = None  # EM's, over the features that vary
    weighed: Ints | None = None  # the points that mean shift's windows weigh
    before: Floats | None = None  # and its windows before this step
    window: Ints | None = None  # (m,): and the window that each point follows

    def after_kmeans(self, now: Clustering) -> "Painting":
        state = self._replace(centres=now.centroids, round=now.round, changed=now.changed)
        return state._replace(labels=now.labels, objective=now.error) if now.round else state

    def with_mixture(self, now: Estimate, used: Mask) -> "Painting":
        """EM's means are over the `used` features; the others are the same in every point."""
        centres = np.tile(self.X[0], (len(now.mixture.means), 1))
        centres[:, used] = now.mixture.means
        return self._replace(centres=centres, mixture=now.mixture, objective=now.log_likelihood)

    def with_labels(self, labels: Ints, t: int) -> "Painting":
        changed = int(np.count_nonzero(labels != self.labels))
        return self._replace(labels=labels, round=t, changed=changed)

    def after_shift(self, now: Climb) -> "Painting":
        state = self._replace(centres=now.windows.copy(), before=self.centres)
        return state._replace(objective=now.longest, round=now.round, changed=len(now.moving))

    def with_modes(self, modes: Floats, labels: Ints) -> "Painting":
        return self._replace(centres=modes, labels=labels, before=self.centres, objective=None)


@checked
def segment(
    photo: ArrayLike,
    rng: Generator,
    *,
    method: Method = "kmeans",
    k: K = 6,
    space: Space = "rgb",
    position: Position = 0.0,
    superpixels: Superpixels = 0,
    bandwidth: Bandwidth = 12.0,
    tolerance: Tolerance = 0.005,
    max_rounds: MaxRounds = 150,
) -> Steps[Painting, Painting]:
    """Cluster the pixels of an sRGB photo (h, w, 3), whose numbers run from 0 to 255."""
    rgb = as_photo(photo)
    X = features(rgb, space, position)  # (h × w, 3 or 5)
    state = Painting(X, np.arange(len(X), dtype=np.int32), X[:0])
    yield "describe", state

    if superpixels:
        state = yield from by_superpixels(X, rgb, superpixels)

    if method == "mean-shift":
        h = bandwidth / 100 * RANGE[space]
        return (yield from by_mean_shift(state, rng, h, max_rounds))
    k = at_most_distinct(state.X, k)
    by = by_kmeans if method == "kmeans" else by_em
    return (yield from by(state, rng, k, tolerance, max_rounds))


def by_superpixels(X: Floats, rgb: Floats, count: int) -> Steps[Painting, Painting]:
    """SLIC is k-means on colour and place, from a grid, with a short reach."""
    before = None
    for t in range(SLIC_ROUNDS + 1):
        tiles = slic(rgb, count, t, connected=False)
        changed = 0 if before is None else int((tiles != before).sum())
        yield "tile", grouped(X, tiles)._replace(round=t, changed=changed)
        before = tiles

    state = grouped(X, slic(rgb, count, SLIC_ROUNDS, connected=True))
    yield "connect", state
    return state


def by_kmeans(
    state: Painting, rng: Generator, k: int, tolerance: float, max_rounds: int
) -> Steps[Painting, Painting]:
    few = tolerance * len(state.X)
    for label, now in kmeans(state.X, rng, k=k, max_rounds=max_rounds):
        state = state.after_kmeans(now)
        if label == "start":
            yield "start", state
        elif label == "move":
            yield "move", state
        elif label == "refill":  # rare, and the next move shows it
            continue
        elif now.round > 1 and now.changed <= few:
            state = state._replace(converged=True)
            yield "converged", state
            break
        elif label == "assign":
            yield "assign", state
        else:
            yield "limit", state
    return state


def by_em(
    state: Painting, rng: Generator, k: int, tolerance: float, max_rounds: int
) -> Steps[Painting, Painting]:
    """Each point is painted by its likeliest normal."""
    used = varying(state.X)  # a grey photo's a and b have no spread
    if not used.any():
        raise BadInput(ONE_COLOUR)
    X = state.X[:, used]
    run = em(X, rng, k=k, tolerance=tolerance, floor=FLOOR, max_rounds=max_rounds)
    for label, now in run:
        state, r = state.with_mixture(now, used), now.responsibilities
        if r is None:
            yield "start", state
        elif label == "maximise":
            yield "maximise", state
        else:
            likeliest = argmin(-r, axis=0)
            state = state.with_labels(likeliest, now.round)
            if label == "expect":
                yield "expect", state
            elif now.converged:
                state = state._replace(converged=True)
                yield "converged", state
            else:
                yield "limit", state
    return state


def by_mean_shift(
    state: Painting, rng: Generator, h: float, max_rounds: int
) -> Steps[Painting, Painting]:
    """Each point follows the window that started nearest to it."""
    weighed = np.sort(rng.permutation(len(state.X))[:WEIGHED])
    X = state.X[weighed]  # a sample
    run = mean_shift(X, rng, bandwidth=h, windows=WINDOWS, max_rounds=max_rounds)
    for label, now in run:
        if label == "start":
            own, _ = closest(state.X, now.windows)
            state = state._replace(centres=now.windows.copy(), labels=own)
            state = state._replace(weighed=weighed, window=own)
            yield "start", state
        elif label == "shift":
            state = state.after_shift(now)
            yield "shift", state
            if not len(now.moving):
                state = state._replace(converged=True)
                yield "converged", state
            elif now.round == max_rounds:
                yield "limit", state
    mode, _ = closest(now.windows, now.modes)
    state = state.with_modes(now.modes, mode[own])
    yield "merge", state
    return state


def grouped(X: Floats, tiles: Ints) -> Painting:
    """A point for each superpixel: the mean of its pixels."""
    _, point, sizes = np.unique(tiles.ravel(), return_inverse=True, return_counts=True)
    return Painting(sums_by(point, X, len(sizes)) / sizes[:, None], point, X[:0])


def features(rgb: Floats, space: str, position: float) -> Floats:
    """v for each pixel: its colour, then its weighted place. rgb (h, w, 3) -> (h × w, 3 or 5)"""
    colours = (to_lab(rgb) if space == "lab" else rgb).reshape(-1, 3)
    if not position:
        return colours
    y, x = np.indices(rgb.shape[:2]).reshape(2, -1)
    ws = position * RANGE[space] / max(rgb.shape[:2])  # weight × scale
    return np.column_stack([colours, ws * x, ws * y])
