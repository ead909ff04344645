"""Both sides try k = 1 to 6 with three starts each, and score silhouettes on 1,000 rows at most.

Above 2,000 rows ours compares its starts on a sample, so the work is the same only below that.
"""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from algos.elbow import elbow
from bench.contest import (
    Contest,
    as_good,
    same,
)

ROWS = (200, 500, 2_000)


def contest(X, y):
    def theirs():
        models = [KMeans(k, n_init=3 if k > 1 else 1, random_state=0).fit(X) for k in range(1, 7)]
        sample = {"sample_size": min(len(X), 1000), "random_state": 0}
        widths = [silhouette_score(X, model.labels_, **sample) for model in models[1:]]
        return [model.inertia_ for model in models], widths

    def check(survey, curves):
        as_good(survey.within, curves[0], within=0.05)
        same(survey.silhouettes, curves[1], within=0.03)

    return Contest(
        lambda: elbow(X, np.random.default_rng(0), max_k=6, restarts=3), [theirs], check, [theirs]
    )
