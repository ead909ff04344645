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

from algos.arrays import Floats, Ints, Mask
from algos.checks import as_classes, as_rows
from algos.class_normals import FLOOR, class_spreads, overall
from algos.gaussians import Mixture, constrained, mahalanobis
from algos.model import Classifier
from algos.params import Choice, Real, checked
from algos.posteriors import Scored, ln
from algos.steps import Steps, fit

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
        squared, log_volume = mahalanobis(X.T, self.normals)
        return -squared / 2 - log_volume[:, None]

    def scores(self, X: Floats) -> Floats:
        return self.log_densities(X) + ln(self.normals.weights)[:, None]


class Progress(NamedTuple):
    classes: int  # how many have their density


@checked
def bayes_classifier(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator | None = None,
    truth: Mixture | None = None,
    *,
    densities: Densities = "true",
    favour: Favour = 1.0,
    shrinkage: Shrinkage = 0.0,
) -> Steps[Progress, BayesRule]:
    """Classify by the normals in `truth`, or by those fitted to X (n, d) and classes y (n,)."""
    X = as_rows(X)
    y = as_classes(y, len(X))
    known = truth if densities == "true" else None
    if densities == "tuned":
        shrinkage = tuned_shrinkage(X, y, favour)
    classes = class_spreads(X, y)
    means = known.means if known else np.array([c.mean for c in classes])
    (_, variances), covariances = overall(classes), []
    towards = shrinkage * np.diag(variances)
    for c in range(len(means)):
        if known:
            covariances.append(known.covariances[c])
        else:
            fitted = classes[c].scatter / max(classes[c].n - 1, 1)
            covariances.append((1 - shrinkage) * fitted + towards)
        yield "density", Progress(c + 1)

    priors = known.weights.copy() if known else np.array([c.n / len(y) for c in classes])
    priors[0] *= favour
    normals = Mixture(priors / priors.sum(), means, np.array(covariances))
    yield "prior", Progress(len(means))

    # A singular covariance has no density, so it is widened very slightly.
    rule = BayesRule(*constrained(normals, "full", FLOOR * variances), shrinkage)
    yield "posterior", Progress(len(means))  # rule.probabilities(x)
    yield "decide", Progress(len(means))  # rule.predict(x)
    return rule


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
    for c, (prior, mean, covariance) in enumerate(zip(*truth, strict=True)):
        widths, axes = np.linalg.eigh(covariance)
        root = axes * np.sqrt(np.maximum(widths, 0)) @ axes.T  # the same, whichever axes are found
        rows = mean + (root @ standard).T
        error += prior * np.mean(model.predict(rows) != c)
    return float(error)
