import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.gradient_boosting import gradient_boosting, leaf_values
from algos.parts.trees.losses import Loss, best_constant
from tests.helpers import clumps
from tests.spam_split import spambase

LOSSES = [
    ("squared", 0),
    ("squared", 2),
    ("squared", 3),
    ("logistic", 2),
    ("logistic", 3),
    ("exponential", 2),
]


def problem(seed, K):
    rng = np.random.default_rng(seed)
    X, y = clumps(seed, n=200, d=3, k=K or 3)
    if not K:
        return X, np.sin(X[:, 0]) + X[:, 1] + rng.normal(size=200)
    return X, np.where(rng.random(200) < 0.4, rng.integers(K, size=200), y)


@pytest.mark.parametrize(
    ("loss", "K", "their_name"),
    [
        ("squared", 0, "squared_error"),
        ("logistic", 2, "log_loss"),
        ("logistic", 3, "log_loss"),
        ("exponential", 2, "exponential"),
    ],
)
def test_every_round_agrees_with_scikit_learn(reference, loss, K, their_name):
    X, y = problem(2, K)
    module = reference("sklearn.ensemble")
    kind = module.GradientBoostingClassifier if K else module.GradientBoostingRegressor
    theirs = kind(loss=their_name, n_estimators=20, max_depth=2, min_samples_leaf=5).fit(X, y)
    ours = fit(gradient_boosting(X, y, None, rounds=20, max_depth=2, min_leaf=5, loss=loss))
    staged = theirs.staged_decision_function(X) if K else theirs.staged_predict(X)
    for (_, F), scores in zip(ours.staged(X), staged, strict=True):
        assert np.allclose(F.T, scores.reshape(len(X), -1), 0, 1e-9)
    assert np.allclose(ours.predict(X), theirs.predict(X))
    assert not K or np.allclose(ours.probabilities(X), theirs.predict_proba(X))


def test_spambase_is_within_a_point_of_scikit_learn(reference, outside_data):
    X, y, test_X, test_y = spambase(outside_data, scaled=False)
    kind = reference("sklearn.ensemble").GradientBoostingClassifier
    theirs = kind(n_estimators=40, learning_rate=0.3, random_state=0).fit(X, y)
    ours = fit(gradient_boosting(X, y, None, rounds=40, learning_rate=0.3))
    assert abs(np.mean(ours.predict(test_X) == test_y) - theirs.score(test_X, test_y)) < 0.01


@pytest.mark.parametrize(("name", "K"), LOSSES)
def test_derivatives_match_finite_differences(rng, name, K):
    loss, e = Loss(name, K), 1e-4
    Y = loss.targets(problem(0, K)[1])
    F, nudge = rng.normal(size=Y.shape), e * (np.arange(len(Y)) == 0)[:, None]
    below, at, above = (loss.each(Y, F + s * nudge) / (1 + (name == "squared")) for s in (-1, 0, 1))
    g, h = loss.derivatives(Y, F)
    assert np.allclose(g[0], (above - below) / (2 * e), atol=1e-6)
    assert np.allclose(h[0], (below - 2 * at + above) / e**2, atol=1e-4)


@pytest.mark.parametrize(("name", "K"), LOSSES)
def test_small_steps_lower_the_training_loss_every_round(name, K):
    X, y = problem(K, K)
    model = fit(gradient_boosting(X, y, None, rounds=15, loss=name))
    losses = [model.loss.each(model.loss.targets(y), F).mean() for _, F in model.staged(X)]
    assert (np.diff(losses) < 0).all()


def test_early_stopping_keeps_the_best_round_and_never_fits_the_held_out_rows():
    X, y = problem(0, 0)

    def stopped(y):
        rng = np.random.default_rng(0)
        return record(gradient_boosting(X, y, rng, rounds=100, learning_rate=0.5, patience=5))

    recording = stopped(y)
    model, held = recording.result, recording.result.held_out
    errors = [np.mean((F[0] - y)[held] ** 2) for _, F in model.staged(X)]
    assert (recording.steps[-1].label, held.sum()) == ("stop", 40)
    assert model.kept == np.argmin(errors) + 1 == len(errors) - 5
    assert np.mean((model.predict(X) - y)[held] ** 2) == pytest.approx(min(errors))
    other = stopped(y + 100 * held).result
    assert np.array_equal(next(other.staged(X))[1], next(model.staged(X))[1])


@pytest.mark.parametrize(("name", "K"), [("logistic", 0), ("exponential", 3)])
def test_a_loss_that_does_not_fit_the_target_is_refused(name, K):
    with pytest.raises(BadInput, match=name):
        fit(gradient_boosting(*problem(0, K), None, loss=name))


@pytest.mark.parametrize(("name", "K"), LOSSES)
def test_the_gradients_cancel_at_the_best_constant(name, K):
    loss = Loss(name, K)
    Y = loss.targets(problem(0, K)[1])
    g, _ = loss.derivatives(Y, best_constant(Y, name)[:, None] + 0 * Y)
    assert g.mean(axis=1) == pytest.approx(0, abs=1e-12)


def test_a_leaf_takes_a_newton_step_unless_it_is_flat():
    assert leaf_values(np.array([1.5, 1, 0]), np.array([0.5, 0, 0])).tolist() == [3, 0, 0]
