"""How mixed a node's rows are, and how much a split sorts them.

Each formula works down the first axis, over K classes or B branches. Any further axes hold more
nodes or more splits, so that one call scores them all.
"""

from collections.abc import Callable

import numpy as np

from algos.core.arrays import Floats

TINY = 1e-300  # keeps 0 log 0 and 0 / 0 at 0
TIE = 1e-12  # sums taken in another order differ in the last digits, which must not decide a tie


def entropy(p: Floats) -> Floats:
    """From each class's share of the rows. p (K, ...) -> (...)"""
    bits: Floats = -(p * np.log2(p + TINY)).sum(axis=0)
    return bits


def gini(p: Floats) -> Floats:
    """The chance that two rows drawn at random differ in class. p (K, ...) -> (...)"""
    same_class: Floats = (p**2).sum(axis=0)
    return 1 - same_class


def misclassification(p: Floats) -> Floats:
    """The share of the rows that are not of the commonest class. p (K, ...) -> (...)"""
    right: Floats = p.max(axis=0)
    return 1 - right


def variance(moments: Floats) -> Floats:
    """From the means of y and of y². moments (2, ...) -> (...)"""
    mean: Floats = moments[0]
    mean_of_squares: Floats = moments[1]
    return mean_of_squares - mean**2


def weighted_impurity(n_b: Floats, I_b: Floats) -> Floats:
    """What a split leaves, from its branches' sizes and impurities. Both (B, ...) -> (...)"""
    after: Floats = (n_b * I_b).sum(axis=0) / n_b.sum(axis=0)
    return after


def gain(before: Floats, n_b: Floats, I_b: Floats) -> Floats:
    """What a split takes off its node's impurity. before (...), n_b and I_b (B, ...) -> (...)"""
    return before - weighted_impurity(n_b, I_b)


def gain_ratio(gains: Floats, n_b: Floats) -> Floats:
    """C4.5's score, which holds many branches against a split. gains (...), n_b (B, ...)"""
    split_information = entropy(n_b / n_b.sum(axis=0))
    return gains / split_information


def measure(criterion: str) -> Callable[[Floats], Floats]:
    """The impurity that a criterion lowers. ID3's gain and C4.5's ratio use entropy."""
    others = {"gini": gini, "variance": variance, "error": misclassification}
    return others.get(criterion, entropy)
