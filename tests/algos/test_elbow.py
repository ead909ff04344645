import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.elbow import between, cuts, elbow, sharpest_bend
from algos.kmeans import kmeans
from algos.parts.clusters.partitions import best_of
from tests.helpers import classic, clumps


def test_the_best_known_errors_on_iris(rng):
    result = fit(elbow(classic("iris")[0], rng, max_k=6, restarts=100))
    best = [681.3706, 152.3480, 78.8514, 57.2285, 46.4462, 39.0400]
    assert result.within == pytest.approx(best, abs=1e-4)


def test_silhouettes_agree_with_scikit_learn(reference, rng):
    X, _ = clumps(0, d=3)
    run = record(elbow(X, rng, max_k=6))
    labels = [step.state.shown.clustering.labels for step in run.steps if step.label == "score"]
    theirs = [reference("sklearn.metrics").silhouette_score(X, each) for each in labels]
    assert run.result.silhouettes == pytest.approx(theirs)
    assert run.result.shown.clustering.labels.tolist() == labels[np.argmax(theirs)].tolist()


@pytest.mark.parametrize(("seed", "n"), [(0, 40), (1, 200), (2, 5000)])
def test_within_and_between_add_up_to_the_total(seed, n, rng):
    X, _ = clumps(seed, n)
    for step in record(elbow(X, rng, max_k=6, restarts=2)).steps:
        found = step.state.shown.clustering
        assert found.error == pytest.approx(((X - found.centroids[found.labels]) ** 2).sum())
        assert found.error + step.state.shown.between == pytest.approx(n * X.var(axis=0).sum())


def test_searching_a_sample_comes_close_to_searching_every_row(rng):
    X, _ = clumps(3, 10_000, k=4)
    whole = fit(kmeans(X, rng, k=4, restarts=5)).error
    assert best_of(X, 4, 5, "plusplus", rng).error == pytest.approx(whole, rel=0.005)


def test_rare_rows_that_a_sample_would_miss_still_get_clusters(rng):
    X = np.zeros((50_000, 1))
    X[[5, 7], 0] = 1, 2
    result = fit(elbow(X, rng))
    assert (len(result.within), result.within[-1]) == (3, 0)


def test_the_bend_is_where_the_cuts_slow_most(rng):
    assert sharpest_bend((100, 50, 10, 9, 8)) == 3
    assert sharpest_bend((100, 90, 10)) is sharpest_bend((100, 50)) is None
    with pytest.raises(BadInput, match="All rows are the same"):
        fit(elbow(np.ones((5, 2)), rng))


def test_the_formulas_on_a_worked_example():
    assert between(np.array([[1.0], [7]]), np.array([0, 0, 1]), np.array([3.0])) == 2 * 4 + 16
    assert cuts((40.0, 10.0, 0.0, 0.0)).tolist() == [0.75, 1, 0]
