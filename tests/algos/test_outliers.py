import numpy as np
import pytest

from algos import fit, record
from algos.outliers import median_distance, outliers, own_distances, refit
from tests.helpers import clumps


def test_by_hand(rng):
    result = fit(outliers([[1], [2], [3], [4], [40]], rng, k=1))
    assert result.scores == pytest.approx(np.array([9, 8, 7, 6, 30]) / 8)
    assert (result.flagged, result.ranking[0], result.refitted.item()) == (1, 4, 2.5)


@pytest.mark.parametrize("median", ["all", "cluster"])
def test_scores_agree_with_scikit_learns_distances(median, reference, rng):
    X, _ = clumps(1, d=4)
    ours = fit(outliers(X, rng, median=median, threshold=1.5))
    theirs = reference("sklearn.cluster").KMeans(3, init=ours.clustering.centroids, n_init=1).fit(X)
    far, labels = theirs.transform(X).min(axis=1), theirs.labels_
    scores = far / [np.median(far if median == "all" else far[labels == j]) for j in labels]
    assert ours.scores == pytest.approx(scores)
    means = [X[(labels == j) & (scores <= 1.5)].mean(axis=0) for j in range(3)]
    assert ours.refitted == pytest.approx(np.array(means))


@pytest.mark.parametrize("seed", range(5))
def test_each_lower_threshold_flags_more_of_the_top_in_any_units(seed):
    X = clumps(seed)[0].round()  # with equal scores
    run, rescaled = (
        record(outliers(X * unit, np.random.default_rng(seed), threshold=1.2)) for unit in (1, 1024)
    )
    assert rescaled.result.scores == pytest.approx(run.result.scores)
    sweep = [step.state for step in run.steps if step.label == "lower"]
    assert (np.diff([state.flagged for state in sweep]) > 0).all()
    assert sweep[-1].threshold == 1.2
    for state in sweep:
        above = np.flatnonzero(state.scores > state.threshold)
        assert sorted(state.ranking[: state.flagged]) == above.tolist()


def test_rounding_in_a_mean_is_no_distance(rng):
    X = np.repeat([[0.1], [0.7], [5.0], [6.0]], [30, 30, 1, 1], axis=0)
    result = fit(outliers(X, rng, k=3, start="plusplus"))
    assert result.flagged == 0
    assert result.scores[:60].max() == 0


def test_the_formulas_on_a_worked_example():
    X, labels = np.array([[0.0], [1], [3], [8], [20], [30]]), np.array([0, 0, 0, 0, 1, 1])
    centroids = np.array([[3.0], [25]])
    d = own_distances(X, centroids, labels)
    assert d.tolist() == [3, 2, 0, 5, 5, 5]
    assert median_distance(d[:4]) == 3
    assert refit(X, centroids, labels, d > 4).tolist() == [[4 / 3], [25]]


def test_a_cluster_with_nothing_flagged_keeps_its_centroid_exactly(rng):
    result = fit(outliers(rng.normal(size=(5000, 3)), rng, k=14, threshold=1000))
    assert (result.refitted == result.clustering.centroids).all()


@pytest.mark.parametrize(("k", "d"), [(2, 1), (2, 20), (4, 2), (14, 2)])
def test_the_mean_of_very_many_equal_rows_is_at_no_distance_from_them(rng, k, d):
    X = np.repeat(rng.random((k, d)), 100_000 // k, axis=0)
    assert fit(outliers(X, rng, k=k, start="farthest", restarts=1)).scores.max() == 0
