"""A hidden Markov model's parameters, and its states' normal densities along a sequence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import BadInput, as_rows
from algos.parts.clusters.gaussians import Mixture, log_normal
from algos.parts.numbers.underflow import scaled_exp


class Chain(NamedTuple):
    initial: Floats  # (k,)
    transitions: Floats  # (k, k): from the row's state to the column's
    emissions: Mixture  # each state's normal; its weights are the states' shares of the time


def as_sequence(values: ArrayLike) -> Floats:
    """(n,) -> (n, 1)"""
    if np.ndim(values) != 1 or np.size(values) < 2:
        raise BadInput("A hidden Markov model needs one column with at least two values.")
    return as_rows(np.reshape(values, (-1, 1)))


def as_normals(gamma: Floats, means: Floats, variances: Floats) -> Mixture:
    """From the states' probabilities (n, k), means (k,) and variances (k,)."""
    return Mixture(gamma.mean(axis=0), means[:, None], variances[:, None, None])


def log_densities(x: Floats, chain: Chain) -> Floats:
    """ln b: each state's log-density at each value. x (n,) -> (n, k)"""
    return log_normal(x[:, None], chain.emissions).T


def densities(x: Floats, chain: Chain) -> tuple[Floats, float]:
    """b (n, k) with each row scaled to a largest of 1, and what that takes off ln P(x)."""
    logs = log_densities(x, chain).T
    return np.ascontiguousarray(scaled_exp(logs).T), float(logs.max(axis=0).sum())
