import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logit

from algos import BadInput, fit, record
from algos.blending import best_shift, blending, brier, error_products, shifted, weighted_mean
from tests.algos.panel import ours, overlapping, theirs


def squared_error(w, P, y):
    return ((np.tensordot(w, P, 1) - np.eye(P.shape[2])[y]) ** 2).sum(axis=1).mean()


def their_opinions(reference, X, y, held):
    return np.array([m.fit(X[~held], y[~held]).predict_proba(X[held]) for m in theirs(reference)])


@pytest.mark.parametrize("K", [2, 3])
def test_the_weights_are_scipy_s_optimum_for_scikit_learn_s_models(K, reference, rng):
    X, y = overlapping(rng, 300, 3, K)
    blend = fit(blending(X, y, ours(3, K), rng))
    given = their_opinions(reference, X, y, blend.held), y[blend.held]
    whole = {"type": "eq", "fun": lambda w: w.sum() - 1}
    best = minimize(
        squared_error, np.full(3, 1 / 3), given, bounds=[(0, 1)] * 3, constraints=whole, tol=1e-14
    )
    assert squared_error(blend.weights, *given) == pytest.approx(best.fun, abs=1e-6)
    assert blend.weights == pytest.approx(best.x, abs=0.005)


@pytest.mark.parametrize("K", [2, 3])
def test_the_regression_on_logits_agrees_with_scikit_learn(K, reference, rng):
    X, y = overlapping(rng, 300, 3, K)
    blend = fit(blending(X, y, ours(3, K), rng, method="logits"))
    P = their_opinions(reference, X, y, blend.held)
    Z = logit(np.hstack(list(P[:, :, int(K == 2) :])).clip(0.01, 0.99))
    model = reference("sklearn.linear_model").LogisticRegression(solver="newton-cg", tol=1e-10)
    expected = model.fit(Z, y[blend.held]).predict_proba(Z)
    assert blend.probabilities(X[blend.held]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_every_shift_stays_on_the_simplex_and_lowers_the_error(seed):
    rng = np.random.default_rng(seed)
    X, y = overlapping(rng, 150, 3, 2)
    done = record(blending(X, y, ours(3, 2), rng))
    held = done.result.held
    P = np.array([model.probabilities(X[held]) for model in done.result.models])
    path = np.array([s.state.weights for s in done.steps if s.label in ("equal", "shift")])
    errors = [squared_error(w, P, y[held]) for w in path]
    assert path.min() >= 0
    assert path.sum(axis=1) == pytest.approx(1)
    assert (np.diff(errors) < 0).all()
    assert errors[-1] <= min(squared_error(w, P, y[held]) for w in np.eye(3)) + 1e-6


@pytest.mark.parametrize("method", ["mean", "logits"])
def test_noise_scores_at_chance(method, rng):
    X, y = rng.normal(size=(2000, 3)), rng.integers(2, size=2000)
    blend = fit(blending(X[:1400], y[:1400], ours(3, 2), rng, method=method))
    for rows in (np.flatnonzero(blend.held), np.arange(1400, 2000)):
        assert np.mean(blend.predict(X[rows]) == y[rows]) == pytest.approx(0.5, abs=0.07)


def test_too_few_rows_are_refused(rng):
    with pytest.raises(BadInput, match="too few"):
        fit(blending(np.eye(2), np.arange(2), ours(2, 2), rng))


def test_one_shift_by_hand():
    """One model errs by +0.1 and the other by −0.3, so weights of 3 to 1 cancel their errors."""
    y, w = np.array([0]), np.array([0.5, 0.5])
    P = np.array([[[1.1, -0.1]], [[0.7, 0.3]]])
    assert brier(weighted_mean(P, w), y) == pytest.approx(0.02)
    move = best_shift(error_products(P, y), w)
    assert move == pytest.approx((1, 0, 0.25))
    assert shifted(w, *move) == pytest.approx([0.75, 0.25])
    assert w.tolist() == [0.5, 0.5]
