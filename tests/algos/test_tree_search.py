import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.ball_tree import ball_gap, ball_tree, enclosing, nearer_to_b, poles
from algos.kd_tree import cell_gap, kd_tree, median_cut, most_varied
from algos.parts.neighbours.tree_search import keep_best, reach
from tests.helpers import clumps


@pytest.mark.parametrize(("d", "k", "leaf_size"), [(1, 1, 1), (2, 1, 5), (3, 7, 2), (12, 4, 10)])
@pytest.mark.parametrize(("tree", "name"), [(kd_tree, "KDTree"), (ball_tree, "BallTree")])
def test_finds_what_scikit_learn_finds(reference, rng, tree, name, d, k, leaf_size):
    X, _ = clumps(d, 200, d)
    theirs = getattr(reference("sklearn.neighbors"), name)(X)
    for query in rng.normal(0, 3, (5, d)):
        found = fit(tree(X, query, k=k, leaf_size=leaf_size))
        lengths, rows = theirs.query([query], k)
        assert found.rows.tolist() == rows[0].tolist()
        assert found.distances == pytest.approx(lengths[0], rel=1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_cells_part_the_rows_and_pruning_loses_nothing_even_with_ties(seed):
    rng = np.random.default_rng(seed)
    X, query = rng.poisson(1, (80, 3)).astype(float), rng.integers(0, 6, 3) / 2
    run = record(kd_tree(X, query, k=3, leaf_size=2))
    lengths, nodes = np.linalg.norm(X - query, axis=1), run.result.nodes
    for node in nodes:
        inside = ((node.region.low < X) & (node.region.high >= X)).all(axis=1)
        assert np.flatnonzero(inside).tolist() == node.rows.tolist()
        if node.children:
            spread = X[node.rows].var(axis=0)
            assert spread[nodes[node.children[0]].region.feature] == pytest.approx(spread.max())
    for step in run.steps:
        if step.label == "prune":
            assert lengths[nodes[step.state.node].rows].min() >= step.state.reach - 1e-12
    assert run.result.distances == pytest.approx(np.sort(lengths)[:3])


@pytest.mark.parametrize("seed", range(8))
def test_balls_hold_their_rows_and_no_row_is_nearer_than_its_gap(seed):
    rng = np.random.default_rng(seed)
    X, query = rng.poisson(1, (80, 3)) / 10, rng.random(3) / 2
    found, lengths = fit(ball_tree(X, query, k=3, leaf_size=2)), np.linalg.norm(X - query, axis=1)
    for node in found.nodes:
        ball = node.region
        assert np.linalg.norm(X[node.rows] - ball.centre, axis=1).max() == pytest.approx(
            ball.radius
        )
        assert ball.gap(query) <= lengths[node.rows].min() + 1e-12
        if node.children:
            parts = np.concatenate([found.nodes[child].rows for child in node.children])
            assert sorted(parts) == node.rows.tolist()
    assert found.distances == pytest.approx(np.sort(lengths)[:3])


@pytest.mark.parametrize("tree", [kd_tree, ball_tree])
def test_a_change_of_units_leaves_the_tree_alone_despite_ties(tree):
    X = np.indices((7, 7, 3)).reshape(3, -1).T.astype(float)
    whole, tenths = (fit(tree(rows, rows[0], leaf_size=1)).nodes for rows in (X, X / 10 + 0.3))
    assert [node.rows.tolist() for node in tenths] == [node.rows.tolist() for node in whole]


def test_a_search_by_hand():
    found = fit(kd_tree([(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)], (9, 2), leaf_size=2))
    cuts = [(node.region.feature, node.region.cut) for node in found.nodes[1::2]]
    assert cuts == [(0, 6), (1, 4), (1, 2)]
    assert (found.rows.tolist(), found.measured) == ([4], 3)
    assert found.distances[0] == pytest.approx(2**0.5)


def test_a_bad_query_is_refused():
    with pytest.raises(BadInput, match="one number per feature"):
        fit(kd_tree(np.eye(3), [1, 2]))
    with pytest.raises(BadInput, match="k is 4"):
        fit(kd_tree(np.eye(3), [1, 2, 3], k=4))


def test_a_cut_and_a_cells_gap_by_hand():
    assert most_varied(np.array([[0.0, 0, 5], [1, 3, 2]])) == 1
    assert [median_cut(np.array(v)) for v in ([4.0, 1, 2], [9.0, 1, 2, 4], [1.0, 5, 5])] == [
        2,
        3,
        1,
    ]
    low, high = np.array([0.0, -np.inf]), np.array([1.0, 1])
    assert [cell_gap(np.array(q), low, high) for q in ([4.0, 5], [0.5, -9])] == [5, 0]


def test_two_balls_are_parted_at_once_by_hand():
    points, sizes = np.array([[0.0], [1], [5], [10], [12], [14]]), np.array([3, 3])
    c, R = enclosing(points, sizes)
    a, b = poles(points, sizes, c)
    assert (c.tolist(), R.tolist()) == ([[2], [12]], [3, 2])
    assert (a.tolist(), b.tolist()) == ([2, 3], [0, 5])
    assert np.flatnonzero(nearer_to_b(points, sizes, a, b)).tolist() == [0, 1, 5]
    assert [ball_gap(np.array([q]), c[0], R[0]) for q in (4.0, 9.0)] == [0, 4]


def test_of_equally_near_rows_the_first_found_stays():
    best, d = keep_best(np.array([7]), np.array([2.0]), np.array([3, 4]), np.array([2.0, 1]), k=2)
    assert best.tolist() == [4, 7]
    assert (reach(d, 2), reach(d, 3)) == (2, np.inf)
