"""Expectation-maximisation for a mixture of normal distributions."""

from itertools import count
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Mask
from algos.core.checks import as_rows
from algos.core.params import Choice, Real, Switch, Typed, Whole, checked, evenly
from algos.core.steps import Steps, fit
from algos.kmeans import kmeans
from algos.parts.clusters.gaussians import Mixture, log_normal, unless_empty, widened
from algos.parts.clusters.membership import members
from algos.parts.clusters.mixture_start import variance_floor, wide_mixture, with_typed
from algos.parts.numbers.underflow import finite_log, log_sum_exp, scaled_exp

PSEUDOCODE = """
choose k weights, means and covariances        # start
repeat
  E: share each point among the components     # expect
  M: refit each component to its shares        # maximise
until the likelihood stops rising              # converged limit
"""

K = Annotated[int, Whole("Components, k", "How many normals to mix.", 1, 30, evenly(1, 10))]
Covariance = Annotated[
    str,
    Choice(
        "Covariance",
        "The shapes that components may take.",
        {
            "full": "Full: any ellipse",
            "tied": "Tied: one shared ellipse",
            "diagonal": "Diagonal: upright ellipses",
            "spherical": "Spherical: circles",
        },
    ),
]
Hard = Annotated[bool, Switch("Hard EM", "Give each point wholly to its likeliest component.")]
Start = Annotated[
    str,
    Choice(
        "Start",
        "Fit the first components to k-means' clusters, or centre wide ones on random points.",
        {"kmeans": "From k-means", "random": "Random points"},
        advanced=True,
    ),
]
Means = Annotated[
    ArrayLike | None,
    Typed(
        "Or start by hand: means",
        "The first means, one per component.",
        counts="k",
        advanced=True,
        in_units=True,
    ),
]
Variances = Annotated[
    ArrayLike | None,
    Typed(
        "Start variances",
        "Per component: one variance, one per feature, or the covariance matrix row by row.",
        "1; 4",
        fits="k",
        in_units=True,
        advanced=True,
    ),
]
Weights = Annotated[
    ArrayLike | None,
    Typed(
        "Start weights", "One per component, adding up to 1.", "0.4; 0.6", fits="k", advanced=True
    ),
]
POWERS = tuple(10.0**power for power in range(-9, 0))
Tolerance = Annotated[
    float,
    Real(
        "Tolerance",
        "Stop when a round adds no more than this to the log-likelihood per point.",
        0,
        1,
        POWERS,
        advanced=True,
    ),
]
Floor = Annotated[
    float,
    Real(
        "Variance floor",
        "No component may be narrower than this share of the data's variance.",
        1e-10,
        1,
        POWERS,
        advanced=True,
    ),
]
MaxRounds = Annotated[
    int,
    Whole(
        "Most rounds",
        "Stop after this many rounds even if the likelihood still rises.",
        1,
        2000,
        (1, 2, 3, 5, 10, 30, 100, 200, 500),
        advanced=True,
    ),
]


class Estimate(NamedTuple):
    mixture: Mixture
    floored: Mask  # (k,): the components held at the variance floor
    responsibilities: Floats | None = None  # (k, n), from the latest E-step
    objective: float = 0.0  # the log-likelihood; in hard EM, of points and assignments together
    bound: float = 0.0  # Jensen's lower bound on it, for these responsibilities
    log_likelihood: float = 0.0
    round: int = 0
    converged: bool = False


@checked
def em(
    X: ArrayLike,
    rng: Generator,
    *,
    k: K = 3,
    covariance: Covariance = "full",
    hard: Hard = False,
    start: Start = "kmeans",
    means: Means = None,
    variances: Variances = None,
    weights: Weights = None,
    tolerance: Tolerance = 1e-6,
    floor: Floor = 1e-6,
    max_rounds: MaxRounds = 200,
) -> Steps[Estimate, Estimate]:
    """Fit k normals to the rows of X (n, d). Anything typed replaces that part of the start."""
    X = as_rows(X)
    first = wide_mixture(X, k, means, rng)
    if means is None and start == "kmeans":
        labels = fit(kmeans(X, rng, k=k, max_rounds=30)).labels
        r = members(labels, k)
        first = unless_empty(r, Mixture(*maximise(X, r)), first)
    first = with_typed(first, variances, weights)
    state = Estimate(first, np.zeros(k, bool))
    settings = covariance, hard, tolerance, floor, max_rounds
    return (yield from climb(X, state, *settings))


