"""Elman's recurrent network, trained by backpropagation through time.

Shapes: n sequences of T values, H hidden units and K classes. The class is read from the last
hidden state alone, so whatever matters must be carried there.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.core.checks import as_classes, as_rows
from algos.core.params import Real, Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.networks.adam import AT_REST, adam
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
start with random weights, and h = 0     # start
for t = 1 … T: h = tanh(x u + h W + b)   # read
weigh the last h for each class          # classify
for t = T … 1: pass the gradient back    # back
for each epoch, batch by batch
  do the same; move down the gradient    # epoch
name the most probable class             # done
"""
LONGEST_GRADIENT = 1.0
SHOWN_TIMES = 8
TIMES_AND_ROWS = ((0, 1), (0, 1))  # the axes that a product adds up over

Units = Annotated[int, Whole("Hidden units", "The size of the memory.", 1, 32, evenly(1, 16))]
Gain = Annotated[
    float,
    Real(
        "Starting gain",
        "W starts as a random orthogonal matrix times this: below 1 it shrinks the state at "
        "every step, above 1 it stretches it.",
        0,
        5,
        evenly(0, 3, 0.1),
    ),
]


@dataclass(frozen=True)
class Recurrent(Scorer):
    u: Floats  # (H,): from the input
    W: Floats  # (H, H): from the previous state
    b: Floats  # (H,)
    V: Floats  # (H, K): to the classes
    c: Floats  # (K,)

    @property
    def weights(self) -> list[Floats]:
        return [self.u, self.W, self.b, self.V, self.c]

    def scores(self, X: Floats) -> Floats:
        h = np.zeros((len(X), len(self.b)))
        for x in X.T:  # unlike `unroll`, it keeps no earlier state
            h = next_state(x, h, self.u, self.W, self.b)
        return weighted_sum(h, self.V, self.c)


class Pass(NamedTuple):
    """Sequences' way through the network and back. Time t is at index t, and 0 is the start."""

    states: Floats  # (1 + T, n, H)
    scores: Floats  # (n, K)
    error: Floats  # (n, K): ∂L/∂s
    deltas: Floats  # (1 + T, n, H): ∂L/∂h; left 0 at the start


def next_state(x: Floats, h: Floats, u: Floats, W: Floats, b: Floats) -> Floats:
    """One time's values x (n,), the state h (n, H) before it -> (n, H)"""
    return np.tanh(x[:, None] * u + h @ W + b)


def last_delta(error: Floats, V: Floats) -> Floats:
    """∂L/∂h at time T. error (n, K) is p − y; V (H, K) -> (n, H)"""
    return error @ V.T


def earlier_delta(delta: Floats, h: Floats, W: Floats) -> Floats:
    """∂L/∂h at time t − 1, from delta (n, H) and h (n, H) at time t. -> (n, H)"""
    return (delta * (1 - h**2)) @ W.T


def unroll(network: Recurrent, X: Floats, y: Ints) -> Pass:
    """Sequences X (n, T) of the classes y (n,), forward and then back through time."""
    u, W, b, V, c = network.weights
    n, T = X.shape
    h, delta = np.zeros((2, 1 + T, n, len(b)))
    for t in range(1, T + 1):
        h[t] = next_state(X[:, t - 1], h[t - 1], u, W, b)
    s = weighted_sum(h[T], V, c)
    error = output_error(softmax(s), y)
    delta[T] = last_delta(error, V)
    for t in range(T, 1, -1):
        delta[t - 1] = earlier_delta(delta[t], h[t], W)
    return Pass(h, s, error, delta)


def gradients(network: Recurrent, X: Floats, y: Ints) -> list[Floats]:
    """Of the mean cross-entropy L, in the order of `weights`. d_W is ∂L/∂W, and so on."""
    h, _, error, delta = unroll(network, X, y)
    d_z = delta[1:] * (1 - h[1:] ** 2)  # z is the sum inside tanh
    # The same weights act at every time, so their gradients add up.
    d_u = np.tensordot(X.T, d_z, TIMES_AND_ROWS)
    d_W = np.tensordot(h[:-1], d_z, TIMES_AND_ROWS)
    d_b = d_z.sum(axis=(0, 1))
    return [d_u, d_W, d_b, h[-1].T @ error, error.sum(axis=0)]


def clip(g: Floats) -> Floats:
    """Shortened if need be, so that one exploding gradient cannot swamp Adam's averages. (p,)"""
    length: float = np.hypot.reduce(g, initial=0)  # √Σg²
    return g * (LONGEST_GRADIENT / max(length, LONGEST_GRADIENT))


def random_network(H: int, K: int, gain: float, rng: Generator) -> Recurrent:
    W = gain * np.linalg.qr(rng.normal(size=(H, H))).Q
    V = rng.normal(0, 1 / np.sqrt(H), (H, K))
    return Recurrent(rng.normal(0, 0.5, H), W, np.zeros(H), V, np.zeros(K))


class State(NamedTuple):
    network: Recurrent
    progress: Progress
    t: int | None = None  # the time that the example has reached, from 0
    seen: Pass | None = None  # the example's, once it is complete


@checked
def rnn(
    X: Floats,
    y: Ints,
    rng: Generator,
    example: tuple[Floats, Ints] | None = None,
    *,
    units: Units = 8,
    gain: Gain = 0.8,
    epochs: Epochs = 20,
    rate: Rate = 0.02,
) -> Steps[State, Recurrent]:
    """Learn the classes y (n,) of the sequences X (n, T).

    Before that, one `example`, a sequence (1, T) and its class (1,), passes through step by step,
    and moves no weight. By default it is the first.
    """
    X = as_rows(X)
    y, T = as_classes(y, len(X)), X.shape[1]
    network = random_network(units, y.max() + 1, gain, rng)
    progress = assessed(network.scores(X), y)
    yield "start", State(network, progress)

    x, truth = example or (X[:1], y[:1])
    u, W, b, V, c = network.weights
    h, delta = np.zeros((2, 1 + T, 1, units))  # h[0] stays 0
    shown = stops(T, SHOWN_TIMES)
    for t in range(1, T + 1):
        h[t] = next_state(x[:, t - 1], h[t - 1], u, W, b)
        if t - 1 in shown:
            yield "read", State(network, progress, t - 1)

    s = weighted_sum(h[T], V, c)
    p = softmax(s)
    yield "classify", State(network, progress)

    error = output_error(p, truth)
    for t in range(T, 0, -1):
        if t == T:
            delta[t] = last_delta(error, V)
        else:
            delta[t] = earlier_delta(delta[t + 1], h[t + 1], W)
        if t - 1 in shown:
            seen = Pass(h, s, error, delta) if t == 1 else None
            yield "back", State(network, progress, t - 1, seen)

    theta, moments = flat(network.weights), AT_REST
    for _ in range(epochs):
        for rows in even_batches(len(y), rng):
            g = clip(flat(gradients(network, X[rows], y[rows])))
            theta, moments = adam(theta, g, moments, rate)
            network.load(theta)
        s = network.scores(X)
        progress = assessed(s, y, progress.losses)
        yield "epoch", State(network, progress)

    wrong = float(np.mean(most_probable(s) != y))
    yield "done", State(network, progress._replace(wrong=wrong))
    return network
