import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from algos import fit
from algos.dbscan import core_points, dbscan, k_distances, within_reach
from tests.helpers import classic, clumps


@pytest.mark.parametrize(
    ("n", "d", "eps", "k"),
    [
        (200, 1, 0.05, 4),
        (200, 2, 0.4, 5),
        (200, 5, 1.5, 1),
        (3000, 2, 0.12, 6),
        (3000, 3, 0.9, 40),
        (1500, 20, 4.2, 5),
    ],
)
def test_labels_and_core_points_are_scikit_learns(reference, n, d, eps, k):
    X, _ = clumps(d, n, d)
    X = np.vstack([X, np.tile(X[:3], (10, 1))])
    ours = fit(dbscan(X, eps=eps, min_points=k))
    theirs = reference("sklearn.cluster").DBSCAN(eps=eps, min_samples=k).fit(X)
    assert ours.labels.tolist() == theirs.labels_.tolist()
    assert np.flatnonzero(ours.core).tolist() == theirs.core_sample_indices_.tolist()


def test_iris(reference):
    X, _ = classic("iris")
    theirs = reference("sklearn.cluster").DBSCAN(eps=0.5).fit_predict(X)
    assert fit(dbscan(X, eps=0.5)).labels.tolist() == theirs.tolist()


@pytest.mark.parametrize("seed", range(8))
def test_the_definition_holds(seed):
    X, _ = clumps(seed)
    result = fit(dbscan(X, eps=0.6, min_points=4))
    near, labels, core = cdist(X, X) <= 0.6, result.labels, result.core
    assert (core == (near.sum(axis=1) >= 4)).all()
    assert ((labels < 0) == ~near[:, core].any(axis=1)).all()
    assert (labels[:, None] == labels)[near & core & core[:, None]].all()
    for place, i in enumerate(result.order):
        via = result.via[i]
        assert (near[i, via], core[via], labels[via]) == (True, True, labels[i])
        assert via in result.order[: place + 1]


def test_a_distance_of_exactly_eps_counts_as_it_does_by_hand():
    assert 0.8 - 0.7 > 0.1
    assert fit(dbscan([[0.6], [0.7], [0.8]], eps=0.1, min_points=3)).labels.tolist() == [0, 0, 0]


@pytest.mark.parametrize("eps", [1, 1e100])
def test_a_huge_eps_needs_little_memory(rng, eps):
    X = rng.normal(size=(20_000, 2))
    tracemalloc.start()
    labels = fit(dbscan(X, eps=eps)).labels
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.mean(labels == 0) > 0.999
    assert peak < 30 * X.nbytes


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_the_automatic_eps_makes_most_points_core_in_any_units(unit):
    assert fit(dbscan(clumps(0, 400)[0] * unit)).core.mean() == pytest.approx(0.95, abs=0.02)


def test_rounding_the_automatic_eps_loses_no_core_points(rng):
    grid = np.indices((20, 20)).reshape(2, -1).T
    assert fit(dbscan(grid, min_points=6)).core.mean() >= 0.95  # ε must reach √2
    for d in (90, 100, 110):
        assert fit(dbscan(rng.normal(size=(500, d)))).core.mean() == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("d", [2, 12])
def test_k_distances_among_many_equal_rows(rng, d):
    X = rng.permutation(np.repeat(rng.normal(size=(60, d)), [200, 3, *[1] * 58], axis=0))
    assert fit(dbscan(X)).k_distance == pytest.approx(np.sort(cdist(X, X))[:, 4])


def test_the_formulas_on_a_worked_example():
    X = np.array([[0.1], [0.4], [0.6], [0.9], [3.0]])
    d_k = k_distances(X, 3)
    assert d_k == pytest.approx([0.5, 0.3, 0.3, 0.5, 2.4])
    assert core_points(d_k, 0.3).tolist() == [False, True, True, False, False]
    joined, through = within_reach(X, np.array([1, 2]), np.array([0, 3, 4]), 0.3)
    assert (joined.tolist(), through.tolist()) == ([0, 3], [1, 2])
