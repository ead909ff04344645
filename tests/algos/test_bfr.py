import numpy as np
import pytest
from scipy.spatial import distance
from scipy.stats import chi2

from algos import BadInput, fit, record
from algos.bfr import bfr, caps, threshold
from algos.parts.clusters.bfr_fine import most_fine
from algos.parts.clusters.bfr_sets import is_tight, mahalanobis
from algos.parts.clusters.summaries import (
    combined,
    errors,
    joint_variances,
    merge_costs,
    merged,
    summarise,
)
from stepmine.lessons.clustering.bfr.ledger import tracked


def gaussians(seed, apart, d, k, n=8000):
    """Axis-aligned clusters, each with its own deviation on each axis."""
    rng = np.random.default_rng(seed)
    y = rng.integers(k, size=n)
    noise = rng.normal(size=(n, d)) * rng.uniform(0.5, 2, (k, d))[y]
    return rng.normal(0, apart, (k, d))[y] + noise, y


def best_sse(reference, X, k):
    return reference("sklearn.cluster").KMeans(k, n_init=3, random_state=0).fit(X).inertia_


@pytest.mark.parametrize("apart", [10, 4, 1.5])
@pytest.mark.parametrize(("d", "k"), [(2, 4), (8, 8)])
def test_sse_is_within_two_percent_of_kmeans(reference, rng, apart, d, k):
    X, _ = gaussians(1, apart, d, k)
    assert fit(bfr(X, rng, k=k)).error == pytest.approx(best_sse(reference, X, k), rel=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_promotion_rescues_a_file_sorted_by_class(reference, rng, seed):
    X, y = gaussians(seed, 10, 6, 5)
    X, best = X[y.argsort()], best_sse(reference, X, 5)
    assert fit(bfr(X, rng, k=5, chunk=500, regroup=False)).error < 1.02 * best
    assert fit(bfr(X, rng, k=5, chunk=500, promote=False, regroup=False)).error > 5 * best


@pytest.mark.parametrize("n", [900, 12_000])
@pytest.mark.parametrize(("d", "k"), [(1, 3), (2, 4), (4, 5), (8, 3)])
def test_regrouping_rescues_a_sorted_file_whose_clusters_touch(reference, rng, d, k, n):
    """The means lie in a row, four deviations apart."""
    y = np.arange(n) * k // n
    X = rng.normal(size=(n, d)) * rng.uniform(0.8, 1.2, (k, d))[y] + 4 / np.sqrt(d) * y[:, None]
    best, steps = best_sse(reference, X, k), record(bfr(X, rng, k=k, chunk=n // 24)).steps
    assert steps[-1].state.memory.error < 1.02 * best
    assert steps[-2].state.memory.error > 1.01 * best


def test_the_three_sets_do_not_depend_on_the_fine_summaries():
    X, y = gaussians(0, 3, 2, 3, n=3000)
    plain = fit(bfr(X[y.argsort()], np.random.default_rng(0), regroup=False))
    finish = record(bfr(X[y.argsort()], np.random.default_rng(0))).steps[-2]
    assert np.array_equal(finish.state.memory.clusters, plain.clusters)


@pytest.mark.parametrize("seed", range(8))
def test_every_row_is_in_exactly_one_set_and_the_sums_are_its_points(rng, seed):
    X, y = gaussians(seed, 4, 1 + seed % 3, 3, n=400)
    X = X[y.argsort()] if seed % 2 else X
    steps = bfr(X, rng, chunk=40, coverage=0.8, leftovers=("assign", "outliers")[seed // 4])
    for _, seen in tracked(steps, len(X)):
        memory = seen.memory
        table = np.vstack([memory.clusters, memory.minis])
        assert table[:, 0].sum() + len(memory.points) == memory.read
        assert np.array_equal(memory.points, X[seen.slots == -1])
        for slot, row in enumerate(table):
            own = X[seen.slots == slot]
            assert row == pytest.approx([len(own), *own.sum(axis=0), *(own**2).sum(axis=0)])
    groups = (X[seen.slots == j] for j in range(3))
    assert memory.error == pytest.approx(sum(len(g) * g.var(axis=0).sum() for g in groups))


@pytest.mark.parametrize("candidate", ["euclidean", "mahalanobis"])
def test_discarding_agrees_with_a_test_on_the_points_themselves(rng, candidate):
    X, _ = gaussians(2, 2, 2, 3, n=240)
    steps = tracked(bfr(X, rng, chunk=60, coverage=0.9, candidate=candidate), len(X))
    discards = [seen for label, seen in steps if label == "discard"]
    assert len(discards) == 3
    for seen in discards:
        groups = [X[seen.was == j] for j in range(3)]
        for i in seen.before.rows:
            far = [distance.mahalanobis(X[i], g.mean(0), np.diag(1 / g.var(0))) for g in groups]
            plain = [np.linalg.norm(X[i] - g.mean(axis=0)) for g in groups]
            j = np.argmin(far if candidate == "mahalanobis" else plain)
            assert seen.slots[i] == (j if far[j] ** 2 < chi2.ppf(0.9, 2) else -1)


def test_the_threshold_is_the_familiar_one_for_one_feature():
    assert threshold(0.95, 1) == pytest.approx(1.959964)


def test_the_sets_stay_bounded_when_nothing_fits(rng):
    X = rng.standard_cauchy((6000, 3)) + np.arange(6000)[:, None]
    most_minis, most_retained = caps(3, 200)
    steps = bfr(X, rng, chunk=200, coverage=0.01, tightness=0)
    memories = [change.memory for label, change in steps if label == "load"]
    minis, points, fine = np.max([(len(m.minis), len(m.points), len(m.fine)) for m in memories], 0)
    assert fine <= most_fine(3, 3, 200)
    assert minis == most_minis
    assert 200 < points <= 200 + most_retained


def test_blocks_of_any_size_give_the_result_of_the_whole_array():
    X, _ = gaussians(0, 5, 2, 3, n=1000)
    whole = fit(bfr(X, np.random.default_rng(0), chunk=130))
    blocks = fit(bfr(iter(np.split(X, [7, 500, 501])), np.random.default_rng(0), chunk=130))
    assert np.array_equal(whole.clusters, blocks.clusters)


def test_a_large_offset_costs_no_digits():
    X, _ = gaussians(0, 8, 2, 3, n=1000)
    near, far = (fit(bfr(X + shift, np.random.default_rng(0))) for shift in (0, 1.7e9))
    assert far.error == pytest.approx(near.error, rel=1e-5)


def test_only_tight_pairs_merge():
    table = summarise(np.array([[0.0], [1], [2], [3], [50], [51]]), np.repeat([0, 1, 2], 2), 3)
    assert merged(table, 1.25, 9)[1].tolist() == [0, 0, 1]
    assert merged(table, 1.24, 9)[1].tolist() == [0, 1, 2]


def test_a_first_chunk_with_too_few_rows_is_refused(rng):
    with pytest.raises(BadInput, match="first chunk has only 2 distinct rows"):
        fit(bfr(np.arange(20.0)[:, None], rng, chunk=2))


def test_the_start_finds_each_of_many_clusters(rng):
    X, y = gaussians(0, 4, 30, 40, n=2400)
    truth = sum(((X[y == c] - X[y == c].mean(axis=0)) ** 2).sum() for c in range(40))
    assert fit(bfr(X, rng, k=40, chunk=800)).error < 1.02 * truth


def test_the_formulas_on_a_worked_example():
    X = np.array([[0.0, 1], [2, 1], [6, 0], [8, 2], [99, 99]])
    table = summarise(X, np.array([0, 0, 1, 1, -1]), 2)
    assert table.tolist() == [[2, 2, 2, 4, 2], [2, 14, 2, 100, 4]]
    assert combined(table[0], table[1]).tolist() == [4, 16, 4, 104, 6]
    assert is_tight(table, 1).tolist() == [True, False]
    joint = joint_variances(table[:, 0], errors(table), merge_costs(table))
    assert joint[0, 1] == pytest.approx(X[:4].var(axis=0).sum())
    assert mahalanobis(X[[2]], np.array([0.0, 2]), np.array([2, 0.5])).tolist() == [5]
