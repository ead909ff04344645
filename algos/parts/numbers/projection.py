"""Flat views of data that has many features, or none but distances."""

import numpy as np
from scipy.linalg import eigh

from algos.core.arrays import Floats
from algos.parts.numbers.scatter import Spread


def principal_plane(X: Floats) -> tuple[Floats, Floats]:
    """The two directions (2, d) of greatest variance in X (n, d), and each one's share of it."""
    C = covariance(X)
    variances, directions = top_two(C)
    return directions, variances / max(float(C.trace()), 1e-300)


def covariance(X: Floats) -> Floats:
    """The sample covariances (d, d) of the columns of X (n, d), dividing by n − 1."""
    C: Floats = Spread.of(X).scatter / max(len(X) - 1, 1)
    return C


def classical_scaling(D: Floats) -> Floats:
    """Points (n, 2) whose distances are as close to D (n, n) as a plane allows."""
    squared = D**2
    inner = -0.5 * (squared - squared.mean(axis=0) - squared.mean(axis=1)[:, None] + squared.mean())
    variances, directions = top_two(inner)
    points: Floats = directions.T * np.sqrt(variances)
    return points


def top_two(symmetric: Floats) -> tuple[Floats, Floats]:
    """The two largest eigenvalues, and their vectors as rows with the largest entry positive."""
    size = len(symmetric)
    values, vectors = eigh(symmetric, subset_by_index=(size - 2, size - 1))
    return np.maximum(values[::-1], 0), oriented(vectors.T[::-1])


def oriented(axes: Floats) -> Floats:
    """An axis has no sign of its own, so each row of (m, d) gets its largest entry positive."""
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    turned: Floats = axes * signs[:, None]
    return turned


def precision(X: Floats) -> Floats:
    """The inverse (d, d) of the covariances of X (n, d). A direction with no spread counts as 0."""
    C = covariance(X)
    spreads = np.sqrt(np.where(C.diagonal() > 0, C.diagonal(), 1))
    units = np.outer(spreads, spreads)
    inverse: Floats = np.linalg.pinv(C / units, 1e-10, hermitian=True) / units
    return inverse
