import tracemalloc

import numpy as np
import pytest

from algos.parts.evaluation.metrics import silhouette, silhouette_rows, silhouettes
from stepmine.lessons.kit.clusters import separation
from tests.helpers import clumps, run


@pytest.mark.parametrize(("n", "d"), [(30, 1), (700, 2), (700, 30)])
def test_agrees_with_scikit_learn_even_far_from_the_origin(n, d, reference):
    X, y = clumps(d, n, d, k=4)
    y = 2 * y  # numbers that no row has
    y[0] = 11  # a cluster of one
    theirs = reference("sklearn.metrics").silhouette_samples(X, y)
    assert silhouettes(X, y) == pytest.approx(theirs, abs=1e-8)
    assert silhouettes(X + 1e9, y) == pytest.approx(theirs, abs=1e-5)


def test_clusters_on_one_spot_score_nothing():
    assert silhouette(np.ones((4, 2)), np.array([0, 0, 1, 1])) == 0


def test_no_table_of_all_pairs_is_held():
    X, y = clumps(0, 3000)
    tracemalloc.start()
    silhouette(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 10


def test_noise_is_left_out_and_two_clusters_are_needed():
    X, y = clumps(0)
    assert separation(X, y - 1) == {"silhouette": silhouette(X[y > 0], y[y > 0])}
    assert separation(X, y - 2) == separation(X, 0 * y - 1) == separation(X[:, :0], y) == {}


def test_many_rows_are_sampled_from_every_cluster(rng):
    X, y = clumps(0, 3000)
    y[0] = 3
    assert np.bincount(y[silhouette_rows(y, rng)]).tolist() == [333, 333, 333, 1]
    assert separation(X, y) == separation(X, y)
    X, y = clumps(0, 3000)
    assert separation(X, y) == {"sampled_silhouette": pytest.approx(silhouette(X, y), abs=0.02)}
    assert separation(X, np.arange(3000) // 2) == {}


def test_a_lesson_reports_it_only_without_known_classes():
    assert set(run("lesson=kmeans&data=faithful&k=2").outcome.metrics) == {"sse", "silhouette"}
    assert set(run("lesson=kmeans&data=iris").outcome.metrics) == {"sse", "adjusted_rand"}
