import math

import numpy as np
import pytest

from algos import record
from algos.parts.networks.minibatch import cross_entropy
from algos.rnn import clip, gradients, random_network, rnn, unroll
from tests.slopes import finite_differences


def drawn(T, H, gain, seed=0):
    rng = np.random.default_rng(seed)
    network = random_network(H, 3, gain, rng)
    network.b[:], network.c[:] = rng.normal(0, 0.3, H), rng.normal(size=3)
    return network, rng.normal(size=(5, T)), np.arange(5) % 3


@pytest.mark.parametrize(("T", "H", "gain"), [(1, 3, 0.8), (6, 1, 0.8), (6, 4, 0), (15, 4, 1.5)])
def test_gradients_match_finite_differences(T, H, gain):
    network, X, y = drawn(T, H, gain)
    expected = finite_differences(lambda: cross_entropy(network.scores(X), y), network.weights)
    for ours, theirs in zip(gradients(network, X, y), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-8, strict=True)


def test_the_forward_pass_matches_one_done_number_by_number():
    net, X, _ = drawn(7, 3, 1.2)
    for row, probabilities in zip(X, net.probabilities(X), strict=True):
        h = [0, 0, 0]
        for x in row:
            past = [sum(h[i] * net.W[i, j] for i in range(3)) for j in range(3)]
            h = [math.tanh(x * net.u[j] + past[j] + net.b[j]) for j in range(3)]
        powers = [math.exp(net.c[k] + sum(h[j] * net.V[j, k] for j in range(3))) for k in range(3)]
        np.testing.assert_allclose(probabilities, np.array(powers) / sum(powers), atol=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_a_step_back_scales_the_gradient_by_at_most_the_gain(seed):
    network, X, y = drawn(20, 6, 0.7, seed)
    deltas = unroll(network, X, y).deltas[:0:-1]
    lengths = np.linalg.norm(deltas, axis=2)
    assert (lengths[1:] / lengths[:-1] <= 0.7 + 1e-12).all()


@pytest.mark.parametrize("T", [1, 20])
def test_the_example_s_steps_add_up_to_the_unrolled_pass(T, rng):
    _, X, y = drawn(T, 3, 1)
    steps = record(rnn(X, y, rng, (X[2:3], y[2:3]), epochs=1)).steps
    *_, state = (step.state for step in steps if step.label == "back")
    for stepped, at_once in zip(state.seen, unroll(state.network, X[2:3], y[2:3]), strict=True):
        np.testing.assert_allclose(stepped, at_once, atol=1e-12, strict=True)


def test_clipping_shortens_a_long_gradient_and_leaves_a_short_one():
    for gain, shrink, long in ((3, 1, True), (0.5, 0.01, False)):
        network, X, y = drawn(30, 12, gain)
        network.V[:] *= shrink
        raw = np.concatenate(gradients(network, X, y), None)
        assert (np.linalg.norm(raw) > 1) == long
        np.testing.assert_allclose(clip(raw), raw / np.linalg.norm(raw) if long else raw)
