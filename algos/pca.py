"""Principal component analysis by the power method: turn an axis until its variance is greatest."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats
from algos.checks import BadInput, as_rows
from algos.params import Whole, checked, evenly
from algos.scatter import blocks, centred
from algos.steps import Steps

PSEUDOCODE = """
centre the data; C = its covariances           # centre
for each component
  guess an axis v, at 90° to those found       # guess
  turn it: v = Cv / |Cv|                       # turn
  until it stops; take its variance from C     # found
compare the components' variances              # scree
project: scores = (x − mean) · axes            # project
reconstruct: mean + scores × axes              # reconstruct
"""

Components = Annotated[
    int, Whole("Components kept", "How many numbers stand for each row.", 1, 20, evenly(1, 10))
]

SHOWN_TURNS = 10  # after so many, or a turn of under a degree, the rest are taken at once
SCREE = 8  # so many components are found, even if fewer are kept


class Axes(NamedTuple):
    mean: Floats  # (d,)
    total: float  # the variance of all the features together
    axes: Floats  # (m, d): those found, as unit rows
    variances: Floats  # (m,)
    v: Floats  # (d,): the axis being turned
    variance: float = 0.0  # along v
    angle: float = 0.0  # by which this step turned v, in degrees
    kept: int = 0
    error: float = 0.0  # the summed squared distance from the rows to their reconstructions

    def scores(self, X: Floats) -> Floats:
        """(n, d) to (n, kept)."""
        scores: Floats = (X - self.mean) @ self.axes[: self.kept].T
        return scores

    def reconstructed(self, X: Floats) -> Floats:
        rebuilt: Floats = self.mean + self.scores(X) @ self.axes[: self.kept]
        return rebuilt

    @property
    def share(self) -> float:
        """Of the variance, in the components kept."""
        return min(float(self.variances[: self.kept].sum()) / self.total, 1.0)


@checked
def pca(X: ArrayLike, rng: Generator, *, components: Components = 1) -> Steps[Axes, Axes]:
    """The principal axes of X (n, d). At most d components are kept."""
    mean, deviations = centred(as_rows(X))
    d, n = deviations.shape
    C = deviations.dot(deviations.T) / max(n - 1, 1)
    if not (total := trace(C)) > 0:
        raise BadInput("The rows do not differ, so there is no variance to explain.")
    kept = min(components, d)
    state = Axes(mean, total, np.empty((0, d)), np.empty(0), np.zeros(d), kept=kept)
    yield "centre", state

    for _ in range(kept):
        v = perpendicular(state.axes, rng.normal(size=(d,)))
        state = state._replace(v=v, variance=along(C, v) * has_variance(C, state), angle=0.0)
        yield "guess", state

        for _ in range(SHOWN_TURNS if has_variance(C, state) else 0):
            v = perpendicular(state.axes, C.dot(v) / total)
            if (angle := between(v, state.v)) < 1:
                break
            state = state._replace(v=v, variance=along(C, v), angle=angle)
            yield "turn", state

        state, C = with_next_axis(state, C, state.v)
        yield "found", state

    while len(state.axes) < min(d, SCREE):
        state, C = with_next_axis(state, C, perpendicular(state.axes, rng.normal(size=(d,))))
    yield "scree", state

    axes = state.axes[:kept]
    scores = axes.dot(deviations)  # (kept, n)
    yield "project", state

    if state.share < 1 - 1e-14:
        missed = (deviations[:, i] - axes.T @ scores[:, i] for i in blocks(deviations.T))
        state = state._replace(error=sum(float(np.vdot(part, part)) for part in missed))
    yield "reconstruct", state
    return state


def with_next_axis(state: Axes, C: Floats, v: Floats) -> tuple[Axes, Floats]:
    """Turn v to its end and add it to the axes. What is left of C has no variance along it."""
    start, variance = v, 0.0
    if has_variance(C, state):
        v = perpendicular(state.axes, many_turns(C).dot(v))
        variance = along(C, v)
    if v[np.abs(v).round(9).argmax()] < 0:  # an axis has no sign; rounding must not settle a tie
        v = -v
    axes = np.concatenate([state.axes, v[None]])
    variances = np.array([*state.variances.tolist(), variance])
    found = Axes(
        state.mean, state.total, axes, variances, v, variance, between(v, start), state.kept
    )
    C = C - C.dot(v)[:, None] * v
    return found, C - v[:, None] * v.dot(C)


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


def has_variance(C: Floats, state: Axes) -> bool:
    return trace(C) > 1e-14 * state.total


def perpendicular(axes: Floats, v: Floats) -> Floats:
    """v, less its parts along the axes, at length 1."""
    rest = v - axes.dot(v).dot(axes)
    unit: Floats = rest / math.sqrt(rest.dot(rest))
    return unit


def along(C: Floats, v: Floats) -> float:
    return max(float(v.dot(C).dot(v)), 0.0)


def between(u: Floats, v: Floats) -> float:
    """The angle between two axes, in degrees."""
    return math.degrees(math.acos(min(abs(float(u.dot(v))), 1)))
