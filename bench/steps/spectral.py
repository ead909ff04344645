"""The reference counts a row among its own neighbours, so it is given one more."""

import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score

from algos.spectral import spectral
from bench.contest import Contest

ROWS = (500, 2_000)


def contest(X, y):
    def theirs():
        return SpectralClustering(
            4, affinity="nearest_neighbors", n_neighbors=11, random_state=0
        ).fit(X)

    def check(ours, theirs):
        assert adjusted_rand_score(ours.labels, theirs.labels_) > 0.8

    return Contest(lambda: spectral(X, np.random.default_rng(0), k=4), [theirs], check)
