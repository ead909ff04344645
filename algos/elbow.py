"""Choosing k: cluster for k = 1, 2, 3, …, and compare the SSE and the silhouette."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, divided
from algos.core.checks import BadInput, as_rows
from algos.core.params import Whole, checked, evenly
from algos.core.steps import Steps
from algos.kmeans import Clustering
from algos.parts.clusters.partitions import best_of
from algos.parts.clusters.starts import at_most_distinct
from algos.parts.evaluation.metrics import silhouette_rows, silhouettes

PSEUDOCODE = """
for k = 1, 2, 3, …
  run k-means, keeping the best restart        # cluster
  total squares = within (SSE) + between       # cluster
  average the points' silhouettes              # score
find where the SSE stops falling fast          # choose
keep the k with the best silhouette            # choose
"""

MaxK = Annotated[int, Whole("Largest k", "Try every k from 1 to this.", 2, 30, evenly(2, 15))]
Restarts = Annotated[
    int,
    Whole(
        "Restarts",
        "k-means++ starts for each k; the least SSE is kept.",
        1,
        100,
        (1, 2, 3, 5, 10, 20, 50),
    ),
]
# The cuts shrink with k even in one cloud: for a round one they are about 32%, 32%, 22%, 16%.
SHARP = 0.2


class Trial(NamedTuple):
    clustering: Clustering  # its error is the within-cluster sum of squares
    between: float
    scored: Ints | None = None  # (m,): the rows whose silhouettes were worked out
    widths: Floats | None = None  # (m,): those silhouettes


class Survey(NamedTuple):
    shown: Trial  # the latest; at the end, the one with the best silhouette
    total: float  # the sum of squares about the mean of all rows
    within: tuple[float, ...]  # for k = 1, 2, …
    silhouettes: tuple[float, ...]  # for k = 2, 3, …
    bend: int | None = None  # the k at the sharpest bend of the SSE


@checked
def elbow(
    X: ArrayLike, rng: Generator, *, max_k: MaxK = 8, restarts: Restarts = 5
) -> Steps[Survey, Survey]:
    """Cluster the rows of X (n, d) for each k up to `max_k`, or to the number of distinct rows."""
    X = np.ascontiguousarray(as_rows(X))
    mean = X.mean(axis=0)
    total = float(((X - mean) ** 2).sum())
    W: tuple[float, ...] = ()
    scores: tuple[float, ...] = ()
    trials = []
    for k in range(1, largest_k(X, max_k) + 1):
        found = best_of(X, k, restarts if k > 1 else 1, "plusplus", rng)
        W += (found.error,)
        B = between(found.centroids, found.labels, mean) if k > 1 else 0.0
        yield "cluster", Survey(Trial(found, B), total, W, scores)

        if k > 1:  # a silhouette needs another cluster to compare with
            rows = silhouette_rows(found.labels, rng)  # all, or a sample
            s = silhouettes(X[rows], found.labels[rows])
            scores += (float(s.mean()),)
            trials.append(Trial(found, B, rows, s))
            yield "score", Survey(trials[-1], total, W, scores)

    bend = sharpest_bend(W)
    best = trials[int(np.argmax(scores))]
    result = Survey(best, total, W, scores, bend)
    yield "choose", result
    return result


def between(centroids: Floats, labels: Ints, mean: Floats) -> float:
    """B, the sum of squares between clusters. centroids (k, d), labels (n,), mean (d,) of all"""
    sizes = np.bincount(labels, minlength=len(centroids))
    return float(sizes @ ((centroids - mean) ** 2).sum(axis=1))


def cuts(W: tuple[float, ...]) -> Floats:
    """The share of the SSE that each k = 2, 3, … removes. W for k = 1 to m -> (m − 1,)"""
    before, after = np.array(W[:-1]), np.array(W[1:])
    return divided(before - after, before, otherwise=0)


def sharpest_bend(W: tuple[float, ...]) -> int | None:
    """The k whose cut most exceeds the next one's, of those that slow more than a cloud's do."""
    cut = cuts(W)  # for k = 2, 3, …
    drop = cut[:-1] - cut[1:]
    halved = cut[1:] <= cut[:-1] / 2
    sharp = drop >= np.where(halved, SHARP / 2, SHARP)
    if not sharp.any():
        return None
    return 2 + int(np.where(sharp, drop, 0).argmax())


def largest_k(X: Floats, max_k: int) -> int:
    distinct = at_most_distinct(X, max_k)
    if distinct < 2:
        raise BadInput("All rows are the same, so there is no k to choose.")
    return distinct
