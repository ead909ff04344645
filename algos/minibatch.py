"""Adam, and the training that the convolutional and recurrent networks share."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Annotated, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.random import Generator

from algos.arrays import Floats, Ints
from algos.network import softmax
from algos.params import Real, Whole

MAX_EPOCHS = 200
Epochs = Annotated[
    int,
    Whole(
        "Epochs", "Passes through the training rows.", 1, MAX_EPOCHS, (1, 2, 5, 10, 15, 20, 30, 50)
    ),
]
Rate = Annotated[
    float,
    Real(
        "Learning rate",
        "About how far Adam moves each weight in one update.",
        0.0001,
        1,
        (0.001, 0.003, 0.01, 0.02, 0.03, 0.1, 0.3),
        advanced=True,
    ),
]
BATCH = 32


class Adam:
    """Kingma and Ba's rule: the gradient's running mean, over the root of its mean square."""

    # Arrays, which NumPy takes faster than numbers.
    BETA1, BETA2, EPSILON = np.array(0.9), np.array(0.999), np.array(1e-8 / math.sqrt(0.001))

    def __init__(self, size: int) -> None:
        self.t, self.total, self.squares = 0, np.zeros(size), np.zeros(size)

    def step(self, g: Floats, rate: float) -> Floats:
        # Decaying sums take fewer operations than means; the two weights turn them into means.
        self.t += 1
        self.total *= self.BETA1
        self.total += g
        self.squares *= self.BETA2
        self.squares += g * g
        first, second = 0.1 / (1 - 0.9**self.t), math.sqrt(0.001 / (1 - 0.999**self.t))
        step: Floats = self.total / (np.sqrt(self.squares) + self.EPSILON)
        step *= rate * first / second
        return step


class Scorer(Protocol):
    """A network that gives each class a score."""

    @property
    def weights(self) -> list[Floats]: ...

    def scores(self, X: Floats, /) -> Floats: ...

    def probabilities(self, X: Floats) -> Floats:
        return softmax(self.scores(X))

    def predict(self, X: Floats) -> Ints:
        classes: Ints = self.scores(X).argmax(axis=1)
        return classes


N = TypeVar("N", bound=Scorer)


def cross_entropy(scores: Floats, y: Ints) -> float:
    """The mean of −ln p(true class), finite even where p rounds to 0."""
    shifted = scores - scores.max(axis=1, keepdims=True)
    return float(np.mean(np.log(np.exp(shifted).sum(axis=1)) - shifted[np.arange(len(y)), y]))


def output_error(scores: Floats, y: Ints) -> Floats:
    """The gradient of `cross_entropy` with respect to the scores (n, K)."""
    error = softmax(scores)
    error[np.arange(len(y)), y] -= 1
    return error / len(y)


class Progress(NamedTuple):
    """On the training rows."""

    losses: list[float]  # at the start, then after each epoch
    wrong: float  # the share of them, at present


def training(
    network: N,
    gradients: Callable[[N, Floats, Ints], Sequence[Floats]],
    X: Floats,
    y: Ints,
    rate: float,
    rng: Generator,
) -> Iterator[Progress]:
    """The start, then each epoch of Adam's updates, which move the weights in place."""
    weights, losses = network.weights, []
    ends = [0, *accumulate(w.size for w in weights)]
    adam = Adam(ends[-1])
    while True:
        scores = network.scores(X)
        losses.append(cross_entropy(scores, y))
        yield Progress(losses, float(np.mean(scores.argmax(axis=1) != y)))

        for batch in np.array_split(rng.permutation(len(y)), -(-len(y) // BATCH)):
            g = np.concatenate(gradients(network, X[batch], y[batch]), axis=None)
            step = adam.step(g, rate)
            for w, (first, last) in zip(weights, pairwise(ends), strict=True):
                w -= step[first:last].reshape(w.shape)


def stops(count: int, most: int) -> list[int]:
    """All of 0 … count − 1, or `most` of them evenly spread, with both ends."""
    return [round(at) for at in np.linspace(0, count - 1, min(count, most)).tolist()]
