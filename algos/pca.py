"""Principal component analysis by the power method: turn an axis until its variance is greatest."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.linalg import norm

from algos.core.arrays import Floats
from algos.core.checks import BadInput, as_rows
from algos.core.params import Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.numbers.power_method import (
    between,
    has_variance,
    many_turns,
    perpendicular,
    trace,
    upright,
)
from algos.parts.numbers.scatter import blocks, centred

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
    share: float = 0.0  # of the variance, in the kept components found so far

    def scores(self, X: Floats) -> Floats:
        """(n, d) to (n, kept)."""
        return project(X - self.mean, self.axes[: self.kept])

    def reconstructed(self, X: Floats) -> Floats:
        return self.mean + reconstruct(self.scores(X), self.axes[: self.kept])


@checked
def pca(X: ArrayLike, rng: Generator, *, components: Components = 1) -> Steps[Axes, Axes]:
    """The principal axes of X (n, d). At most d components are kept."""
    mean, by_feature = centred(as_rows(X))
    gaps = by_feature.T  # x − mean, (n, d)
    C = covariance(gaps)
    d, total = len(C), trace(C)
    if not total > 0:
        raise BadInput("The rows do not differ, so there is no variance to explain.")
    m = min(components, d)
    none = np.empty((0, d)), np.empty(0)
    state = Axes(mean, total, *none, np.zeros(d), kept=m)
    yield "centre", state

    for _ in range(m):
        v = perpendicular(state.axes, rng.normal(size=(d,)))
        left = has_variance(C, total)
        variance = variance_along(C, v) if left else 0.0
        state = state._replace(v=v, variance=variance, angle=0.0)
        yield "guess", state

        for _ in range(SHOWN_TURNS if left else 0):
            v = perpendicular(state.axes, turn(C, v))
            angle = between(v, state.v)
            if angle < 1:  # in degrees
                break
            variance = variance_along(C, v)
            state = state._replace(v=v, variance=variance, angle=angle)
            yield "turn", state

        state = with_next_axis(state, C, state.v)
        C = deflate(C, state.variance, state.v)
        state = state._replace(share=share_of(state.variances, total))
        yield "found", state

    while len(state.axes) < min(d, SCREE):
        v = perpendicular(state.axes, rng.normal(size=(d,)))
        state = with_next_axis(state, C, v)
        C = deflate(C, state.variance, state.v)
    share = share_of(state.variances[:m], total)
    state = state._replace(share=share)
    yield "scree", state

    V = state.axes[:m]
    z = project(gaps, V)
    yield "project", state

    error = 0.0
    if share < 1 - 1e-14:  # or else all is rounding
        for rows in blocks(gaps):
            missed = gaps[rows] - reconstruct(z[rows], V)
            error += float((missed**2).sum())
    state = state._replace(error=error)
    yield "reconstruct", state
    return state


def with_next_axis(state: Axes, C: Floats, guess: Floats) -> Axes:
    """Turn a guess to its end, and add it to the axes."""
    v, variance = guess, 0.0
    if has_variance(C, state.total):
        v = turn(many_turns(C), v)  # now C v = λ v
        v = perpendicular(state.axes, v)
        variance = variance_along(C, v)  # λ
    v = upright(v)
    return state._replace(
        axes=np.concatenate([state.axes, [v]]),
        variances=np.append(state.variances, variance),
        v=v,
        variance=variance,
        angle=between(v, guess),
    )


def covariance(gaps: Floats) -> Floats:
    """C, from the rows less their mean. (n, d) -> (d, d)"""
    n = len(gaps)
    return gaps.T @ gaps / max(n - 1, 1)


def variance_along(C: Floats, v: Floats) -> float:
    """Of the rows' places along a unit axis. C (d, d), v (d,)"""
    return max(float(v @ C @ v), 0.0)


def turn(C: Floats, v: Floats) -> Floats:
    """One step of the power method. C (d, d), v (d,) -> (d,)"""
    Cv = C @ v
    return Cv / float(norm(Cv))


def deflate(C: Floats, eigenvalue: float, v: Floats) -> Floats:
    """C without its variance along the eigenvector v. C (d, d), v (d,) -> (d, d)"""
    return C - eigenvalue * np.outer(v, v)


def share_of(eigenvalues: Floats, total: float) -> float:
    """The share of the total variance that lies along some axes. eigenvalues (m,)"""
    return min(float(eigenvalues.sum()) / total, 1.0)


def project(gaps: Floats, V: Floats) -> Floats:
    """The scores z. gaps (n, d) are the rows less their mean, V (m, d) the axes -> (n, m)"""
    return gaps @ V.T  # (x − mean) · v, for each axis v


def reconstruct(z: Floats, V: Floats) -> Floats:
    """The rebuilt rows, less the mean. z (n, m), V (m, d) -> (n, d)"""
    return z @ V  # Σ z v, measured from the mean
