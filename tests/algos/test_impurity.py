import numpy as np
import pytest
from scipy import stats

from algos.parts.trees.growing import majority, random_features
from algos.parts.trees.impurity import entropy, gain, gain_ratio, gini, misclassification, variance
from algos.parts.trees.levels import midpoint

OUTLOOK = np.array([[2.0, 4, 3], [3, 0, 2]])  # days played and not, if sunny, overcast or rainy


def test_quinlan_s_split_by_outlook():
    n_b, p = OUTLOOK.sum(axis=0), np.array([9, 5]) / 14
    assert (entropy(p), gini(p), misclassification(p)) == pytest.approx((0.940286, 45 / 98, 5 / 14))
    gained = gain(entropy(p), n_b, entropy(OUTLOOK / n_b))
    assert (gained, gain_ratio(gained, n_b)) == pytest.approx((0.246750, 0.156428), abs=1e-6)
    assert majority(OUTLOOK).tolist() == [1, 0, 0]


def test_many_nodes_at_once_agree_with_scipy_and_numpy(rng):
    p, y = rng.dirichlet(np.ones(4), size=(2, 5)).transpose(2, 0, 1), rng.normal(size=(9, 3))
    assert entropy(p) == pytest.approx(stats.entropy(p, base=2))
    assert variance(np.array([y.mean(axis=0), (y**2).mean(axis=0)])) == pytest.approx(y.var(axis=0))


def test_a_threshold_parts_even_neighbouring_floats():
    below = np.array([1, np.nextafter(1, 0)])
    assert midpoint(below, np.array([2.0, 1])).tolist() == [1.5, below[1]]


def test_each_node_draws_its_own_features_without_repeats(rng):
    features = np.tile(np.arange(5), (200, 1))
    drawn = random_features(features, 2, rng)
    assert len(set(map(tuple, drawn.tolist()))) == 5 * 4
    assert (drawn[:, 0] != drawn[:, 1]).all()
    assert (features == np.arange(5)).all()
