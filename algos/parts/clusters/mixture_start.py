"""What EM starts from: a first mixture, typed or not, and the least variances."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import BadInput, as_start, distinct_rows
from algos.parts.clusters.gaussians import Mixture
from algos.parts.clusters.starts import random_points


def variance_floor(X: Floats, share: float, shape: str) -> Floats:
    """A share of each feature's variance, or for circles of their mean. X (n, d) -> (d,)"""
    constant = X.min(axis=0) == X.max(axis=0)
    if constant.any():
        raise BadInput(
            f"Feature {constant.argmax() + 1} is constant, and a normal distribution needs spread."
        )
    floor: Floats = share * X.var(axis=0)
    return np.full_like(floor, floor.mean()) if shape == "spherical" else floor


def wide_mixture(X: Floats, k: int, means: ArrayLike | None, rng: Generator) -> Mixture:
    """Equal components as wide as the data, on the typed means or else on random points."""
    distinct_rows(X, k)
    wide = np.repeat(np.diag(np.asfortranarray(X).var(axis=0))[None], k, axis=0)
    centres = random_points(X, k, rng) if means is None else as_start(means, "means", k, X.shape[1])
    return Mixture(np.full(k, 1 / k), centres, wide)


def with_typed(mixture: Mixture, variances: ArrayLike | None, weights: ArrayLike | None) -> Mixture:
    k, d = mixture.means.shape
    if variances is not None:
        mixture = mixture._replace(covariances=typed_covariances(variances, k, d))
    if weights is not None:
        shares = np.array(weights, dtype=float).ravel()
        if len(shares) != k or shares.min() <= 0 or abs(shares.sum() - 1) > 0.011:
            raise BadInput(f"weights must be {k} positive numbers that add up to 1.")
        mixture = mixture._replace(weights=shares / shares.sum())
    return mixture


def typed_covariances(variances: ArrayLike, k: int, d: int) -> Floats:
    """(k, d, d) from one, d or d × d numbers per component."""
    typed = np.array(variances, dtype=float)
    if typed.size == k or (typed.ndim > 1 and len(typed) == k and typed.size == k * d):
        covariances: Floats = typed.reshape(k, -1, 1) * np.eye(d)
    elif typed.ndim > 1 and len(typed) == k and typed.size == k * d * d:
        covariances = typed.reshape(k, d, d)
    else:
        raise BadInput(
            f"variances needs {k} rows, each one variance, one per feature or a whole matrix."
        )
    symmetric = np.allclose(covariances, covariances.transpose(0, 2, 1))
    if not symmetric or np.linalg.eigvalsh(covariances).min() <= 0:
        raise BadInput("variances must be positive, and a matrix symmetric and positive definite.")
    return covariances
