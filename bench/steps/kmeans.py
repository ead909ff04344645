"""From the same centroids until each side's own rule stops it. scikit-learn cannot be stepped."""

from sklearn.cluster import KMeans

from algos.kmeans import kmeans
from bench.contest import Contest, as_good, squared_error


def contest(X, y):
    return Contest(
        lambda: kmeans(X, None, k=4, centroids=X[:4]),
        [lambda: KMeans(4, init=X[:4]).fit(X)],
        lambda found, model: as_good(squared_error(X, found.centroids), model.inertia_, 0.001),
    )
