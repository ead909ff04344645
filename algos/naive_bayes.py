"""Naive Bayes: the prior times one factor per feature, as if independent given the class.

Products are kept as sums of logarithms, because a few hundred factors would underflow.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput, as_classes, as_rows
from algos.core.params import Choice, Real, checked
from algos.core.steps import Steps
from algos.parts.linear.posteriors import Scored, ln, softmax
from algos.parts.numbers.scatter import by_feature

PSEUDOCODE = """
count the classes: these are the priors     # prior
for each feature, within each class
  count how often each category occurs      # count?
  take a number's mean and deviation        # normal?
for a new case, start from each prior       # begin
  multiply by each feature's factor         # multiply
divide by the products' sum; the most wins  # normalise
"""
FLAT = 1e-9  # a class whose variance is a smaller share of the feature's own does not vary

Smoothing = Annotated[
    float,
    Real(
        "Add to each count",
        "Laplace's 1 keeps a category that a class never had from making its product 0.",
        0,
        1000,
        (0, 0.1, 0.5, 1, 2, 5, 10),
    ),
]
Variance = Annotated[
    str,
    Choice(
        "Variance over",
        "Most exercise sheets divide by n − 1; scikit-learn divides by n.",
        {"sample": "n − 1", "population": "n"},
        advanced=True,
    ),
]


class Counts(NamedTuple):
    counts: Ints  # (K, categories)
    above: Floats  # (K, categories): the smoothed counts
    below: Floats  # (K,): what they are divided by

    def knows(self, values: Floats) -> Mask:
        """Which values (n,) are codes of a category that some training row has."""
        return np.isin(np.rint(values), np.flatnonzero(self.counts.any(axis=0)))

    def log_factors(self, values: Floats) -> Floats:
        """ln P(value | class), (K, n). A category that no class had tells nothing: factor 1."""
        known = self.knows(values)
        codes = np.rint(values * known).astype(np.intp)
        return np.where(known, ln(self.above / self.below[:, None]).take(codes, axis=1), 0)


class Normals(NamedTuple):
    means: Floats  # (K,)
    variances: Floats  # (K,)
    floored: Mask  # (K,): the classes in which the feature did not vary

    def log_factors(self, values: Floats) -> Floats:
        """The log of each class's normal density at the values (n,); shape (K, n)."""
        return log_normal(values, self.means[:, None], self.variances[:, None])


@dataclass(frozen=True)
class NaiveBayes(Scored):
    sizes: Ints  # (K,): training rows in each class
    tables: list[Counts | Normals]  # one per feature

    @property
    def log_priors(self) -> Floats:
        return ln(priors(self.sizes))

    def log_products(self, X: Floats) -> Iterator[Floats]:
        """The log of the product (K, n): the prior alone, then after each further factor."""
        logs = np.repeat(self.log_priors[:, None], len(X), axis=1)
        yield logs
        for table, values in zip(self.tables, X.T, strict=True):
            logs = multiply(logs, table.log_factors(values))
            yield logs

    def usable(self, logs: Floats) -> Floats:
        """Where every product is 0 the posterior is 0/0, and only the priors are left."""
        return np.where(np.isneginf(logs).all(axis=0), self.log_priors[:, None], logs)

    def scores(self, X: Floats) -> Floats:
        for logs in self.log_products(X):  # noqa: B007
            pass
        return self.usable(logs)


class Progress(NamedTuple):
    features: int  # how many have been tabled, or multiplied in
    log_product: Floats | None = None  # (K,), of the new case
    posterior: Floats | None = None  # (K,)


