import numpy as np
import pytest
from scipy.stats import entropy, pearsonr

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
