import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.kmeans import (
    assign,
    assign_manhattan,
    kmeans,
    manhattan_error,
    mean_with,
    mean_without,
    move,
    move_to_medians,
    sse,
)
from algos.parts.clusters.starts import STARTS, farthest_first, plusplus
from tests.helpers import classic, clumps

IRIS, _ = classic("iris")


def test_iris_from_one_flower_of_each_species(rng):
    result = fit(kmeans(IRIS, rng, k=3, centroids=IRIS[[0, 50, 100]]))
    assert result.error == pytest.approx(78.851441, abs=1e-6)
    assert np.bincount(result.labels).tolist() == [50, 62, 38]


@pytest.mark.parametrize(
    ("k", "sse"), list(enumerate([681.3706, 152.3480, 78.8514, 57.2285, 46.4462, 39.0400], 1))
)
def test_restarts_find_the_best_known_error_on_iris(k, sse, rng):
    assert fit(kmeans(IRIS, rng, k=k, restarts=100)).error == pytest.approx(sse, abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("rounds", [1, 2, 300])
def test_agrees_with_scikit_learn_from_the_same_start(seed, rounds, reference, rng):
    X, _ = clumps(seed, d=2 + seed)
    start = X[:4] if seed else np.vstack([X[:3], [[99, 99]]])  # this one empties a cluster
    theirs = (
        reference("sklearn.cluster").KMeans(4, init=start, n_init=1, tol=0, max_iter=rounds).fit(X)
    )
    ours = fit(kmeans(X, rng, k=4, centroids=start, max_rounds=rounds))
    assert ours.labels.tolist() == theirs.labels_.tolist()
    assert ours.centroids == pytest.approx(theirs.cluster_centers_)
    assert ours.error == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("options", [{}, {"distance": "manhattan"}, {"incremental": True}])
@pytest.mark.parametrize("seed", range(3))
def test_the_error_is_right_at_every_step_and_never_rises(start, options, seed):
    X, _ = clumps(seed, n=80)
    power = 1 if "distance" in options else 2
    run = record(kmeans(X, np.random.default_rng(seed), k=7, start=start, **options))
    errors = [step.state.error for step in run.steps[1:]]
    own = [(abs(X - s.state.centroids[s.state.labels]) ** power).sum() for s in run.steps[1:]]
    assert errors == pytest.approx(own)
    assert (np.diff(errors) <= 1e-9).all()
    middle = np.median if power == 1 else np.mean
    centres = [middle(X[run.result.labels == j], axis=0) for j in range(7)]
    assert run.result.centroids == pytest.approx(np.array(centres))


def test_a_large_run_that_moves_few_points_a_round_agrees_with_scikit_learn(reference, rng):
    X = rng.normal(size=(6000, 3)) + 100
    theirs = reference("sklearn.cluster").KMeans(5, init=X[:5], n_init=1, tol=0).fit(X)
    ours = fit(kmeans(X, rng, k=5, centroids=X[:5]))
    assert ours.labels.tolist() == theirs.labels_.tolist()
    assert ours.centroids == pytest.approx(theirs.cluster_centers_, rel=1e-12)
    assert ours.error == pytest.approx(theirs.inertia_)


def test_incremental_updates_match_a_plain_loop(rng):
    X, _ = clumps(1, n=600)
    labels = ((X[:, None] - X[:5]) ** 2).sum(axis=2).argmin(axis=1)
    for _ in range(30):
        for i, x in enumerate(X):
            labels[i] = np.argmin(
                [((x - X[labels == j].mean(axis=0)) ** 2).sum() for j in range(5)]
            )
    assert (
        fit(kmeans(X, rng, k=5, centroids=X[:5], incremental=True)).labels.tolist()
        == labels.tolist()
    )


def test_a_tie_goes_to_the_first_centroid_and_an_offset_changes_nothing(rng):
    X = np.array([[0.0], [1], [2]])
    for offset in (0, 1e12):
        first = record(kmeans(X + offset, rng, k=2, centroids=X[[0, 2]] + offset)).steps[1]
        assert first.state.labels.tolist() == [0, 0, 1]


def test_spread_out_starts(rng):
    X = np.array([[0.0], [1], [10]])
    assert all(10 in farthest_first(X, 2, rng) for _ in range(20))
    draws = [plusplus(X, 2, rng).ravel().tolist() for _ in range(3000)]
    after_ten = [second for first, second in draws if first == 10]
    assert after_ten.count(0) / len(after_ten) == pytest.approx(100 / 181, abs=0.05)


@pytest.mark.parametrize(
    ("X", "options", "cause"),
    [
        ([[1], [1], [2]], {"k": 3}, "only 2 distinct rows"),
        ([[1], [2]], {"k": 0}, "k must be a whole number"),
        ([[1], [np.nan]], {"k": 1}, "gap"),
        ([[1], [2]], {"k": 2, "centroids": [[1]]}, "lists 1"),
        ([[1], [2]], {"k": 1, "centroids": [[1, 2]]}, "one number per feature"),
    ],
)
def test_bad_input_names_its_cause(X, options, cause, rng):
    with pytest.raises(BadInput, match=cause):
        fit(kmeans(X, rng, **options))


def test_the_formulas_on_a_worked_example():
    X, centroids = (
        np.array([[0.0, 0], [2, 0], [7, 3], [3, 2], [4, 4]]),
        np.array([[0.0, 0], [4, 4]]),
    )
    X.flags.writeable = centroids.flags.writeable = False
    labels = assign(X, centroids)
    assert labels.tolist() == [0, 0, 1, 1, 1]
    assert move(X, labels, 2).tolist() == [[1, 0], [14 / 3, 3]]
    assert move_to_medians(X, labels, 2).tolist() == [[1, 0], [4, 3]]
    assert sse(X, centroids, labels) == 4 + 10 + 5
    assert manhattan_error(X, centroids, labels) == 2 + 4 + 3
    assert mean_with(X[:2].mean(axis=0), X[2], 3).tolist() == [3, 1]
    assert mean_without(X[:3].mean(axis=0), X[2], 2).tolist() == [1, 0]


def test_the_two_distances_can_disagree_and_a_tie_goes_to_the_first_centroid():
    X, centroids = np.array([[0.0, 0], [2.5, 1]]), np.array([[3.0, 0], [2, 2]])
    assert assign(X, centroids).tolist() == [1, 0]
    assert assign_manhattan(X, centroids).tolist() == [0, 0]


@pytest.mark.parametrize(("distance", "power"), [("euclidean", 2), ("manhattan", 1)])
def test_every_step_of_a_large_run_has_the_error_of_a_full_recount(rng, distance, power):
    X = rng.normal(size=(4000, 20))
    for step in record(kmeans(X, rng, distance=distance, max_rounds=30)).steps[1:]:
        gaps = np.abs(X - step.state.centroids[step.state.labels])
        assert step.state.error == pytest.approx((gaps**power).sum(), rel=1e-12)
