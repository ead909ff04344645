"""Neither scikit-learn nor SciPy has these searches."""

import numpy as np

from algos.kmeans_search import kmeans_search
from bench.contest import Contest


def contest(X, y):
    return Contest(lambda: kmeans_search(X, np.random.default_rng(0), k=4))
