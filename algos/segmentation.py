"""Segmenting a photo: describe each pixel by its colour and place, then cluster the pixels."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from algos.arrays import Floats, Ints, Mask
from algos.checks import BadInput
from algos.distances import nearest
from algos.em import em
from algos.gaussians import Mixture
from algos.kmeans import kmeans
from algos.mean_shift import mean_shift
from algos.params import Choice, Real, Whole, checked, evenly
from algos.starts import at_most_distinct
from algos.steps import Steps
from algos.windows import closest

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
COMPACTNESS = 15  # to SLIC, being one grid cell away counts as much as this difference in Lab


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
        return (yield from by_mean_shift(state, rng, bandwidth / 100 * RANGE[space], max_rounds))
    by = by_kmeans if method == "kmeans" else by_em
    return (yield from by(state, rng, at_most_distinct(state.X, k), tolerance, max_rounds))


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
    for label, now in kmeans(state.X, rng, k=k, max_rounds=max_rounds):
        state = state._replace(centres=now.centroids, round=now.round, changed=now.changed)
        if label == "start":
            yield "start", state
            continue
        state = state._replace(labels=now.labels, objective=now.error)
        if label == "move":  # which also shows the rare refill of an emptied cluster
            yield "move", state
        elif label != "refill" and now.round > 1 and now.changed <= tolerance * len(state.X):
            state = state._replace(converged=True)
            yield "converged", state
            break
        elif label == "assign":
            yield "assign", state
        elif label == "limit":
            yield "limit", state
    return state


def by_em(
    state: Painting, rng: Generator, k: int, tolerance: float, max_rounds: int
) -> Steps[Painting, Painting]:
    """Each point is painted by its likeliest normal."""
    used = varying(state.X)  # a normal needs spread, and a grey photo's a and b have none
    if not used.any():
        raise BadInput("There is only one colour to cluster, and EM's normals need spread.")
    run = em(state.X[:, used], rng, k=k, tolerance=tolerance, floor=FLOOR, max_rounds=max_rounds)
    for label, now in run:
        centres = np.tile(state.X[0], (k, 1))
        centres[:, used] = now.mixture.means
        state = state._replace(centres=centres, mixture=now.mixture, objective=now.log_likelihood)
        if now.responsibilities is None:
            yield "start", state
        elif label == "maximise":
            yield "maximise", state
        else:
            labels = nearest(-now.responsibilities)[0]
            changed = int(np.count_nonzero(labels != state.labels))
            state = state._replace(labels=labels, round=now.round, changed=changed)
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
    run = mean_shift(state.X[weighed], rng, bandwidth=h, windows=WINDOWS, max_rounds=max_rounds)
    for label, now in run:
        windows, before = now.windows.copy(), state.centres
        if label == "start":
            window = closest(state.X, windows)[0]
            state = state._replace(centres=windows, labels=window, weighed=weighed, window=window)
            yield "start", state
        elif label == "shift":
            state = state._replace(centres=windows, before=before, objective=now.longest)
            state = state._replace(round=now.round, changed=len(now.moving))
            yield "shift", state
    if state.changed:
        yield "limit", state
    else:
        state = state._replace(converged=True)
        yield "converged", state
    mode = closest(windows, now.modes)[0]
    state = state._replace(centres=now.modes, labels=mode[window], before=windows, objective=None)
    yield "merge", state
    return state


def as_photo(photo: ArrayLike) -> Floats:
    rgb = np.asarray(photo, dtype=float)
    if rgb.shape[2:] != (3,) or not rgb.size or not 0 <= rgb.min() <= rgb.max() <= 255:
        raise BadInput("A photo must be height × width × 3 numbers from 0 to 255.")
    return rgb


def slic(rgb: Floats, count: int, rounds: int, connected: bool) -> Ints:
    """Each pixel's superpixel (h, w) after so many rounds; after none, its cell of the grid."""
    from skimage import segmentation

    lab = to_lab(rgb)
    tiles: Ints = segmentation.slic(
        lab,
        count,
        compactness=COMPACTNESS / (np.ptp(lab) or 1),  # it scales the colours to a range of 1
        max_num_iter=rounds + 1,  # its first round only lays out the grid
        convert2lab=False,
        enforce_connectivity=connected,
    )
    return tiles


def grouped(X: Floats, tiles: Ints) -> Painting:
    """A point for each superpixel: the mean of its pixels."""
    _, point, sizes = np.unique(tiles.ravel(), return_inverse=True, return_counts=True)
    sums = np.column_stack([np.bincount(point, feature) for feature in X.T])
    return Painting(sums / sizes[:, None], point, X[:0])


def to_lab(rgb: Floats) -> Floats:
    """Lightness from 0 to 100, green to red, and blue to yellow."""
    from skimage import color

    lab: Floats = color.rgb2lab(rgb / 255)
    return lab


def features(rgb: Floats, space: str, position: float) -> Floats:
    """A row for each pixel: its three colour numbers, then its weighted x and y if they count."""
    colours = (to_lab(rgb) if space == "lab" else rgb).reshape(-1, 3)
    if not position:
        return colours
    y, x = np.indices(rgb.shape[:2]).reshape(2, -1) * (position * RANGE[space] / max(rgb.shape[:2]))
    return np.column_stack([colours, x, y])


def varying(X: Floats) -> Mask:
    """By more than the a and b of greys, which are 0 only to within 0.005."""
    return np.array([np.ptp(feature) > 0.01 for feature in X.T])


def pieces(labels: Ints) -> int:
    """How many connected regions a picture of labels (h, w) has. Corners do not connect."""
    index = np.arange(labels.size).reshape(labels.shape)
    right, below = index[:, :-1][np.diff(labels) == 0], index[:-1][np.diff(labels, axis=0) == 0]
    ends = np.concatenate([right, below]), np.concatenate([right + 1, below + labels.shape[1]])
    links = coo_array((np.ones(len(ends[0])), ends), shape=(labels.size, labels.size))
    return int(connected_components(links, directed=False)[0])
