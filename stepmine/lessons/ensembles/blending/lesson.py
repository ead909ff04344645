"""Blending: three models, the triangle of all their mixes, and the mix so far."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.blending import (
    PSEUDOCODE,
    Blend,
    Mix,
    best_shift,
    blended,
    blending,
    brier,
    check_held,
    error_products,
    logits,
    shifted,
    weighted_mean,
)
from algos.core.arrays import Floats, Ints
from algos.parts.evaluation.meta import opinions
from algos.parts.evaluation.sampling import train_test_split
from stepmine.data.dataset import TEST_SHARE, Dataset
from stepmine.data.notes import warning
from stepmine.data.sources import Settings
from stepmine.lessons.ensembles.blending import arithmetic, picture, words
from stepmine.lessons.ensembles.blending.text import MEAN, REGRESS, TEXT
from stepmine.lessons.ensembles.three_models import PanelLesson
from stepmine.lessons.kit.models import only_rows
from stepmine.lessons.lesson import Rows
from stepmine.lessons.suiting import offered_values
from stepmine.lessons.wording import Formulas


class Blending(PanelLesson[Mix, Blend]):
    id = "blending"
    text = TEXT
    functions = (
        blending,
        opinions,
        weighted_mean,
        brier,
        error_products,
        best_shift,
        shifted,
        logits,
    )
    pseudocode = PSEUDOCODE
    actions = {
        "split": "hold out rows",
        "fit": "fit a model",
        "equal": "mix equally",
        "shift": "shift weight",
        "regress": "regress on logits",
        "done": "finish",
        "limit": "finish",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    pointers = picture.pointers
    sentences = words.sentences
    question = words.question
    working = arithmetic.working
    fitted = arithmetic.fitted

    @classmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        assert train.y is not None
        return [
            only_rows(train, np.flatnonzero(train_test_split(train.y, settings["holdout"], rng)))
        ]

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        y, share, method = cls.training(settings, data).y, settings["holdout"], settings["method"]
        assert y is not None
        shares = [share, *offered_values(cls.parameters()["holdout"])]
        n, tested = len(data.rows), [settings["test_share"], *TEST_SHARE.stops]
        return {
            **super().allowed(settings, data),
            "test_share": [s for s in tested if not s or n - round(n * s) > len(data.classes)],
            "holdout": [other for other in shares if can_tune(y, other, method)],
            "method": ["mean"] + ["logits"] * can_tune(y, share, "logits"),
        }

    @cached_property
    def held(self) -> Ints:
        return self.rows.train[self.model.held]

    def alone(self, rows: Ints) -> Floats:
        return np.array([brier(p[rows], self.rows.all_y[rows]) for p in self.P])

    def error(self, now: Mix, rows: Ints) -> float | None:
        if now.weights is None or not len(rows):
            return None
        return brier(blended(self.P[:, rows], now.weights), self.rows.all_y[rows])

    def formulas(self) -> Formulas:
        last = MEAN if self.params["method"] == "mean" else REGRESS
        return {**TEXT.formulas, "done": last, "limit": last}

    def role(self, i: int) -> str:
        return "held out" if i in self.held else "fitted" if self.data.train[i] else "test"

    def converged(self) -> bool:
        return self.recording.steps[-1].label == "done"

    def metrics(self) -> dict[str, float]:
        last, metrics = self.recording.steps[-1], dict[str, float]()
        for kind, rows in (("holdout", self.held), ("test", self.rows.test)):
            if (error := self.error(last.state, rows)) is not None:
                metrics[f"{kind}_brier"] = error
                metrics[f"best_alone_{kind}_brier"] = float(self.alone(rows).min())
        return metrics

    @cached_property
    def members(self) -> list[Sequence[Rows]]:
        blend = self.model
        rest = only_rows(self.data, np.flatnonzero(self.data.train)[~blend.held])
        return self.listed(rest, blend.models)

    def notes(self) -> list[str]:
        bars = "A bar is the mean weight that a class's score gives that class's logit."
        moving = warning("The weights were still moving when the tuning stopped.")
        many = self.K > 2 and self.params["method"] == "logits"
        return super().notes() + [bars] * many + [moving] * (not self.converged())


def can_tune(y: Ints, holdout: float, method: str) -> bool:
    """How many rows of each class are held out does not depend on the draw."""
    try:
        check_held(y, ~train_test_split(y, holdout, np.random.default_rng(0)), method)
    except BadInput:
        return False
    return True
