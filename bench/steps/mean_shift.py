"""Flat windows of the same radius. scikit-learn cannot be stepped.

It starts them on our rows, or on a grid, which is its own way to be quick.
"""

import numpy as np
from sklearn.cluster import MeanShift
from sklearn.metrics import pairwise_distances_argmin_min

from algos import fit
from algos.mean_shift import mean_shift
from bench.contest import (
    Contest,
)

ROWS = (500, 2_500, 10_000)


def contest(X, y):
    first = fit(mean_shift(X, np.random.default_rng(0)))
    h = first.bandwidth

    def check(found, model):
        both = found.modes, model.cluster_centers_
        for modes, others in (both, both[::-1]):  # modes within h of each other count as one
            assert pairwise_distances_argmin_min(modes, others)[1].max() <= h

    return Contest(
        lambda: mean_shift(X, np.random.default_rng(0), bandwidth=h),
        [
            lambda: MeanShift(bandwidth=h, seeds=X[first.starts]).fit(X),
            lambda: MeanShift(bandwidth=h, bin_seeding=True).fit(X),
        ],
        check,
    )
