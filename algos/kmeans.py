"""k-means: give each point to its nearest centroid, move each centroid to its points' mean."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput, as_rows, as_start, distinct_rows
from algos.core.params import Choice, Switch, Typed, Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.clusters.membership import any_empty, gaps_in_blocks, sums_by
from algos.parts.clusters.starts import STARTS
from algos.parts.clusters.switching import error_change, next_misplaced, updated
from algos.parts.numbers.distances import argmin, distances, squared_distances

PSEUDOCODE = """
choose k starting centroids                    # start
repeat
  give each point to its nearest centroid      # assign
  give any empty cluster the farthest point    # refill?
  move each centroid to its points' mean       # move
  switch single points, updating at once       # switch?
until no point changes cluster                 # converged limit
keep the restart with the least error          # best?
"""

K = Annotated[int, Whole("Clusters, k", "How many clusters to find.", 1, 50, evenly(1, 12))]
Start = Annotated[
    str,
    Choice(
        "Start",
        "How the first centroids are chosen.",
        {
            "random": "Random points",
            "partition": "Random partition",
            "farthest": "Farthest first",
            "plusplus": "k-means++",
        },
    ),
]
Centroids = Annotated[
    ArrayLike | None,
    Typed(
        "Or start by hand",
        "The first centroids, one per cluster, one number per feature.",
        counts="k",
        in_units=True,
    ),
]
Distance = Annotated[
    str,
    Choice(
        "Distance",
        "Manhattan distance moves each centroid to its points' median (k-medians).",
        {"euclidean": "Euclidean (means)", "manhattan": "Manhattan (medians)"},
        advanced=True,
    ),
]
Incremental = Annotated[
    bool,
    Switch(
        "Incremental updates",
        "After the first round, update two means as soon as one point switches between them.",
        advanced=True,
    ),
]
Restarts = Annotated[
    int,
    Whole(
        "Restarts",
        "Runs from fresh starts; the best is kept.",
        1,
        100,
        evenly(1, 20),
        advanced=True,
    ),
]
MaxRounds = Annotated[
    int,
    Whole(
        "Most rounds",
        "Stop after this many rounds even if points still change.",
        1,
        1000,
        (1, 2, 3, 5, 10, 30, 100, 300),
        advanced=True,
    ),
]

# What the error adds up: the mean minimises squared distance, the median Manhattan distance.
COST = {"euclidean": "squared", "manhattan": "manhattan"}
NO_RUNNING_MEDIANS = "Incremental updates keep running means, so they need Euclidean distance."


class Clustering(NamedTuple):
    centroids: Floats  # (k, d)
    labels: Ints  # (n,), -1 before the first assignment
    error: float = 0.0  # summed over the points, each to its own centroid
    round: int = 0
    changed: int = 0  # points that this step gave to another cluster
    point: int = -1  # the one point that this step moved, if it moved only one
    restart: int = 1
    converged: bool = False

    def then(
        self, centroids: Floats, labels: Ints, E: float, t: int, changed: int = 0, point: int = -1
    ) -> "Clustering":
        """A later step of the same restart."""
        return Clustering(centroids, labels, E, t, changed, point, self.restart)


@checked
def kmeans(
    X: ArrayLike,
    rng: Generator,
    *,
    k: K = 3,
    start: Start = "plusplus",
    centroids: Centroids = None,
    distance: Distance = "euclidean",
    incremental: Incremental = False,
    restarts: Restarts = 1,
    max_rounds: MaxRounds = 300,
) -> Steps[Clustering, Clustering]:
    """Cluster the rows of X (n, d). Typed `centroids` (k, d) replace the first start."""
    X = np.ascontiguousarray(as_rows(X))
    distinct_rows(X, k)
    if incremental and distance != "euclidean":
        raise BadInput(NO_RUNNING_MEDIANS)

    best, unassigned = None, np.full(len(X), -1, np.int8)
    for restart in range(1, restarts + 1):
        if centroids is not None and restart == 1:
            first = as_start(centroids, "centroids", k, X.shape[1])
        else:
            first = STARTS[start](X, k, rng)
        now = Clustering(first, unassigned, restart=restart)
        now = yield from lloyd(X, now, distance, incremental, max_rounds)
        if best is None or improves(now.error, best.error):
            best = now
    assert best is not None
    if restarts > 1:
        yield "best", best
    return best


def lloyd(
    X: Floats, start: Clustering, distance: str, incremental: bool, max_rounds: int
) -> Steps[Clustering, Clustering]:
    """One run from the centroids in `start`, which need not be the means of its labels."""
    centroids, labels, t = start.centroids, start.labels, start.round
    k = len(centroids)
    error = sse if distance == "euclidean" else manhattan_error
    E = error(X, centroids, labels) if labels[0] >= 0 else 0.0
    yield "start", start._replace(error=E, converged=False)

    while True:
        t, before = t + 1, labels
        if distance == "euclidean":
            labels = assign(X, centroids)
        elif distance == "manhattan":
            labels = assign_manhattan(X, centroids)
        E = updated(E, error, X, centroids, before, labels)
        changed = int(np.count_nonzero(labels != before))
        now = start.then(centroids, labels, E, t, changed)
        if changed == 0 and t > start.round + 1:
            now = now._replace(converged=True)
            yield "converged", now
            return now
        if t > max_rounds:
            yield "limit", now
            return now
        yield "assign", now

        if any_empty(labels, k):
            labels = yield from refill(X, now, distance)

        if distance == "euclidean":
            centroids = move(X, labels, k)
        elif distance == "manhattan":
            centroids = move_to_medians(X, labels, k)
        E = error(X, centroids, labels)
        now = start.then(centroids, labels, E, t)
        yield "move", now

        if incremental:
            centroids, labels, t = yield from macqueen(X, now, max_rounds)
            E = sse(X, centroids, labels)


def assign(X: Floats, centroids: Floats) -> Ints:
    """Each row's nearest centroid. X (n, d), centroids (k, d) -> (n,)"""
    return argmin(squared_distances(X, centroids), axis=1)


