"""Ridge and lasso: the weights' paths over α, the constraint's shape, and the choice of α."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.parts.linear.penalised import Problem
from algos.regularisation import PSEUDOCODE, Penalised, lasso, regularisation, ridge, soft_threshold
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import find
from stepmine.lessons.kit.axes import correlations
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.regression import line_words
from stepmine.lessons.regression.regularisation import arithmetic, picture, words
from stepmine.lessons.regression.regularisation.paths import Constraint, Paths
from stepmine.lessons.regression.regularisation.text import TEXT, formulas
from stepmine.lessons.wording import Formulas


class Regularisation(Lesson[Penalised, Penalised]):
    id = "regularisation"
    text = TEXT
    needs = Needs("regress", case=True)
    defaults = {"data": "sparse"}
    functions = (regularisation, ridge, lasso, soft_threshold)
    printed = "result.alpha, result.line"
    pseudocode = PSEUDOCODE
    hint = "Click a point to follow it · drag the new case"
    actions = {"start": "start", "fit": "fit the next α", "choose": "keep one α"}

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    notes = words.notes
    explain = arithmetic.explain
    explain_case = arithmetic.explain_case

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return line_words.idle_seed(settings, data)

    def prepare(self) -> None:
        self.rows = Responses(self.data, self.settings["axes"], self.sampler)
        self.plane, self.lasso = self.rows.plane, self.params["penalty"] == "lasso"

    def steps(self, rng: Generator) -> Steps[Penalised, Penalised]:
        return regularisation(self.rows.X, self.rows.y, rng, **self.params)

    @cached_property
    def fits(self) -> list[Penalised]:
        by_alpha = {step.state.alpha: step.state for step in self.recording.steps}
        return [by_alpha[alpha] for alpha in sorted(by_alpha, reverse=True)]

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.fits, self.data.names)

    @cached_property
    def constraint(self) -> Constraint:
        """For the two features in `axes`, or else a strong one and a weak one."""
        rows, names, axes = self.rows, self.data.names, self.settings["axes"]
        pair = np.argsort(-correlations(rows.X, rows.y), kind="stable")[[0, -1]].tolist()
        if len(axes) == 2 and len(names) > 1:
            pair = [names.index(find(name, names, "feature")) for name in axes]
        problem = Problem.of(rows.X, rows.y, self.params["standardise"])
        return Constraint(problem, list(dict.fromkeys(pair)), self.lasso, self.fits)

    def formulas(self) -> Formulas:
        return formulas(self.lasso)

    def outcome(self) -> Outcome:
        kept = self.recording.result
        metrics = {
            "alpha": kept.alpha,
            "validation_mse": kept.validation_error or 0.0,
            "zero_weights": int(np.sum(kept.w == 0)),
        }
        return self.rows.outcome(kept, kept.settled, metrics)
