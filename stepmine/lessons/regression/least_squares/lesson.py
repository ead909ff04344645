"""Least squares: a line to drag, its squares, and what the residuals have to say."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import BadInput, Steps, fit
from algos import least_squares as algorithm
from algos.core.arrays import Floats
from algos.least_squares import PSEUDOCODE, Fit, Solution, least_squares
from algos.parts.linear.linear import Linear
from stepmine.data.roles import Needs
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.regression import line_words
from stepmine.lessons.regression.least_squares import arithmetic, picture, words
from stepmine.lessons.regression.least_squares.squares import Squares
from stepmine.lessons.regression.least_squares.text import TEXT, formulas
from stepmine.lessons.wording import Formulas
from viz.scene import Panels


class LeastSquares(Lesson[Fit, Solution]):
    id = "least-squares"
    text = TEXT
    needs = Needs("regress", case=True)
    defaults = {"data": "line"}
    functions = (least_squares, algorithm.through_means, algorithm.squares)
    printed = "result.line"
    pseudocode = PSEUDOCODE
    hint = "Drag L, R or the new case · click a point to follow it"
    actions = {
        "guess": "guess",
        "centre": "shift the line",
        "turn": "turn the line",
        "redundant": "next feature",
        "split": "split the total",
        "check": "check residuals",
        "done": "read the line",
    }

    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    notes = words.notes
    explain = arithmetic.explain
    explain_case = arithmetic.explain_case

    def prepare(self) -> None:
        self.rows = Responses(self.data, self.settings["axes"], self.sampler)
        self.plane, self.squares = self.rows.plane, Squares(self.rows, self.sampler)

    def steps(self, rng: Generator) -> Steps[Fit, Solution]:
        return least_squares(self.rows.X, self.rows.y)

    def dragged(self, state: Fit, name: str, xy: Floats) -> Floats:
        """The height at its own grip of the line through `xy` and the other grip."""
        grips, own = self.squares.grips, int(name == "R")
        pivot = state.line.predict(self.rows.along(grips))[1 - own]
        share = max((xy[0] - grips[1 - own]) / (grips[own] - grips[1 - own]), 0.1)
        return np.array([round(pivot + (xy[1] - pivot) / share, self.rows.decimals)])

    def edited(self, state: Fit, moves: Mapping[str, Floats]) -> Steps[Fit, Solution]:
        if not moves.keys() <= {"L", "R"} or any(len(to) != 1 for to in moves.values()):
            raise BadInput("edits can move the line's ends L and R, each to one height.")
        grips = self.squares.grips
        ends = self.rows.along(grips)
        old = state.line.predict(ends)
        new = np.array([moves.get(name, [at])[0] for name, at in zip("LR", old, strict=True)])
        w = state.line.weights + np.diff(new - old) / np.diff(grips) * self.plane.basis[0]
        return least_squares(self.rows.X, self.rows.y, Linear(new[0] - ends[0] @ w, w))

    @cached_property
    def layout(self) -> Panels:
        assert self.case
        best, first = self.recording.result.line, self.recording.steps[0].state
        self.rows.include(self.case.x, best.predict(self.case.x[None])[0])
        guessed = first.squares + self.squares.explained(first.line)
        return self.squares.panels(best, [self.squares.total, guessed])

    def panels(self) -> Panels:
        return self.layout

    @cached_property
    def lever(self) -> tuple[int, Linear] | None:
        """The training row with by far the most leverage, if any, and the fit without it."""
        leverage, rows = self.recording.result.leverage, self.rows
        at = int(leverage.argmax())
        if not max(0.3, 4 * leverage.mean()) < leverage[at] < 1 - 1e-6:
            return None
        return at, fit(least_squares(np.delete(rows.X, at, 0), np.delete(rows.y, at))).line

    def formulas(self) -> Formulas:
        return formulas(self.squares.single)

    def outcome(self) -> Outcome:
        result, last = self.recording.result, self.recording.steps[-1].state
        metrics = {"sse": float(last.squares)} | line_words.coefficients(
            result.line, self.data.names
        )
        return self.rows.outcome(result, True, metrics)
