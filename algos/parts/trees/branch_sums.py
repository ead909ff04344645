"""From the S sums that the search keeps of a branch's rows to the impurity formulas.

For classes the sums are the K classes' weights. For a response they are Σw, Σw·e and Σw·e², where
e is a row's distance from its node's mean, in the node's standard deviations.
"""

import numpy as np

from algos.core.arrays import Floats
from algos.parts.trees.impurity import (
    TIE,
    TINY,
    entropy,
    gain,
    gain_ratio,
    measure,
    weighted_impurity,
)


def shares(sums: Floats, criterion: str) -> tuple[Floats, Floats]:
    """From sums (S, ...): the weight (...), and the class shares (K, ...) or moments (2, ...)."""
    n, totals = (sums[0], sums[1:]) if criterion == "variance" else (sums.sum(axis=0), sums)
    return n, totals / (n + TINY)


def impurity_left(sums: Floats, criterion: str) -> Floats:
    """By splits whose branches have these sums. (S, B, ...) -> (...)"""
    n_b, p_b = shares(sums, criterion)
    I_b = measure(criterion)(p_b)
    return weighted_impurity(n_b, I_b)


def ratio_of(sums: Floats) -> Floats:
    """The gain ratio of splits that part some rows. (K, B, ...) -> (...)"""
    (_, p), (n_b, p_b) = shares(sums.sum(axis=1), "ratio"), shares(sums, "ratio")
    return gain_ratio(without_noise(gain(entropy(p), n_b, entropy(p_b))), n_b)


def without_noise(gains: Floats) -> Floats:
    """A small split information would blow up a gain that is only rounding."""
    return np.where(gains > TIE, gains, 0.0)
