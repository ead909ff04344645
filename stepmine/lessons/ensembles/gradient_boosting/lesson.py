"""Gradient boosting: the residuals and their tree beside the sum, and the losses side by side."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from algos.gradient_boosting import HELD_OUT, PSEUDOCODE, gradient_boosting, leaf_values
from algos.parts.evaluation.sampling import holds_out
from algos.parts.trees.impurity import variance, weighted_impurity
from algos.parts.trees.losses import (
    best_constant,
    exponential_derivatives,
    logistic_derivatives,
    squared_derivatives,
)
from stepmine.data.dataset import Dataset
from stepmine.data.notes import warning
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.ensembles.boosters import Boosters
from stepmine.lessons.ensembles.gradient_boosting import arithmetic, picture, words
from stepmine.lessons.ensembles.gradient_boosting.text import TEXT
from viz.marks import Mark


class GradientBoosting(Boosters):
    id = "gradient-boosting"
    text = TEXT
    file_defaults = {"rounds": "100"}
    functions = (
        gradient_boosting,
        best_constant,
        squared_derivatives,
        logistic_derivatives,
        exponential_derivatives,
        variance,
        weighted_impurity,
        leaf_values,
    )
    pseudocode = PSEUDOCODE
    unused = "held out"
    actions = {
        "start": "start",
        "residuals": "find residuals",
        "fit": "fit a tree",
        "add": "add it",
        **dict.fromkeys(("stop", "done"), "finish"),
    }

    panels = picture.panels
    board = picture.board
    sentence = words.sentence
    formulas = words.formulas
    question = words.question
    slope_lines = arithmetic.slope_lines
    leaf_value = arithmetic.leaf_value
    leaf_lines = arithmetic.leaf_lines

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        K = len(data.classes)
        losses = ["auto", "squared"] + ["logistic"] * (K > 0) + ["exponential"] * (K == 2)
        groups = np.zeros(len(data.rows), int) if data.y is None else data.y
        few = not holds_out(groups[data.train], HELD_OUT)
        return {"loss": losses} | ({"patience": range(1)} if few else {})

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        idle = {} if settings["patience"] else {"seed": "Only early stopping draws rows."}
        if data.response is not None:
            idle["loss"] = "A number is always fitted by the squared loss."
        return idle

    @cached_property
    def losses(self) -> list[Mark]:
        return picture.loss_curves(self)

    def notes(self) -> list[str]:
        notes, held = super().notes(), self.model.held_out
        if self.K == 2:
            notes.append(
                "The lower panel puts the training rows on the loss in use, or at its edge."
            )
        if held is not None and held.any():
            rows = counted(int(held.sum()), "training row")
            notes.append(f"Early stopping holds out {rows}, to which no tree is fitted.")
        if (kept := self.model.kept) < (run := len(self.model.rounds)):
            notes.append(warning(f"Held-out loss was least after round {kept} of the {run} run."))
        return notes
