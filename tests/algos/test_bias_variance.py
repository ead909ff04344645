import numpy as np
import pytest

from algos import fit
from algos.bias_variance import Bootstrap, average_fit, bias_variance, squared_bias, variance
from algos.knn import knn
from algos.parts.evaluation.pipeline import Pipeline

KS = (1, 3, 9)
LEARNERS = [Pipeline(knn, {"k": k, "task": "regress"}, (False,)) for k in KS]


def test_fixed_rows_give_the_textbook_bias_and_variance_of_nearest_neighbours():
    """Hastie, Tibshirani and Friedman, equation 7.10: the variance is σ² / k."""
    x, at = np.arange(30.0), np.arange(30.0) + 0.2

    def source(size, rng):
        return x[:, None], 3 * np.sin(x) + rng.normal(0, 0.5, 30)

    rng = np.random.default_rng(0)
    result = fit(bias_variance(LEARNERS, source, at[:, None], 3 * np.sin(at), rng, samples=200))
    nearest = np.abs(at[:, None] - x).argsort(axis=1)
    bias2 = [np.mean((3 * np.sin(nearest[:, :k]).mean(axis=1) - 3 * np.sin(at)) ** 2) for k in KS]
    assert result.variance == pytest.approx(0.25 / np.array(KS), rel=0.08)
    assert result.bias2 == pytest.approx(bias2, rel=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_the_parts_add_up_to_the_error_of_scikit_learns_fits(reference, seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(0, 10, (80, 1))
    y = np.sin(X[:, 0]) + rng.normal(size=80)
    result = fit(bias_variance(LEARNERS, Bootstrap(X[:50], y[:50]), X[50:], y[50:], rng, samples=5))
    theirs = reference("sklearn.neighbors").KNeighborsRegressor
    errors = [
        np.mean([(theirs(k).fit(*rows).predict(X[50:]) - y[50:]) ** 2 for rows in result.samples])
        for k in KS
    ]
    assert result.bias2 + result.variance == pytest.approx(errors, rel=1e-10)


def test_two_fits_at_two_rows_by_hand():
    f_hat = np.array([[1.0, 4], [3, 8]])
    f_bar = average_fit(f_hat)
    assert f_bar.tolist() == [2, 6]
    assert (squared_bias(f_bar, np.array([2.0, 3])), variance(f_hat, f_bar)) == (4.5, 2.5)