@checked
def naive_bayes(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator | None = None,
    categorical: Collection[int] = (),
    case: Floats | None = None,
    *,
    smoothing: Smoothing = 1.0,
    variance: Variance = "sample",
) -> Steps[Progress, NaiveBayes]:
    """Learn classes y (n,) from X (n, d), then work through the `case` (d,), if there is one.

    The `categorical` features hold codes 0, 1, 2, …; the others are taken to be normal.
    """
    columns = by_feature(as_rows(X))
    y = as_classes(y, columns.shape[1])
    n_c = np.bincount(y)
    model = NaiveBayes(n_c, tables=[])
    prior = priors(n_c)
    yield "prior", Progress(0)

    for j, x_j in enumerate(columns):
        if j in categorical:
            n_cv = count(as_codes(x_j), y)
            model.tables.append(Counts(n_cv, *laplace(n_cv, smoothing)))
            yield "count", Progress(j + 1)
        else:
            mu = class_means(x_j, y, n_c)
            sigma2 = class_variances(x_j, y, n_c, mu, variance)
            model.tables.append(with_floor(mu, sigma2, x_j, n_c))
            yield "normal", Progress(j + 1)
    if case is None:
        return model

    log_product = ln(prior)
    yield "begin", Progress(0, log_product)
    for j, table in enumerate(model.tables):
        log_factor = table.log_factors(case[[j]])[:, 0]
        log_product = multiply(log_product, log_factor)
        yield "multiply", Progress(j + 1, log_product)

    posterior = softmax(model.usable(log_product[:, None]))[:, 0]
    yield "normalise", Progress(len(columns), log_product, posterior)
    return model


def priors(n_c: Ints) -> Floats:
    """P(c), from the number of rows in each class. (K,) -> (K,)"""
    prior: Floats = n_c / n_c.sum()
    return prior


def count(x_j: Ints, y: Ints) -> Ints:
    """The rows of each class c with each category v. x_j (n,), y (n,) -> (K, categories)"""
    n_cv = np.zeros((y.max() + 1, x_j.max() + 1), int)
    np.add.at(n_cv, (y, x_j), 1)
    return n_cv


def laplace(n_cv: Ints, a: float) -> tuple[Floats, Floats]:
    """P(v | c) as a fraction. n_cv (K, categories) -> its top (K, categories) and bottom (K,)"""
    seen = n_cv.any(axis=0)
    V = np.count_nonzero(seen)
    n_c = np.maximum(n_cv.sum(axis=1), 1.0)
    return n_cv + float(a) * seen, n_c + a * V


def class_means(x_j: Floats, y: Ints, n_c: Ints) -> Floats:
    """μ of one feature in each class. x_j (n,), y (n,), n_c (K,) -> (K,)"""
    return np.bincount(y, weights=x_j) / np.maximum(n_c, 1)


def class_variances(x_j: Floats, y: Ints, n_c: Ints, mu: Floats, over: str) -> Floats:
    """σ² of one feature in each class, around its means mu (K,). -> (K,)"""
    squares = np.bincount(y, weights=(x_j - mu[y]) ** 2)
    divisor = n_c - 1 if over == "sample" else n_c
    return squares / np.maximum(divisor, 1)


def log_normal(x: Floats, mu: Floats, sigma2: Floats) -> Floats:
    """The log of the normal density. x (n,), mu (K, 1), sigma2 (K, 1) -> (K, n)"""
    return -((x - mu) ** 2 / sigma2 + np.log(2 * np.pi * sigma2)) / 2


def multiply(log_product: Floats, log_factor: Floats) -> Floats:
    """The product with one more factor, all as logarithms of one shape."""
    return log_product + log_factor  # ln(a × b) = ln a + ln b


def as_codes(values: Floats) -> Ints:
    codes = values.astype(np.intp)
    if codes.min() < 0 or (codes != values).any():
        raise BadInput("A categorical feature must hold whole-number codes from 0 up.")
    return codes


def with_floor(mu: Floats, sigma2: Floats, x_j: Floats, n_c: Ints) -> Normals:
    """A class that does not vary would be a spike that outvotes every other feature.

    It gets the variance that one row in the n would add if it fell anywhere in the feature's range.
    """
    n, span = len(x_j), float(np.ptp(x_j))
    overall = float(n_c @ (sigma2 + (mu - n_c @ mu / n) ** 2)) / n  # within and between classes
    flat = (sigma2 <= FLAT * overall) | (span == 0)
    sigma2 = np.where(flat, span**2 / (12 * n) or 1.0, sigma2)
    return Normals(mu, sigma2, flat & (n_c > 0))
