"""Bisecting k-means with five trials a split. scikit-learn cannot be stepped, and has no DIANA."""

import numpy as np
from sklearn.cluster import BisectingKMeans

from algos.divisive import divisive
from bench.contest import (
    Contest,
    as_good,
)


def contest(X, y):
    def ours():
        return divisive(X, np.random.default_rng(0), method="bisecting", k=4, restarts=5)

    def check(found, model):
        clusters = [X[found.labels == j] for j in range(4)]
        error = sum(len(rows) * rows.var(axis=0).sum() for rows in clusters)
        as_good(error, model.inertia_, within=0.05)

    return Contest(ours, [lambda: BisectingKMeans(4, n_init=5, random_state=0).fit(X)], check)
