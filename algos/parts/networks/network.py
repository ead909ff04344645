"""A fully connected network: its weights, and the passes forward and backward.

Layer l takes values[l] to values[l + 1], so values[0] is the input and values[-1] the output.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Annotated

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.core.params import Choice
from algos.parts.networks.neurons import (
    activate,
    cross_entropy,
    hidden_delta,
    output_delta,
    squared_error,
    weighted_sum,
)

Activation = Annotated[
    str,
    Choice(
        "Activation",
        "What a hidden unit does to its weighted sum.",
        {"tanh": "tanh", "relu": "ReLU", "sigmoid": "Sigmoid", "linear": "Linear: nothing"},
    ),
]


@dataclass(frozen=True)
class Network:
    theta: Floats  # all the weights, then all the biases, so that one operation updates them
    weights: list[Floats]  # each layer's (inputs, units); views of theta
    biases: list[Floats]  # each layer's (units,); views of theta
    functions: tuple[str, ...]  # each layer's
    squared: bool  # the loss is half the squared error, not cross-entropy

    @classmethod
    def empty(cls, sizes: Sequence[int], functions: tuple[str, ...], squared: bool) -> "Network":
        shapes = list(pairwise(sizes))
        ends = [0, *accumulate([*(a * b for a, b in shapes), *sizes[1:]])]
        theta = np.zeros(ends[-1])
        parts = [theta[first:last] for first, last in pairwise(ends)]
        weights = [part.reshape(shape) for part, shape in zip(parts, shapes, strict=False)]
        return cls(theta, weights, parts[len(shapes) :], functions, squared)

    @property
    def sizes(self) -> list[int]:
        return [len(self.weights[0]), *map(len, self.biases)]

    def holding(self, theta: Floats) -> "Network":
        """The same shape with other numbers: moved weights, or a gradient."""
        other = self.empty(self.sizes, self.functions, self.squared)
        other.theta[:] = theta
        return other

    def sums(self, layer: int, inputs: Floats) -> Floats:
        return weighted_sum(inputs, self.weights[layer], self.biases[layer])

    def loss(self, values: list[Floats], targets: Floats) -> float:
        """The mean over the rows."""
        if self.squared:
            return squared_error(values[-1], targets)
        return cross_entropy(self.sums(-1, values[-2]), targets)


def forward(network: Network, X: Floats) -> list[Floats]:
    """X (n, d) -> the values a (n, units) of the input and of each layer"""
    W, b, a = network.weights, network.biases, [X]
    for k, f in enumerate(network.functions):
        z = weighted_sum(a[k], W[k], b[k])
        a.append(activate(z, f))
    return a


def backward(network: Network, a: list[Floats], t: Floats) -> list[Floats]:
    """The values from `forward`, targets t (n, K) -> each layer's δ (n, units)"""
    W, f = network.weights, network.functions
    deltas = [output_delta(a[-1], t, f[-1], network.squared)]
    for k in reversed(range(1, len(W))):
        deltas.insert(0, hidden_delta(a[k], f[k - 1], W[k], deltas[0]))
    return deltas


def as_theta(layers: Iterable[tuple[Floats, Floats]]) -> Floats:
    """Each layer's (W, b), or their gradients, as one vector in the order of `theta`."""
    weights, biases = zip(*layers, strict=True)
    return np.concatenate(weights + biases, axis=None)


def random_network(
    sizes: Sequence[int], activation: str, output: str, squared: bool, rng: Generator
) -> Network:
    """He's range of weights for ReLU and Glorot's otherwise, to keep the values' spread."""
    network = Network.empty(sizes, (*[activation] * (len(sizes) - 2), output), squared)
    for W, b, function in zip(network.weights, network.biases, network.functions, strict=True):
        reach = np.sqrt(6 / (len(W) if function == "relu" else sum(W.shape)))
        W[:], b[:] = rng.uniform(-reach, reach, W.shape), rng.uniform(-0.3, 0.3, b.shape)
    return network


def class_targets(y: Ints, classes: int) -> Floats:
    """(n, 1) of 0 and 1 for two classes; otherwise (n, K), with a 1 in each row's own class."""
    return np.eye(classes)[y, 1 if classes == 2 else 0 :]


def class_probabilities(outputs: Floats) -> Floats:
    return np.hstack([1 - outputs, outputs]) if outputs.shape[1] == 1 else outputs