def move(X: Floats, labels: Ints, k: int) -> Floats:
    """Each cluster's mean. X (n, d), labels (n,) -> (k, d)"""
    return sums_by(labels, X, k) / np.bincount(labels, minlength=k)[:, None]


def sse(X: Floats, centroids: Floats, labels: Ints) -> float:
    """The error E, a sum of squared distances. X (n, d), centroids (k, d), labels (n,)"""
    gaps = gaps_in_blocks(X, centroids, labels)  # x − its centroid
    return float(sum(np.vdot(gap, gap) for gap in gaps))  # Σ gap²


def assign_manhattan(X: Floats, centroids: Floats) -> Ints:
    """Each row's nearest centroid. X (n, d), centroids (k, d) -> (n,)"""
    return argmin(distances(centroids, X, "manhattan"), axis=0)


def move_to_medians(X: Floats, labels: Ints, k: int) -> Floats:
    """Each cluster's median, feature by feature. X (n, d), labels (n,) -> (k, d)"""
    clusters = (X[labels == j] for j in range(k))
    return np.array([np.median(C, axis=0) for C in clusters])


def manhattan_error(X: Floats, centroids: Floats, labels: Ints) -> float:
    """The error E, a sum of Manhattan distances. X (n, d), centroids (k, d), labels (n,)"""
    gaps = gaps_in_blocks(X, centroids, labels)  # x − its centroid
    return float(sum(np.abs(gap).sum() for gap in gaps))


def refill(X: Floats, now: Clustering, distance: str) -> Steps[Clustering, Ints]:
    """Give each empty cluster the point that lies farthest from its centroid; -> labels (n,)"""
    centroids, labels = now.centroids.copy(), now.labels.copy()
    k = len(centroids)
    cost = distances(centroids, X, COST[distance]).min(axis=0)
    while any_empty(labels, k):
        sizes = np.bincount(labels, minlength=k)
        spare = sizes[labels] > 1  # a lone point would empty another
        i, j = int((cost * spare).argmax()), sizes.argmin()
        centroids[j], labels[i], cost[i] = X[i], j, 0
        E = float(cost.sum())
        yield "refill", now.then(centroids, labels, E, now.round, 1, i)
    return labels


def macqueen(
    X: Floats, now: Clustering, max_rounds: int
) -> Steps[Clustering, tuple[Floats, Ints, int]]:
    """Pass over the points until none switches; -> the centroids, labels and round."""
    c, labels = now.centroids.copy(), now.labels.copy()
    sizes, E, t = np.bincount(labels), now.error, now.round
    while t < max_rounds:
        i = next_misplaced(X, c, labels, sizes, 0)
        if i is None:
            break
        t += 1
        while i is not None:
            old, new = labels[i], assign(X[[i]], c)[0]
            E += error_change(X[i], c, sizes, old, new)
            labels[i] = new
            sizes[old] -= 1
            sizes[new] += 1
            c[old] = mean_without(c[old], X[i], sizes[old])
            c[new] = mean_with(c[new], X[i], sizes[new])
            yield "switch", now.then(c, labels, E, t, 1, i)
            i = next_misplaced(X, c, labels, sizes, i + 1)
    return c, labels, t


def mean_with(c: Floats, x: Floats, size: int) -> Floats:
    """The mean c (d,) once x (d,) has joined, which makes `size` points. -> (d,)"""
    return c + (x - c) / size


def mean_without(c: Floats, x: Floats, size: int) -> Floats:
    """The mean c (d,) once x (d,) has left, which leaves `size` points. -> (d,)"""
    return c - (x - c) / size


def improves(error: float, record: float) -> bool:
    """By more than rounding: the same clusters in another order sum a little differently."""
    return error < record * (1 - 1e-9)
