import numpy as np
import pytest

from algos import fit, record
from algos.parts.evaluation.fit_scores import mean_squared_error
from algos.parts.linear.linear import held_out
from algos.regularisation import regularisation
from tests.algos.test_least_squares import prostate, related


def path(X, y, **options):
    steps = record(regularisation(X, y, np.random.default_rng(0), **options)).steps
    return [step.state for step in steps[1:]]


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
@pytest.mark.parametrize(("validation", "used"), [("folds", 5), ("holdout", 1)])
def test_weights_and_errors_agree_with_a_scikit_learn_pipeline(
    reference, penalty, validation, used
):
    X, y = related(0, d=8)
    kind = getattr(reference("sklearn.linear_model"), penalty.capitalize())
    parts = held_out(60, 5, np.random.default_rng(0))[:used]
    *fits, kept = path(X, y, penalty=penalty, validation=validation)
    for now in fits[::4]:
        model = reference("sklearn.pipeline").make_pipeline(
            reference("sklearn.preprocessing").StandardScaler(),
            kind(now.alpha, tol=1e-13, max_iter=10**5),
        )
        misses = [y[held] - model.fit(X[~held], y[~held]).predict(X[held]) for held in parts]
        assert now.validation_error == pytest.approx(np.mean(np.square(misses)), rel=1e-8)
        assert now.w == pytest.approx(model.fit(X, y)[-1].coef_, abs=1e-8)
        assert now.predict(X) == pytest.approx(model.predict(X), abs=1e-8)
    assert kept.validation_error == min(now.validation_error for now in fits)


def test_prostate(outside_data, rng):
    X, y, test_X, test_y = prostate(outside_data)
    ridge = fit(regularisation(X, y, rng, penalty="ridge", alpha=23.9989, standardise=False))
    lasso = fit(regularisation(X, y, rng, penalty="lasso", alpha=0.21, standardise=False))
    known = [2.4684, 0.5383, 0.1871, 0, 0, 0.0847, 0, 0, 0.0048]
    assert [lasso.line.intercept, *lasso.line.weights] == pytest.approx(known, abs=1e-4)
    errors = [mean_squared_error(test_y, model.predict(test_X)) for model in (ridge, lasso)]
    assert errors == pytest.approx([0.4904, 0.4801], abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_lasso_is_optimal_on_wide_data_with_copied_and_constant_features(seed):
    X, y = related(seed, n=15, d=25)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    Z = np.column_stack([Z, Z[:, :3], np.full(15, 0.1)])
    for now in path(Z, y):
        pull = Z.T @ (y - now.predict(Z)) / 15
        assert now.settled
        assert np.abs(pull).max() <= now.alpha * (1 + 1e-6)
        assert pull[now.w != 0] == pytest.approx(now.alpha * np.sign(now.w[now.w != 0]))


@pytest.mark.parametrize(("penalty", "norm"), [("lasso", 1), ("ridge", 2)])
@pytest.mark.parametrize("seed", range(3))
def test_a_weaker_penalty_gives_larger_weights_and_a_closer_fit(penalty, norm, seed):
    fits = path(*related(seed), penalty=penalty)[:-1]
    assert (np.diff([np.linalg.norm(now.w, norm) for now in fits]) > 0).all()
    assert (np.diff([now.train_error for now in fits]) < 0).all()
