"""Both sides are given our automatic ε. scikit-learn cannot be stepped.

The largest size is the lesson's limit for 20 features.
"""

import numpy as np
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from algos import fit
from algos.dbscan import dbscan
from bench.contest import (
    Contest,
    same,
)

ROWS = (500, 5_000, 50_000)


def contest(X, y):
    eps = fit(dbscan(X)).eps

    def check(found, model):
        core = model.core_sample_indices_  # a border point may join either of two clusters
        same(np.flatnonzero(found.core), core, within=0)
        same(adjusted_rand_score(found.labels[core], model.labels_[core]), 1)
        same(found.labels < 0, model.labels_ < 0)

    return Contest(lambda: dbscan(X, eps=eps), [lambda: DBSCAN(eps, min_samples=5).fit(X)], check)
