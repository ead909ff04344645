import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.gradient_descent import gradient_descent
from algos.parts.linear.descent import steepest, with_ones
from tests.algos.test_least_squares import prostate, related


def test_single_row_steps_are_scikit_learns(reference, rng):
    X, y = related(0, n=20)
    done = record(gradient_descent(X, y, rng, rate=0.001, batch="one", rounds=40))
    order = [step.state.rows[0] for step in done.steps if step.label == "step"]
    assert sorted(order[:20]) == sorted(order[20:]) == list(range(20))
    # Its loss has a ½, so its rate is twice ours.
    theirs = reference("sklearn.linear_model").SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.002, shuffle=False
    )
    theirs.partial_fit(X[order], y[order])
    assert done.result.weights == pytest.approx(theirs.coef_, abs=1e-12)
    assert done.result.intercept == pytest.approx(theirs.intercept_[0], abs=1e-12)


@pytest.mark.parametrize("batch", ["all", "mini"])
def test_the_gradient_is_the_slope_of_its_rows_loss(batch, rng):
    X, y = related(1)
    now = record(gradient_descent(X, y, rng, batch=batch, rounds=3)).steps[5].state
    rows = slice(None) if now.rows is None else now.rows

    def loss(theta):
        return np.mean((theta[0] + X[rows] @ theta[1:] - y[rows]) ** 2)

    slopes = [(loss(now.theta + h) - loss(now.theta - h)) / 2e-5 for h in 1e-5 * np.eye(5)]
    assert now.gradient == pytest.approx(slopes, abs=1e-6)


def test_prostate(outside_data, rng):
    X, y, _, _ = prostate(outside_data)
    line = fit(gradient_descent(X, y, rng, rounds=5000, tolerance=1e-8))
    book = [2.465, 0.680, 0.263, -0.141, 0.210, 0.305, -0.288, -0.021, 0.267]
    assert [line.intercept, *line.weights] == pytest.approx(book, abs=5e-4)


@pytest.mark.parametrize("seed", range(5))
def test_the_loss_falls_below_the_critical_rate_and_runs_away_above_it(seed, rng):
    X, y = related(seed)
    critical = 2 / steepest(with_ones(X))
    for rate in (0, 0.98 * critical):
        steps = record(gradient_descent(X, y, rng, rate=rate)).steps
        assert (np.diff([step.state.loss for step in steps]) <= 0).all()
    wild = record(gradient_descent(X, y, rng, rate=1.02 * critical, rounds=2000))
    assert wild.steps[-1].label == "diverged"


def test_overflow_is_divergence_and_a_wrong_start_is_named(rng):
    X, y = related(0)
    done = record(gradient_descent(X * 1e90, y * 1e90, rng, rate=1000))
    assert done.steps[-1].label == "diverged"
    assert np.isfinite(done.result.weights).all()
    with pytest.raises(BadInput, match="5 numbers, not 2"):
        fit(gradient_descent(X, y, rng, start=[[0, 1]]))


@pytest.mark.parametrize("n", [60, 20_000])
def test_every_snapshot_gives_the_loss_over_all_rows(n, rng):
    X, y = related(2, n)
    states = [s.state for s in record(gradient_descent(X, y, rng, batch="one", rounds=9)).steps]
    direct = [np.mean((state.line.predict(X) - y) ** 2) for state in states]
    assert [state.loss for state in states] == pytest.approx(direct, rel=1e-10)


def test_mini_batches_go_through_every_row_once_a_pass(rng):
    X, y = related(2, 300)
    steps = record(gradient_descent(X, y, rng, batch="mini", batch_size=7, rounds=43)).steps
    rows = [step.state.rows for step in steps if step.label == "step"]
    assert list(map(len, rows)) == [7] * 42 + [6]
    assert sorted(np.concatenate(rows)) == list(range(300))


def test_it_diverges_at_the_first_step_past_the_ceiling(rng):
    X, y = related(3)
    first, *_, last = (s.state for s in record(gradient_descent(X, y, rng, rate=0.05)).steps)
    beyond = last.theta - last.rate * last.gradient
    assert last.loss <= 10_000 * first.loss < np.mean((with_ones(X) @ beyond - y) ** 2)
