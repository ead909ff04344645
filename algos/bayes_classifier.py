"""The Bayes classifier for normal classes: the class with the largest prior × density.

With the true densities and priors no rule errs less in the long run. With fitted ones it is
quadratic discriminant analysis (QDA), which has no such guarantee.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import ndtri

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import as_classes, as_rows
from algos.core.model import Classifier
from algos.core.params import Choice, Real, checked
from algos.core.steps import Steps, fit
from algos.parts.clusters.gaussians import Mixture, widened
from algos.parts.linear.class_normals import FLOOR, by_class, overall
from algos.parts.linear.posteriors import Scored, ln, softmax
from algos.parts.numbers.moments import mean, scatter

PSEUDOCODE = """
for each class
  take its normal density, true or fitted  # density
multiply each density by its class's prior # prior
divide by their sum: the posteriors        # posterior
name the class with the largest            # decide
"""

SHRINKAGES = (0.001, 0.01, 0.1, 0.3, 0.6)  # that tuning tries
FOLDS, MAX_TUNED = 5, 150  # with more features than this, tuning would take too long

Densities = Annotated[
    str,
    Choice(
        "Densities",
        "The true ones are known only for generated normal data; other data gets fitted ones.",
        {
            "true": "True, where known",
            "fitted": "Fitted (QDA)",
            "tuned": "Fitted, tuning the shrinkage",
        },
    ),
]
Favour = Annotated[
    float,
    Real(
        "First class's prior ×",
        "Multiplies the first class's share of the rows; the priors are then scaled to sum to 1.",
        1e-6,
        1e6,
        (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
    ),
]
Shrinkage = Annotated[
    float,
    Real(
        "Shrinkage",
        "Blends each fitted covariance with the features' overall variances, for small classes.",
        0,
        1,
        (0, 0.001, 0.01, 0.03, 0.1, 0.3, 1),
        advanced=True,
    ),
]


@dataclass(frozen=True)
class BayesRule(Scored):
    normals: Mixture  # its weights are the priors
    floored: Mask  # (K,): the classes whose covariance was singular
    shrinkage: float = 0.0

    def log_densities(self, X: Floats) -> Floats:
        """Shape (K, n)."""
        _, mu, Sigma = self.normals
        return np.array([log_density(X, mu[c], Sigma[c]) for c in range(len(mu))])

    def scores(self, X: Floats) -> Floats:
        return times_prior(self.log_densities(X), self.normals.weights)


class Progress(NamedTuple):
    classes: int  # how many have their density
    posteriors: Floats | None = None  # (K, cases)
    decision: Ints | None = None  # (cases,)


@checked
def bayes_classifier(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator | None = None,
    truth: Mixture | None = None,
    case: Floats | None = None,
    *,
    densities: Densities = "true",
    favour: Favour = 1.0,
    shrinkage: Shrinkage = 0.0,
) -> Steps[Progress, BayesRule]:
    """Classify by the normals in `truth`, or by those fitted to X (n, d) and classes y (n,).

    The steps work through the `case` (d,), if there is one.
    """
    X = as_rows(X)
    y = as_classes(y, len(X))
    x = X[:0] if case is None else case[None]
    if densities == "tuned":
        shrinkage = tuned_shrinkage(X, y, favour)
    groups, n_c = by_class(X, y), np.bincount(y)
    mu = np.array([mean(rows) for rows in groups])
    S = np.array([scatter(rows, mu[c]) for c, rows in enumerate(groups)])
    _, variances = overall(n_c, mu, S)
    if truth and densities == "true":
        normals = truth
    else:
        Sigma = covariances(S, n_c, variances, shrinkage)
        normals = Mixture(n_c / len(y), mu, Sigma)
    # A singular covariance has no density, so it is widened slightly.
    normals, floored = widened(normals, FLOOR * variances)
    shares, mu, Sigma = normals

    log_f = np.empty((len(mu), len(x)))
    for c in range(len(mu)):
        log_f[c] = log_density(x, mu[c], Sigma[c])
        yield "density", Progress(c + 1)

    P = priors(shares, favour)
    log_products = times_prior(log_f, P)
    yield "prior", Progress(len(mu))

    posteriors = softmax(log_products)
    yield "posterior", Progress(len(mu), posteriors)

    decision = posteriors.argmax(axis=0)
    yield "decide", Progress(len(mu), posteriors, decision)
    return BayesRule(Mixture(P, mu, Sigma), floored, shrinkage)


def covariances(S: Floats, n_c: Ints, variances: Floats, shrinkage: float) -> Floats:
    """Each Σ_c, drawn towards the overall variances (d,). S (K, d, d), n_c (K,) -> (K, d, d)"""
    fitted = S / np.maximum(n_c - 1, 1)[:, None, None]
    return (1 - shrinkage) * fitted + shrinkage * np.diag(variances)


def log_density(X: Floats, mu: Floats, Sigma: Floats) -> Floats:
    """ln f(x) of one normal. X (n, d), mu (d,), Sigma (d, d) -> (n,)"""
    L = np.linalg.cholesky(Sigma)  # Σ = L Lᵀ
    z = np.linalg.inv(L) @ (X - mu).T
    D2 = (z**2).sum(axis=0)  # (x − μ)ᵀ Σ⁻¹ (x − μ)
    log_det = 2 * np.log(L.diagonal()).sum()  # ln |Σ|
    log_f: Floats = -(D2 + len(mu) * np.log(2 * np.pi) + log_det) / 2
    return log_f


def priors(shares: Floats, favour: float) -> Floats:
    """P(c): the classes' shares (K,), the first times `favour`, scaled to sum to 1."""
    P = np.append(favour * shares[0], shares[1:])
    P /= P.sum()
    return P


def times_prior(log_f: Floats, P: Floats) -> Floats:
    """ln(P(c) f_c(x)). log_f (K, n), P (K,) -> (K, n)"""
    return ln(P)[:, None] + log_f


def tuned_shrinkage(X: Floats, y: Ints, favour: float) -> float:
    """The one that errs least in cross-validation on these rows."""
    if X.shape[1] > MAX_TUNED or np.count_nonzero(np.bincount(y) > 1) < 2:
        return 0.1
    fold = np.argsort(np.argsort(y, kind="stable")) % FOLDS  # each class is dealt out in turn
    errors = np.zeros(len(SHRINKAGES))
    for out in (fold == f for f in np.unique(fold)):
        for s, shrinkage in enumerate(SHRINKAGES):
            rule = fit(bayes_classifier(X[~out], y[~out], favour=favour, shrinkage=shrinkage))
            errors[s] += np.count_nonzero(rule.predict(X[out]) != y[out])
    return SHRINKAGES[errors.argmin()]


def long_run_error(model: Classifier, truth: Mixture) -> float:
    """The model's error on endless rows from normals in one or two dimensions.

    Each class is integrated over a Fibonacci lattice, which is far more even than a sample.
    """
    count, stride = 10_946, 6765
    lattice = (np.arange(count) * np.array([[1], [stride]]) % count + 0.5) / count
    standard = ndtri(lattice[: truth.means.shape[1]])
    error = 0.0
    for c, (prior, mu, covariance) in enumerate(zip(*truth, strict=True)):
        widths, axes = np.linalg.eigh(covariance)
        root = axes * np.sqrt(np.maximum(widths, 0)) @ axes.T  # the same, whichever axes are found
        rows = mu + (root @ standard).T
        error += prior * np.mean(model.predict(rows) != c)
    return float(error)
