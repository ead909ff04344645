"""Fitting a model to many samples, and splitting its squared error into bias² and variance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats
from algos.core.params import Whole, checked
from algos.core.steps import Steps, fit
from algos.parts.evaluation.pipeline import AnyLearner

PSEUDOCODE = """
draw many training samples                # draw
for each setting of the model
  fit it to each sample                   # fit
  average the fits                        # split
  bias²: the average's squared error      # split
  variance: the fits' spread about it     # split
compare the settings                      # compare
"""

Samples = Annotated[
    int, Whole("Samples", "How many training samples to fit.", 2, 200, (5, 10, 20, 30, 50))
]
Size = Annotated[
    int,
    Whole(
        "Rows in a sample",
        "0 takes as many as there are training rows.",
        0,
        2000,
        (0, 10, 20, 30, 50, 100, 200, 500),
    ),
]
Sample = tuple[Floats, Floats]
Source = Callable[[int, Generator], Sample]  # draws so many rows; 0 for its usual number

PAUSES = (1, 2, 3, 5, 10, 20, 50, 100)  # the numbers of fits after which the pile is shown


@dataclass(frozen=True)
class Bootstrap:
    """Where no more data can be had, rows drawn with replacement stand in for it."""

    X: Floats
    y: Floats

    def __call__(self, size: int, rng: Generator) -> Sample:
        rows = rng.integers(len(self.y), size=size or len(self.y))
        return self.X[rows], self.y[rows]


class Pile(NamedTuple):
    level: int  # which of the learners
    fits: int


class Decomposition(NamedTuple):
    samples: list[Sample]
    predictions: Floats  # (learners, samples, rows)
    bias2: Floats  # (learners,)
    variance: Floats  # (learners,)
    best: int
    endings: list[str]  # how each fit ended


@checked
def bias_variance(
    learners: Sequence[AnyLearner],
    source: Source,
    X: Floats,
    target: Floats,
    rng: Generator,
    *,
    samples: Samples = 20,
    size: Size = 0,
) -> Steps[Pile, Decomposition]:
    """Measure at the first m rows of X, which no sample holds; any further rows are only predicted.

    If `target` (m,) is the true function, the expected squared error is bias² + variance + noise.
    If it is the observed response, the noise is inside `bias2`, and nothing can part them.
    """
    m, B = len(target), samples
    drawn = [source(size, rng) for _ in range(B)]
    yield "draw", Pile(0, 0)

    predictions = np.empty((len(learners), B, len(X)))
    bias2, var = np.empty((2, len(learners)))
    endings = []
    for level, learner in enumerate(learners):
        for b, (X_b, y_b) in enumerate(drawn):
            f_b = fit(learner(X_b, y_b, rng))
            predictions[level, b] = f_b.predict(X)
            endings.append(f_b.ending)
            if b + 1 in (*PAUSES, B):
                yield "fit", Pile(level, b + 1)

        f_hat = predictions[level, :, :m]  # a line for each sample
        f_bar = average_fit(f_hat)
        bias2[level] = squared_bias(f_bar, target)
        var[level] = variance(f_hat, f_bar)
        yield "split", Pile(level, B)

    error = bias2 + var  # noise would add the same to each
    best = int(error.argmin())
    yield "compare", Pile(best, B)
    return Decomposition(drawn, predictions, bias2, var, best, endings)


def average_fit(f_hat: Floats) -> Floats:
    """The predictions (B, m) of B fits at m rows -> (m,)"""
    f_bar: Floats = f_hat.mean(axis=0)
    return f_bar


def squared_bias(f_bar: Floats, f: Floats) -> float:
    """Its mean over the rows. The average fit f_bar (m,), the truth f (m,)"""
    return float(np.mean((f_bar - f) ** 2))


def variance(f_hat: Floats, f_bar: Floats) -> float:
    """Its mean over the rows. The fits f_hat (B, m), their average f_bar (m,)"""
    return float(np.mean((f_hat - f_bar) ** 2))
