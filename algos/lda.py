"""Linear discriminant analysis: normal classes that share one covariance."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import as_classes, as_rows
from algos.core.params import Choice, checked
from algos.core.steps import Steps
from algos.parts.linear.class_normals import by_class, overall, whitening
from algos.parts.linear.posteriors import Scored, ln
from algos.parts.numbers.moments import mean, scatter

PSEUDOCODE = """
take each class's mean                        # means
take its scatter around that mean             # scatter
pool the scatters into one covariance         # pool
project where the means lie farthest apart,   # project
  measured in pooled deviations               # project
score each class linearly; the highest wins   # boundary
"""

Priors = Annotated[
    str,
    Choice(
        "Priors",
        "With equal priors, the boundary between two classes passes halfway between their means.",
        {"shares": "The classes' shares", "equal": "Equal"},
    ),
]


@dataclass(frozen=True)
class Discriminant(Scored):
    centre: Floats  # (d,): the mean of all rows; measuring from it keeps large offsets harmless
    weights: Floats  # (K, d)
    intercepts: Floats  # (K,)
    directions: Floats  # (min(K − 1, d), d): along each, the pooled variance is 1
    ratios: Floats  # along each direction, the variance between classes over that within
    flat: int  # how many directions have no spread within the classes

    def scores(self, X: Floats) -> Floats:
        return self.weights @ (X - self.centre).T + self.intercepts[:, None]

    def project(self, X: Floats) -> Floats:
        """The discriminant coordinates of X (n, d); shape (directions, n)."""
        return self.directions @ (X - self.centre).T


class Estimate(NamedTuple):
    means: Floats  # (K, d)
    scatters: Floats | None = None  # (K, d, d)
    pooled: Floats | None = None  # (d, d)


@checked
def lda(
    X: ArrayLike, y: ArrayLike, rng: Generator | None = None, *, priors: Priors = "shares"
) -> Steps[Estimate, Discriminant]:
    """Learn classes y (n,) from X (n, d)."""
    X = as_rows(X)
    y = as_classes(y, len(X))
    groups, n_c = by_class(X, y), np.bincount(y)
    n, K = len(y), int(np.count_nonzero(n_c))
    mu = np.array([mean(rows) for rows in groups])
    yield "means", Estimate(mu)

    S = np.array([scatter(rows, mu[c]) for c, rows in enumerate(groups)])
    yield "scatter", Estimate(mu, S)

    Sigma = pooled_covariance(S, n, K)
    now = Estimate(mu, S, Sigma)
    yield "pool", now

    centre, variances = overall(n_c, mu, S)  # of all the rows
    W, flat = whitening(Sigma, variances)  # Wᵀ W = Σ⁻¹
    axes, ratios = fisher_axes(mu - centre, n_c / n, W)
    a = facing(axes[: K - 1], mu[-1] - centre)
    yield "project", now

    pi = n_c / n if priors == "shares" else (n_c > 0) / K
    weights, intercepts = discriminants(mu - centre, pi, W)
    yield "boundary", now
    return Discriminant(centre, weights, intercepts, a, ratios[: K - 1], flat)


def pooled_covariance(S: Floats, n: int, K: int) -> Floats:
    """Σ, from the scatters of K classes of n rows in all. (K, d, d) -> (d, d)"""
    Sigma: Floats = S.sum(axis=0) / max(n - K, 1)
    return Sigma


def fisher_axes(mu: Floats, shares: Floats, W: Floats) -> tuple[Floats, Floats]:
    """The directions a of greatest aᵀBa / aᵀΣa, best first, one to a row, and those ratios.

    mu (K, d) is measured from the mean of all rows; shares (K,); W (d, d) has WᵀW = Σ⁻¹.
    """
    M = np.sqrt(shares)[:, None] * mu  # B = Mᵀ M
    # W turns Σ into a sphere; there, B's principal axes are the best.
    _, lengths, axes = np.linalg.svd(M @ W.T, full_matrices=False)
    return axes @ W, lengths**2


def discriminants(mu: Floats, pi: Floats, W: Floats) -> tuple[Floats, Floats]:
    """Each δ_c's weights (K, d) and intercept (K,). mu (K, d), pi (K,), W (d, d) with WᵀW = Σ⁻¹"""
    weights = mu @ W.T @ W  # Σ⁻¹ μ_c
    intercepts = -np.vecdot(mu, weights) / 2 + ln(pi)
    return weights, intercepts


def facing(directions: Floats, towards: Floats) -> Floats:
    """An axis has no sign of its own, so point each one to the same side."""
    return directions * np.where(directions @ towards < 0, -1.0, 1.0)[:, None]
