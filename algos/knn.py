"""k-nearest neighbours: keep the training rows, and let the k nearest to a case decide it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput, as_classes, as_rows
from algos.core.params import Choice, Switch, Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.evaluation.fit_scores import as_response
from algos.parts.neighbours.nearest_rows import TIE, closest, k_nearest
from algos.parts.neighbours.query_distances import measure, nearest_first
from algos.parts.neighbours.tree_search import as_query
from algos.parts.numbers.distances import distances

PSEUDOCODE = """
store the training rows                       # store
measure from the new case to each of them     # measure
take the k nearest                            # nearest
predict the class with the most votes         # vote?
predict the mean of their responses           # average?
compare other values of k                     # vary?
score the chosen k                            # done
"""

K = Annotated[
    int,
    Whole(
        "Neighbours, k",
        "How many of the nearest training rows have a say.",
        1,
        500,
        (*evenly(1, 11), 15, 21, 31, 51, 75, 101),
    ),
]
Distance = Annotated[
    str,
    Choice(
        "Distance",
        "Cosine compares directions from the origin. Hamming counts the columns that differ.",
        {
            "euclidean": "Euclidean",
            "manhattan": "Manhattan",
            "cosine": "Cosine",
            "hamming": "Hamming",
        },
    ),
]
Weights = Annotated[
    str,
    Choice(
        "Weights",
        "How much say a neighbour has. A rote learner only recognises rows that it has stored.",
        {"uniform": "Uniform", "inverse-square": "1/d²", "rote": "Exact matches only (rote)"},
    ),
]
Shuffle = Annotated[
    bool,
    Switch(
        "Shuffle a sorted table",
        "Of equally near rows the earlier are taken. Where such ties abound in a table sorted by "
        "class, that would hand most votes to the first class.",
        advanced=True,
    ),
]
Task = Annotated[
    str,
    Choice(
        "Task",
        "Whether the target is a class or a number.",
        {"classify": "Classification", "regress": "Regression"},
    ),
]

OTHER_KS = (1, 3, 5, 9, 15, 25, 45)
BY_HAND = 30  # rows; so few may be an exercise, whose ties must go as on paper
ZERO = 1e-100  # a shorter distance is an exact match
Y = TypeVar("Y", Ints, Floats)


@dataclass(frozen=True)
class Neighbours(ABC, Generic[Y]):
    X: Floats  # (n, d)
    y: Y  # (n,)
    k: int = 1
    distance: str = "euclidean"
    weights: str = "uniform"
    order: Ints | None = None  # (n,): who comes first among equally near rows, if not the earlier

    def nearest(self, X: Floats, k: int) -> tuple[Ints, Floats]:
        """The k nearest stored rows to each row of X (m, d), and their distances; (m, k)."""
        if self.order is None:
            return k_nearest(self.X, X, k, self.distance)
        places, lengths = k_nearest(self.X[self.order], X, k, self.distance)
        return self.order[places], lengths

    def closest(self, table: Floats, k: int) -> tuple[Ints, Floats]:
        """The same, from a table (m, n) of the distances to every stored row."""
        if self.order is None:
            return closest(table, k)
        places, lengths = closest(table[:, self.order], k)
        return self.order[places], lengths

    @abstractmethod
    def decide(self, rows: Ints, lengths: Floats) -> Y:
        """The predictions (m,) from the neighbours `rows` (m, k), nearest first."""

    def predict(self, X: Floats) -> Y:
        return self.decide(*self.nearest(X, self.k))


class NeighbourVote(Neighbours[Ints]):
    def votes(self, rows: Ints, lengths: Floats) -> Floats:
        """Each class's votes (m, K) from the neighbours `rows` (m, k) at those distances."""
        return sums_by_class(self.y[rows], weigh(lengths, self.weights), int(self.y.max()) + 1)

    def decide(self, rows: Ints, lengths: Floats) -> Ints:
        w = weigh(lengths, self.weights)
        y_hat = vote(self.y[rows], w)
        commonest = np.bincount(self.y).argmax()  # if nobody has a say
        return np.where(w.any(axis=1), y_hat, commonest)

    def probabilities(self, X: Floats) -> Floats:
        votes = self.votes(*self.nearest(X, self.k))
        votes[~votes.any(axis=1)] = np.bincount(self.y)
        shares: Floats = votes / votes.sum(axis=1, keepdims=True)
        return shares


class NeighbourMean(Neighbours[Floats]):
    def decide(self, rows: Ints, lengths: Floats) -> Floats:
        w = weigh(lengths, self.weights)
        y_hat = average(self.y[rows], w)
        overall = self.y.mean()  # if nobody has a say
        return np.where(w.any(axis=1), y_hat, overall)


