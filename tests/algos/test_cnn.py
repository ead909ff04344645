from itertools import product

import numpy as np
import pytest
from scipy.signal import correlate2d

from algos import BadInput, fit, record
from algos.cnn import cnn, forward, gradients, random_network
from algos.parts.networks.adam import AT_REST, adam
from algos.parts.networks.image_cells import placed
from algos.parts.networks.minibatch import cross_entropy
from tests.slopes import finite_differences


@pytest.mark.parametrize(
    ("shape", "pooling", "shared"),
    list(product([(6, 6), (5, 7), (1, 5), (2, 2)], ["pairs", "whole", "none"], [True, False])),
)
def test_gradients_match_finite_differences(shape, pooling, shared, rng):
    images, y = rng.normal(size=(5, *shape)), np.arange(5) % 3
    network = random_network(shape, 3, 2, 3, pooling, shared, rng)
    expected = finite_differences(lambda: cross_entropy(network.scores(images), y), network.weights)
    for ours, theirs in zip(gradients(network, images, y), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-8, strict=True)


def test_cells_that_tie_in_a_block_count_once(rng):
    images, y = np.zeros((2, 6, 6)), np.array([0, 0])
    network = random_network((6, 6), 2, 2, 3, "pairs", True, rng)
    (expected,) = finite_differences(
        lambda: cross_entropy(network.scores(images), y), [network.biases]
    )
    np.testing.assert_allclose(gradients(network, images, y)[1], expected, atol=1e-8)


def test_the_forward_pass_matches_scipy_and_pooling_by_hand(rng):
    images = rng.normal(size=(3, 7, 8))
    network = random_network((7, 8), 4, 2, 3, "pairs", True, rng)
    for image, scores in zip(images, network.scores(images), strict=True):
        kernels = network.filters[0, 0].reshape(2, 3, 3)
        maps = [np.maximum(correlate2d(image, k, "valid") + 0.1, 0) for k in kernels]
        pooled = [m[r : r + 2, c : c + 2].max() for r in (0, 2, 4) for c in (0, 2, 4) for m in maps]
        np.testing.assert_allclose(scores, pooled @ network.dense, atol=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_moving_an_image_moves_its_maps_only_if_weights_are_shared(seed):
    rng = np.random.default_rng(seed)
    image = np.pad(rng.random((1, 3, 3)), ((0, 0), (2, 4), (2, 4)))
    for shared in (True, False):
        network = random_network((9, 9), 2, 3, 3, "whole", shared, rng)
        here, there = (forward(network, np.roll(image, by, (1, 2))) for by in ((0, 0), (1, 2)))
        assert np.allclose(np.roll(here.maps, (1, 2), (0, 1)), there.maps) == shared
        assert np.allclose(here.scores, there.scores) == shared


def test_adam_matches_scikit_learn(reference, rng):
    ours, theirs = np.ones(4), np.ones(4)
    moments = AT_REST
    other = reference("sklearn.neural_network._stochastic_optimizers").AdamOptimizer([theirs], 0.02)
    for gradient in rng.normal(size=(50, 4)):
        ours, moments = adam(ours, gradient, moments, 0.02)
        other.update_params([theirs], [gradient])
    np.testing.assert_allclose(ours, theirs, atol=1e-12)


@pytest.mark.parametrize("shared", [True, False])
def test_the_example_s_steps_add_up_to_the_forward_pass(shared, rng):
    images, example = rng.normal(size=(4, 5, 7)), rng.normal(size=(1, 5, 7))
    steps = record(cnn(images, np.arange(4) % 2, rng, example, shared=shared, epochs=1)).steps
    (state,) = (step.state for step in steps if step.label == "classify")
    for stepped, at_once in zip(state.seen, forward(state.network, example), strict=True):
        np.testing.assert_allclose(stepped, at_once, atol=1e-12, strict=True)


def test_placing_keeps_each_image_whole(rng):
    images = rng.uniform(1, 2, (200, 3, 3))
    sheets = placed(images, 2, rng)
    assert np.array_equal(sheets[sheets > 0], images.ravel())
    assert len({np.flatnonzero(sheet)[0] for sheet in sheets}) == 9


def test_rows_that_are_not_images_are_refused(rng):
    with pytest.raises(BadInput, match="images"):
        fit(cnn(np.ones((2, 4)), np.arange(2), rng))
