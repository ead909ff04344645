"""No library has BFR. The nearest is one pass of scikit-learn's mini-batch k-means, which is fed
the same chunks but keeps no variances, mini-clusters or outliers.

Nor does it keep the fine summaries with which BFR, by default, mends a sorted file at the end.
"""

import numpy as np
from sklearn.cluster import MiniBatchKMeans

from algos.bfr import bfr, chunks
from bench.contest import (
    Contest,
    same,
    squared_error,
)


def contest(X, y):
    def theirs():
        model = MiniBatchKMeans(4, random_state=0, compute_labels=False)
        return [model.partial_fit(chunk).cluster_centers_.copy() for chunk in chunks(X, 0, 4)]

    def check(memory, centres):
        same(memory.read, len(X))
        # One pass of mini-batches can end well short of the optimum, so only ours is bounded.
        assert squared_error(X, memory.centroids) <= 1.02 * squared_error(X, centres[-1])

    return Contest(lambda: bfr(X, np.random.default_rng(0), k=4), [theirs], check, [theirs])
