"""A convolutional network: filters, ReLU, max pooling, and a softmax over the classes.

Shapes: n images of h × w pixels, F filters of a × b weights, and feature maps of H × W cells.
As in every library, "convolution" slides the filter without flipping it.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput, as_classes, as_rows
from algos.core.params import Choice, Switch, Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.networks.adam import AT_REST, adam
from algos.parts.networks.image_cells import as_vectors, blocks, each_cell, patches_of, unblocked
from algos.parts.networks.minibatch import (
    Epochs,
    Progress,
    Rate,
    Scorer,
    assessed,
    even_batches,
    flat,
    most_probable,
    output_error,
    stops,
)
from algos.parts.networks.neurons import softmax, weighted_sum

PSEUDOCODE = """
start with random filters               # start
slide a filter: multiply and add        # slide
do so for every filter; keep positives  # maps
pool: keep each block's largest value   # pool
weigh the pooled values for each class  # classify
for each epoch, batch by batch
  move all weights down the gradient    # epoch
name the most probable class            # done
"""
POSITIONS, WITHIN_A_BLOCK = (0, 1), (1, 3)  # axes of a map, and of its `blocks`

Filters = Annotated[int, Whole("Filters", "How many patterns to look for.", 1, 32, evenly(1, 16))]
Size = Annotated[int, Whole("Filter size", "A filter's side, in pixels.", 1, 7, evenly(1, 5))]
Pooling = Annotated[
    str,
    Choice(
        "Pooling",
        "The blocks of a feature map from which only the largest value is kept.",
        {"pairs": "2 × 2 blocks", "whole": "The whole map", "none": "None"},
    ),
]
Shared = Annotated[bool, Switch("Share weights", "Off, each position has filters of its own.")]


class Pass(NamedTuple):
    patches: Floats  # (H, W, a × b, n): the pixels under the filter at each position
    sums: Floats  # (H, W, F, n)
    maps: Floats  # (H, W, F, n): the sums after ReLU
    pooled: Floats  # (blocks down, blocks across, F, n)
    flat: Floats  # (n, blocks × F)
    scores: Floats  # (n, K)
    probabilities: Floats  # (n, K)


@dataclass(frozen=True)
class ConvNet(Scorer):
    filters: Floats  # (1, 1, F, a × b) if shared, else (H, W, F, a × b)
    biases: Floats  # (1, 1, F, 1) if shared, else (H, W, F, 1)
    dense: Floats  # (blocks × F, K)
    offsets: Floats  # (K,)
    shape: tuple[int, ...]  # h, w
    window: tuple[int, int]  # a, b
    block: tuple[int, int]

    @property
    def weights(self) -> list[Floats]:
        return [self.filters, self.biases, self.dense, self.offsets]

    @property
    def shared(self) -> bool:
        return self.filters.shape[:2] == (1, 1)

    def at(self, r: int, c: int) -> tuple[Floats, Floats]:
        """The filters (F, a × b) and biases (F, 1) that act at one position."""
        place = (0, 0) if self.shared else (r, c)
        return self.filters[place], self.biases[place]

    def scores(self, images: Floats) -> Floats:
        """(n, K). A few images at a time, because their patches take far more room."""
        parts = np.array_split(images, min(len(images), 1 + images.size // 4096))
        return np.concatenate([forward(self, part).scores for part in parts])


def convolve(x: Floats, w: Floats, b: Floats) -> Floats:
    """Patches x (…, a × b, n), filters w (…, F, a × b), biases b (…, F, 1) -> z (…, F, n)

    The dots stand for nothing at one position, and for H, W at all positions.
    """
    return w @ x + b  # multiply each pixel by its weight, and add up


def relu(z: Floats) -> Floats:
    """(H, W, F, n) -> (H, W, F, n)"""
    return np.maximum(z, 0)


def max_pool(a: Floats, block: tuple[int, int]) -> Floats:
    """Each block's largest value. (H, W, F, n) -> (down, across, F, n)"""
    v: Floats = blocks(a, block).max(axis=WITHIN_A_BLOCK)
    return v


def forward(network: ConvNet, images: Floats) -> Pass:
    """Takes images (n, h, w), or the same as rows (n, h × w)."""
    x = patches_of(images, network.shape, network.window)
    z = convolve(x, network.filters, network.biases)
    a = relu(z)
    v = max_pool(a, network.block)
    s = weighted_sum(as_vectors(v), network.dense, network.offsets)
    return Pass(x, z, a, v, as_vectors(v), s, softmax(s))


def unpool(d_v: Floats, a: Floats, v: Floats, block: tuple[int, int]) -> Floats:
    """∂L/∂a (H, W, F, n) from ∂L/∂v (down, across, F, n), where v is the pooled a."""
    # Only a block's largest cell reached the output. Ties share.
    won = blocks(a, block) == each_cell(v)
    share = d_v / won.sum(axis=WITHIN_A_BLOCK)
    return unblocked(won * each_cell(share), a.shape)


