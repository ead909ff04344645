"""Naive Bayes: the prior times one factor per feature, as if independent given the class.

Products are kept as sums of logarithms, because a few hundred factors would underflow.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints, Mask
from algos.checks import BadInput, as_classes, as_rows
from algos.params import Choice, Real, checked
from algos.posteriors import Scored, ln
from algos.scatter import by_feature
from algos.steps import Steps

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
FLOOR = 0.03  # and is given this share, or its bell would be a spike that outvotes all others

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
        variances = self.variances[:, None]
        squared = (values - self.means[:, None]) ** 2 / variances
        logs: Floats = -0.5 * (squared + np.log(2 * np.pi * variances))
        return logs


@dataclass(frozen=True)
class NaiveBayes(Scored):
    sizes: Ints  # (K,): training rows in each class
    tables: list[Counts | Normals]  # one per feature

    @property
    def log_priors(self) -> Floats:
        return ln(self.sizes / self.sizes.sum())

    def log_products(self, X: Floats) -> Iterator[Floats]:
        """The log of the product (K, n): the prior alone, then after each further factor."""
        logs = np.repeat(self.log_priors[:, None], len(X), axis=1)
        yield logs
        for table, values in zip(self.tables, X.T, strict=True):
            logs = logs + table.log_factors(values)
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
    Xt = by_feature(as_rows(X))
    y = as_classes(y, Xt.shape[1])
    sizes = np.bincount(y)
    model = NaiveBayes(sizes, tables=[])
    yield "prior", Progress(0)

    for j, values in enumerate(Xt):
        if j in categorical:
            model.tables.append(count(values, y, sizes, smoothing))
            yield "count", Progress(j + 1)
        else:
            model.tables.append(fit_normals(values, y, sizes, variance))
            yield "normal", Progress(j + 1)
    if case is None:
        return model

    log_product = model.log_priors
    yield "begin", Progress(0, log_product)
    for j, table in enumerate(model.tables):
        log_product = log_product + table.log_factors(case[[j]])[:, 0]
        yield "multiply", Progress(j + 1, log_product)
    yield "normalise", Progress(len(Xt), log_product)
    return model


def count(values: Floats, y: Ints, sizes: Ints, smoothing: float) -> Counts:
    codes = values.astype(np.intp)
    if codes.min() < 0 or (codes != values).any():
        raise BadInput("A categorical feature must hold whole-number codes from 0 up.")
    width = int(codes.max()) + 1
    counts = np.bincount(y * width + codes, minlength=len(sizes) * width).reshape(-1, width)
    seen = counts.any(axis=0)
    below = np.maximum(sizes, 1) + smoothing * np.count_nonzero(seen)
    return Counts(counts, counts + float(smoothing) * seen, below.astype(float))


def fit_normals(values: Floats, y: Ints, sizes: Ints, variance: str) -> Normals:
    sums = np.bincount(y, values)
    means = sums / np.maximum(sizes, 1)
    deviations = values - means.take(y)
    squares = np.bincount(y, np.square(deviations, out=deviations))
    variances = squares / np.maximum(sizes - (variance == "sample"), 1)
    # The feature's own scatter is that within the classes plus that between them.
    between = sizes.dot((means - sum(sums.tolist()) / len(y)) ** 2)
    own = float(sum(squares.tolist()) + between) / len(y) or 1.0
    flat = variances < FLAT * own
    return Normals(means, np.where(flat, FLOOR * own, variances), flat & (sizes > 0))
