"""Polynomial regression: the curve as the degree rises, its errors, and its weights' sizes."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import BadInput, Steps
from algos.core.arrays import Floats
from algos.parts.evaluation.fit_scores import mean_squared_error, r_squared
from algos.parts.linear.powers import Polynomial
from algos.polynomial import PSEUDOCODE, Trial, polynomial, squared_errors
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.regression import line_words
from stepmine.lessons.regression.polynomial import arithmetic, picture, words
from stepmine.lessons.regression.polynomial.text import TEXT
from viz.scene import (
    Range,
)

MAX_TERMS = 300
MAX_WORK = 4e9  # rows × terms²


class PolynomialRegression(Lesson[Trial, Polynomial]):
    id = "polynomial"
    text = TEXT
    needs = Needs("regress", case=True)
    defaults = {"data": "wave"}
    functions = (polynomial, squared_errors, Polynomial.predict)
    printed = "result.degree, result.weights"
    pseudocode = PSEUDOCODE
    hint = "Click a point to follow it · drag the new case"
    actions = {"fit": "raise the degree", "validate": "cross-validate", "choose": "keep one"}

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

    @classmethod
    def only_shown(cls, settings: Settings) -> Mapping[str, str]:
        return {} if settings["keep"] == "best" else {"folds": "No folds choose the degree."}

    def prepare(self) -> None:
        d = self.data.X.shape[1]
        if d > 1000:
            raise BadInput(f"Polynomials take at most 1,000 features here, not {d:,}.")
        self.top = self.params["degree"] = min(self.params["degree"], max(1, MAX_TERMS // d))
        most = max(2000, int(MAX_WORK / max(d * self.top, 1) ** 2))
        self.data = at_most(self.data, most, self.sampler, ", as there are many terms")
        self.rows = Responses(self.data, self.settings["axes"], self.sampler)
        self.plane = self.rows.plane

    def steps(self, rng: Generator) -> Steps[Trial, Polynomial]:
        return polynomial(self.rows.X, self.rows.y, rng, **self.params)

    @cached_property
    def trials(self) -> dict[int, Trial]:
        """The recorded cross-validations, by degree."""
        done = {s.state.model.degree: s.state for s in self.recording.steps if s.label != "fit"}
        return dict(sorted(done.items()))

    @cached_property
    def tested(self) -> dict[int, tuple[float, float]]:
        """Each degree's mean squared error and R² on the test rows, which choose nothing."""
        y, models = (
            self.rows.test_y,
            {s.state.model.degree: s.state.model for s in self.recording.steps},
        )
        fits = {p: model.predict(self.rows.test_X) for p, model in models.items() if len(y)}
        return {p: (mean_squared_error(y, fit), r_squared(y, fit)) for p, fit in fits.items()}

    def sizes(self, model: Polynomial) -> Floats:
        """The largest weight of each power; (1 + degree,)."""
        by_power = np.abs(model.weights[1:]).reshape(model.degree, self.plane.d)
        return np.append(abs(model.weights[0]), by_power.max(axis=1))

    @cached_property
    def spans(self) -> tuple[Range, Range]:
        """The logarithms in view, for errors and for weights."""
        states, scale = (
            [step.state for step in self.recording.steps],
            float(self.rows.y.var()) or 1.0,
        )
        least = max(min(state.train_error for state in states), 1e-3 * scale)
        most = min(max(scale, *(state.cv_error for state in states)), 100 * scale)
        largest = max(scale**0.5, *(self.sizes(state.model).max() for state in states))
        return (
            (np.log10(min(least, scale / 10)) - 0.15, np.log10(most) + 0.25),
            (np.log10(scale) / 2 - 1.5, np.log10(largest) + 0.3),
        )

    def outcome(self) -> Outcome:
        kept = self.recording.steps[-1].state
        metrics = {
            "degree": kept.model.degree,
            "validation_mse": kept.cv_error,
            "largest_weight": float(self.sizes(kept.model).max()),
        }
        return self.rows.outcome(kept.model, True, metrics)
