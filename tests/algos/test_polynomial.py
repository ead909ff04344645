import numpy as np
import pytest
from numpy.polynomial import Chebyshev

from algos import fit, record
from algos.parts.linear.linear import held_out
from algos.polynomial import polynomial


def wave(seed, n=60, d=1):
    rng = np.random.default_rng(seed)
    X = rng.uniform(1990, 2000, (n, d))
    return X, np.sin(X).sum(axis=1) + rng.normal(0, 0.3, n)


def trials(X, y, **options):
    steps = record(polynomial(X, y, np.random.default_rng(0), **options)).steps
    return [step.state for step in steps if step.label != "fit"]


def test_every_degree_up_to_15_is_numpys_fit_in_another_basis():
    X, y = wave(0)
    for p, trial in enumerate(trials(X, y, degree=15)[:-1]):
        theirs = Chebyshev.fit(X[:, 0], y, p)(X[:, 0])
        assert trial.model.predict(X) == pytest.approx(theirs, abs=1e-8)


def test_cross_validation_agrees_with_a_scikit_learn_pipeline(reference):
    X, y = wave(1, d=2)
    prepare, select = reference("sklearn.preprocessing"), reference("sklearn.model_selection")
    parts = held_out(60, 5, np.random.default_rng(0))
    splits = [(np.flatnonzero(~held), np.flatnonzero(held)) for held in parts]
    *all_degrees, kept = trials(X, y, degree=6)
    for p, trial in enumerate(all_degrees[1:], 1):
        model = reference("sklearn.pipeline").make_pipeline(
            prepare.MinMaxScaler((-1, 1)),
            prepare.FunctionTransformer(lambda U, p=p: np.hstack([U ** (q + 1) for q in range(p)])),
            reference("sklearn.linear_model").LinearRegression(),
        )
        error = np.mean((y - select.cross_val_predict(model, X, y, cv=splits)) ** 2)
        assert trial.cv_error == pytest.approx(error, rel=1e-8)
    assert kept.cv_error == min(trial.cv_error for trial in all_degrees)


def test_a_fold_learns_nothing_from_its_held_out_rows():
    X, y = wave(2)
    held = held_out(60, 5, np.random.default_rng(0))[0]
    before = trials(X, y, degree=3)[3].fold_models[0]
    after = trials(X + 50 * held[:, None], y + 50 * held, degree=3)[3].fold_models[0]
    assert np.array_equal(before.weights, after.weights)


@pytest.mark.parametrize("seed", range(5))
def test_training_error_never_rises_with_the_degree(seed):
    errors = [trial.train_error for trial in trials(*wave(seed, n=25), degree=15)[:-1]]
    assert (np.diff(errors) <= 1e-9).all()


def test_with_too_few_rows_it_interpolates_and_stays_finite(rng):
    X, y = wave(3, n=6)
    model = fit(polynomial(X, y, rng, degree=15, keep="last"))
    assert model.rank == 6
    assert model.predict(X) == pytest.approx(y)
    assert np.isfinite(model.predict(np.array([[1e99]]))).all()


def test_an_exact_parabola_gets_degree_2(rng):
    x = np.arange(30.0)
    assert fit(polynomial(x[:, None], 1 + x**2, rng)).degree == 2
