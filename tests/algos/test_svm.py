import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.svm import curvatures, intercept_bounds, new_alpha, partner, room, step_length, svm
from tests.helpers import clumps
from tests.spam_split import accuracies

KERNELS = {"linear": "linear", "polynomial": "poly", "rbf": "rbf"}


def overlapping(seed, k, n=80):
    X, y = clumps(seed, n=n, d=3, k=k)
    return (X + np.random.default_rng(seed).normal(0, 2, X.shape)) / 3, y


@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize("kernel", KERNELS)
def test_agrees_with_libsvm(reference, kernel, k):
    X, y = overlapping(0, k)
    ours = fit(svm(X, y, kernel=kernel, cost=2, gamma=0.3, tolerance=1e-7))
    options = {"kernel": KERNELS[kernel], "C": 2, "gamma": 0.3, "coef0": 1, "tol": 1e-7}
    machine = reference("sklearn.svm").SVC
    theirs = machine(**options, decision_function_shape="ovo").fit(X, y)
    f = theirs.decision_function(X).reshape(len(X), -1).T * (1 if k == 2 else -1)
    assert ours.decisions(X) == pytest.approx(f, abs=1e-3)
    assert ours.support.tolist() == sorted(theirs.support_)
    assert (
        ours.predict(X).tolist()
        == machine(**options, break_ties=True).fit(X, y).predict(X).tolist()
    )
    assert ours.probabilities(X).argmax(axis=1).tolist() == ours.predict(X).tolist()


def test_the_hard_margin_example():
    positive = [(0.3858, 0.4687), (0.1763, 0.0579), (0.4057, 0.3529), (0.2146, 0.0099)]
    negative = [(0.4871, 0.611), (0.9218, 0.4103), (0.7382, 0.8936), (0.9355, 0.8132)]
    X = np.array(positive + negative)
    (machine,) = fit(svm(X, [1] * 4 + [0] * 4, kernel="linear", cost=1e6)).machines
    assert machine.support.tolist() == [0, 4]
    assert machine.coefficients @ X[[0, 4]] == pytest.approx([-6.6402, -9.3278], abs=1e-4)
    assert machine.b == pytest.approx(7.9337, abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_updates_stay_feasible_and_climb_until_dual_meets_primal(seed):
    X, y = overlapping(seed, 2, n=40)
    C = (0.1, 3.0)[seed % 2]
    steps = svm(X, y, kernel=list(KERNELS)[seed % 3], cost=C, tolerance=1e-6)
    run = record(steps, max_steps=10**5)
    states = [s.state for s in run.steps if s.label in ("start", "update")]
    assert (np.diff([s.objective for s in states]) > -1e-12).all()
    for s in states:
        assert 0 <= s.alpha.min() <= s.alpha.max() <= C
        assert abs(s.alpha @ s.y) < 1e-9
    last = states[-1]
    weights, margins = last.alpha * last.y, last.y * run.result.decisions(X)[0]
    primal = weights @ run.result.kernel(X, X) @ weights / 2 + C * np.maximum(1 - margins, 0).sum()
    assert last.objective == pytest.approx(primal, rel=1e-4)
    assert last.margins == pytest.approx(margins)


def test_equal_points_of_different_classes_go_to_the_bound():
    (machine,) = fit(svm([[0.0], [0], [1]], [0, 1, 1], kernel="linear", cost=5)).machines
    assert machine.converged
    assert machine.coefficients.tolist() == [-5, 5]


def test_a_kernel_that_would_overflow_is_refused():
    with pytest.raises(BadInput, match="scale the features"):
        fit(svm([[1e50], [2e50]], [0, 1], kernel="polynomial", gamma=1))


@pytest.mark.parametrize("kernel", KERNELS)
def test_spambase(reference, outside_data, kernel):
    ours, theirs = accuracies(
        outside_data,
        lambda X, y: fit(svm(X, y, kernel=kernel)),
        reference("sklearn.svm").SVC(kernel=KERNELS[kernel], coef0=1),
    )
    assert abs(ours - theirs) < 0.01


def test_products_that_rounding_would_swamp_are_refused():
    X, y = overlapping(0, 2)
    near, years = (fit(svm(X + by, y, kernel="linear")).predict(X + by) for by in (0, 2000))
    assert near.tolist() == years.tolist()
    with pytest.raises(BadInput, match="far from 0"):
        fit(svm(X + 1.7e9, y, kernel="linear"))


def test_a_point_on_a_bound_limits_the_intercept_from_one_side():
    alpha, y = np.array([0, 2, 0, 2, 1.0]), np.array([1, 1, -1, -1, 1.0])
    floors, ceilings = intercept_bounds(np.arange(5.0), alpha, y, C=2)
    assert floors.tolist() == [0, -np.inf, -np.inf, 3, 4]
    assert ceilings.tolist() == [np.inf, 1, 2, np.inf, 4]


def test_one_update_by_hand():
    x = np.array([1.0, 2, 5, 0])
    eta = curvatures(1.0, x * x, x[0] * x)
    assert eta == pytest.approx((x - x[0]) ** 2)
    assert partner(np.array([0, 2, 3, -9.0]), eta) == 1
    assert (room(0.5, 1, C=2), room(0.5, -1, C=2)) == (1.5, 0.5)
    assert (step_length(1, -1, 4, most=1), step_length(1, -1, 1, most=1)) == (0.5, 1)
    assert new_alpha(0.5, -1, 0.25, C=2) == 0.25
    assert new_alpha(0.1 + 0.2, -1, 0.3, C=2) == 0
