"""Stacking: out-of-fold predictions fill a table, and a meta-learner learns from it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Mask
from algos.logistic import Logistic
from algos.parts.evaluation.folds import deal
from algos.parts.evaluation.meta import say
from algos.stacking import PSEUDOCODE, Filling, Stack, meta_learner, refitted, stacking
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.lessons.ensembles.stacking import arithmetic, picture, words
from stepmine.lessons.ensembles.stacking.text import TEXT
from stepmine.lessons.ensembles.three_models import PanelLesson, right
from stepmine.lessons.kit.models import without_folds
from stepmine.lessons.lesson import Rows


class Stacking(PanelLesson[Filling, Stack]):
    id = "stacking"
    text = TEXT
    cells = 52
    functions = (stacking, deal, meta_learner, refitted)
    refits = 6
    pseudocode = PSEUDOCODE
    actions = {
        "deal": "deal the folds",
        "predict": "predict a fold",
        "leak": "predict seen rows",
        "learn": "fit the meta-learner",
        "refit": "ready the models",
        "done": "finish",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    working = arithmetic.working
    fitted = arithmetic.fitted

    @classmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        if settings["leak"]:
            return [train]
        fold = deal(len(train.rows), settings["folds"], rng, train.y)
        return [*without_folds(train, fold), train]

    @classmethod
    def draws_rows(cls, settings: Settings) -> bool:
        return not settings["leak"] or settings["meta"] == "network"

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        unused = {"folds": "The mistake is to use no folds."} if settings["leak"] else {}
        return {**super().idle(settings, data), **unused}

    @cached_property
    def scores(self) -> tuple[list[float], list[float]]:
        """The accuracy of A, B, C and the stack: in the table, and on any test rows."""
        stack, c = self.model, self.rows
        table, test = (
            [right(p, y) for p in (*P, stack.combined(P))] if len(y) else []
            for P, y in ((stack.table, c.y), (self.P[:, c.test], c.test_y))
        )
        return table, test

    def filled(self, now: Filling) -> Mask:
        """Which blocks (folds, 3) of the table are there."""
        blocks = np.arange(3 * (self.model.fold.max() + 1)).reshape(-1, 3)
        return blocks <= 3 * now.fold + now.model

    def so_far(self, now: Filling, m: int) -> float | None:
        stack = self.model
        rows = self.filled(now)[stack.fold, m]
        return right(stack.table[m, rows], self.rows.y[rows]) if rows.any() else None

    def trusted(self) -> int:
        meta = self.model.meta
        assert isinstance(meta, Logistic)
        return int(say(meta.weights, 3).argmax())

    def role(self, i: int) -> str:
        if (at := self.rows.place(i)) is None:
            return "test"
        return "seen" if self.params["leak"] else f"fold {self.model.fold[at] + 1}"

    @cached_property
    def members(self) -> list[Sequence[Rows]]:
        return self.listed(self.data, self.model.models)

    def converged(self) -> bool:
        return self.model.settled

    def metrics(self) -> dict[str, float]:
        table, test = self.scores
        metrics = {"leaked_table_accuracy" if self.params["leak"] else "table_accuracy": table[3]}
        if test:
            metrics["best_alone_test_accuracy"] = max(test[:3])
        return metrics

    def notes(self) -> list[str]:
        return super().notes() + words.remarks(self)
