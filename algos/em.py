"""Expectation-maximisation for a mixture of normal distributions."""

from itertools import count
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats, Mask
from algos.checks import BadInput, as_rows, as_start, distinct_rows
from algos.distances import nearest
from algos.gaussians import Joint, Mixture, constrained, joint, weighted_fit
from algos.kmeans import kmeans
from algos.membership import members
from algos.params import Choice, Real, Switch, Typed, Whole, checked, evenly
from algos.starts import random_points
from algos.steps import Steps, fit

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
    first = first_mixture(X, rng, k, start, means, variances, weights)
    return (
        yield from climb(
            X, Estimate(first, np.zeros(k, bool)), covariance, hard, tolerance, floor, max_rounds
        )
    )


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
    Xt = np.ascontiguousarray(X.T)
    least = floor * variances_of(Xt)
    mixture, floored = constrained(state.mixture, covariance, least)
    p = joint(Xt, mixture)  # weight × density, (k, n)
    _, objective = expectation(p, hard) if hard else (None, p.log_likelihood)
    now = Estimate(mixture, floored, None, objective, objective, p.log_likelihood, state.round)
    yield "start", now

    before = -np.inf
    for t in count(state.round + 1):
        r, objective = expectation(p, hard)
        now = Estimate(mixture, floored, r, objective, objective, p.log_likelihood, t)
        if objective - before <= tolerance * len(X):
            now = now._replace(converged=True)
            yield "converged", now
            break
        if t > max_rounds:
            yield "limit", now
            break
        yield "expect", now

        # The bound is Σ r log p plus r's entropy, and the E-step made it touch the objective.
        before, entropy = objective, objective - np.vdot(r, p.log)
        mixture, floored = constrained(weighted_fit(Xt, r, mixture), covariance, least)
        p = joint(Xt, mixture)
        bound = float(np.vdot(r, p.log) + entropy)
        objective = bound if hard else p.log_likelihood
        yield "maximise", Estimate(mixture, floored, r, objective, bound, p.log_likelihood, t)
    return now


def expectation(p: Joint, hard: bool) -> tuple[Floats, float]:
    """Each component's posterior probability for each point (k, n), and the objective."""
    if hard:
        labels, surprise = nearest(-p.log)
        return members(labels, len(p.log)), -float(surprise.sum())
    return p.scaled / p.total, p.log_likelihood  # Bayes' rule


def variances_of(Xt: Floats) -> Floats:
    constant = Xt.min(axis=1) == Xt.max(axis=1)
    if constant.any():
        raise BadInput(
            f"Feature {constant.argmax() + 1} is constant, and a normal distribution needs spread."
        )
    spread: Floats = Xt.var(axis=1)
    return spread


def first_mixture(
    X: Floats,
    rng: Generator,
    k: int,
    start: str,
    means: ArrayLike | None,
    variances: ArrayLike | None,
    weights: ArrayLike | None,
) -> Mixture:
    d = X.shape[1]
    Xt = np.ascontiguousarray(X.T)
    distinct_rows(X, k)
    wide = np.repeat(np.diag(Xt.var(axis=1))[None], k, axis=0)
    centres = random_points(X, k, rng) if means is None else as_start(means, "means", k, d)
    mixture = Mixture(np.full(k, 1 / k), centres, wide)
    if means is None and start == "kmeans":
        labels = fit(kmeans(X, rng, k=k, max_rounds=30)).labels
        mixture = weighted_fit(Xt, members(labels, k), mixture)
    if variances is not None:
        mixture = mixture._replace(covariances=typed_covariances(variances, k, d))
    if weights is not None:
        shares = np.array(weights, dtype=float).ravel()
        if len(shares) != k or shares.min() <= 0 or abs(shares.sum() - 1) > 0.011:
            raise BadInput(f"weights must be {k} positive numbers that add up to 1.")
        mixture = mixture._replace(weights=shares / shares.sum())
    return mixture


def typed_covariances(variances: ArrayLike, k: int, d: int) -> Floats:
    """(k, d, d) from one, d or d × d numbers per component."""
    typed = np.array(variances, dtype=float)
    if typed.size == k or (typed.ndim > 1 and len(typed) == k and typed.size == k * d):
        covariances: Floats = typed.reshape(k, -1, 1) * np.eye(d)
    elif typed.ndim > 1 and len(typed) == k and typed.size == k * d * d:
        covariances = typed.reshape(k, d, d)
    else:
        raise BadInput(
            f"variances needs {k} rows, each one variance, one per feature or a whole matrix."
        )
    symmetric = np.allclose(covariances, covariances.transpose(0, 2, 1))
    if not symmetric or np.linalg.eigvalsh(covariances).min() <= 0:
        raise BadInput("variances must be positive, and a matrix symmetric and positive definite.")
    return covariances
