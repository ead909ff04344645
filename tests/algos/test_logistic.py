import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.logistic import (
    gradient,
    hessian,
    log_likelihood,
    logistic,
    loss,
    scores,
    shrink,
    sigmoid,
)
from algos.parts.linear.logistic_steps import design
from algos.parts.linear.posteriors import softmax
from algos.parts.linear.separable import separated
from tests.helpers import classic, clumps
from tests.spam_split import accuracies

EXACT = {"tolerance": 1e-9, "max_steps": 20_000}


def overlapping(seed, k, d=3):
    X, y = clumps(seed, n=200, d=d, k=k)
    return X + np.random.default_rng(seed).normal(0, 3, X.shape), y


# With four, or any even number above two, L1 can leave a range of equally good weights.
@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize(
    ("penalty", "method"),
    [
        ("none", "gradient"),
        ("none", "newton"),
        ("l2", "gradient"),
        ("l2", "newton"),
        ("l1", "gradient"),
    ],
)
def test_agrees_with_scikit_learn(reference, k, penalty, method):
    X, y = overlapping(0, k)
    ours = fit(logistic(X, y, penalty=penalty, strength=0.1, method=method, **EXACT))
    theirs = reference("sklearn.linear_model").LogisticRegression(
        C=np.inf if penalty == "none" else 1 / (0.1 * len(y)),
        l1_ratio=float(penalty == "l1"),
        solver="saga" if penalty == "l1" else "lbfgs",
        tol=1e-10,
        random_state=0,
        max_iter=20_000,
    )
    assert ours.probabilities(X) == pytest.approx(theirs.fit(X, y).predict_proba(X), abs=1e-5)
    assert (ours.weights[:, 1:] == 0).tolist() == (theirs.coef_ == 0).tolist()


def test_virginica_against_versicolor():
    X, y = classic("iris")
    model = fit(logistic(X[y > 0], y[y > 0] - 1, method="newton", **EXACT))
    assert model.weights[0] == pytest.approx(
        [-42.6378, -2.4652, -6.6809, 9.4294, 18.2861], abs=1e-4
    )
    assert separated(model, X[y > 0], y[y > 0] - 1) == []


@pytest.mark.parametrize("method", ["gradient", "newton"])
def test_the_three_irises_have_no_optimum_but_the_deviance_has_a_limit(method):
    X, y = classic("iris")
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    run = record(logistic(X, y, method=method, tolerance=2e-8, max_steps=20_000))
    assert -2 * run.steps[-1].state.log_likelihood == pytest.approx(11.8985, abs=1e-4)
    assert separated(run.result, X, y) == [0]


@pytest.mark.parametrize("seed", range(6))
def test_every_step_lowers_the_loss_which_is_what_it_says(seed):
    X, y = overlapping(seed, 2 + seed % 2)
    penalty = ("none", "l1", "l2")[seed % 3]
    run = record(logistic(X * [1, 10, 0.1], y, penalty=penalty, max_steps=40))
    assert (np.diff([s.state.loss for s in run.steps[:-1]]) < 0).all()
    own = run.result.probabilities(X * [1, 10, 0.1])[np.arange(len(y)), y]
    assert run.steps[-1].state.log_likelihood == pytest.approx(np.log(own).sum())


def test_a_repeated_feature_does_not_stop_newton():
    X, y = overlapping(1, 2)
    once, twice = (fit(logistic(A, y, method="newton", **EXACT)) for A in (X, np.tile(X, 2)))
    assert twice.probabilities(np.tile(X, 2)) == pytest.approx(once.probabilities(X), abs=1e-7)


def test_a_large_offset_is_not_mistaken_for_convergence():
    X, y = overlapping(1, 2)
    assert record(logistic(X + 1e9, y)).steps[-1].label == "limit"


def test_newton_refuses_l1():
    with pytest.raises(BadInput, match="corner"):
        fit(logistic(*overlapping(0, 2), penalty="l1", method="newton"))


@pytest.mark.parametrize("penalty", ["none", "l2"])
def test_spambase(reference, outside_data, penalty):
    ours, theirs = accuracies(
        outside_data,
        lambda X, y: fit(logistic(X, y, penalty=penalty, strength=1 / len(y))),
        reference("sklearn.linear_model").LogisticRegression(
            C=1 if penalty == "l2" else np.inf, max_iter=1000
        ),
    )
    assert abs(ours - theirs) < 0.01


@pytest.mark.parametrize("seed", range(12))
def test_a_change_in_the_last_digits_does_not_change_the_path(seed):
    X, y = clumps(seed, 63, 3, 2 + seed % 3)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    here, there = (record(logistic(rows, y)).steps[-1].state for rows in (X, X + 1e-7))
    assert there.step == here.step
    assert there.log_likelihood == pytest.approx(here.log_likelihood, rel=1e-4)


@pytest.mark.parametrize("K", [2, 3])
def test_gradient_and_hessian_are_the_derivatives_of_the_loss(K):
    rng = np.random.default_rng(K)
    A, Y = design(rng.normal(size=(20, 2)), np.arange(20) % K)
    w, l2 = rng.normal(size=(len(Y), 3)), np.array([0, 0.3, 0.3])
    link = sigmoid if K == 2 else softmax

    def L(w):
        return loss(log_likelihood(scores(w, A), Y), len(A), w, np.zeros(3), l2)

    def g(w):
        return gradient(A, Y, link(scores(w, A)), w, l2).ravel()

    def derivative(f):
        nudges = 1e-5 * np.eye(w.size).reshape(-1, *w.shape)
        return np.array([(f(w + h) - f(w - h)) / 2e-5 for h in nudges])

    assert g(w) == pytest.approx(derivative(L), abs=1e-8)
    assert hessian(A, link(scores(w, A)), l2) == pytest.approx(derivative(g), abs=1e-8)


def test_a_hopeless_row_has_a_finite_log_likelihood():
    assert log_likelihood(np.array([[-5000.0]]), np.ones((1, 1))) == -5000
    assert log_likelihood(np.array([[0.0], [5000], [0]]), np.eye(3)[:, :1]) == -5000


def test_shrinking_stops_at_zero():
    assert shrink(np.array([[3, -0.5, -2]]), np.array([0, 1, 1])).tolist() == [[3, 0, -1]]