def filter_gradients(d_z: Floats, x: Floats, shared: bool) -> tuple[Floats, Floats]:
    """∂L/∂z (H, W, F, n), patches x (H, W, a × b, n) -> ∂L/∂w, ∂L/∂b, shaped as w and b"""
    d_w, d_b = d_z @ x.swapaxes(2, 3), d_z.sum(axis=3, keepdims=True)
    if shared:  # the same weights acted at every position
        d_w = d_w.sum(axis=POSITIONS, keepdims=True)
        d_b = d_b.sum(axis=POSITIONS, keepdims=True)
    return d_w, d_b


def gradients(network: ConvNet, images: Floats, y: Ints) -> list[Floats]:
    """Of the mean cross-entropy L, in the order of `weights`. d_z is ∂L/∂z, and so on."""
    x, z, a, v, vectors, _, p = forward(network, images)
    d_s = output_error(p, y)
    d_v = (network.dense @ d_s.T).reshape(v.shape)
    d_z = unpool(d_v, a, v, network.block) * (z > 0)  # ReLU's slope
    d_w, d_b = filter_gradients(d_z, x, network.shared)
    return [d_w, d_b, vectors.T @ d_s, d_s.sum(axis=0)]


def random_network(
    shape: tuple[int, ...], K: int, F: int, size: int, pooling: str, shared: bool, rng: Generator
) -> ConvNet:
    """He initialisation. A filter is cut down to the image if it would not fit."""
    a, b = (min(size, side) for side in shape)
    H, W = shape[0] - a + 1, shape[1] - b + 1
    p, q = {"pairs": (min(2, H), min(2, W)), "whole": (H, W), "none": (1, 1)}[pooling]
    places, inputs = (1, 1) if shared else (H, W), -(-H // p) * -(-W // q) * F
    filters = rng.normal(0, np.sqrt(2 / (a * b)), (*places, a * b, F)).swapaxes(2, 3).copy()
    dense = rng.normal(0, np.sqrt(1 / inputs), (inputs, K))
    # A bias above zero lets ReLU pass a gradient from the start.
    biases = np.full((*places, F, 1), 0.1)
    return ConvNet(filters, biases, dense, np.zeros(K), shape, (a, b), (p, q))


class State(NamedTuple):
    network: ConvNet
    progress: Progress
    position: int | None = None  # of the sliding filter, counted row by row
    seen: Pass | None = None  # the example's, once it is complete


@checked
def cnn(
    images: Floats,
    y: Ints,
    rng: Generator,
    example: Floats | None = None,
    *,
    filters: Filters = 8,
    size: Size = 3,
    pooling: Pooling = "pairs",
    shared: Shared = True,
    epochs: Epochs = 15,
    rate: Rate = 0.02,
) -> Steps[State, ConvNet]:
    """Learn the classes y (n,) of images (n, h, w) whose pixels lie from about 0 to 1.

    Before that, one `example` (1, h, w), by default the first image, passes through step by step.
    """
    y = classes_of(images, y)
    shape, K, F = images.shape[1:], y.max() + 1, filters
    network = random_network(shape, K, F, size, pooling, shared, rng)
    progress = assessed(network.scores(images), y)
    yield "start", State(network, progress)

    image = images[:1] if example is None else example
    x = patches_of(image, network.shape, network.window)
    H, W = x.shape[:2]
    z, shown = np.zeros((H, W, F, 1)), pauses(H, W)
    for r, c in np.ndindex(H, W):
        w, b = network.at(r, c)
        z[r, c] = convolve(x[r, c], w, b)
        if r * W + c in shown:
            yield "slide", State(network, progress, r * W + c)

    a = relu(z)
    yield "maps", State(network, progress)

    v = max_pool(a, network.block)
    yield "pool", State(network, progress)

    s = weighted_sum(as_vectors(v), network.dense, network.offsets)
    p = softmax(s)
    seen = Pass(x, z, a, v, as_vectors(v), s, p)
    yield "classify", State(network, progress, seen=seen)

    theta, moments = flat(network.weights), AT_REST
    for _ in range(epochs):
        for rows in even_batches(len(y), rng):
            g = flat(gradients(network, images[rows], y[rows]))
            theta, moments = adam(theta, g, moments, rate)
            network.load(theta)
        s = network.scores(images)
        progress = assessed(s, y, progress.losses)
        yield "epoch", State(network, progress)

    wrong = float(np.mean(most_probable(s) != y))
    yield "done", State(network, progress._replace(wrong=wrong))
    return network


def classes_of(images: Floats, y: Ints) -> Ints:
    if images.ndim != 3 or images.size == 0:
        raise BadInput("The images must be an array of n images, h rows and w columns.")
    return as_classes(y, len(as_rows(images.reshape(len(images), -1))))


def pauses(H: int, W: int) -> list[int]:
    """Some positions in the first row, then the ends of some rows."""
    return stops(W, 6) + [(r + 1) * W - 1 for r in stops(H, 6)[1:]]
