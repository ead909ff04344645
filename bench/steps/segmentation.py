"""Quantising a photo's colours with k-means. scikit-learn is given our start, and has no steps.

The first features of each row make a pixel's colour.
"""

import numpy as np
from sklearn.cluster import KMeans

from algos.segmentation import segment
from bench.contest import (
    Contest,
    as_good,
    squared_error,
)

ROWS = (500, 5_000, 38_400)


def contest(X, y):
    colours = np.clip(128 + 25 * X[:, np.arange(3) % X.shape[1]], 0, 255).round()

    def ours():
        return segment(colours.reshape(20, -1, 3), np.random.default_rng(0))

    start = next(state.centres for label, state in ours() if label == "start")
    return Contest(
        ours,
        [lambda: KMeans(len(start), init=start).fit(colours)],
        lambda found, model: as_good(squared_error(colours, found.centres), model.inertia_),
    )
