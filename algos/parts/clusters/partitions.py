"""A good k-means clustering in one call, for the methods that build on one."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints, divided
from algos.core.checks import BadInput, distinct_rows
from algos.core.steps import fit
from algos.kmeans import Clustering, improves, lloyd, sse
from algos.parts.clusters.membership import sums_by
from algos.parts.clusters.starts import STARTS

SEARCH_ROWS = 2000  # starts are compared on at most this many rows
FINISHING_ROUNDS = 5  # and the best then gets this many rounds on all of them


def search_rows(X: Floats, k: int, rng: Generator) -> Ints:
    """All rows, or a random sample that holds at least k different ones."""
    distinct_rows(X, k)
    if len(X) <= SEARCH_ROWS:
        return np.arange(len(X))
    rows = np.sort(rng.choice(len(X), SEARCH_ROWS, replace=False))
    try:
        distinct_rows(X[rows], k)
    except BadInput:
        rows = np.union1d(rows, np.unique(X, axis=0, return_index=True)[1][:k])
    return rows


def settled(X: Floats, centroids: Floats, rounds: int = 300) -> Clustering:
    """k-means from these centroids, stopped where each is the mean of its points."""
    steps = lloyd(
        X, Clustering(centroids, np.full(len(X), -1, np.int8)), "euclidean", False, rounds
    )
    last = fit(steps)
    if last.converged:
        return last
    k = len(centroids)
    sizes = np.bincount(last.labels, minlength=k)
    means = divided(sums_by(last.labels, X, k), sizes[:, None], otherwise=last.centroids)
    return last._replace(centroids=means, error=sse(X, means, last.labels))


def finished(X: Floats, found: Clustering) -> Clustering:
    """A clustering of `search_rows`, extended to all rows. `converged` is that of the search."""
    if len(found.labels) == len(X):
        return found
    return settled(X, found.centroids, FINISHING_ROUNDS - 1)._replace(converged=found.converged)


def best_of(X: Floats, k: int, restarts: int, start: str, rng: Generator) -> Clustering:
    """The k-means run with the least SSE."""
    sample = X[search_rows(X, k, rng)]
    runs = [settled(sample, STARTS[start](sample, k, rng)) for _ in range(restarts)]
    return finished(X, runs[first_best(runs)])


def first_best(runs: Sequence[Clustering]) -> int:
    """The first run that no other improves on, so that rounding does not choose among equals."""
    least = min(run.error for run in runs)
    return next(i for i, run in enumerate(runs) if not improves(least, run.error))
