"""What the regression lessons share: a student can predict from the Result tab alone."""

import numpy as np
import pytest

from tests.helpers import preset_run, run
from tests.screens import value


def last_tables(done):
    return done.lesson.fitted(done.lesson.recording.steps[-1])


@pytest.mark.parametrize("scale", ["none", "standard", "minmax"])
@pytest.mark.parametrize("name", ["least-squares", "gradient-descent", "regularisation"])
def test_the_listed_weights_predict_from_the_tables_own_values(name, scale):
    done = run(f"lesson={name}&data=diabetes&scale={scale}")
    (_, intercept, *weights), *_ = last_tables(done)
    frame = done.lesson.data.table.frame
    predicted = value(intercept[-1]) + sum(value(row[-1]) * frame[row[0]] for row in weights)
    assert predicted.to_numpy() == pytest.approx(done.outcome.labels, abs=0.05)


def test_a_listed_polynomial_predicts_as_the_model_does():
    done = preset_run("polynomial")
    constant, weights, mapping = last_tables(done)
    middle, reach = map(value, mapping[1][1:])
    u = (done.lesson.data.X[:, 0] - middle) / reach
    terms = (value(row[1]) * u**power for power, row in enumerate(weights[1:], 1))
    assert value(constant[1][1]) + sum(terms) == pytest.approx(done.outcome.labels, abs=1e-3)


@pytest.mark.parametrize("name", ["gradient-descent", "regularisation", "polynomial"])
def test_a_file_with_correlated_columns_is_fitted_as_well_as_by_least_squares(name, rng, reference):
    size = rng.lognormal(5, 0.4, 400)
    X = np.column_stack([size, size + rng.normal(0, 12, 400), rng.integers(1950, 2020, 400)])
    y = X @ [3, -2.5, 0.4] + rng.normal(0, 8, 400)
    text = "a,b,c,price\n" + "\n".join(",".join(map(str, row)) for row in np.c_[X, y])
    done = run(f"lesson={name}&target=price", text, max_steps=4)
    train = done.lesson.data.train
    line = reference("sklearn.linear_model").LinearRegression().fit(X[train], y[train])
    theirs = line.score(X[~train], y[~train])
    assert done.outcome.converged
    assert done.outcome.metrics["test_r2"] > theirs - 0.03


@pytest.mark.parametrize("preset", ["works", "zigzag", "diverges", "stochastic"])
def test_descent_says_falls_and_rises_as_the_loss_does(preset):
    done = preset_run("gradient-descent", preset)
    X, y = done.lesson.rows.X, done.lesson.rows.y
    losses = [np.mean((s.state.line.predict(X) - y) ** 2) for s in done.lesson.recording.steps]
    said = [
        ("falls" in frame.sentence, now < then)
        for frame, then, now in zip(done.draw()[1:], losses, losses[1:], strict=False)
        if "falls" in frame.sentence or "rises" in frame.sentence
    ]
    assert said
    assert all(falls == fell for falls, fell in said)
