"""What keeps the power method quick and exact: many turns at once, and axes at right angles."""

import math

import numpy as np

from algos.core.arrays import Floats


def many_turns(C: Floats) -> Floats:
    """A high power of C: each squaring doubles the number of turns that it stands for."""
    power: Floats = C / trace(C)
    for _ in range(14):
        for _ in range(3):
            power = power.dot(power)
        power /= trace(power)
        if np.vdot(power, power) > 1 - 1e-10:  # 1 once a single direction is left
            break
    squared: Floats = power.dot(power)
    return squared


def trace(C: Floats) -> float:
    """Of a covariance matrix, the variance in all directions together."""
    return math.fsum(C.diagonal().tolist())


def has_variance(C: Floats, total: float) -> bool:
    return trace(C) > 1e-14 * total


def perpendicular(axes: Floats, v: Floats) -> Floats:
    """v, less its parts along the axes, at length 1."""
    rest = v - axes.dot(v).dot(axes)
    unit: Floats = rest / math.sqrt(rest.dot(rest))
    return unit


def upright(v: Floats) -> Floats:
    """An axis has no sign, so its largest entry is made positive."""
    largest = np.abs(v).round(9).argmax()  # rounding error must not settle a tie
    return -v if v[largest] < 0 else v


def between(u: Floats, v: Floats) -> float:
    """The angle between two axes, in degrees."""
    return math.degrees(math.acos(min(abs(float(u.dot(v))), 1)))
