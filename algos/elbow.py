"""Choosing k: cluster for k = 1, 2, 3, …, and compare the SSE and the silhouette."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints
from algos.checks import BadInput, as_rows
from algos.kmeans import Clustering
from algos.metrics import silhouette_rows, silhouettes
from algos.params import Whole, checked, evenly
from algos.partitions import best_of
from algos.starts import at_most_distinct
from algos.steps import Steps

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
    within: tuple[float, ...] = ()
    scores: tuple[float, ...] = ()
    trials = []
    for k in range(1, largest_k(X, max_k) + 1):
        found = best_of(X, k, restarts if k > 1 else 1, "plusplus", rng)
        sizes = np.bincount(found.labels, minlength=k)
        between = float(sizes @ ((found.centroids - mean) ** 2).sum(axis=1)) if k > 1 else 0.0
        within += (found.error,)
        yield "cluster", Survey(Trial(found, between), total, within, scores)

        if k > 1:  # a silhouette needs another cluster to compare with
            rows = silhouette_rows(found.labels, rng)
            widths = silhouettes(X[rows], found.labels[rows])
            scores += (float(widths.mean()),)
            trials.append(Trial(found, between, rows, widths))
            yield "score", Survey(trials[-1], total, within, scores)

    best = trials[int(np.argmax(scores))]
    result = Survey(best, total, within, scores, sharpest_bend(within))
    yield "choose", result
    return result


def cuts(within: tuple[float, ...]) -> Floats:
    """The share of the SSE that each k = 2, 3, … removes from the k before it."""
    before, after = np.array(within[:-1]), np.array(within[1:])
    shares: Floats = np.divide(before - after, before, out=np.zeros(len(before)), where=before > 0)
    return shares


def sharpest_bend(within: tuple[float, ...]) -> int | None:
    """The k whose cut most exceeds the next one's, of those that slow more than a cloud's do."""
    shares = cuts(within)
    slowing = shares[:-1] - shares[1:]
    bends = (slowing >= SHARP) | ((slowing >= SHARP / 2) & (shares[1:] <= shares[:-1] / 2))
    return int(np.where(bends, slowing, 0).argmax()) + 2 if bends.any() else None


def largest_k(X: Floats, max_k: int) -> int:
    distinct = at_most_distinct(X, max_k)
    if distinct < 2:
        raise BadInput("All rows are the same, so there is no k to choose.")
    return distinct
