"""Kingma and Ba's Adam, in the form of their section 2 that scikit-learn uses too."""

from math import sqrt

import numpy as np

from algos.core.arrays import Floats

Moments = tuple[Floats | float, Floats | float, int]  # m, v and the number of updates
AT_REST: Moments = (0.0, 0.0, 0)


def adam(theta: Floats, g: Floats, moments: Moments, rate: float) -> tuple[Floats, Moments]:
    """One update of the weights theta (p,), whose gradient is g (p,). -> theta, moments"""
    m, v, t = moments
    m, v, t = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g, t + 1
    eta = rate * sqrt(1 - 0.999**t) / (1 - 0.9**t)  # m, v began at 0
    return theta - eta * m / (np.sqrt(v) + 1e-8), (m, v, t)
