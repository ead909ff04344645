"""Exponentials, and logarithms of their shares, that neither overflow nor underflow."""

import numpy as np

from algos.core.arrays import Floats

MOST = 300.0  # far below −MOST, exp gives subnormal numbers, which are slow and add nothing


def safe_exp(x: Floats) -> Floats:
    held: Floats = x.clip(-MOST, MOST)
    return np.exp(held, out=held)


def ln_sigmoid(z: Floats) -> Floats:
    """ln(1 / (1 + e^−z)), in any shape."""
    logs: Floats = np.minimum(z, 0) - np.log1p(safe_exp(-np.abs(z)))
    return logs


def ln_softmax(z: Floats) -> Floats:
    """The log of exp(z) as a share of its column. (K, n) -> (K, n)"""
    logs: Floats = z - z.max(axis=0)
    logs -= np.log(np.exp(logs).sum(axis=0))
    return logs