def climb(
    X: Floats,
    state: Estimate,
    covariance: str,
    hard: bool,
    tolerance: float,
    floor: float,
    max_rounds: int,
) -> Steps[Estimate, Estimate]:
    """Alternate E and M from the mixture in `state`."""
    X = np.asfortranarray(X)  # quicker to read by feature
    least = variance_floor(X, floor, covariance)
    pi, mu, Sigma = state.mixture
    Sigma = shaped(Sigma, pi, covariance)
    mixture, floored = widened(Mixture(pi, mu, Sigma), least)
    log_p = log_joint(pi, log_normal(X, mixture))
    ell = log_likelihood(log_p)
    goal = expected_log(likeliest(log_p), log_p) if hard else ell
    now = Estimate(mixture, floored, None, goal, goal, ell)
    yield "start", now._replace(round=state.round)

    before = -np.inf
    for t in count(state.round + 1):
        r = likeliest(log_p) if hard else responsibilities(log_p)
        Q = expected_log(r, log_p)
        goal = Q if hard else ell
        now = Estimate(mixture, floored, r, goal, goal, ell, t)
        if goal - before <= tolerance * len(X):
            now = now._replace(converged=True)
            yield "converged", now
            break
        if t > max_rounds:
            yield "limit", now
            break
        yield "expect", now

        fitted = Mixture(*maximise(X, r))
        pi, mu, Sigma = unless_empty(r, fitted, mixture)
        Sigma = shaped(Sigma, pi, covariance)
        mixture, floored = widened(Mixture(pi, mu, Sigma), least)
        log_p = log_joint(pi, log_normal(X, mixture))
        ell = log_likelihood(log_p)
        # Jensen's bound is Q + r's entropy; E made it touch the goal.
        before, entropy = goal, goal - Q
        bound = expected_log(r, log_p) + entropy
        goal = bound if hard else ell
        now = Estimate(mixture, floored, r, goal, bound, ell, t)
        yield "maximise", now
    return now


def log_joint(pi: Floats, log_N: Floats) -> Floats:
    """ln(π N) for each component and point. pi (k,), log_N (k, n) -> (k, n)"""
    return finite_log(pi)[:, None] + log_N  # ln(π N), (k, n)


def log_likelihood(log_p: Floats) -> float:
    """ℓ, from ln(π N) of shape (k, n)."""
    return float(log_sum_exp(log_p).sum())  # Σᵢ ln Σⱼ π N


def responsibilities(log_p: Floats) -> Floats:
    """The E-step: each component's share of each point. ln(π N) (k, n) -> (k, n)"""
    p = scaled_exp(log_p)  # in proportion to π N
    r: Floats = p / p.sum(axis=0)  # Bayes' rule
    return r


def likeliest(log_p: Floats) -> Floats:
    """The hard E-step: 1 for each point's likeliest component. ln(π N) (k, n) -> (k, n)"""
    z = log_p.argmax(axis=0)
    return members(z, len(log_p))  # r is 1 at z, else 0


def expected_log(r: Floats, log_p: Floats) -> float:
    """Q, which the M-step maximises. r and ln(π N) are (k, n)."""
    return float(np.vdot(r, log_p))  # Σᵢ Σⱼ r ln(π N)


@np.errstate(invalid="ignore")  # a component with no share gets 0 / 0
def maximise(X: Floats, r: Floats) -> tuple[Floats, Floats, Floats]:
    """The M-step. X (n, d), r (k, n) -> π (k,), μ (k, d), Σ (k, d, d)"""
    n = r.sum(axis=1)  # each component's share of the points
    pi = n / len(X)
    mu = r @ X / n[:, None]
    Sigma = []
    for j in range(len(r)):
        gaps = X - mu[j]
        Sigma.append((r[j] * gaps.T) @ gaps / n[j])
    return pi, mu, np.array(Sigma)


def shaped(Sigma: Floats, pi: Floats, shape: str) -> Floats:
    """The likeliest covariances of a shape. Sigma (k, d, d), pi (k,) -> (k, d, d)"""
    k, d, _ = Sigma.shape
    if shape == "tied":
        pooled = (pi[:, None, None] * Sigma).sum(axis=0)
        Sigma = np.array([pooled] * k)
    elif shape == "diagonal":
        Sigma = Sigma * np.eye(d)
    elif shape == "spherical":
        variance = Sigma.trace(axis1=1, axis2=2) / d
        Sigma = variance[:, None, None] * np.eye(d)
    return Sigma
