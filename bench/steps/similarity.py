"""One row's distance to all, and their order."""

from scipy.spatial.distance import cdist

from algos.similarity import similarity
from bench.contest import Contest, same


def contest(X, y):
    def theirs():
        distances = cdist(X[:1], X)[0]
        return distances, distances.argsort(kind="stable")

    return Contest(
        lambda: similarity(X), [theirs], lambda ours, found: same(ours.distances, found[0])
    )
