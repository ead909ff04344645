import numpy as np
import pytest
from scipy.stats import norm

from algos import BadInput, fit, record
from algos.naive_bayes import count, laplace, naive_bayes
from tests.helpers import clumps
from tests.spam_split import accuracies


def codes(seed, n=80, d=4):
    rng = np.random.default_rng(seed)
    y = rng.permutation(n) % 3
    return (rng.integers(2, size=(n, d)) + rng.integers(1 + y[:, None], size=(n, d))) * 1.0, y


@pytest.mark.parametrize("smoothing", [0.5, 1])
def test_counts_agree_with_scikit_learn(reference, smoothing):
    X, y = codes(0)
    ours = fit(naive_bayes(X, y, categorical=range(4), smoothing=smoothing))
    theirs = reference("sklearn.naive_bayes").CategoricalNB(alpha=smoothing).fit(X, y)
    assert ours.probabilities(X) == pytest.approx(theirs.predict_proba(X), abs=1e-12)


def test_normals_agree_with_scikit_learn(reference):
    X, y = clumps(1, d=5)
    ours = fit(naive_bayes(X, y, variance="population"))
    theirs = reference("sklearn.naive_bayes").GaussianNB(var_smoothing=0).fit(X, y)
    assert ours.probabilities(X) == pytest.approx(theirs.predict_proba(X), abs=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_a_mixed_product_is_the_plain_one_at_every_factor(seed):
    X, y = codes(seed, d=2)
    X[:, 1] += np.random.default_rng(seed).normal(size=len(y))
    case = X[0]
    run = record(naive_bayes(X, y, categorical=[0], case=case, smoothing=0))
    groups = [X[y == c] for c in range(3)]
    factors = [
        [len(g) / len(y) for g in groups],
        [np.mean(g[:, 0] == case[0]) for g in groups],
        [norm.pdf(case[1], g[:, 1].mean(), g[:, 1].std(ddof=1)) for g in groups],
    ]
    products = [np.exp(s.state.log_product) for s in run.steps if s.label in ("begin", "multiply")]
    assert np.array(products) == pytest.approx(np.cumprod(factors, axis=0))
    assert run.result.probabilities(X)[0] == pytest.approx(products[-1] / products[-1].sum())


def test_an_unseen_category_gives_no_factor():
    X, y = codes(2, d=2)
    both = fit(naive_bayes(X, y, categorical=[0, 1], smoothing=0))
    one = fit(naive_bayes(X[:, :1], y, categorical=[0], smoothing=0))
    assert both.probabilities(np.array([[1.0, 9]])) == pytest.approx(
        one.probabilities(np.ones((1, 1)))
    )


def test_when_every_product_is_zero_the_priors_decide():
    model = fit(naive_bayes([[0, 0], [1, 1], [1, 1]], [0, 1, 1], categorical=[0, 1], smoothing=0))
    assert model.probabilities(np.array([[0.0, 1]]))[0] == pytest.approx([1 / 3, 2 / 3])


def test_thousands_of_factors_do_not_underflow():
    X, y = clumps(3, n=30, d=2000)
    assert fit(naive_bayes(X, y)).predict(X).tolist() == y.tolist()


def test_codes_must_be_whole():
    with pytest.raises(BadInput, match="whole-number codes"):
        fit(naive_bayes([[0.5], [1]], [0, 1], categorical=[0]))


@pytest.mark.parametrize("scaled", [True, False])
def test_spambase(reference, outside_data, scaled):
    ours, theirs = accuracies(
        outside_data,
        lambda X, y: fit(naive_bayes(X, y, variance="population")),
        reference("sklearn.naive_bayes").GaussianNB(),
        scaled,
    )
    assert abs(ours - theirs) < 0.01


def test_laplace_adds_only_to_categories_that_some_class_has():
    n_cv = count(np.array([0, 0, 2, 2]), np.array([0, 0, 0, 1]))
    above, below = laplace(n_cv, 1)
    assert n_cv.tolist() == [[2, 0, 1], [0, 0, 1]]
    assert (above.tolist(), below.tolist()) == ([[3, 0, 2], [1, 0, 2]], [5, 3])


def test_a_class_with_no_spread_gets_a_variance_from_the_range_and_the_rows():
    varied, constant = fit(naive_bayes([[0, 7], [0, 7], [2, 7], [6, 7]], [0, 0, 1, 1])).tables
    assert varied.variances == pytest.approx([6**2 / (12 * 4), 8])
    assert varied.floored.tolist() == [True, False]
    assert constant.variances.tolist() == [1, 1]


def test_a_constant_with_rounded_means_has_no_say():
    X, y = clumps(2, n=50, d=2)
    padded = np.column_stack([X, np.full(len(y), 0.1)])
    expected = fit(naive_bayes(X, y)).probabilities(X)
    assert fit(naive_bayes(padded, y)).probabilities(padded) == pytest.approx(expected)
