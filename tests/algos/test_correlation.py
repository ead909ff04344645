import numpy as np
import pytest
from scipy.stats import chi2_contingency, contingency, entropy, pearsonr

from algos import BadInput, fit
from algos.correlation import correlation
from algos.parts.numbers.paired_columns import stops


def pair(seed, n):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 2)) @ rng.normal(size=(2, 2))


@pytest.mark.parametrize("n", [5, 31, 2000])
def test_it_agrees_with_scipy_and_scikit_learn(reference, n):
    X = pair(n, n)
    ours, table = fit(correlation(X, count=5)), np.histogram2d(*X.T, 5)[0].astype(int)
    nats = reference("sklearn.metrics").mutual_info_score(None, None, contingency=table)
    assert np.array_equal(ours.counts, table)
    assert ours.r == pytest.approx(pearsonr(*X.T).statistic, abs=1e-12)
    assert ours.information == pytest.approx(nats / np.log(2), abs=1e-12)
    assert ours.entropies[0] == pytest.approx(entropy(table.sum(axis=1), base=2))


@pytest.mark.parametrize("seed", range(10))
def test_both_measures_are_bounded_symmetric_and_free_of_units(seed):
    X, method = pair(seed, 60), ("width", "frequency")[seed % 2]
    one, other = (fit(correlation(Z, method=method)) for Z in (X, X[:, ::-1] * [1e6, 3] + 50))
    assert (one.r, one.information) == pytest.approx((other.r, other.information))
    assert 0 <= one.information <= min(one.entropies[:2]) + 1e-12
    for _, state in correlation(X):
        assert state.sums.xy**2 <= state.sums.xx * state.sums.yy * (1 + 1e-12)


def test_every_batch_adds_rows_and_the_last_ends_the_data():
    for n in [*range(2, 100), 10**6]:
        assert np.diff([0, *stops(n)]).min() > 0
        assert stops(n)[-1] == n


def test_a_constant_column_is_refused():
    with pytest.raises(BadInput, match="constant"):
        fit(correlation([[1, 2], [1, 3]]))


def codes(seed, n, A, B):
    """y follows x in a third of the rows. Codes need not be consecutive."""
    rng = np.random.default_rng(seed)
    x = rng.integers(0, A, n)
    y = np.where(rng.random(n) < 0.3, x % B, rng.integers(0, B, n))
    return np.column_stack([2 * x, y])


@pytest.mark.parametrize(("n", "A", "B"), [(20, 2, 2), (90, 3, 5), (400, 40, 7), (3000, 250, 300)])
def test_categories_agree_with_scipy_and_scikit_learn(reference, n, A, B):
    X = codes(n, n, A, B)
    ours, table = fit(correlation(X, (True, True))), contingency.crosstab(*X.T).count
    theirs = chi2_contingency(table, correction=False)
    assert np.array_equal(ours.counts, table)
    assert np.allclose(ours.expected, theirs.expected_freq, rtol=1e-12)
    assert ours.chi2.df == theirs.dof
    assert (ours.chi2.total, ours.chi2.p) == pytest.approx(theirs[:2], rel=1e-9, abs=0)
    assert pytest.approx(contingency.association(table)) == ours.chi2.V
    nats = reference("sklearn.metrics").mutual_info_score(*X.T)
    assert ours.information == pytest.approx(nats / np.log(2))


@pytest.mark.parametrize("seed", range(6))
def test_a_number_beside_a_category_is_binned_and_empty_bins_give_no_freedom(seed):
    kind, level = codes(seed, 200, 3, 4).T
    number = level + np.random.default_rng(seed).random(200)
    number[0] = 11  # so that bins between it and the rest are empty
    table = np.histogram2d(kind, number, (3, 8))[0]
    theirs = chi2_contingency(table[:, table.any(axis=0)])
    assert theirs.dof < 2 * 7
    for X, categorical in (([kind, number], (True, False)), ([number, kind], (False, True))):
        chi2 = fit(correlation(np.transpose(X), categorical, count=8)).chi2
        assert (chi2.total, chi2.p, chi2.df) == pytest.approx(theirs[:3], rel=1e-9, abs=0)


@pytest.mark.parametrize(("y", "V", "bits"), [([0, 1, 0, 1], 0, 0), ([1, 1, 0, 0], 1, 1)])
def test_v_runs_from_independence_to_certainty(y, V, bits):
    found = fit(correlation(np.transpose([[0, 0, 1, 1], y]), (True, True)))
    assert (found.chi2.V, found.information) == (V, bits)


def test_a_table_of_too_many_cells_is_refused():
    with pytest.raises(BadInput, match="2,001 by 2,001"):
        fit(correlation(np.arange(2001).repeat(2).reshape(-1, 2), (True, True)))
