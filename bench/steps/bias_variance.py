"""Nearest neighbours at three values of k, on the same 20 resamples.

scikit-learn searches each resample once, for the largest k, which holds the smaller ones.
"""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from algos.bias_variance import Bootstrap, bias_variance
from algos.knn import knn
from algos.parts.evaluation.pipeline import Pipeline
from bench.contest import (
    Contest,
    response,
    same,
)

ROWS = (200, 1_000)
KS = (1, 5, 21)


def contest(X, classes):
    cut, y = len(X) * 7 // 10, response(X, classes)
    source = Bootstrap(X[:cut], y[:cut])
    learners = [Pipeline(knn, {"k": k, "task": "regress"}, (False,) * X.shape[1]) for k in KS]

    def ours():
        return bias_variance(learners, source, X[cut:], y[cut:], np.random.default_rng(0))

    def theirs():
        rng, fits = np.random.default_rng(0), []
        for rows, values in (source(0, rng) for _ in range(20)):
            near = NearestNeighbors(n_neighbors=max(KS)).fit(rows).kneighbors(X[cut:])[1]
            fits.append([values[near[:, :k]].mean(axis=1) for k in KS])
        bias2 = ((np.mean(fits, axis=0) - y[cut:]) ** 2).mean(axis=1)
        return bias2, np.var(fits, axis=0).mean(axis=1)

    return Contest(
        ours, [theirs], lambda found, parts: same((found.bias2, found.variance), parts), [theirs]
    )
