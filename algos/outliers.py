"""Outliers by clustering: a point is suspect if it lies far from its own centroid."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints
from algos.checks import as_rows
from algos.kmeans import Clustering, K, Restarts, Start
from algos.membership import members
from algos.params import Choice, Real, checked, evenly
from algos.partitions import best_of
from algos.steps import Steps

PSEUDOCODE = """
cluster the points with k-means                # cluster
score = distance to own centroid / median      # measure
rank the points by score                       # measure
lower the threshold to its setting,            # lower
  flagging each point above it                 # lower
refit the centroids without those points       # refit
"""

Threshold = Annotated[
    float,
    Real(
        "Threshold",
        "Flag a point that lies more than this many median distances from its centroid.",
        1,
        1000,
        (*evenly(1, 5, 0.25), 6, 8, 10),
    ),
]
Median = Annotated[
    str,
    Choice(
        "Compare with",
        "Whose median distance is the unit. Each cluster's own allows for unequal spreads.",
        {"all": "All points", "cluster": "Its own cluster"},
    ),
]
SWEEP = 10  # at most this many stops on the way down to the threshold


class Screening(NamedTuple):
    clustering: Clustering
    units: Floats | None = None  # (k,): the median distance that each cluster's are divided by
    scores: Floats | None = None  # (n,)
    ranking: Ints | None = None  # (n,): the rows, highest score first
    threshold: float | None = None
    flagged: int = 0  # this many rows from the top of the ranking
    refitted: Floats | None = None  # (k, d): the centroids without them


@checked
def outliers(
    X: ArrayLike,
    rng: Generator,
    *,
    k: K = 3,
    threshold: Threshold = 3.0,
    median: Median = "all",
    start: Start = "random",
    restarts: Restarts = 5,
) -> Steps[Screening, Screening]:
    """Rank the rows of X (n, d) by their distance from their centroid, and flag the farthest."""
    X = np.ascontiguousarray(as_rows(X))
    found = best_of(X, k, restarts, start, rng)
    centroids, labels = found.centroids, found.labels
    yield "cluster", Screening(found)

    member = members(labels, k)  # (k, n)
    # Means taken afresh are off by less than those that k-means has updated round after round.
    gaps = X - (member @ X / np.maximum(member.sum(axis=1, keepdims=True), 1))[labels]
    gaps[np.abs(gaps) < 1e-13 * np.abs(X)] = 0  # the mean of equal rows is off by rounding
    distance = np.linalg.norm(gaps, axis=1)
    if median == "all":
        units = np.full(k, typical(distance))
    else:
        units = np.array([typical(distance[labels == j]) for j in range(k)])
    scores = distance / units[labels]
    ranking = np.argsort(-scores, kind="stable")
    state = Screening(found, units, scores, ranking)
    yield "measure", state

    for level in sweep(scores[ranking], threshold):
        state = state._replace(threshold=level, flagged=int((scores > level).sum()))
        yield "lower", state

    member[:, ranking[: state.flagged]] = 0
    sizes = member.sum(axis=1, keepdims=True)
    thinned = (sizes > 0) & (sizes < np.bincount(labels, minlength=k)[:, None])
    refitted = np.divide(member @ X, sizes, out=centroids.copy(), where=thinned)
    state = state._replace(refitted=refitted)
    yield "refit", state
    return state


def typical(distance: Floats) -> float:
    """The median distance of the points that are not right on their centroid; 1 if all are."""
    apart = distance[distance > 0]
    return float(np.median(apart)) if len(apart) else 1.0


def sweep(ranked: Floats, threshold: float) -> list[float]:
    """Falling levels that each flag more of the `ranked` scores, ending at `threshold`."""
    above = int((ranked > threshold).sum())
    counts = np.arange(1, above)
    if above > SWEEP:
        counts = np.geomspace(1, above, SWEEP)[:-1].round().astype(int)
    counts = counts[ranked[counts - 1] > ranked[counts]]  # no level parts equal scores
    levels = np.unique((ranked[counts - 1] + ranked[counts]) / 2)[::-1]
    return [*levels.tolist(), threshold]
