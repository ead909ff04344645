"""t-SNE: a map in which each row keeps the neighbours that it has in the data."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import BadInput, as_rows
from algos.core.params import Real, Whole, checked
from algos.core.steps import Steps
from algos.parts.neighbours.perplexity import widths
from algos.parts.numbers.distances import squared_distances

PSEUDOCODE = """
p: how likely each row is to pick another  # neighbours
scatter the rows on the map at random      # start
repeat
  q: the same on the map, with heavy tails # move
  pull where p > q, and push where p < q   # move
read the map                               # done
"""
EXAGGERATION, EARLY = 12, 100  # p is so many times larger for so many rounds, to gather clusters
EVERY = 10  # rounds to a step

Perplexity = Annotated[
    float,
    Real(
        "Perplexity",
        "Roughly, how many neighbours each row attends to.",
        1,
        200,
        (1, 2, 3, 5, 10, 20, 30, 50, 100),
    ),
]
Rounds = Annotated[
    int, Whole("Rounds", "Of gradient descent.", 1, 2000, (50, 100, 200, 400, 750, 1000))
]


class Map(NamedTuple):
    Y: Floats  # (n, 2)
    sigmas: Floats  # (n,)
    round: int = 0
    kl: float = 0.0
    Z: float = 0.0  # the sum of all pairs' closeness on the map


@checked
def tsne(
    X: ArrayLike, rng: Generator, *, perplexity: Perplexity = 30, rounds: Rounds = 400
) -> Steps[Map, Map]:
    """Map the rows of X (n, d). Every pair counts, so time and memory grow as n²."""
    X = as_rows(X)
    n = len(X)
    if perplexity >= n - 1:
        raise BadInput(f"A perplexity of {perplexity:g} takes more rows than the data's {n:,}.")
    D2 = squared_distances(X, X)
    sigmas = np.sqrt(widths(D2, perplexity) / 2)
    P = joint(conditional(D2, sigmas))
    Y = rng.normal(0, 1e-4, (n, 2))
    yield "neighbours", Map(Y, sigmas)

    W = closeness(Y)
    now = Map(Y, sigmas, 0, divergence(P, W), float(W.sum()))
    yield "start", now

    velocity, gains = np.zeros((n, 2)), np.ones((n, 2))
    exaggerated = EXAGGERATION * P
    for t in range(1, rounds + 1):
        early = t <= EARLY
        g = gradient(exaggerated if early else P, W, Y)
        rate = n / 4 / (EXAGGERATION if early else 1)  # a longer step would overshoot
        # A coordinate speeds up for as long as it keeps its direction.
        gains = np.where(g * velocity < 0, gains + 0.2, np.maximum(0.8 * gains, 0.01))
        velocity = (0.5 if early else 0.8) * velocity - rate * gains * g
        Y = Y + velocity
        W = closeness(Y)
        if t % EVERY == 0 or t == rounds:
            now = Map(Y, sigmas, t, divergence(P, W), float(W.sum()))
            yield "move", now

    yield "done", now
    return now


def conditional(D2: Floats, sigmas: Floats) -> Floats:
    """p(j | i) in row i, from squared distances (n, n) and each row's σ (n,). -> (n, n)"""
    exponents = -D2 / (2 * sigmas[:, None] ** 2)
    np.fill_diagonal(exponents, -np.inf)  # no row picks itself
    bells = np.exp(exponents - exponents.max(axis=1, keepdims=True))
    p: Floats = bells / bells.sum(axis=1, keepdims=True)
    return p


def joint(p: Floats) -> Floats:
    """P, the same in both directions and adding up to 1. (n, n) -> (n, n)"""
    return (p + p.T) / (2 * len(p))


def closeness(Y: Floats) -> Floats:
    """W = 1 / (1 + squared distance), of which Q is each pair's share. (n, 2) -> (n, n)"""
    W = 1 / (1 + squared_distances(Y, Y))
    np.fill_diagonal(W, 0)
    return W


def gradient(P: Floats, W: Floats, Y: Floats) -> Floats:
    """4 Σⱼ (p − q) w (yᵢ − yⱼ) for each i. P and W (n, n), Y (n, 2) -> (n, 2)"""
    pull = (P - W / W.sum()) * W
    g: Floats = 4 * (pull.sum(axis=1, keepdims=True) * Y - pull @ Y)
    return g


def divergence(P: Floats, W: Floats) -> float:
    """KL(P ‖ Q), which the descent lowers."""
    pairs = P > 1e-15
    return float(P[pairs] @ np.log(P[pairs] * W.sum() / W[pairs]))
