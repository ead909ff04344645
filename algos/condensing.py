"""Keeping fewer rows for the nearest-neighbour rule: Hart's condensing and Wilson's editing."""

from itertools import count
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput, as_classes, as_rows
from algos.core.params import Choice, Whole, checked, evenly
from algos.core.steps import Steps
from algos.knn import NeighbourVote, vote
from algos.parts.neighbours.nearest_kept import Store, others

PSEUDOCODE = """
start with all training rows                    # start
mark each row that its k nearest outvote        # mark?
remove the marked rows                          # remove?
put one row in an empty store                   # seed?
store the next row that the store gets wrong    # add?
pass over the rows again, until none is added   # pass?
predict by the nearest row kept                 # done
"""

Method = Annotated[
    str,
    Choice(
        "Method",
        "Hart keeps the rows needed to get the rest right. Wilson removes rows that look wrong.",
        {"hart": "Hart's condensing", "wilson": "Wilson's editing", "both": "Wilson, then Hart"},
    ),
]
K = Annotated[
    int,
    Whole("Wilson's k", "How many other rows vote on each row in editing.", 1, 100, evenly(1, 15)),
]


class Kept(NamedTuple):
    rows: Ints  # in the order in which they were kept
    wrong: Mask  # (n,): outvoted by its neighbours, or misclassified by Hart's store
    round: int = 0  # Hart's pass over the rows
    added: int = 0  # in this pass so far


@checked
def condensing(
    X: ArrayLike, y: ArrayLike, rng: Generator, *, method: Method = "hart", k: K = 3
) -> Steps[Kept, NeighbourVote]:
    """The 1-nearest-neighbour rule on those rows of X (n, d), of classes y (n,), that are kept."""
    X = as_rows(X)
    y, n = as_classes(y, len(X)), len(X)
    now = Kept(np.arange(n), np.zeros(n, bool))
    yield "start", now

    if method != "hart":
        now = yield from wilson(X, y, k)
    if method != "wilson":
        now = yield from hart(X, y, rng.permutation(now.rows))
    rows = np.sort(now.rows)
    yield "done", now
    return NeighbourVote(X[rows], y[rows])


def wilson(X: Floats, y: Ints, k: int) -> Steps[Kept, Kept]:
    """Every row is judged before any is removed, so their order does not matter."""
    if k >= len(X):
        raise BadInput(f"k is {k}, but a training row has only {len(X) - 1} others: lower k.")
    N_k, _ = others(X, k)  # each row's k nearest, besides itself
    marked = outvoted(y, N_k)
    if marked.all():
        raise BadInput("Every row is outvoted by its neighbours, so editing would leave none.")
    yield "mark", Kept(np.arange(len(X)), marked)

    now = Kept(np.flatnonzero(~marked), marked)
    yield "remove", now
    return now


def hart(X: Floats, y: Ints, order: Ints) -> Steps[Kept, Kept]:
    """Pass over the rows `order`, in that order, storing each that the store gets wrong."""
    S, store = order[:1], Store(X, X)
    store.add(order[0])  # notes every row's nearest in S
    waiting = np.isin(np.arange(len(X)), order[1:])
    wrong = waiting & misclassified(y, store.nearest)
    yield "seed", Kept(S, wrong, 1)

    for t in count(1):
        added = 0
        for i in order:
            if wrong[i]:
                S = np.append(S, i)
                store.add(i)
                waiting[i], added = False, added + 1
                wrong = waiting & misclassified(y, store.nearest)
                yield "add", Kept(S, wrong, t, added)
        now = Kept(S, wrong, t, added)
        yield "pass", now
        if not added:
            break
    return now


def outvoted(y: Ints, N_k: Ints) -> Mask:
    """Which rows' neighbours vote for another class. y (n,), N_k (n, k) nearest first -> (n,)"""
    y_hat = vote(y[N_k], w=np.ones(N_k.shape))
    wrong: Mask = y_hat != y
    return wrong


def misclassified(y: Ints, nearest: Ints) -> Mask:
    """Which rows the store gets wrong, given each one's nearest stored row. All (n,)"""
    h_S = y[nearest]
    wrong: Mask = h_S != y
    return wrong
