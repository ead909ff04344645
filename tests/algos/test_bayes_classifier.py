import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from algos import fit, record
from algos.bayes_classifier import bayes_classifier, long_run_error
from algos.lda import lda
from algos.parts.clusters.gaussians import Mixture
from tests.helpers import clumps
from tests.spam_split import accuracies


def drawn(truth, n, rng):
    y = rng.choice(len(truth.weights), n, p=truth.weights)
    roots = np.linalg.cholesky(truth.covariances)[y]
    return truth.means[y] + (roots @ rng.normal(size=(n, roots.shape[1], 1)))[..., 0], y


@pytest.mark.parametrize("favour", [1, 7])
def test_posteriors_are_bayes_theorem_with_scipys_densities(favour):
    X, y = clumps(0, n=100, d=3)
    joint = np.array(
        [
            weight * len(rows) * multivariate_normal(rows.mean(axis=0), np.cov(rows.T)).pdf(X)
            for weight, rows in zip((favour, 1, 1), (X[y == c] for c in range(3)), strict=True)
        ]
    )
    ours = fit(bayes_classifier(X, y, favour=favour)).probabilities(X)
    assert ours == pytest.approx((joint / joint.sum(axis=0)).T, abs=1e-12)


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("gap", [0.5, 2, 4])
def test_the_bayes_error_of_two_equal_bells_is_the_normal_tail(rng, d, gap):
    truth = Mixture(
        np.full(2, 0.5), np.outer([0, gap / d**0.5], np.ones(d)), np.array([np.eye(d)] * 2)
    )
    rule = fit(bayes_classifier(*drawn(truth, 20, rng), truth=truth))
    assert long_run_error(rule, truth) == pytest.approx(norm.cdf(-gap / 2), abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_no_fitted_model_beats_the_true_rule(seed):
    rng = np.random.default_rng(seed)
    roots = rng.normal(size=(3, 2, 2))
    truth = Mixture(
        np.array([0.5, 0.3, 0.2]), rng.normal(size=(3, 2)), roots @ roots.mT + 0.1 * np.eye(2)
    )
    X, y = drawn(truth, 60, rng)
    best = fit(bayes_classifier(X, y, truth=truth))
    least = long_run_error(best, truth)
    for steps in (bayes_classifier(X, y), bayes_classifier(X, y, truth=truth, favour=3), lda(X, y)):
        assert long_run_error(fit(steps), truth) > least
    X, y = drawn(truth, 100_000, rng)
    assert np.mean(best.predict(X) != y) == pytest.approx(least, abs=0.005)


def test_a_singular_class_is_marked_and_shrinkage_mends_it():
    X, y = clumps(1)
    X[y == 1, 0] = 2
    rule = fit(bayes_classifier(X, y))
    assert rule.floored.tolist() == [False, True, False]
    assert (rule.predict(X) == 1).tolist() == (y == 1).tolist()
    assert not fit(bayes_classifier(X, y, shrinkage=0.1)).floored.any()


@pytest.mark.parametrize("shrinkage", [0, 0.01])
def test_spambase(reference, outside_data, shrinkage):
    analysis = reference("sklearn.discriminant_analysis").QuadraticDiscriminantAnalysis
    ours, theirs = accuracies(
        outside_data,
        lambda X, y: fit(bayes_classifier(X, y, shrinkage=shrinkage)),
        analysis(reg_param=shrinkage or 1e-8, tol=0),
    )
    assert abs(ours - theirs) < 0.01


def test_the_steps_work_through_the_case():
    X, y = np.random.default_rng(0).normal(size=(30, 2)), np.arange(30) % 3
    last = record(bayes_classifier(X, y, case=X[0], favour=2)).steps[-1].state
    f = [multivariate_normal.pdf(X[0], X[y == c].mean(0), np.cov(X[y == c].T)) for c in range(3)]
    products = np.array([2, 1, 1]) * f
    assert last.posteriors[:, 0] == pytest.approx(products / products.sum())
    assert last.decision.tolist() == [products.argmax()]
