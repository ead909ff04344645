"""Arithmetic on numbers too small or too large for a float. Tables are (k, n)."""

import numpy as np

from algos.core.arrays import Floats

TINY = 1e-300


def finite_log(p: Floats) -> Floats:
    """ln p, with 0 taken as `TINY`."""
    return np.log(np.maximum(p, TINY))


def scaled_exp(logs: Floats) -> Floats:
    """exp(logs), with each column scaled to a largest of 1."""
    scaled: Floats = logs - logs.max(axis=0)
    # Below this, exp gives subnormal numbers, which are slow and add nothing to a sum of 1.
    return np.exp(np.maximum(scaled, -300, out=scaled), out=scaled)


def log_sum_exp(logs: Floats) -> Floats:
    """ln Σ exp(logs) down each column. -> (n,)"""
    total: Floats = np.log(scaled_exp(logs).sum(axis=0)) + logs.max(axis=0)
    return total


def scaled_inverse(values: Floats) -> Floats:
    """1 / values, with each column scaled to a largest of 1: beside a 0, the others get 0."""
    least = values.min(axis=0)
    inverse: Floats = np.divide(least, values, out=np.ones_like(values), where=values > 0)
    return inverse