Model = NeighbourVote | NeighbourMean


class Poll(NamedTuple):
    k: int
    distances: Floats = np.empty(0)  # (n,), from the query
    rows: Ints = np.empty(0, int)  # (k,), nearest first
    prediction: float = 0.0  # a class number or a response


@checked
def knn(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator | None = None,
    query: ArrayLike | None = None,
    *,
    k: K = 5,
    distance: Distance = "euclidean",
    weights: Weights = "uniform",
    shuffle: Shuffle = True,
    task: Task = "classify",
) -> Steps[Poll, Model]:
    """Store X (n, d) and y (n,). Given a query (d,), go on to predict it."""
    X = as_rows(X)
    n = len(X)
    model: Model
    if task == "classify":
        y = as_classes(y, n)
        order = tie_order(X, y, k, distance, rng) if shuffle else None
        model = NeighbourVote(X, y, k, distance, weights, order)
    else:
        model = NeighbourMean(X, as_response(y, n), k, distance, weights)
    if k > n:
        raise BadInput(f"k is {k}, but the training rows number only {n}: lower k.")
    yield "store", Poll(k)
    if query is None:
        return model

    q = as_query(query, X, k)
    d = measure(q, X, distance)
    yield "measure", Poll(k, d)

    ranked = nearest_first(d, model.order)
    N_k = ranked[:k]
    yield "nearest", Poll(k, d, N_k)

    (y_hat,) = model.decide(N_k[None], d[N_k][None])
    chosen = Poll(k, d, N_k, float(y_hat))
    if task == "classify":
        yield "vote", chosen
    else:
        yield "average", chosen

    for other_k in compared(k, n, weights):
        N_k = ranked[:other_k]
        (y_hat,) = model.decide(N_k[None], d[N_k][None])
        yield "vary", Poll(other_k, d, N_k, float(y_hat))
    yield "done", chosen
    return model


def weigh(d: Floats, weights: str) -> Floats:
    """w, the say of k neighbours at the distances d, for each of m cases. (m, k) -> (m, k)"""
    if weights == "uniform":
        return np.ones_like(d)
    matches = d < ZERO
    if weights == "rote":
        return matches.astype(float)
    w = 1 / np.maximum(d, ZERO) ** 2
    # 1/d² has no limit at d = 0, so exact matches share all the say.
    return np.where(matches.any(axis=1, keepdims=True), matches, w)


def vote(y: Ints, w: Floats) -> Ints:
    """The class with most votes. y (m, k), nearest first, and w (m, k) -> (m,)"""
    votes = sums_by_class(y, w, K=int(y.max()) + 1)
    leading = votes >= votes.max(axis=1, keepdims=True) * (1 - TIE)
    # Of classes that tie, the one with the nearest row wins.
    cases = np.arange(len(y))
    nearest = leading[cases[:, None], y].argmax(axis=1)
    winners: Ints = y[cases, nearest]
    return winners


def average(y: Floats, w: Floats) -> Floats:
    """The neighbours' weighted mean, or 0 if none has a say. y (m, k), w (m, k) -> (m,)"""
    total = w.sum(axis=1)
    y_hat: Floats = (w * y).sum(axis=1) / np.where(total > 0, total, 1)
    return y_hat


def sums_by_class(y: Ints, w: Floats, K: int) -> Floats:
    """For each case, the sum of w (m, k) over its neighbours of each class y (m, k). -> (m, K)"""
    m = len(y)
    cells = y * m + np.arange(m)[:, None]
    return np.bincount(cells.ravel(), w.ravel(), m * K).reshape(K, m).T.astype(float)


def tie_order(X: Floats, y: Ints, k: int, distance: str, rng: Generator | None) -> Ints | None:
    """A shuffle of the rows, if their own order would decide the votes."""
    if not order_decides(X, y, k, distance):
        return None
    return np.random.default_rng(rng or 0).permutation(len(X))


def order_decides(X: Floats, y: Ints, k: int, distance: str) -> bool:
    """Whether the rows are sorted by class, and a tie for the k-th place is the usual thing."""
    shuffled_changes = 1 - ((np.bincount(y) / len(y)) ** 2).sum()
    if len(y) <= max(k, BY_HAND) or np.mean(y[1:] != y[:-1]) > shuffled_changes / 2:
        return False
    _, lengths = closest(distances(X[:: len(X) // BY_HAND], X, distance), k + 1)
    return bool(np.mean(lengths[:, k] <= lengths[:, k - 1] * (1 + TIE)) > 0.5)


def compared(k: int, n: int, weights: str) -> list[int]:
    """The values of k that are tried. A rote learner does not look past exact matches."""
    return [] if weights == "rote" else sorted({k, *(other for other in OTHER_KS if other <= n)})
