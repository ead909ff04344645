"""Twenty rounds from the same start. For the steps, scikit-learn is warm-started for each round."""

import numpy as np
from sklearn.mixture import GaussianMixture

from algos.em import em
from bench.contest import (
    Contest,
    same,
)

ROUNDS = 20


def contest(X, y):
    start = {
        "means_init": X[:4],
        "weights_init": np.full(4, 0.25),
        "precisions_init": np.array([np.diag(1 / X.var(axis=0))] * 4),
        "init_params": "random_from_data",  # the cheapest, as the start above replaces it
        "tol": 0,
        "reg_covar": 0,  # ours has a floor instead, which these fits do not reach
    }

    def ours():
        return em(X, np.random.default_rng(0), k=4, means=X[:4], tolerance=0, max_rounds=ROUNDS)

    def theirs():
        return [GaussianMixture(4, max_iter=ROUNDS, **start).fit(X).means_]

    def stepped():
        model = GaussianMixture(4, max_iter=1, warm_start=True, **start)
        return [model.fit(X).means_ for _ in range(ROUNDS)]

    return Contest(
        ours, [theirs], lambda found, means: same(found.mixture.means, means[-1], 1e-3), [stepped]
    )
