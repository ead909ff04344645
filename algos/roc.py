"""Lowering a threshold through the scores: the confusion matrix, the ROC curve and its area."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import LARGEST, BadInput
from algos.core.params import Real, Whole, checked
from algos.core.steps import Steps

PSEUDOCODE = """
rank the rows by score, highest first     # rank
for each different score, downward
  call rows at or above it positive       # lower
  plot (false, true positive rate)        # lower
add up the area under the curve           # area
find the most accurate threshold          # best?
or count at the threshold given           # given?
"""

Stops = Annotated[
    int,
    Whole(
        "Stops",
        "The most thresholds to stop at. The curve always uses every score.",
        2,
        300,
        (5, 10, 20, 40, 100, 200),
        advanced=True,
    ),
]
Threshold = Annotated[
    float | None,
    Real(
        "Threshold",
        "Rows that score this or more are called positive. Left empty: the most accurate.",
        -LARGEST,
        LARGEST,
    ),
]


@dataclass(frozen=True)
class Confusion:
    tp: int
    fp: int
    fn: int
    tn: int
    recall: float  # also called the true positive rate
    false_rate: float
    precision: float | None  # undefined while no row is called positive

    def __iter__(self) -> Iterator[int]:
        return iter((self.tp, self.fp, self.fn, self.tn))

    @property
    def accuracy(self) -> float:
        return float(accuracy(self.tp, self.fp, self.tp + self.fn, self.fp + self.tn))

    @property
    def f1(self) -> float:
        return 2 * self.tp / (2 * self.tp + self.fp + self.fn)


class Sweep(NamedTuple):
    """Cut 0 calls no row positive; cut j calls those with the j highest different scores."""

    scores: Floats  # (m,) different scores, falling
    tp: Ints  # (m + 1,)
    fp: Ints  # (m + 1,)
    auc: float
    best: int  # the cut with the fewest errors; of equals, the first

    def at(self, cut: int) -> Confusion:
        tp, fp = int(self.tp[cut]), int(self.fp[cut])
        return confusion(tp, fp, int(self.tp[-1]), int(self.fp[-1]))


class Cut(NamedTuple):
    cut: int
    counts: Confusion


@checked
def roc(
    scores: ArrayLike, positive: ArrayLike, *, threshold: Threshold = None, stops: Stops = 40
) -> Steps[Cut, Sweep]:
    """Judge scores (n,), higher for the rows thought `positive` (n,)."""
    s, is_positive = as_scored(scores, positive)
    order = np.argsort(-s)
    s, is_positive = s[order], is_positive[order]
    P, N = int(is_positive.sum()), int((~is_positive).sum())
    yield "rank", Cut(0, confusion(0, 0, P, N))

    thresholds, TP, FP = counts_above(s, is_positive)
    for cut in pauses(len(thresholds), stops):
        counts = confusion(TP.item(cut), FP.item(cut), P, N)
        yield "lower", Cut(cut, counts)

    auc = area(TP, FP, P, N)
    yield "area", Cut(len(thresholds), counts)

    best = int(np.argmax(accuracy(TP, FP, P, N)))
    sweep = Sweep(thresholds, TP, FP, auc, best)
    if threshold is None:
        yield "best", Cut(best, sweep.at(best))
    else:
        cut = int(np.sum(thresholds >= threshold))
        yield "given", Cut(cut, sweep.at(cut))
    return sweep


def counts_above(s: Floats, is_positive: Mask) -> tuple[Floats, Ints, Ints]:
    """Falling scores s (n,), is_positive (n,) -> the m different scores, TP and FP (1 + m,)

    The counts are of the rows at or above each of them, after a first 0 for no row at all.
    """
    # Rows with equal scores cross the threshold together.
    last = np.append(s[1:] != s[:-1], True)
    TP = np.cumsum(is_positive)[last]
    FP = np.cumsum(~is_positive)[last]
    return s[last], np.append(0, TP), np.append(0, FP)


def confusion(TP: int, FP: int, P: int, N: int) -> Confusion:
    """When TP of the P positive rows and FP of the N negative ones are called positive."""
    FN, TN = P - TP, N - FP
    recall = TP / (TP + FN)
    FPR = FP / (FP + TN)
    precision = TP / (TP + FP) if TP + FP else None
    return Confusion(TP, FP, FN, TN, recall, FPR, precision)


def area(TP: Ints, FP: Ints, P: int, N: int) -> float:
    """Under the curve through the counts TP and FP (1 + m,), by trapezoids."""
    widths = np.diff(FP)
    heights = (TP[:-1] + TP[1:]) / 2
    pairs = widths @ heights  # positive above negative; a tie is ½
    return float(pairs / (P * N))


def accuracy(TP: Ints | int, FP: Ints | int, P: int, N: int) -> Floats | float:
    """At one threshold, or at each of several."""
    TN = N - FP
    return (TP + TN) / (P + N)


def pauses(cuts: int, stops: int) -> list[int]:
    """At most `stops` of 1 … cuts, evenly spread and ending with the last."""
    return [round(at) for at in np.linspace(0, cuts, min(stops, cuts) + 1)[1:].tolist()]


def as_scored(scores: ArrayLike, positive: ArrayLike) -> tuple[Floats, Mask]:
    scores, positive = np.asarray(scores, dtype=float), np.asarray(positive, dtype=bool)
    if scores.ndim != 1 or scores.shape != positive.shape or not (abs(scores) < LARGEST).all():
        raise BadInput("Each row needs one score within ±1e100, and one class.")
    if positive.all() or not positive.any():
        raise BadInput("A ROC curve needs both positive and negative rows among those scored.")
    return scores, positive
