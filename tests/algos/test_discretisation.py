import numpy as np
import pytest

from algos import BadInput, fit
from algos.discretisation import discretise


@pytest.mark.parametrize(("method", "strategy"), [("width", "uniform"), ("frequency", "quantile")])
@pytest.mark.parametrize(("n", "count"), [(120, 4), (101, 7)])
def test_bins_agree_with_scikit_learn(reference, rng, method, strategy, n, count):
    x = rng.lognormal(size=n)
    theirs = reference("sklearn.preprocessing").KBinsDiscretizer(
        count, encode="ordinal", strategy=strategy, quantile_method="averaged_inverted_cdf"
    )
    edges = theirs.fit(x[:, None]).bin_edges_[0][1:-1]
    ours = fit(discretise(x, method=method, count=count))
    assert np.array_equal(ours.cuts.searchsorted(x), edges.searchsorted(x))
    if method == "width" or n % count == 0:  # otherwise its cut is on a value, and ours just above
        assert ours.cuts == pytest.approx(edges, rel=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_each_cut_keeps_every_value_and_never_raises_the_error(seed):
    x = np.random.default_rng(seed).exponential(size=50).round(1)
    states = [s for _, s in discretise(x, method=("width", "frequency")[seed % 2], count=2 + seed)]
    assert (np.diff([state.error for state in states]) <= 1e-12).all()
    for state in states:
        bins = (x[:, None] > state.cuts).sum(axis=1)
        assert np.array_equal(np.bincount(bins, minlength=len(state.sizes)), state.sizes)
        assert state.error == pytest.approx(
            sum(x[bins == j].var() * (bins == j).sum() for j in set(bins))
        )


def test_a_value_on_a_cut_goes_below_it_despite_rounding():
    assert fit(discretise([0.1, 0.8, 1.5], count=2)).sizes.tolist() == [2, 1]


def test_equal_values_stay_together():
    assert fit(discretise([1] * 9 + [2, 3, 4], method="frequency")).sizes.tolist() == [9, 3]
    assert fit(discretise([0] + [1] * 9, method="frequency")).sizes.tolist() == [1, 9]


def test_typed_cuts_are_sorted_and_limited():
    assert fit(discretise([1, 2, 3, 4], cuts=[[3, 1, 9, 3]])).sizes.tolist() == [1, 2, 1, 0]
    with pytest.raises(BadInput, match="at most 19"):
        fit(discretise([1, 2], cuts=range(20)))


def test_a_value_on_a_cut_at_zero_goes_below_it():
    result = fit(discretise([-0.1, 0, 0.6], count=7))
    assert result.cuts[0] == 0
    assert result.sizes[0] == 2


def test_cuts_between_timestamps_stay_equally_far_apart():
    assert (fit(discretise(1.7e15 + np.arange(41))).cuts - 1.7e15).tolist() == [10, 20, 30]


def test_the_share_of_the_variance_kept_by_hand():
    # The squared distances add up to 20 from the mean, and to 4 from the bins' means, 1 and 5.
    shares = [state.kept for _, state in discretise([0, 2, 4, 6], count=2)]
    assert shares == pytest.approx([0, 0.8, 0.8])
