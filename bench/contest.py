"""What a file in bench/steps/ describes, the data that it is given, and the terms of its check."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.testing import assert_allclose
from sklearn.metrics import pairwise_distances_argmin, pairwise_distances_argmin_min

APART = 2.5  # neighbouring classes' centres, in standard deviations


class Contest(NamedTuple):
    ours: Callable  # starts the algorithm's generator
    theirs: Sequence[Callable] = ()  # the reference's ways to the result; the fastest counts
    check: Callable | None = None  # given our result and theirs, fails unless they match
    stepped: Sequence[Callable] = ()  # its own ways to that result which also give every step


def overlapping(rows, features, seed=7):
    """Four unit normals on the corners of a square, which is turned to involve every feature.

    The best possible classifier gets 1 − Φ(APART / 2)² = 20% wrong, whatever the table's shape.
    """
    plane = np.linalg.qr(np.random.default_rng(0).normal(size=(features, 2)))[0].T
    centres = APART / 2 * np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]]) @ plane
    rng = np.random.default_rng(seed)
    y = rng.permutation(rows) % 4
    return centres[y] + rng.normal(size=(rows, features)), y


def overlap(X, y):
    """The share of rows that are nearer to another class's mean than to their own."""
    means = [X[y == c].mean(axis=0) for c in np.unique(y)]
    return np.mean(pairwise_distances_argmin(X, np.array(means)) != y)


def response(X, y):
    """A number to predict, which the features explain in part."""
    return X @ np.linspace(1, 0, X.shape[1]) + y


def same(ours, theirs, within=1e-6):
    """Values that should agree but for rounding, or a solver's tolerance."""
    assert_allclose(ours, theirs, rtol=within, atol=within, equal_nan=False)


def as_good(ours, theirs, within=0.02):
    """Losses of results that chance, ties or a stopping rule can set a little apart."""
    assert_allclose(ours, theirs, rtol=within, equal_nan=False)


def same_probabilities(X, within=1e-6):
    """The check for two classifiers."""
    return lambda ours, theirs: same(ours.probabilities(X), theirs.predict_proba(X), within)


def squared_error(X, centres):
    return (pairwise_distances_argmin_min(X, centres)[1] ** 2).sum()


def splits(fold):
    """Each row's fold as scikit-learn's `cv`, so that both sides hold out the same rows."""
    return [(np.flatnonzero(fold != f), np.flatnonzero(fold == f)) for f in np.unique(fold)]
