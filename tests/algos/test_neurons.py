import numpy as np
import pytest

from algos.parts.networks.neurons import activate, cross_entropy, squared_error


@pytest.mark.parametrize(("f", "K"), [("sigmoid", 1), ("softmax", 3)])
def test_cross_entropy_is_scikit_learn_s_log_loss(f, K, reference, rng):
    z, t = rng.normal(size=(9, K)), np.eye(3)[np.arange(9) % 3, :K]
    expected = reference("sklearn.metrics").log_loss(t, activate(z, f))
    assert cross_entropy(z, t) == pytest.approx(expected)


def test_losses_by_hand_even_where_a_probability_rounds_to_0():
    assert cross_entropy(np.array([[-1000.0]]), np.ones((1, 1))) == 1000
    assert cross_entropy(np.array([[0, 1000.0]]), np.array([[1.0, 0]])) == 1000
    assert squared_error(np.array([[1.0, 2], [0, 0]]), np.array([[0.0, 0], [0, 1]])) == 1.5
