"""scikit-learn's k-means gives the clusters; NumPy ranks the distances, which holds every step.

Both sides compare five random starts on a sample, and give the best five rounds on all rows.
"""

import numpy as np
from sklearn.cluster import KMeans

from algos.outliers import outliers
from algos.parts.clusters.partitions import FINISHING_ROUNDS, search_rows
from bench.contest import (
    Contest,
    as_good,
    squared_error,
)


def contest(X, y):
    def theirs():
        sample = X[search_rows(X, 4, np.random.default_rng(0))]
        model = KMeans(4, init="random", n_init=5, random_state=0).fit(sample)
        if len(sample) < len(X):
            model = KMeans(4, init=model.cluster_centers_, max_iter=FINISHING_ROUNDS).fit(X)
        distance = np.linalg.norm(X - model.cluster_centers_[model.labels_], axis=1)
        scores = distance / np.median(distance)
        kept = (model.labels_ == np.arange(4)[:, None]) & (scores <= 3)
        return np.sort(scores), kept @ X / kept.sum(axis=1, keepdims=True)

    def check(found, screened):
        scores, refitted = screened
        as_good(np.quantile(found.scores, 0.95), np.quantile(scores, 0.95), within=0.05)
        as_good(squared_error(X, found.refitted), squared_error(X, refitted))

    return Contest(lambda: outliers(X, np.random.default_rng(0), k=4), [theirs], check, [theirs])
