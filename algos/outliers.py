"""Outliers by clustering: a point is suspect if it lies far from its own centroid."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask, divided
from algos.core.checks import as_rows
from algos.core.params import Choice, Real, checked, evenly
from algos.core.steps import Steps
from algos.kmeans import Clustering, K, Restarts, Start
from algos.parts.clusters.membership import sums_by
from algos.parts.clusters.partitions import best_of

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

    d = own_distances(X, centroids, labels)
    if median == "all":
        medians = np.full(k, median_distance(d))
    else:
        clusters = (d[labels == j] for j in range(k))
        medians = np.array([median_distance(own) for own in clusters])
    s = d / medians[labels]
    ranking = np.argsort(-s, kind="stable")
    now = Screening(found, medians, s, ranking)
    yield "measure", now

    for t in sweep(s[ranking], threshold):
        flagged = s > t
        now = now._replace(threshold=t, flagged=int(flagged.sum()))
        yield "lower", now

    now = now._replace(refitted=refit(X, centroids, labels, flagged))
    yield "refit", now
    return now


def own_distances(X: Floats, centroids: Floats, labels: Ints) -> Floats:
    """From each row to its own centroid. X (n, d), centroids (k, d), labels (n,) -> (n,)"""
    gaps = X - centroids[labels]
    gaps[np.abs(gaps) < 1e-13 * np.abs(X)] = 0  # only a mean's rounding
    d: Floats = np.linalg.norm(gaps, axis=1)
    return d


def median_distance(d: Floats) -> float:
    """Of the distances d (m,) that are not 0; 1 if all are."""
    apart = d[d > 0]
    return float(np.median(apart)) if len(apart) else 1.0


def refit(X: Floats, centroids: Floats, labels: Ints, flagged: Mask) -> Floats:
    """Each cluster's mean without its flagged rows; it stays if all are. flagged (n,) -> (k, d)"""
    k = len(centroids)
    sums = sums_by(np.where(flagged, -1, labels), X, k)  # -1 is left out
    sizes = np.bincount(labels[~flagged], minlength=k)
    return divided(sums, sizes[:, None], otherwise=centroids)


def sweep(ranked: Floats, threshold: float) -> list[float]:
    """Falling levels that each flag more of the `ranked` scores, ending at `threshold`."""
    above = int((ranked > threshold).sum())
    counts = np.arange(1, above)
    if above > SWEEP:
        counts = np.geomspace(1, above, SWEEP)[:-1].round().astype(int)
    counts = counts[ranked[counts - 1] > ranked[counts]]  # no level parts equal scores
    levels = np.unique((ranked[counts - 1] + ranked[counts]) / 2)[::-1]
    return [*levels.tolist(), threshold]
