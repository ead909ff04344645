import numpy as np
import pytest
from scipy.optimize import minimize

from algos import fit, record
from algos.fuzzy_cmeans import fuzzy_cmeans, memberships, move, objective
from tests.helpers import classic, clumps


@pytest.mark.parametrize("m", [1.3, 2, 4])
def test_agrees_with_the_textbook_loops(m, rng):
    X, _ = clumps(0, n=30, d=3)
    centres = start = X[:3] + 0.5
    for _ in range(5):
        d = [[np.linalg.norm(x - c) for c in centres] for x in X]
        u = np.array([[1 / sum((a / b) ** (2 / (m - 1)) for b in row) for a in row] for row in d])
        centres = np.array([np.average(X, axis=0, weights=u[:, j] ** m) for j in range(3)])
    ours = fit(fuzzy_cmeans(X, rng, fuzzifier=m, centres=start, max_rounds=5, tolerance=0))
    assert ours.centres == pytest.approx(centres)
    assert not ours.converged


def test_on_iris_it_ends_where_a_general_optimiser_does(rng):
    X, _ = classic("iris")

    def objective(flat):  # with the best memberships for m = 2 put in
        return (1 / (1 / ((X[:, None] - flat.reshape(3, 4)) ** 2).sum(axis=2)).sum(axis=1)).sum()

    start = X[[0, 50, 100]] + 0.05
    ours, theirs = (
        fit(fuzzy_cmeans(X, rng, centres=start, tolerance=1e-8)),
        minimize(objective, start.ravel()),
    )
    assert ours.objective == pytest.approx(theirs.fun)
    assert ours.centres.ravel() == pytest.approx(theirs.x, abs=1e-4)


@pytest.mark.parametrize("m", [1.01, 2, 30])
@pytest.mark.parametrize("seed", range(3))
def test_memberships_add_up_and_the_objective_never_rises(m, seed):
    X, _ = clumps(seed)
    states = [
        s.state
        for s in record(fuzzy_cmeans(X, np.random.default_rng(seed), k=4, fuzzifier=m)).steps[1:]
    ]
    for state in states:
        assert state.memberships.sum(axis=0) == pytest.approx(1)
        squared = ((X - state.centres[:, None]) ** 2).sum(axis=2)
        assert state.objective == pytest.approx(
            (state.memberships**m * squared).sum(), rel=1e-9, abs=0
        )
    assert (np.diff(np.log([state.objective for state in states])) <= 1e-12).all()


def test_a_point_on_a_centre_and_a_centre_with_no_weight(rng):
    assert memberships(np.array([[0.0, 0], [4, 0]]), 2).tolist() == [[1, 0.5], [0, 0.5]]
    result = fit(fuzzy_cmeans([[0], [1]], rng, k=2, fuzzifier=1.01, centres=[[0], [1e6]]))
    assert result.centres.tolist() == [[0.5], [1e6]]


def test_a_move_and_its_objective_by_hand():
    weights = np.array([[0.75, 0.25]])
    assert move(np.array([[0.0], [4]]), weights).tolist() == [[1]]
    assert objective(weights, np.array([[1.0, 9]])) == 3
