from itertools import combinations, product

import numpy as np
import pytest

from algos import fit, record
from algos.kmeans_search import METHODS, crossed, kmeans_search, soft_means, soft_shares, split
from algos.parts.clusters.soft_clusters import widest_axes
from algos.parts.clusters.summaries import ward_costs
from tests.helpers import classic, clumps


def sse(X, labels):
    return sum(((X[labels == j] - X[labels == j].mean(axis=0)) ** 2).sum() for j in set(labels))


@pytest.mark.parametrize("seed", range(3))
def test_finds_the_least_error_of_all_partitions(seed, rng):
    X, _ = clumps(seed, n=8)
    least = min(sse(X, np.array([0, *rest])) for rest in product(range(3), repeat=7))
    assert fit(kmeans_search(X, rng, k=3)).best.error == pytest.approx(least)


@pytest.mark.parametrize(("k", "best"), [(1, 681.3706), (2, 152.348), (3, 78.8514), (4, 57.2285)])
def test_finds_the_best_known_error_on_iris(k, best, rng):
    result = fit(kmeans_search(classic("iris")[0], rng, k=k, restarts=20))
    assert result.best.error == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_each_search_ends_where_scikit_learn_would_stay_and_alone_does_the_same(seed, reference):
    X, _ = clumps(seed, k=6)
    result = fit(kmeans_search(X, np.random.default_rng(seed), k=6))
    for method in METHODS:
        ours = result.found[method]
        theirs = reference("sklearn.cluster").KMeans(6, init=ours.centroids, n_init=1, tol=0).fit(X)
        assert ours.error == pytest.approx(theirs.inertia_)
        assert method == "annealing" or ours.error <= result.local
        alone = fit(kmeans_search(X, np.random.default_rng(seed), k=6, method=method))
        assert alone.found[method].error == ours.error


@pytest.mark.parametrize("seed", range(3))
def test_errors_are_true_and_neither_temperature_nor_the_fittest_rises(seed, rng):
    X, _ = clumps(seed, k=6)
    steps = record(kmeans_search(X, rng, k=6)).steps
    for step in steps:
        least = ((X[:, None] - step.state.centroids) ** 2).sum(axis=2).min(axis=1).sum()
        # A child is scored before its points are assigned again.
        assert least <= step.state.error * (1 + 1e-9)
        assert step.label == "breed" or step.state.error == pytest.approx(least)
    assert (np.diff([s.state.temperature for s in steps if s.label == "cool"]) <= 0).all()
    assert (np.diff([s.state.error for s in steps if s.label == "breed"]) <= 0).all()


def test_repair_merges_the_cheapest_pair_and_splits_the_worst_of_the_rest(rng):
    X, _ = clumps(4, k=6)
    local, proposal = (
        s.state for s in record(kmeans_search(X, rng, k=6, method="repair")).steps[:2]
    )
    labels = ((X[:, None] - local.centroids) ** 2).sum(axis=2).argmin(axis=1)
    pair = min(
        combinations(range(6), 2), key=lambda p: sse(X, np.where(labels == p[1], p[0], labels))
    )
    worst = max(set(range(6)) - set(pair), key=lambda j: sse(X[labels == j], labels[labels == j]))
    assert (proposal.merged, proposal.split) == (pair, worst)


def test_the_widest_axis_is_the_first_eigenvector(rng):
    X, weights = rng.normal(size=(200, 3)) * [1, 3, 1] + 1e6, rng.random((1, 200))
    variance, axis = widest_axes(X, weights, weights @ X / weights.sum())
    values, vectors = np.linalg.eigh(np.cov(X.T, aweights=weights[0], bias=True))
    assert [variance[0], abs(axis[0] @ vectors[:, -1])] == pytest.approx([values[-1], 1])


def test_the_formulas_on_a_worked_example(rng):
    X = np.array([[0.0], [1], [2]])
    p = soft_shares(X, X[[0, 2]], np.array([0.25, 0.75]), T=4 / np.log(3))
    assert p[0] == pytest.approx([1 / 2, 1 / 4, 1 / 10])
    assert soft_means(X, p)[0] == pytest.approx([0.45 / 0.85])
    assert split(np.ones(2), 4, np.array([0.0, 1]), 0.5).tolist() == [[1, 0], [1, 2]]
    assert ward_costs(np.array([2.0, 6]), np.array([[0.0, 4], [4, 0]]))[0, 1] == 6
    assert crossed(X[[0, 2]], X[[2, 0]] + 0.5, rng).ravel().tolist() in ([0, 2.5], [2, 0.5])
