"""Measures of how unlike two rows are. Each gives a term per feature, and then combines them."""

from collections.abc import Collection
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput, as_rows
from algos.core.params import Choice, Real, Whole, checked
from algos.core.steps import Steps
from algos.parts.numbers.distances import unit_rows
from algos.parts.numbers.projection import precision

PSEUDOCODE = """
take two rows, x and y                     # pair
for each feature, work out its term        # term
combine the terms into a distance          # combine
measure from x to every row, and rank them # rank
"""
ONE_BY_ONE = 6  # features; the rest are taken in one step

Measure = Annotated[
    str,
    Choice(
        "Measure",
        "Where books give a similarity s, the distance here is 1 − s.",
        {
            "minkowski": "Minkowski",
            "cosine": "Cosine",
            "correlation": "Correlation",
            "mahalanobis": "Mahalanobis",
            "matching": "Simple matching",
            "jaccard": "Jaccard",
            "gower": "Gower",
        },
    ),
]
Power = Annotated[
    float,
    Real(
        "Power, p",
        "1 is Manhattan distance and 2 Euclidean. The higher, the more the largest gap decides.",
        0.5,
        10,
        (0.5, 1, 1.5, 2, 3, 5, 10),
    ),
]
First = Annotated[int, Whole("Row x", "Its place among the rows used.", 1, 10**6)]
Second = Annotated[int, Whole("Row y", "The row that x is compared with first.", 1, 10**6)]


class Ruler(NamedTuple):
    """A measure, with what it needs to know of the data."""

    measure: str
    p: float
    ranges: Floats  # (d,)
    categorical: Mask  # (d,)
    inverse: Floats  # (d, d): of the covariance matrix, for Mahalanobis only

    def terms(self, x: Floats, Y: Floats) -> Floats:
        """x (d,), Y (n, d) -> (n, d)"""
        match self.measure:
            case "minkowski":
                return np.abs(x - Y) ** self.p
            case "cosine":
                return unit_rows(x[None]) * unit_rows(Y)
            case "correlation":
                centred = Y - Y.mean(axis=1, keepdims=True)
                return unit_rows(x[None] - x.mean()) * unit_rows(centred)
            case "mahalanobis":
                return (x - Y) * ((x - Y) @ self.inverse)
            case "matching":
                return np.where(x != Y, 1 / len(x), 0)
            case "jaccard":
                either = ((x != 0) | (Y != 0)).sum(axis=1, keepdims=True)
                return np.where((x != 0) != (Y != 0), 1 / np.maximum(either, 1), 0)
        return np.where(self.categorical, x != Y, np.abs(x - Y) / self.ranges) / len(x)

    def combine(self, terms: Floats) -> Floats:
        """(n, d) -> (n,)"""
        total: Floats = terms.sum(axis=1)
        if self.measure in ("cosine", "correlation"):
            return np.maximum(1 - total, 0)
        root = {"minkowski": self.p, "mahalanobis": 2}.get(self.measure, 1)
        return np.maximum(total, 0) ** (1 / root)


class Compared(NamedTuple):
    features: int  # whose terms are known
    total: float = 0.0  # of those


class Ranked(NamedTuple):
    ruler: Ruler
    terms: Floats  # (d,): between the two rows
    distances: Floats  # (n,): from the first
    nearest: Ints  # (n − 1,): the other rows, in order


@checked
def similarity(
    X: ArrayLike,
    categorical: Collection[int] = (),
    *,
    measure: Measure = "minkowski",
    p: Power = 2,
    first: First = 1,
    second: Second = 2,
) -> Steps[Compared, Ranked]:
    """Compare two rows of X (n, d), counting from 1. The `categorical` features are codes."""
    X = as_rows(X)
    ruler = ruler_for(X, categorical, measure, p, max(first, second, 2))
    x, y = X[first - 1], X[second - 1]
    yield "pair", Compared(0)

    (terms,) = ruler.terms(x, y[None])
    for j in [*range(1, min(len(x), ONE_BY_ONE)), len(x)]:
        now = Compared(j, float(terms[:j].sum()))
        yield "term", now

    (distance,) = ruler.combine(terms[None])
    yield "combine", now._replace(total=float(distance))

    distances = ruler.combine(ruler.terms(x, X))
    nearest = np.argsort(distances.astype(np.float32), kind="stable")  # near ties keep their order
    yield "rank", now._replace(total=float(distance))
    return Ranked(ruler, terms, distances, nearest[nearest != first - 1])


def ruler_for(X: Floats, categorical: Collection[int], measure: str, p: float, rows: int) -> Ruler:
    if len(X) < rows:
        raise BadInput(
            f"Comparing these rows takes at least {rows:,}, but the data has {len(X):,}."
        )
    ranges = np.ptp(X, axis=0)
    if measure == "minkowski" and ranges.any() and abs(p * np.log10(ranges.max())) > 290:
        raise BadInput(f"These gaps are too large or small to raise to {p:g}: scale the features.")
    inverse = precision(X) if measure == "mahalanobis" else np.empty((0, 0))
    flags = np.isin(np.arange(X.shape[1]), list(categorical))
    return Ruler(measure, p, np.where(ranges > 0, ranges, 1), flags, inverse)
