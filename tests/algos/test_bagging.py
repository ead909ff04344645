import numpy as np
import pytest

from algos import fit, record
from algos.bagging import bagging, bootstrap, combine, out_of_bag_error
from tests.helpers import clumps


def wave(seed, n=60):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, (n, 1)).astype(np.float32).astype(float)
    return x, np.sin(x[:, 0]) + rng.normal(0, 0.5, n)


def test_mean_and_out_of_bag_error_agree_with_scikit_learn_trees_on_the_same_samples(
    reference, rng
):
    X, y = wave(0)
    recording = record(bagging(X, y, rng, rounds=20))
    tree = reference("sklearn.tree").DecisionTreeRegressor
    counts = np.array([member.counts for member in recording.result.members])
    says = np.array([tree().fit(X.repeat(c, axis=0), y.repeat(c)).predict(X) for c in counts])
    assert np.allclose(recording.result.predict(X), says.mean(axis=0))
    unseen = np.ma.array(says, mask=counts > 0).mean(axis=0)
    assert recording.steps[-1].state.out_of_bag == pytest.approx(((unseen - y) ** 2).mean())


@pytest.mark.parametrize("seed", range(4))
def test_votes_are_counted_and_only_trees_that_missed_a_row_judge_it(seed):
    X, y = clumps(seed)
    recording = record(bagging(X, y, np.random.default_rng(seed), rounds=5))
    members = recording.result.members
    says = np.array([member.tree.predict(X) for member in members])
    votes = np.array([np.bincount(column, minlength=3) for column in says.T])
    assert np.allclose(recording.result.probabilities(X), votes / 5)
    assert all(member.counts.sum() == len(y) for member in members)
    missed = np.array([member.counts == 0 for member in members])
    wrong = [
        np.bincount(says[missed[:, i], i]).argmax() != y[i]
        for i in np.flatnonzero(missed.any(axis=0))
    ]
    assert recording.steps[-1].state[1:] == pytest.approx((len(wrong), np.mean(wrong)))


def test_variance_over_training_sets_falls(rng):
    grid = np.linspace(1, 9, 50)[:, None]
    one, many = (
        np.var([fit(bagging(*wave(s, 40), rng, rounds=t)).predict(grid) for s in range(10)], axis=0)
        for t in (1, 15)
    )
    assert many.mean() < 0.7 * one.mean()


def test_a_bootstrap_sample_has_n_rows_and_misses_about_1_in_e(rng):
    counts = bootstrap(20_000, rng)
    assert (len(counts), counts.sum()) == (20_000, 20_000)
    assert np.mean(counts == 0) == pytest.approx(1 / np.e, abs=0.01)


def test_the_out_of_bag_error_by_hand():
    tally, voters = np.array([[2.0, 0, 1, 0], [1, 0, 1, 4]]), np.array([3.0, 0, 2, 4])
    assert combine(tally).tolist() == [0, 0, 0, 1]
    assert out_of_bag_error(np.array([0, 1, 1, 1]), tally, voters) == pytest.approx(1 / 3)
    assert out_of_bag_error(np.array([1.0, 9, 0, 3]), tally[:1] * 6, voters) == pytest.approx(9)
    assert out_of_bag_error(np.array([0, 1, 1, 1]), 0 * tally, 0 * voters) is None
