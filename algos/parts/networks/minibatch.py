"""Batches of rows, and what else the convolutional and recurrent networks share."""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple, Protocol

import numpy as np
from numpy.random import Generator
from scipy.special import log_softmax

from algos.core.arrays import Floats, Ints
from algos.core.params import Real, Whole
from algos.parts.networks.neurons import softmax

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


class Scorer(Protocol):
    """A network that gives each class a score."""

    @property
    def weights(self) -> list[Floats]: ...

    def scores(self, X: Floats, /) -> Floats: ...

    def probabilities(self, X: Floats) -> Floats:
        return softmax(self.scores(X))

    def predict(self, X: Floats) -> Ints:
        return most_probable(self.scores(X))

    def load(self, theta: Floats) -> None:
        """Take all its weights from one vector, in the order of `flat(self.weights)`."""
        first = 0
        for w in self.weights:
            w[...] = theta[first : first + w.size].reshape(w.shape)
            first += w.size


def flat(parts: Sequence[Floats]) -> Floats:
    return np.concatenate(parts, axis=None)


def most_probable(s: Floats) -> Ints:
    """Scores (n, K) -> classes (n,)"""
    y_hat: Ints = s.argmax(axis=1)  # the largest s has the largest p
    return y_hat


def cross_entropy(s: Floats, y: Ints) -> float:
    """The mean of −ln p(true class), even where p rounds to 0. Scores (n, K), classes (n,)"""
    ln_p = log_softmax(s, axis=1)
    return float(np.mean(-ln_p[np.arange(len(y)), y]))


def output_error(p: Floats, y: Ints) -> Floats:
    """∂L/∂s, for the mean cross-entropy L. Probabilities (n, K), classes (n,) -> (n, K)"""
    is_true = y[:, None] == np.arange(p.shape[1])
    error: Floats = (p - is_true) / len(y)
    return error


class Progress(NamedTuple):
    """On the training rows."""

    losses: list[float]  # at the start, then after each epoch
    wrong: float  # the share of them, at present


def assessed(s: Floats, y: Ints, earlier: Sequence[float] = ()) -> Progress:
    """From the scores (n, K) of the training rows, and the losses so far."""
    return Progress([*earlier, cross_entropy(s, y)], float(np.mean(most_probable(s) != y)))


def even_batches(n: int, rng: Generator) -> list[Ints]:
    """The rows in a random order, in batches as alike in size as can be."""
    return np.array_split(rng.permutation(n), -(-n // BATCH))


def shuffled_batches(
    X: Floats, T: Floats, size: int, rng: Generator
) -> Iterator[tuple[Floats, Floats]]:
    """The rows and their targets in a random order, `size` at a time; the last may have fewer."""
    order = rng.permutation(len(X))
    X, T = X.take(order, axis=0), T.take(order, axis=0)
    for first in range(0, len(X), size):
        yield X[first : first + size], T[first : first + size]


def stops(count: int, most: int) -> list[int]:
    """All of 0 … count − 1, or `most` of them evenly spread, with both ends."""
    return [round(at) for at in np.linspace(0, count - 1, min(count, most)).tolist()]
