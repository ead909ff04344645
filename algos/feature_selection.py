"""Choosing columns: by a filter that scores each alone, or by a search that asks the model.

Rows are raw, with gaps and category codes, and the learner prepares them itself.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import as_classes
from algos.core.model import Classifier, Learner
from algos.core.params import Choice, Whole, checked, evenly
from algos.core.steps import Steps, fit
from algos.correlation import entropy
from algos.parts.evaluation.folds import deal
from algos.parts.evaluation.metrics import accuracy, contingency
from algos.parts.evaluation.selection_columns import check_size, coded, only

PSEUDOCODE = """
start from the training rows                 # start
score each feature alone against the class   # score?
sort them, and keep the best                 # rank?
repeat: cross-validate each single change    # try?
  make the change that scores best           # change?
each fold: select without it, then score it  # inside?
MISTAKE: score folds that helped to select   # outside?
fit the model to the chosen features         # done
"""

Method = Annotated[
    str,
    Choice(
        "Method",
        "A filter scores each feature alone. A search adds or drops one at a time.",
        {"forward": "Forward search", "backward": "Backward search", "filter": "Filter ranking"},
    ),
]
Keep = Annotated[int, Whole("Features to keep", "How many to end with.", 1, 50, evenly(1, 10))]
Folds = Annotated[int, Whole("Folds", "For every cross-validation.", 2, 10, evenly(2, 10))]
Check = Annotated[
    str,
    Choice(
        "Judge by",
        "Cross-validation is fair only if the selection is repeated inside each fold.",
        {
            "test": "Test rows",
            "inside": "Also folds, selecting inside each",
            "outside": "Mistake: selecting outside the folds",
        },
    ),
]


class Choosing(NamedTuple):
    chosen: Mask  # (c,)
    entropies: Floats | None = None  # (c, 3): of the column, of the class, of both
    trials: tuple[Floats, ...] = ()  # for each round (c, folds): accuracies; NaN if not tried
    changed: tuple[int, ...] = ()  # the column that each round added or dropped
    picks: tuple[Mask, ...] = ()  # what was chosen without each fold
    inside: tuple[float, ...] = ()  # and that fold's accuracy
    outside: Floats | None = None  # (folds,)

    def with_fold(self, picked: Mask, score: float) -> "Choosing":
        return self._replace(picks=(*self.picks, picked), inside=(*self.inside, score))


Selecting = Steps[Choosing, Choosing]


class Selection(NamedTuple):
    chosen: Mask
    model: Classifier  # takes whole rows, and reads only the chosen columns
    fold: Ints


@checked
def feature_selection(
    X: Floats,
    y: Ints,
    categorical: Sequence[bool],
    learner: Learner,
    rng: Generator,
    *,
    method: Method = "forward",
    keep: Keep = 3,
    folds: Folds = 5,
    check: Check = "test",
) -> Steps[Choosing, Selection]:
    """Choose `keep` columns of X (n, c), or all if there are fewer, for the classes y (n,)."""
    y, keep = as_classes(y, len(X)), min(keep, X.shape[1])
    check_size(X.shape[1], method, keep, folds, check)
    fold = deal(len(y), folds, rng, y)

    def select(X: Floats, y: Ints, fold: Ints) -> Selecting:
        if method == "filter":
            return ranking(X, y, categorical, keep)
        forward = method == "forward"
        return search(X, y, fold, learner, rng, keep, forward)

    S = np.full(X.shape[1], method == "backward")  # all, or none
    yield "start", Choosing(S)

    now = yield from select(X, y, fold)
    S = now.chosen

    if check != "test":
        for f in range(fold.max() + 1):
            rest = fold != f
            inner = deal(int(rest.sum()), folds, rng, y[rest])
            S_f = fit(select(X[rest], y[rest], inner)).chosen
            score = held_out(only(X, S_f), y, ~rest, learner, rng)
            now = now.with_fold(S_f, score)
            yield "inside", now

    if check == "outside":  # but every fold has helped to choose S
        scores = validated(only(X, S), y, fold, learner, rng)
        now = now._replace(outside=scores)
        yield "outside", now

    h = fit(learner(only(X, S), y, rng))
    yield "done", now
    return Selection(S, h, fold)


def ranking(X: Floats, y: Ints, categorical: Sequence[bool], keep: int) -> Selecting:
    """The columns with the most mutual information. A tie goes to the first."""
    columns = map(coded, X.T, categorical)  # numbers become bins
    H = np.array([entropies(x, y) for x in columns])
    bits = information(H)
    yield "score", Choosing(np.zeros(len(H), bool), H)

    best = np.argsort(-bits, kind="stable")[:keep]
    now = Choosing(np.isin(range(len(H)), best), H)
    yield "rank", now
    return now


def entropies(x: Ints, y: Ints) -> tuple[float, float, float]:
    """H(x), H(y) and H(x, y) in bits, for a column's codes x (n,) and the classes y (n,)."""
    counts = contingency(x, y)  # [value of x, class]
    H_x = entropy(counts.sum(axis=1))
    H_y = entropy(counts.sum(axis=0))
    return H_x, H_y, entropy(counts)


def information(H: Floats) -> Floats:
    """Each column's mutual information with the class, from its `entropies`. (c, 3) -> (c,)"""
    H_x, H_y, H_xy = H.T
    return without_noise(H_x + H_y - H_xy)


def search(
    X: Floats, y: Ints, fold: Ints, learner: Learner, rng: Generator, keep: int, forward: bool
) -> Selecting:
    """Greedy: a change is never undone. A tie goes to the first column."""
    S = np.full(X.shape[1], not forward)
    now = Choosing(S)
    while S.sum() != keep:
        scores = np.full((len(S), fold.max() + 1), np.nan)
        for j in np.flatnonzero(~S if forward else S).tolist():
            X_j = only(X, toggled(S, j))
            scores[j] = validated(X_j, y, fold, learner, rng)
        CV = scores.mean(axis=1)  # over the folds
        now = now._replace(trials=(*now.trials, scores))
        yield "try", now

        j = int(np.nanargmax(without_noise(CV)))
        S = toggled(S, j)
        now = now._replace(chosen=S, changed=(*now.changed, j))
        yield "change", now
    return now


def toggled(S: Mask, j: int) -> Mask:
    """S ± j: with column j if the chosen columns S (c,) lack it, else without. -> (c,)"""
    S = S.copy()
    S[j] = not S[j]
    return S


def validated(X: Floats, y: Ints, fold: Ints, learner: Learner, rng: Generator) -> Floats:
    """Each fold's accuracy (k,) under a model of the others. X (n, c), y (n,), fold (n,)"""
    scores = np.empty(fold.max() + 1)
    for f in range(len(scores)):
        scores[f] = held_out(X, y, fold == f, learner, rng)
    return scores


def held_out(X: Floats, y: Ints, out: Mask, learner: Learner, rng: Generator) -> float:
    """The accuracy on the rows `out` (n,) of a model of the others."""
    h = fit(learner(X[~out], y[~out], rng))
    return accuracy(y[out], h.predict(X[out]))


def without_noise(scores: Floats) -> Floats:
    """Scores that differ only by rounding tie, and none is below 0."""
    return np.abs(scores).round(12)
