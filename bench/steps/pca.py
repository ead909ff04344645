"""Two components. Only ours goes on to rebuild the rows; scikit-learn cannot be stepped."""

import numpy as np
from sklearn.decomposition import PCA

from algos.pca import pca
from bench.contest import (
    Contest,
    same,
)


def contest(X, y):
    def check(found, model):
        same(found.variances[:2], model.explained_variance_)
        same(np.abs(found.axes[:2] @ model.components_.T), np.eye(2))

    return Contest(
        lambda: pca(X, np.random.default_rng(0), components=2), [lambda: PCA(2).fit(X)], check
    )
