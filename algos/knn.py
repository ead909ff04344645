"""k-nearest neighbours: keep the training rows, and let the k nearest to a case decide it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints
from algos.checks import BadInput, as_classes, as_rows
from algos.distances import distances
from algos.fit_scores import as_response
from algos.nearest_rows import TIE, closest, k_nearest
from algos.params import Choice, Switch, Whole, checked, evenly
from algos.steps import Steps
from algos.tree_search import as_query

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
Y = TypeVar("Y", Ints, Floats)


def weigh(lengths: Floats, weights: str) -> Floats:
    """The say of neighbours at these distances; both (m, k)."""
    if weights == "uniform":
        return np.ones_like(lengths)
    matches = lengths < 1e-100
    if weights == "rote":
        return matches.astype(float)
    # 1/d² has no limit at d = 0, so exact matches share all the say.
    return np.where(matches.any(axis=1, keepdims=True), matches, np.maximum(lengths, 1e-100) ** -2)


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
        m, K = len(rows), int(self.y.max()) + 1
        cells = (self.y * m)[rows] + np.arange(m)[:, None]
        say = weigh(lengths, self.weights)
        return np.bincount(cells.ravel(), say.ravel(), m * K).reshape(K, m).T.astype(float)

    def decide(self, rows: Ints, lengths: Floats) -> Ints:
        """A tie goes to the tied class with the nearest row; no votes, to the commonest class."""
        votes = self.votes(rows, lengths)
        most = votes.max(axis=1, keepdims=True)
        leading = votes >= most * (1 - TIE)
        winners, tied = leading.argmax(axis=1), np.flatnonzero(leading.sum(axis=1) > 1)
        classes = self.y[rows[tied]]
        first = leading[tied[:, None], classes].argmax(axis=1)
        winners[tied] = classes[np.arange(len(tied)), first]
        return np.where(most[:, 0] > 0, winners, np.bincount(self.y).argmax())

    def probabilities(self, X: Floats) -> Floats:
        votes = self.votes(*self.nearest(X, self.k))
        votes[~votes.any(axis=1)] = np.bincount(self.y)
        shares: Floats = votes / votes.sum(axis=1, keepdims=True)
        return shares


class NeighbourMean(Neighbours[Floats]):
    def decide(self, rows: Ints, lengths: Floats) -> Floats:
        """The neighbours' weighted mean; if none has a say, the mean of all rows."""
        say = weigh(lengths, self.weights)
        total = say.sum(axis=1)
        means = (say * self.y[rows]).sum(axis=1) / np.where(total > 0, total, 1)
        predicted: Floats = np.where(total > 0, means, self.y.mean())
        return predicted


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
        shuffle = shuffle and order_decides(X, y, k, distance)
        order = np.random.default_rng(rng or 0).permutation(n) if shuffle else None
        model = NeighbourVote(X, y, k, distance, weights, order)
    else:
        model = NeighbourMean(X, as_response(y, n), k, distance, weights)
    if k > n:
        raise BadInput(f"k is {k}, but the training rows number only {n}: lower k.")
    yield "store", Poll(k)
    if query is None:
        return model

    table = distances(as_query(query, X, k)[None], X, distance)  # (1, n)
    yield "measure", Poll(k, table[0])

    rows, lengths = model.closest(table, k)
    yield "nearest", Poll(k, table[0], rows[0])

    chosen = Poll(k, table[0], rows[0], float(model.decide(rows, lengths)[0]))
    if task == "classify":
        yield "vote", chosen
    if task == "regress":
        yield "average", chosen

    for other in compared(k, n, weights):
        rows, lengths = model.closest(table, other)
        yield "vary", Poll(other, table[0], rows[0], float(model.decide(rows, lengths)[0]))
    yield "done", chosen
    return model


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
