"""A linear model, and the folds on which regression lessons validate one."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Mask
from algos.core.checks import BadInput
from algos.core.params import Whole, evenly

Folds = Annotated[
    int,
    Whole(
        "Folds",
        "The training rows are cut into this many parts, and each is held out in turn.",
        2,
        20,
        evenly(2, 10),
    ),
]


class Linear(NamedTuple):
    intercept: float
    weights: Floats  # (d,)

    def predict(self, X: Floats) -> Floats:
        predicted: Floats = self.intercept + X @ self.weights
        return predicted


def held_out(n: int, folds: int, rng: Generator) -> list[Mask]:
    """The rows (n,) that each fold holds out. With fewer rows than folds, one row each."""
    if n < 2:
        raise BadInput("Validation needs at least two training rows.")
    fold = rng.permutation(n) % folds
    return [fold == f for f in np.arange(min(folds, n))]
