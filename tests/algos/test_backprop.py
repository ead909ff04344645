import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.backprop import backprop
from algos.parts.networks.network import as_theta, backward, class_targets, forward
from algos.parts.networks.neurons import gradients
from tests.helpers import clumps

BOOK = ((0.2, 0.4, -0.5, -0.4), (-0.3, 0.1, 0.2, 0.2), (-0.3, -0.2, 0.1))
X, Y = [[1, 0, 1], [0, 1, 0]], [1, 0]


def test_han_and_kamber_s_example(rng):
    done = record(backprop(X, Y, rng, weights=BOOK, loss="squared", rate=0.9))
    last, new = done.steps[-1].state, done.result.network
    assert np.hstack(last.values[1:])[0] == pytest.approx([0.332, 0.525, 0.474], abs=5e-4)
    assert -np.hstack(last.deltas)[0] == pytest.approx([-0.0087, -0.0065, 0.1311], abs=1e-4)
    assert new.theta == pytest.approx(
        [0.192, -0.306, 0.4, 0.1, -0.508, 0.194, -0.261, -0.138, -0.408, 0.194, 0.218], abs=5e-4
    )


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid", "linear"])
@pytest.mark.parametrize("loss", ["entropy", "squared"])
@pytest.mark.parametrize("k", [2, 3])
def test_the_gradient_is_the_batch_one_and_a_small_step_gains_its_square(activation, loss, k, rng):
    rows, y = clumps(k, k=k)
    settings = {"activation": activation, "loss": loss, "layers": 3, "units": 4, "rate": 1e-7}
    last = record(backprop(rows / 3, y, rng, example=5, **settings)).steps[-1].state
    network, target = last.network, class_targets(y[[4]], k)
    values = forward(network, rows[[4]] / 3)
    g = as_theta(map(gradients, values, backward(network, values, target)))
    assert last.gradient.theta == pytest.approx(g)
    gained = (network.loss(values, target) - last.loss) / 1e-7
    assert gained == pytest.approx(g @ g, rel=1e-4)


def test_typed_weights_give_the_shape(rng):
    deep = ((1, 2, 3, 4), (1, 0), (2, 0), (1, 1, 0))
    assert fit(backprop(X, Y, rng, weights=deep)).network.sizes == [3, 1, 2, 1]


@pytest.mark.parametrize("weights", [BOOK[1:], BOOK[:2], ((1,),), ((1, 2, 3), *BOOK[1:])])
def test_weights_that_make_no_network_are_refused(weights, rng):
    with pytest.raises(BadInput, match="a row for each unit"):
        fit(backprop(X, Y, rng, weights=weights))
