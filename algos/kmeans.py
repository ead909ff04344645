"""k-means: give each point to its nearest centroid, move each centroid to its points' mean."""

from itertools import count
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints
from algos.checks import BadInput, as_rows, as_start, distinct_rows
from algos.distances import distances, nearest
from algos.membership import Membership
from algos.params import Choice, Switch, Typed, Whole, checked, evenly
from algos.starts import STARTS
from algos.steps import Steps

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


class Clustering(NamedTuple):
    centroids: Floats  # (k, d)
    labels: Ints  # (n,), -1 before the first assignment
    error: float = 0.0  # summed over the points, each to its own centroid
    round: int = 0
    changed: int = 0  # points that this step gave to another cluster
    point: int = -1  # the one point that this step moved, if it moved only one
    restart: int = 1
    converged: bool = False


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
        raise BadInput("Incremental updates keep running means, so they need Euclidean distance.")

    best = None
    for restart in range(1, restarts + 1):
        if centroids is not None and restart == 1:
            first = as_start(centroids, "centroids", k, X.shape[1])
        else:
            first = STARTS[start](X, k, rng)
        state = Clustering(first, np.full(len(X), -1, np.int8), restart=restart)
        state = yield from lloyd(X, state, distance, incremental, max_rounds)
        if best is None or improves(state.error, best.error):
            best = state
    assert best is not None
    if restarts > 1:
        yield "best", best
    return best


def lloyd(
    X: Floats, state: Clustering, distance: str, incremental: bool, max_rounds: int
) -> Steps[Clustering, Clustering]:
    """One run from the centroids in `state`, which need not be the means of its labels."""
    centroids, labels, restart = state.centroids, state.labels, state.restart
    k = len(centroids)
    costs = distances(centroids, X, COST[distance])  # (k, n)
    groups = Membership(X, labels, k)
    yield "start", state._replace(error=groups.total(costs), converged=False)

    rounds = count(state.round + 1)
    while True:
        t = next(rounds)
        before = labels
        labels, cost = nearest(costs)
        changed = int(np.count_nonzero(labels != before))
        now = Clustering(centroids, labels, float(cost.sum()), t, changed, restart=restart)
        if changed == 0 and t > state.round + 1:
            now = now._replace(converged=True)
            yield "converged", now
            return now
        if t > max_rounds:
            yield "limit", now
            return now
        yield "assign", now

        groups.assign(labels, changed)
        while not (sizes := groups.sizes).all():
            # Taking a cluster's only point would just empty another.
            i, j = int((cost * (sizes[labels] > 1)).argmax()), sizes.argmin()
            centroids = centroids.copy()
            centroids[j], labels[i], cost[i] = X[i], j, 0
            groups.count(labels)
            yield "refill", Clustering(centroids, labels, float(cost.sum()), t, 1, i, restart)

        if distance == "euclidean":
            centroids = groups.sums / sizes[:, None]
        else:
            centroids = np.array([np.median(X[labels == j], axis=0) for j in range(k)])
        distances(centroids, X, COST[distance], out=costs)
        now = Clustering(centroids, labels, groups.total(costs), t, restart=restart)
        yield "move", now

        if incremental:
            last = yield from macqueen(X, now, sizes, max_rounds)
            rounds = count(last + 1)
            groups.count(labels)
            distances(centroids, X, "squared", out=costs)


def macqueen(
    X: Floats, state: Clustering, sizes: Floats, max_rounds: int
) -> Steps[Clustering, int]:
    """Pass over the points until none switches, updating `state`'s arrays; return the round."""
    centroids, labels, error, t = state.centroids, state.labels, state.error, state.round
    while t < max_rounds and (i := next_misplaced(X, centroids, labels, sizes, 0)) is not None:
        t += 1
        while i is not None:
            cost = distances(centroids, X[i][None], "squared")[:, 0]
            old, new = labels[i], cost.argmin()
            error -= cost[old] * sizes[old] / (sizes[old] - 1)
            error += cost[new] * sizes[new] / (sizes[new] + 1)
            labels[i] = new
            sizes[old] -= 1
            sizes[new] += 1
            centroids[old] -= (X[i] - centroids[old]) / sizes[old]
            centroids[new] += (X[i] - centroids[new]) / sizes[new]
            yield "switch", Clustering(centroids, labels, error, t, 1, i, state.restart)
            i = next_misplaced(X, centroids, labels, sizes, i + 1)
    return t


def next_misplaced(X: Floats, centroids: Floats, labels: Ints, sizes: Floats, i: int) -> int | None:
    """The first row from i on that is nearer to another centroid than to its own."""
    block = 256
    for first in range(i, len(X), block):
        own = labels[first : first + block]
        costs = distances(centroids, X[first : first + block], "squared")
        misplaced = (costs.min(axis=0) < costs[own, np.arange(len(own))]) & (sizes[own] > 1)
        if misplaced.any():
            return first + int(misplaced.argmax())
    return None


def improves(error: float, record: float) -> bool:
    """By more than rounding: the same clusters in another order sum a little differently."""
    return error < record * (1 - 1e-9)
