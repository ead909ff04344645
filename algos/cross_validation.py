"""Estimating a model's error on new rows by holding some of the training rows out."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos.core.arrays import Floats, Ints, Mask
from algos.core.params import Choice, Whole, checked, evenly
from algos.core.steps import Steps, fit
from algos.parts.evaluation.folds import deal
from algos.parts.evaluation.pipeline import AnyLearner

PSEUDOCODE = """
deal the training rows into folds         # deal
for each fold (holdout: only the first)
  prepare and fit on the other folds      # fit
  measure the error on this fold          # validate
average over the held-out rows            # average
judge each rival on the same folds        # rival?
keep the one with the least error         # choose?
fit again on all training rows            # refit
measure once on the test rows             # test?
"""

Method = Annotated[
    str,
    Choice(
        "Method",
        "Holdout validates on one fold only. Stratified folds each keep the classes' shares.",
        {
            "holdout": "Holdout",
            "folds": "k-fold",
            "stratified": "Stratified k-fold",
            "leave-one-out": "Leave-one-out",
        },
    ),
]
Folds = Annotated[
    int,
    Whole("Folds", "How many parts to cut the training rows into.", 2, 20, evenly(2, 10)),
]
Repeats = Annotated[
    int,
    Whole(
        "Repeats",
        "Deal again this often, to see how much the estimate owes to luck.",
        1,
        30,
        (1, 2, 3, 5, 10, 20),
    ),
]


class Trial(NamedTuple):
    """One fit, on every fold but `held`."""

    repeat: int
    held: int
    predicted: NDArray[Any]  # (n,)
    train_error: float
    error: float  # on the held-out rows
    ending: str


class Progress(NamedTuple):
    repeat: int
    trials: int  # fitted so far
    model: Any = None
    judged: int = 0  # candidates so far, once rivals are being judged


class Score(NamedTuple):
    """A candidate's errors, over the fits of all repeats."""

    error: float  # on held-out rows
    deviation: float  # of that error, from fit to fit
    train_error: float


class Validation(NamedTuple):
    deals: list[Ints]  # for each repeat, each row's fold (n,)
    trials: list[Trial]
    estimates: list[float]  # one for each repeat
    model: Any
    train_error: float
    test_error: float | None
    scores: list[Score]  # the learner's, then its rivals'
    kept: int  # which of them


def losses(y: NDArray[Any], y_hat: NDArray[Any]) -> Floats:
    """L for each row: the squared error of a response, or 1 for a wrong class. (n,) -> (n,)"""
    if y.dtype.kind == "f":  # a response, not classes
        L: Floats = (y - y_hat) ** 2
        return L
    return np.where(y == y_hat, 0.0, 1.0)


def error(y: NDArray[Any], y_hat: NDArray[Any]) -> float:
    """The mean loss. Truths y (n,), predictions y_hat (n,)"""
    return float(losses(y, y_hat).mean())


def pooled(E: Floats, sizes: Ints) -> float:
    """The error over all held-out rows, from each fold's error E (k,) and size (k,)."""
    return float((sizes * E).sum() / sizes.sum())


def score(E: Floats, E_fit: Floats, sizes: Ints) -> Score:
    """From each fit's error on held-out rows E (m,), on its own rows, and rows held out (m,)."""
    deviation = float(E.std(ddof=1)) if len(E) > 1 else 0.0
    return Score(pooled(E, sizes), deviation, float(E_fit.mean()))


def fold_errors(
    learner: AnyLearner, X: Floats, y: NDArray[Any], held: Mask, rng: Generator
) -> tuple[float, float]:
    """On the rows `held` (n,) out of one fit, and on the others."""
    y_hat = fit(learner(X[~held], y[~held], rng)).predict(X)
    return error(y[held], y_hat[held]), error(y[~held], y_hat[~held])


@checked
def cross_validate(
    learner: AnyLearner,
    X: Floats,
    y: NDArray[Any],
    rng: Generator,
    test: tuple[Floats, NDArray[Any]] | None = None,
    rivals: Sequence[AnyLearner] = (),
    *,
    method: Method = "folds",
    folds: Folds = 5,
    repeats: Repeats = 1,
) -> Steps[Progress, Validation]:
    """Judge a learner on rows X (n, c). y (n,) holds classes as integers or a response as floats.

    The learner does its own filling, encoding and scaling, so held-out rows shape none of them.
    Any `rivals` meet the same folds, and only the one kept meets the test rows.
    """
    n = len(y)
    if method == "leave-one-out":
        folds, repeats = n, 1  # there is only one way to deal
    k = 1 if method == "holdout" else min(folds, n)  # folds to hold out
    stratify = method == "stratified" and y.dtype.kind != "f"
    dealer, fitter = rng.spawn(2)  # every model meets the same folds
    deals, trials, estimates = [], list[Trial](), []
    for r in range(repeats):
        fold = deal(n, folds, dealer, y if stratify else None)
        deals.append(fold)
        yield "deal", Progress(r, len(trials))

        E = np.zeros(k)
        for j in range(k):
            held = fold == j
            f = fit(learner(X[~held], y[~held], fitter))
            yield "fit", Progress(r, len(trials) + 1, f)

            y_hat = f.predict(X)
            E[j] = error(y[held], y_hat[held])
            E_fit = error(y[~held], y_hat[~held])
            trials.append(Trial(r, j, y_hat, E_fit, E.item(j), f.ending))
            yield "validate", Progress(r, len(trials), f)

        sizes = np.bincount(fold)[:k]
        estimates.append(pooled(E, sizes))
        yield "average", Progress(r, len(trials))

    held_out = [deals[trial.repeat] == trial.held for trial in trials]
    sizes = np.sum(held_out, axis=1)
    E, E_fits = np.transpose([(trial.error, trial.train_error) for trial in trials])
    scores, kept = [score(E, E_fits, sizes)], 0
    for rival in rivals:
        E, E_fits = np.transpose([fold_errors(rival, X, y, held, fitter) for held in held_out])
        scores.append(score(E, E_fits, sizes))
        yield "rival", Progress(repeats - 1, len(trials), None, len(scores))

    if rivals:
        kept = int(np.argmin([one.error for one in scores]))
        learner = [learner, *rivals][kept]
        yield "choose", Progress(repeats - 1, len(trials), None, len(scores))

    f = fit(learner(X, y, fitter))
    E_train, E_test = error(y, f.predict(X)), None
    yield "refit", Progress(repeats - 1, len(trials), f, len(scores))

    if test is not None and len(test[1]):
        X_test, y_test = test
        E_test = error(y_test, f.predict(X_test))
        yield "test", Progress(repeats - 1, len(trials), f, len(scores))
    return Validation(deals, trials, estimates, f, E_train, E_test, scores, kept)
