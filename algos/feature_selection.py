"""Choosing columns: by a filter that scores each alone, or by a search that asks the model.

Rows are raw, as `algos.prepare` describes them, and the learner prepares them itself.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from algos.arrays import Floats, Ints, Mask
from algos.checks import BadInput, as_classes
from algos.correlation import entropy
from algos.folds import deal
from algos.metrics import accuracy, contingency
from algos.model import Classifier, Learner
from algos.params import Choice, Whole, checked, evenly
from algos.prepare import cut_points
from algos.steps import Steps, fit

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
BINS = 5
MAX_FITS = 6000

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

    def select(X: Floats, y: Ints, fold: Ints) -> Steps[Choosing, Choosing]:
        if method == "filter":
            return ranking(X, y, categorical, keep)
        return search(X, y, fold, learner, rng, keep, method == "forward")

    yield "start", Choosing(np.full(X.shape[1], method == "backward"))
    now = yield from select(X, y, fold)

    for f in range(0 if check == "test" else fold.max() + 1):
        rest = fold != f
        own = fit(select(X[rest], y[rest], deal(int(rest.sum()), folds, rng, y[rest]))).chosen
        score = held_out(only(X, own), y, ~rest, learner, rng)
        now = now._replace(picks=(*now.picks, own), inside=(*now.inside, score))
        yield "inside", now

    if check == "outside":
        now = now._replace(outside=validated(only(X, now.chosen), y, fold, learner, rng))
        yield "outside", now

    model = fit(learner(only(X, now.chosen), y, rng))
    yield "done", now
    return Selection(now.chosen, model, fold)


def ranking(
    X: Floats, y: Ints, categorical: Sequence[bool], keep: int
) -> Steps[Choosing, Choosing]:
    """The columns with the most mutual information. A tie goes to the first."""
    tables = [contingency(coded(x, c), y) for x, c in zip(X.T, categorical, strict=True)]
    H = np.array([[entropy(t.sum(axis=1)), entropy(t.sum(axis=0)), entropy(t)] for t in tables])
    now = Choosing(np.zeros(len(H), bool), H)
    yield "score", now

    best = np.argsort(-information(H), kind="stable")[:keep]
    now = now._replace(chosen=np.isin(range(len(H)), best))
    yield "rank", now
    return now


def search(
    X: Floats, y: Ints, fold: Ints, learner: Learner, rng: Generator, keep: int, forward: bool
) -> Steps[Choosing, Choosing]:
    """Greedy: a change is never undone. A tie goes to the first column."""
    columns = np.arange(X.shape[1])
    now = Choosing(np.full(len(columns), not forward))
    while now.chosen.sum() != keep:
        scores = np.full((len(columns), fold.max() + 1), np.nan)
        for j in columns[now.chosen != forward]:
            scores[j] = validated(only(X, now.chosen ^ (columns == j)), y, fold, learner, rng)
        now = now._replace(trials=(*now.trials, scores))
        yield "try", now

        best = int(np.nanargmax(scores.mean(axis=1).round(12)))
        now = now._replace(chosen=now.chosen ^ (columns == best), changed=(*now.changed, best))
        yield "change", now
    return now


def only(X: Floats, chosen: Mask) -> Floats:
    """The other columns become all gaps, which preparation leaves out."""
    return np.where(chosen, X, np.nan)


def held_out(X: Floats, y: Ints, out: Mask, learner: Learner, rng: Generator) -> float:
    return accuracy(y[out], fit(learner(X[~out], y[~out], rng)).predict(X[out]))


def validated(X: Floats, y: Ints, fold: Ints, learner: Learner, rng: Generator) -> Floats:
    """Each fold's accuracy under a model of the others."""
    return np.array([held_out(X, y, fold == f, learner, rng) for f in range(fold.max() + 1)])


def coded(values: Floats, categorical: bool) -> Ints:
    """Categories, or bins of equal frequency, from 1; a gap is 0."""
    if not categorical:
        distinct = np.unique(values[~np.isnan(values)])
        cuts = distinct if len(distinct) <= BINS else cut_points(values, BINS, "frequency")
        values = np.where(np.isnan(values), np.nan, cuts.searchsorted(values))
    return np.nan_to_num(values + 1).astype(np.intp)


def information(entropies: Floats) -> Floats:
    """Each column's mutual information (c,) with the class, in bits, less rounding noise."""
    column, classes, both = entropies.T
    bits: Floats = np.abs(column + classes - both).round(12)
    return bits


def search_fits(c: int, method: str, keep: int, folds: int, check: str) -> int:
    """How many models the searches among c columns fit."""
    rounds = {"forward": min(keep, c), "backward": c - keep, "filter": 0}[method]
    return sum(range(c - rounds + 1, c + 1)) * folds * (1 if check == "test" else 1 + folds)


def check_size(c: int, method: str, keep: int, folds: int, check: str) -> None:
    if (fits := search_fits(c, method, keep, folds, check)) > MAX_FITS:
        raise BadInput(
            f"This search would fit {fits:,} models, and the limit is {MAX_FITS:,}: use the "
            "filter, fewer features or fewer folds."
        )
