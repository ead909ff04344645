import math
from statistics import mean

import numpy as np
import pytest

from algos import BadInput, fit
from algos.divisive import diameter, divisive, gains, mean_distances, sse
from tests.helpers import classic, clumps


def plain_diana(points, k):
    """The definition, on lists: the clusters, and the diameter of each one split."""

    def to(i, group):
        return mean([math.dist(points[i], points[j]) for j in group if j != i])

    def diameter(group):
        return max(math.dist(points[i], points[j]) for i in group for j in group)

    clusters, heights = [list(range(len(points)))], []
    while len(clusters) < k:
        old = max(clusters, key=diameter)
        heights.append(diameter(old))
        new, (_, i) = [], max((to(i, old), i) for i in old)
        while True:
            old.remove(i)
            new.append(i)
            gain, i = max((to(i, old) - to(i, new), i) for i in old) if len(old) > 1 else (0, 0)
            if gain <= 0:
                break
        clusters.append(new)
    return clusters, heights


@pytest.mark.parametrize(("seed", "k"), [(0, 3), (1, 6), (2, 12), (3, 30)])
def test_diana_follows_its_definition(rng, seed, k):
    X, _ = clumps(seed, n=30, d=1 + seed)
    result, (clusters, heights) = fit(divisive(X, rng, k=k)), plain_diana(X.tolist(), k)
    ours = [np.flatnonzero(result.labels == j).tolist() for j in range(k)]
    assert sorted(ours) == sorted(map(sorted, clusters))
    assert result.tree.heights[:, 0] == pytest.approx(heights)


@pytest.mark.parametrize("k", [2, 3, 4])
def test_bisecting_iris_gives_scikit_learns_clusters(reference, rng, k):
    X, _ = classic("iris")
    ours = fit(divisive(X, rng, method="bisecting", k=k, restarts=30)).labels
    model = reference("sklearn.cluster").BisectingKMeans(k, n_init=30, tol=0, random_state=0)
    assert len(set(zip(ours, model.fit(X).labels_, strict=True))) == k


@pytest.mark.parametrize("method", ["diana", "bisecting"])
@pytest.mark.parametrize("seed", range(4))
def test_clusters_nest_and_heights_never_rise(rng, method, seed):
    X, _ = clumps(seed)
    tree = fit(divisive(X, rng, method=method, k=8)).tree
    assert (np.diff(tree.heights[:, 0]) <= 0).all()
    assert (tree.heights[:, 1:] <= tree.heights[:, :1]).all()
    for k in range(1, 8):
        assert len(set(zip(tree.labels(k), tree.labels(k + 1), strict=True))) == k + 1


def test_equal_rows_cannot_be_split(rng):
    with pytest.raises(BadInput, match="only 2 distinct rows"):
        fit(divisive([[0.1], [0.1], [0.3]], rng, k=3))


def test_rows_whose_squared_differences_underflow_are_refused(rng):
    with pytest.raises(BadInput, match="differ too little"):
        fit(divisive([[1e99], [0.0], [5e-324]], rng, method="bisecting"))


def test_the_formulas_on_a_worked_example():
    C = np.array([[0.0], [1], [5], [10]])
    assert (diameter(C), sse(C)) == (10, 16 + 9 + 1 + 36)
    D, in_S = np.abs(C - C.T), np.array([False, False, False, True])
    d_C = mean_distances(D[:, :3].sum(axis=1), 2)
    assert gains(d_C, D[3], in_S).tolist() == [3 - 10, 2.5 - 9, 4.5 - 5, -np.inf]
