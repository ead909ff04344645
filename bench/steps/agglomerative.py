"""An average-linkage tree, cut in three. SciPy's linkage matrix holds every merge."""

from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from algos.agglomerative import agglomerative
from algos.parts.numbers.distances import Pairwise
from bench.contest import Contest, same

ROWS = (500, 2_500, 10_000)


def contest(X, y):
    def theirs():
        return fcluster(linkage(X, "average"), 3, "maxclust")

    return Contest(
        lambda: agglomerative(Pairwise(X), linkage="average", k=3),
        [theirs],
        lambda cut, labels: same(adjusted_rand_score(cut.labels, labels), 1),
        [theirs],
    )
