"""The perceptron, with a row of weights for each class, and the pocket that keeps its best."""

from dataclasses import dataclass
from itertools import cycle
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import as_classes, as_rows
from algos.core.params import Switch, Whole, checked
from algos.core.steps import Steps
from algos.parts.linear.posteriors import Scored

PSEUDOCODE = """
set every class's weights to 0                 # start
while there are mistakes, and updates to spare:
  go on to the next row that is a mistake      # mistake
  add it to its own class's weights,           # update
    and take it from its rival's               # update
  pocket the weights if they are the best yet  # pocket
return the pocket, or else the last weights    # stop
"""

Updates = Annotated[
    int,
    Whole(
        "Most updates",
        "It gives up after correcting this many mistakes.",
        1,
        100_000,
        (1, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000),
    ),
]
Pocket = Annotated[
    bool, Switch("Pocket", "End with the weights that made the fewest mistakes, not the last.")
]
Shuffle = Annotated[
    bool, Switch("Shuffle", "Go round the rows in one random order, not in the table's.")
]


@dataclass(frozen=True)
class Perceptron(Scored):
    W: Floats  # (K, 1 + d): each class's bias, then its weights
    calibrated = False

    def scores(self, X: Floats) -> Floats:
        return self.W[:, 1:] @ X.T + self.W[:, :1]


class Progress(NamedTuple):
    W: Floats  # (K, 1 + d)
    wrong: Mask  # (n,): the rows that are mistakes under W
    old: Floats  # the weights that met the latest mistake
    best: Floats  # the weights in the pocket
    fewest: int  # their mistakes
    t: int = 0  # the latest mistake's number, row and rival class
    row: int = 0
    rival: int = 0


@checked
def perceptron(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    *,
    updates: Updates = 500,
    pocket: Pocket = True,
    shuffle: Shuffle = True,
) -> Steps[Progress, Perceptron]:
    """Learn classes y (n,) from X (n, d)."""
    X = np.insert(as_rows(X), 0, 1, axis=1)  # so that the bias is one more weight
    y = as_classes(y, len(X))
    rows = cycle(rng.permutation(len(X)).tolist() if shuffle else range(len(X)))
    W = np.zeros((y.max() + 1, X.shape[1]))
    wrong = mistakes(W, X, y)
    now = Progress(W, wrong, old=W, best=W, fewest=len(X))
    yield "start", now

    while wrong.any() and now.t < updates:
        i = next(i for i in rows if wrong[i])
        r = rival(W, X[i], y[i])
        now = now._replace(old=W, t=now.t + 1, row=i, rival=r)
        yield "mistake", now

        W = corrected(W, X[i], y[i], r)
        wrong = mistakes(W, X, y)
        now = now._replace(W=W, wrong=wrong)
        yield "update", now

        if pocket and wrong.sum() < now.fewest:
            now = now._replace(best=W, fewest=int(wrong.sum()))
            yield "pocket", now

    W = now.best if pocket else W
    yield "stop", now._replace(W=W, wrong=mistakes(W, X, y))
    return Perceptron(W)


def mistakes(W: Floats, X: Floats, y: Ints) -> Mask:
    """The rows whose own class does not score highest alone. X (n, 1 + d) -> (n,)"""
    scores = W @ X.T
    own = scores[y, np.arange(len(y))]
    wrong: Mask = (scores >= own).sum(axis=0) > 1
    return wrong


def rival(W: Floats, x: Floats, y: int) -> int:
    """The class other than y that scores x (1 + d,) highest."""
    scores = W @ x
    scores[y] = -np.inf
    return int(scores.argmax())


def corrected(W: Floats, x: Floats, y: int, r: int) -> Floats:
    """The weights after a mistake on x (1 + d,), of class y with rival r. -> (K, 1 + d)"""
    W = W.copy()
    W[y] += x
    W[r] -= x
    return W
