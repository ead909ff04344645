"""Stacking: a meta-learner learns the class from what other models predict for unseen rows."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.core.checks import as_classes
from algos.core.model import Classifier, Learner
from algos.core.params import Choice, Switch, Whole, checked, evenly
from algos.core.steps import Steps, fit
from algos.logistic import Logistic
from algos.mlp import Perceptron, mlp
from algos.parts.evaluation.folds import deal
from algos.parts.evaluation.meta import Predictions, meta_logistic, meta_rows, opinions
from algos.parts.linear.posteriors import highest

PSEUDOCODE = """
deal the training rows into folds            # deal?
for each fold and model: prepare and fit     # predict?
  without the fold, then fill in its rows    # predict?
MISTAKE: fill in the rows that it has seen   # leak?
fit the meta-learner to the table            # learn
keep each model as fitted to all the rows    # refit
new rows: the models, then the meta-learner  # done
"""
UNITS, EPOCHS = 4, 100

Folds = Annotated[
    int, Whole("Folds", "Each is predicted by models fitted to the others.", 2, 20, evenly(2, 10))
]
Meta = Annotated[
    str,
    Choice(
        "Meta-learner",
        "What learns the class from the models' probabilities.",
        {"logistic": "Logistic regression", "network": f"A network of {UNITS} hidden units"},
    ),
]
Leak = Annotated[
    bool,
    Switch("Mistake: no folds", "Fills the table with predictions for rows the models have seen."),
]


class Stack(NamedTuple):
    models: list[Classifier]  # fitted to all the rows
    meta: Logistic | Perceptron
    settled: bool  # whether the meta-learner's loss had stopped falling
    fold: Ints  # (n,)
    table: Floats  # (M, n, K)
    fillers: list[Classifier]  # the models that filled the table, in their order

    def combined(self, P: Floats) -> Floats:
        """The models' probabilities (M, n, K) as the meta-learner's (n, K)."""
        return self.meta.probabilities(meta_rows(P))

    def probabilities(self, X: Floats) -> Floats:
        return self.combined(opinions(self.models, X))

    def predict(self, X: Floats) -> Ints:
        return highest(self.probabilities(X).T)


class Filling(NamedTuple):
    fold: int = -1
    model: int = -1


@checked
def stacking(
    X: Floats,
    y: Ints,
    learners: Sequence[Learner],
    rng: Generator,
    *,
    folds: Folds = 5,
    meta: Meta = "logistic",
    leak: Leak = False,
) -> Steps[Filling, Stack]:
    """Stack M learners of the classes y (n,) of the rows X (n, c), which each prepares itself."""
    y = as_classes(y, len(X))
    fillers: list[Classifier] = []
    table = Predictions(len(learners), len(y))  # [model, row, class]
    if leak:
        fold = np.zeros(len(y), np.intp)
        for m, learner in enumerate(learners):
            model = fit(learner(X, y, rng))
            table[m, :] = model.probabilities(X)  # rows it has seen
            fillers.append(model)
            now = Filling(0, m)
            yield "leak", now
    else:
        fold = deal(len(y), folds, rng, y)
        yield "deal", Filling()

        for k in range(fold.max() + 1):
            out = fold == k
            for m, learner in enumerate(learners):
                model = fit(learner(X[~out], y[~out], rng))
                table[m, out] = model.probabilities(X[out])
                fillers.append(model)
                now = Filling(k, m)
                yield "predict", now

    Z = meta_rows(table.P)  # the models' columns side by side
    g, settled = meta_learner(Z, y, meta, rng)
    yield "learn", now

    # With the leak, they have been fitted to all the rows already.
    models = fillers if leak else refitted(learners, X, y, rng)
    yield "refit", now

    stack = Stack(models, g, settled, fold, table.P, fillers)
    yield "done", now  # a new row x gets g(p_A(x), p_B(x), p_C(x))
    return stack


def refitted(learners: Sequence[Learner], X: Floats, y: Ints, rng: Generator) -> list[Classifier]:
    """Each model, fitted to all the rows X (n, c)."""
    return [fit(learner(X, y, rng)) for learner in learners]


def meta_learner(
    Z: Floats, y: Ints, kind: str, rng: Generator
) -> tuple[Logistic | Perceptron, bool]:
    """The fitted model, and whether its loss had stopped falling."""
    if kind == "logistic":
        *_, (ending, descent) = meta_logistic(Z, y)
        return Logistic(descent.weights), ending == "done"
    steps = mlp(Z, y, rng, units=UNITS, epochs=EPOCHS, penalty="l2")
    *_, (ending, epoch) = steps
    return epoch.model, ending == "epoch" and not epoch.improving
