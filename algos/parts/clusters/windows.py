"""Mean shift's windows: where they start, how wide they usually are, and guards on rounding."""

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.core.radius import tidy
from algos.parts.neighbours.nearest_rows import blocks
from algos.parts.numbers.distances import distances


def starting_rows(X: Floats, h: float, windows: int, rng: Generator) -> tuple[Ints, Ints]:
    """The rows that get a window, and each row's window. None is more than h from its own."""
    if len(X) <= windows:
        return np.arange(len(X)), np.arange(len(X))
    sample = rng.choice(len(X), windows, replace=False)
    own, gap = closest(X, X[sample])
    remote = np.flatnonzero(gap > h)
    own[remote] = windows + np.arange(len(remote))
    return np.concatenate([sample, remote]), own


def usual_bandwidth(X: Floats, kernel: str) -> float:
    """Half as much for a Gaussian window, whose weight reaches beyond h."""
    radius, _ = usual_radius(X)
    return tidy(radius if kernel == "flat" else radius / 2)


def usual_radius(X: Floats) -> tuple[float, bool]:
    """The median radius that holds a fifth of the points, and whether the rule could be used."""
    some = X[np.linspace(0, len(X) - 1, min(len(X), 500)).astype(int)]
    D = np.sort(distances(some, some))
    fifth = min(len(D) - 1, max(2, len(D) // 5))
    radius = float(np.median(D[:, fifth]))  # holds a fifth of the points
    if radius == 0:  # most rows are repeats
        return float(D[D > 0].min()) / 2 if D.any() else 1.0, False
    return radius, len(D) >= 10


def closest(X: Floats, to: Floats) -> tuple[Ints, Floats]:
    """For each row of X, the nearest row of `to` and its distance."""
    index, gap = np.empty(len(X), np.intp), np.empty(len(X))
    for block in blocks(len(X), len(to)):
        D = distances(X[block], to)
        index[block], gap[block] = D.argmin(axis=1), D.min(axis=1)
    return index, gap


def decay(x: Floats) -> Floats:
    """exp(−x), but 0 below 1e-200, since underflow is slow."""
    small: Floats = np.exp(-np.minimum(x, 460))
    small[x > 460] = 0
    return small


def lengths(moves: Floats, h: float) -> Floats:
    """Of each move (m, d); 0 if it reaches the same mean again, but for rounding."""
    length = np.linalg.norm(moves, axis=1)
    return np.where(length < 1e-9 * h, 0, length)
