import numpy as np
import pandas as pd
import pytest

from algos import BadInput, fit, record
from algos.knn import average, knn, vote
from algos.parts.neighbours.nearest_rows import k_nearest
from algos.parts.neighbours.query_distances import measure, nearest_first
from algos.parts.numbers.distances import distances
from tests.helpers import clumps

WEIGHTS = {"uniform": "uniform", "inverse-square": lambda d: 1 / d**2}
METRICS = ("euclidean", "manhattan", "cosine", "hamming")


@pytest.mark.parametrize("d", [2, 9])
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("distance", METRICS[:3])
def test_agrees_with_scikit_learn(reference, rng, distance, weights, d):
    theirs, (X, y) = reference("sklearn.neighbors"), clumps(1, 150, d)
    new, response = rng.normal(0, 2, (60, d)), rng.normal(size=150)
    options = {"n_neighbors": 7, "metric": distance, "weights": WEIGHTS[weights]}
    votes = fit(knn(X, y, k=7, distance=distance, weights=weights))
    expected = theirs.KNeighborsClassifier(**options).fit(X, y).predict_proba(new)
    assert votes.probabilities(new) == pytest.approx(expected, abs=1e-7)
    assert expected[range(60), votes.predict(new)] == pytest.approx(expected.max(axis=1))
    means = fit(knn(X, response, k=7, distance=distance, weights=weights, task="regress"))
    expected = theirs.KNeighborsRegressor(**options).fit(X, response).predict(new)
    assert means.predict(new) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("scaled", [False, True])
def test_spambase_is_within_a_point_of_scikit_learn(reference, outside_data, scaled):
    table = pd.read_csv(outside_data / "spambase.csv")
    test = pd.read_csv(outside_data / "spambase_esl_test_flag.csv").iloc[:, -1].to_numpy() == 1
    X, y = table.iloc[:, :-1].to_numpy(), pd.factorize(table.iloc[:, -1])[0]
    X = (X - X[~test].mean(axis=0)) / X[~test].std(axis=0) if scaled else X
    theirs = reference("sklearn.neighbors").KNeighborsClassifier().fit(X[~test], y[~test])
    ours = np.mean(fit(knn(X[~test], y[~test])).predict(X[test]) == y[test])
    assert test.sum() == 1536
    assert ours == pytest.approx(theirs.score(X[test], y[test]), abs=0.01)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("d", "levels"), [(2, 4), (2, 25), (8, 3)])
def test_every_shortcut_gives_ties_to_the_earlier_row(rng, metric, d, levels):
    X, Q = rng.integers(levels, size=(900, d)) / 10, rng.integers(levels, size=(70, d)) / 10
    table = distances(Q, X, metric)
    rows, lengths = k_nearest(X, Q, 5, metric)
    assert rows.tolist() == table.round(9).argsort(axis=1, kind="stable")[:, :5].tolist()
    assert lengths == pytest.approx(np.sort(table, axis=1)[:, :5])


@pytest.mark.parametrize("case", ["offset", "tiny", "huge", "outlier", "far clumps", "one column"])
def test_the_rough_table_rules_out_no_neighbour(rng, case):
    X = rng.normal(size=(1200, 9))
    X = {
        "offset": X + 1.7e9,
        "tiny": X * 1e-60,
        "huge": X * 1e60,
        "outlier": np.vstack([X, np.full(9, 1e25)]),
        "far clumps": X + 3000 * rng.normal(size=(30, 9)).repeat(40, axis=0),
        "one column": X * [1e5, *[1] * 8],
    }[case]
    expected = distances(X[::7], X).argsort(axis=1, kind="stable")[:, :6]
    assert k_nearest(X, X[::7], 6)[0].tolist() == expected.tolist()


def test_cosine_and_hamming_by_hand():
    X = np.array([(2.0, 0), (1, 3), (-1, 0), (0, 0)])
    assert distances(np.array([(1.0, 0)]), X, "cosine")[0] == pytest.approx([0, 1 - 0.1**0.5, 2, 1])
    assert distances(np.array([(1.0, 3)]), X, "hamming").tolist() == [[2, 0, 2, 2]]


def test_tied_votes_exact_matches_and_rote_learning():
    X, y, new = [[0], [1], [5], [6], [7]], [0, 1, 2, 2, 2], np.array([[0.4], [0.6], [1]])
    assert fit(knn(X, y, k=2)).predict(new).tolist() == [0, 1, 1]
    weighted = fit(knn(X, y, k=5, weights="inverse-square"))
    assert weighted.probabilities(new)[2].tolist() == [0, 1, 0]
    rote = fit(knn(X, y, k=1, weights="rote"))
    assert rote.predict(new).tolist() == [2, 2, 1]
    assert rote.probabilities(new)[0] == pytest.approx([0.2, 0.2, 0.6])


@pytest.mark.parametrize("seed", range(5))
def test_each_step_predicts_what_a_model_with_its_k_would(seed):
    X, y = clumps(seed, 60)
    query = X.mean(axis=0)
    for step in record(knn(X, y, None, query, k=4)).steps[3:]:
        assert step.state.prediction == fit(knn(X, y, k=step.state.k)).predict(query[None])[0]
    assert fit(knn(X, y, k=1)).predict(X).tolist() == y.tolist()


def test_more_neighbours_than_rows_are_refused():
    with pytest.raises(BadInput, match="lower k"):
        fit(knn([[0], [1]], [0, 1], k=3))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "hamming"])
def test_one_query_has_the_neighbours_that_it_has_in_a_table_of_queries(metric):
    X = np.random.default_rng(0).integers(5, size=(60, 3)) / 10
    for q, rows, lengths in zip(X, *k_nearest(X, X, 7, metric), strict=True):
        d = measure(q, X, metric)
        assert nearest_first(d)[:7].tolist() == rows.tolist()
        assert d[rows] == pytest.approx(lengths)


def test_equally_near_rows_keep_the_order_given():
    d = np.array([0.1 + 0.2, 0.3, 0.1, 0.3])
    assert nearest_first(d).tolist() == [2, 0, 1, 3]
    assert nearest_first(d, np.array([3, 0, 2, 1])).tolist() == [2, 3, 0, 1]


def test_votes_and_means_by_hand():
    y, w = (
        np.array([[2, 0, 0], [2, 0, 0], [1, 0, 0]]),
        np.array([[1.0, 1, 1], [2, 1, 1], [6, 1, 1]]),
    )
    assert vote(y, w).tolist() == [0, 2, 1]
    assert average(y * 1.0, w) == pytest.approx([2 / 3, 1, 0.75])
