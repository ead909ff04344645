"""Gradient descent: the path over the loss's contours, beside the line that it stands for."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import BadInput, Steps, fit
from algos import gradient_descent as algorithm
from algos.core.arrays import Floats
from algos.gradient_descent import PSEUDOCODE, Position, gradient_descent
from algos.least_squares import Solution, least_squares
from algos.parts.evaluation.fit_scores import mean_squared_error
from algos.parts.linear.descent import steepest, with_ones
from algos.parts.linear.linear import Linear
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import ALGORITHM_STREAM, Settings
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.regression import line_words
from stepmine.lessons.regression.gradient_descent import arithmetic, picture, words
from stepmine.lessons.regression.gradient_descent.bowl import Bowl
from stepmine.lessons.regression.gradient_descent.text import TEXT


class GradientDescent(Lesson[Position, Linear]):
    id = "gradient-descent"
    text = TEXT
    needs = Needs("regress", case=True)
    defaults = {"data": "line", "scale": "standard"}
    file_defaults = {"rounds": "10000"}
    functions = (gradient_descent, algorithm.gradient, algorithm.step)
    pseudocode = PSEUDOCODE
    hint = "Drag w or the new case · click a point to follow it"
    actions = {
        "start": "start",
        "gradient": "find the gradient",
        "step": "take the step",
        **dict.fromkeys(("converged", "limit", "diverged"), "finish"),
    }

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
        found = {} if settings["batch"] == "mini" else {"batch_size": "Only for mini-batches."}
        if settings["batch"] == "all":
            return found | {"seed": "Every step takes all the rows, so nothing is drawn."}
        if settings["batch"] == "one" or settings["batch_size"] < data.train.sum():
            return found | {"tolerance": "Only batch descent stops at a flat gradient."}
        return found

    def prepare(self) -> None:
        self.rows = Responses(self.data, self.settings["axes"], self.sampler)
        self.plane = self.rows.plane
        self.j = int(np.abs(self.plane.basis[0]).argmax())  # the feature whose weight is drawn

    def steps(self, rng: Generator) -> Steps[Position, Linear]:
        return gradient_descent(self.rows.X, self.rows.y, rng, **self.params)

    def dragged(self, state: Position, name: str, xy: Floats) -> Floats:
        return np.array([float(f"{value:.4g}") for value in xy])

    def edited(self, state: Position, moves: Mapping[str, Floats]) -> Steps[Position, Linear]:
        if list(moves) != ["w"] or len(moves["w"]) != 2:
            raise BadInput("edits can move w, to a weight and an intercept.")
        theta = state.theta.copy()
        theta[[1 + self.j, 0]] = moves["w"]
        rng = np.random.default_rng([self.settings["seed"], ALGORITHM_STREAM, state.round])
        params: dict[str, Any] = self.params | {"start": theta}
        return gradient_descent(self.rows.X, self.rows.y, rng, **params)

    @cached_property
    def best(self) -> Solution:
        return fit(least_squares(self.rows.X, self.rows.y))

    @cached_property
    def least(self) -> float:
        return mean_squared_error(self.rows.y, self.best.predict(self.rows.X))

    @cached_property
    def stable_below(self) -> float:
        return 2 / steepest(with_ones(self.rows.X))

    @cached_property
    def bowl(self) -> Bowl:
        thetas = np.array([step.state.theta for step in self.recording.steps])
        line, X = self.best.line, self.rows.X
        if self.best.redundant:  # of the many best lines, descent heads for the nearest
            gap = self.best.predict(X) - self.recording.steps[-1].state.line.predict(X)
            theta = thetas[-1] + np.linalg.lstsq(with_ones(X), gap, rcond=1e-9)[0]
            line = Linear(theta[0], theta[1:])
        return Bowl(X[:, self.j], self.j, line, thetas)

    def outcome(self) -> Outcome:
        last, line = self.recording.steps[-1], self.recording.result
        metrics = {
            "rounds": last.state.round - (last.label != "limit"),
            "rate": last.state.rate,
            "least_mse": self.least,
        }
        return self.rows.outcome(
            line,
            last.label == "converged",
            metrics | line_words.coefficients(line, self.data.names),
        )
