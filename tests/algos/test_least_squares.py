import numpy as np
import pandas as pd
import pytest

from algos import fit, record
from algos.least_squares import least_squares
from algos.parts.evaluation.fit_scores import mean_squared_error, r_squared
from algos.parts.linear.linear import Linear
from algos.parts.linear.residuals import patterns


def related(seed, n=60, d=4):
    """Correlated features in different units, and a noisy linear response."""
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(n, d)) + rng.normal(size=(n, 1))
    return (Z + 2) * rng.uniform(0.5, 3, d), 3 + Z @ rng.normal(size=d) + rng.normal(size=n)


def prostate(folder):
    """Standardised over all rows, as in The Elements of Statistical Learning."""
    frame = pd.read_csv(folder / "prostate.csv")
    X, y, train = frame.iloc[:, :8].to_numpy(), frame["lpsa"].to_numpy(), frame["train"].to_numpy()
    X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    return X[train], y[train], X[~train], y[~train]


def test_each_step_is_scikit_learns_fit_to_the_features_so_far(reference):
    X, y = related(0)
    turns = [step.state for step in record(least_squares(X, y)).steps if step.label == "turn"]
    assert len(turns) == 4
    for j, now in enumerate(turns, 1):
        theirs = reference("sklearn.linear_model").LinearRegression().fit(X[:, :j], y)
        assert now.line.weights == pytest.approx([*theirs.coef_, *[0] * (4 - j)], abs=1e-10)
        assert now.line.intercept == pytest.approx(theirs.intercept_, abs=1e-10)


def test_prostate(outside_data):
    X, y, test_X, test_y = prostate(outside_data)
    line = fit(least_squares(X, y)).line
    book = [2.465, 0.680, 0.263, -0.141, 0.210, 0.305, -0.288, -0.021, 0.267]
    assert [line.intercept, *line.weights] == pytest.approx(book, abs=5e-4)
    assert mean_squared_error(test_y, line.predict(test_X)) == pytest.approx(0.521, abs=5e-4)


@pytest.mark.parametrize("seed", range(5))
def test_squares_fall_from_any_guess_to_where_the_total_splits(seed):
    X, y = related(seed)
    done = record(least_squares(X, y, Linear(seed, np.random.default_rng(seed).normal(size=4))))
    squares = [np.sum((y - step.state.line.predict(X)) ** 2) for step in done.steps]
    assert [step.state.squares for step in done.steps] == pytest.approx(squares)
    assert (np.diff(squares) <= 1e-9).all()
    explained = np.sum((done.result.predict(X) - y.mean()) ** 2)
    assert explained + squares[-1] == pytest.approx(np.sum((y - y.mean()) ** 2))


@pytest.mark.parametrize(("n", "redundant"), [(60, [4, 5]), (3, [2, 3, 4, 5])])
def test_a_singular_design_gives_the_projection_and_names_the_features(n, redundant):
    X, y = related(1, n)
    X = np.column_stack([X, X[:, 0] - 2 * X[:, 1], np.full(n, 0.1)])
    A = np.column_stack([np.ones(n), X])
    hat, result = A @ np.linalg.pinv(A, 1e-10), fit(least_squares(X, y))
    assert result.redundant == redundant
    assert result.predict(X) == pytest.approx(hat @ y)
    assert result.leverage == pytest.approx(hat.diagonal())


def test_units_and_offsets_do_not_matter():
    X, y = related(2)
    moved = X * [1e-12, 1e12, 1, 1] + [0, 0, 1.7e9, 0]
    plain = fit(least_squares(X, y)).predict(X)
    assert fit(least_squares(moved, y)).predict(moved) == pytest.approx(plain, abs=1e-4)


@pytest.mark.parametrize("n", [12, 50, 1000])
def test_well_behaved_residuals_are_seldom_accused(n, rng):
    x = np.linspace(0, 1, n)[:, None]
    alarms = 0
    for y in 5 * x.T + rng.normal(size=(100, n)):
        fitted = fit(least_squares(x, y)).predict(x)
        alarms += patterns(fitted, y - fitted).clearest is not None
    assert alarms <= 3


def test_scores_agree_with_scikit_learn(reference, rng):
    metrics, (y, guess) = reference("sklearn.metrics"), rng.normal(size=(2, 20))
    assert mean_squared_error(y, guess) == pytest.approx(metrics.mean_squared_error(y, guess))
    for truth, predicted in ((y, guess), (np.ones(20), guess), (np.ones(20), np.ones(20))):
        assert r_squared(truth, predicted) == pytest.approx(metrics.r2_score(truth, predicted))
