"""Mixtures of normal distributions: their densities, and keeping them from collapsing."""

from typing import NamedTuple

import numpy as np

from algos.core.arrays import Floats, Mask, runs


class Mixture(NamedTuple):
    weights: Floats  # (k,)
    means: Floats  # (k, d)
    covariances: Floats  # (k, d, d)


def blocks(Xt: Floats, k: int) -> list[slice]:
    """Runs of points so short that their deviations from k means take little memory."""
    d, n = Xt.shape
    size = min(max(2**19 // (k * d), 256), 8192)
    return runs(n, size)


def mahalanobis(Xt: Floats, mixture: Mixture) -> tuple[Floats, Floats]:
    """Squared Mahalanobis distances (k, n), and the log of each √((2π)ᵈ |Σ|), shape (k,).

    The points come as Xt (d, n), a feature to a row, so that every pass reads memory in order.
    """
    roots = np.linalg.cholesky(mixture.covariances)
    squared = np.empty((len(roots), Xt.shape[1]))
    whitening, means = np.linalg.inv(roots), mixture.means[:, :, None]
    for block in blocks(Xt, len(roots)):
        z = whitening @ (Xt[:, block] - means)  # (k, d, points)
        np.einsum("kdn,kdn->kn", z, z, out=squared[:, block])
    log_root = np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
    return squared, log_root + len(Xt) / 2 * np.log(2 * np.pi)


def log_normal(X: Floats, mixture: Mixture) -> Floats:
    """ln N(x | μ, Σ) for each component and each row of X (n, d). -> (k, n)"""
    log, log_volume = mahalanobis(X.T, mixture)
    log *= -0.5
    log -= log_volume[:, None]
    return log


def unless_empty(r: Floats, fitted: Mixture, before: Mixture) -> Mixture:
    """A component with no share r (k, n) has nothing to learn from, and stays where it was."""
    used = r.sum(axis=1) > 1e-100
    means = np.where(used[:, None], fitted.means, before.means)
    covariances = np.where(used[:, None, None], fitted.covariances, before.covariances)
    return Mixture(fitted.weights, means, covariances)


def widened(mixture: Mixture, floor: Floats) -> tuple[Mixture, Mask]:
    """The likeliest covariances that are no narrower than `floor` (d,).

    Raising only what is too narrow, rather than adding to every variance, keeps the M-step a
    true maximum. Also returns which components (k,) were raised.
    """
    covariances = mixture.covariances
    k, d = mixture.means.shape
    unit = np.sqrt(floor) * np.sqrt(floor)[:, None]
    if is_positive_definite(covariances / unit - np.eye(d)):
        return mixture, np.zeros(k, bool)
    widths, axes = np.linalg.eigh(covariances / unit)
    floored = widths[:, 0] < 1
    if floored.any():
        raised = (axes * np.maximum(widths, 1)[:, None]) @ axes.transpose(0, 2, 1) * unit
        covariances = np.where(floored[:, None, None], raised, covariances)
    return Mixture(mixture.weights, mixture.means, covariances), floored


def is_positive_definite(matrices: Floats) -> bool:
    """Cholesky's factorisation tells this in a tenth of the time that eigenvalues take."""
    try:
        np.linalg.cholesky(matrices)
    except np.linalg.LinAlgError:
        return False
    return True


def free_parameters(k: int, d: int, shape: str) -> int:
    matrix = d * (d + 1) // 2
    spread = {"full": k * matrix, "tied": matrix, "diagonal": k * d, "spherical": k}[shape]
    return (k - 1) + k * d + spread


def bic(log_likelihood: float, n: int, k: int, d: int, shape: str) -> float:
    """The Bayesian information criterion; lower is better."""
    return float(free_parameters(k, d, shape) * np.log(n) - 2 * log_likelihood)
