"""Clusters that weigh their points: shares without underflow, and each one's widest axis."""

import numpy as np

from algos.core.arrays import Floats
from algos.parts.numbers.distances import distances


def in_proportion_to_exp(logs: Floats) -> Floats:
    """exp(logs) (k, n), scaled so that each column adds up to 1. No share is quite 0."""
    shares: Floats = np.exp(np.maximum(logs - logs.max(axis=0), -300))
    shares /= shares.sum(axis=0)
    return shares


def widest_axes(X: Floats, weights: Floats, means: Floats) -> tuple[Floats, Floats]:
    """Each weighted cluster's greatest variance (k,) and its direction (k, d).

    Power iteration from the point that adds most to the spread needs no d × d covariance.
    """
    X, means = X - means[0], means - means[0]
    weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
    axes = X[(weights * distances(means, X, "squared")).argmax(axis=1)] - means
    for _ in range(12):
        axes /= np.maximum(np.abs(axes).max(axis=1, keepdims=True), 1e-300)
        axes /= np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1)
        unit, along = axes, axes @ X.T - (axes * means).sum(axis=1, keepdims=True)
        axes = (weights * along) @ X
    return (weights * along**2).sum(axis=1), unit
