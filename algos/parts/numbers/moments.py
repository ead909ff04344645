"""The mean and the spread of a group of rows, exact for a feature that is constant among them."""

import numpy as np

from algos.core.arrays import Floats

FROM_THE_TOP = np.zeros(1, np.intp)


def mean(points: Floats) -> Floats:
    """points (m, d) -> (d,)"""
    first: Floats = points[0]  # so that a constant stays exact
    return first + column_sums(points - first) / len(points)


def variances(points: Floats) -> Floats:
    """Each feature's variance, over m. points (m, d) -> (d,)"""
    return column_sums((points - mean(points)) ** 2) / len(points)


def scatter(points: Floats, mu: Floats) -> Floats:
    """The sum of (x − μ)(x − μ)ᵀ. points (m, d), mu (d,) -> (d, d)"""
    deviations = points - mu
    return deviations.T @ deviations


def column_sums(table: Floats) -> Floats:
    """sum(axis=0), which NumPy does several times slower on a narrow table."""
    sums: Floats = np.add.reduceat(table, FROM_THE_TOP)[0]
    return sums
