"""Gradient descent: the path over the loss's contours, beside the line that it stands for."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import BadInput, Step, Steps, fit
from algos import gradient_descent as algorithm
from algos.core.arrays import Floats
from algos.gradient_descent import PSEUDOCODE, Position, gradient_descent
from algos.least_squares import Solution, least_squares
from algos.parts.evaluation.fit_scores import mean_squared_error
from algos.parts.linear.descent import RUNAWAY, steepest, with_ones
from algos.parts.linear.linear import Linear
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.data.roles import Needs
from stepmine.data.sources import ALGORITHM_STREAM, Settings
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.responses import TEST, Responses
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.regression import _shared as shared
from stepmine.lessons.regression._shared import term
from stepmine.lessons.regression.gradient_descent._bowl import Bowl
from stepmine.lessons.regression.gradient_descent._gradient_descent_text import (
    formulas,
)
from stepmine.lessons.regression.gradient_descent.text import TEXT
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Curve, Frame, Key, Line, Panels, Question, Row, Series, Working
from viz.text import bold, num

MAX_STEMS = 60
MOST_STEPS = 100_000


class GradientDescent(Lesson[Position, Linear]):
    id = "gradient-descent"
    text = TEXT
    needs = Needs("regress", case=True)
    defaults = {"data": "line", "scale": "standard"}
    file_defaults = {"rounds": "10000"}
    functions = (gradient_descent, algorithm.gradient, algorithm.step)
    inputs = "lesson.rows.X, lesson.rows.y, rng"
    pseudocode = PSEUDOCODE
    hint = "Drag w or the new case · click a point to follow it"
    actions = {
        "start": "start",
        "gradient": "find the gradient",
        "step": "take the step",
        **dict.fromkeys(("converged", "limit", "diverged"), "finish"),
    }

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

    def panels(self) -> Panels:
        assert self.case
        x, rows = self.case.x, self.rows
        rows.include(x, self.best.predict(x[None])[0])
        start = float(self.recording.steps[0].state.line.predict(x[None])[0])
        if abs(start - rows.y.mean()) < 2 * np.ptp(rows.y):
            rows.include(x, start)
        name = (
            "slope"
            if self.plane.d == 1
            else f"weight of {short(self.data.names[self.j], 18, self.data.names)}"
        )
        return Row(rows.panel(title="The line"), self.bowl.panel(name), shares=(4, 5))

    def frames(self) -> Iterator[Frame]:
        assert self.case
        self.panels()
        rows, bowl = self.rows, self.bowl
        goal = shared.straight(rows, self.best.line, theme.colour(shared.GOOD), None, 2, True)
        still = [*bowl.contours(), goal, rows.test_points()]
        legend = [
            *rows.legend(),
            Key("least squares", shared.GOOD),
            Key("errors, and the next step", shared.HELD_OUT, "line"),
        ]
        for index, (before, step) in enumerate(self.pairs()):
            now = step.state
            if step is before or not np.array_equal(now.theta, before.state.theta):
                line = [shared.straight(rows, now.line), rows.case_mark(self.case, now.line)]
            scene = [*still, rows.train_points(), *line]
            if step.label in ("gradient", "diverged") and now.gradient is not None:
                move = -now.rate * now.gradient[[1 + self.j, 0]]
                scene = [*still, *self.stems(now), *line, bowl.arrow(index, move)]
            heading = {
                "start": "Start",
                "gradient": f"Round {now.round} · gradient",
                "step": f"Round {now.round} · step",
            }
            yield Frame(
                heading.get(step.label, "Result"),
                self.sentence(before, step),
                scene + bowl.trail(index),
                legend,
            )

    def stems(self, state: Position) -> list[Mark]:
        """The errors that make up the gradient, and the points, with a small batch's ringed."""
        rows, points = self.rows, self.rows.train_points()
        used = rows.train if state.rows is None else rows.train[state.rows]
        if len(used) > MAX_STEMS:
            return [points]
        x, y = self.plane.xy[:, used]
        ends = np.column_stack([x, y, x, state.line.predict(self.data.X[used])])
        stems = marks.segments(
            ends, color=theme.colour(shared.HELD_OUT), width=1 if state.rows is None else 2.5
        )
        rings = shapes.rings(x, y, radius=9)
        return [stems, points] + [rings] * (state.rows is not None)

    def sentence(self, before: Step[Position], step: Step[Position]) -> str:
        now, then = step.state, before.state
        loss, least = bold(num(now.loss)), num(self.least)
        b, w = num(now.theta[0]), num(now.theta[1 + self.j])
        weight = (
            "slope"
            if self.plane.d == 1
            else f"“{short(self.data.names[self.j], 18, self.data.names)}” weight"
        )
        if now.gradient is None:
            return (
                f"Start at intercept {b} and {weight} {w}, where the loss is {loss}. The rate is "
                f"{bold(num(now.rate))}."
            )
        match step.label:
            case "gradient":
                used = (
                    f"all {len(self.rows.y):,} rows"
                    if now.rows is None
                    else counted(len(now.rows), "row")
                )
                gb, gw = (bold(num(g, 3)) for g in now.gradient[[0, 1 + self.j]])
                return (
                    f"On {used}, the gradient is {gb} for the intercept and {gw} for the {weight}. "
                    "The step goes the other way."
                )
            case "step":
                moved = f"The step leads to intercept {b} and {weight} {w}."
                if num(now.loss) == num(then.loss) or step.number != before.number + 1:
                    return f"{moved} The loss is {loss}."
                if now.loss < then.loss:
                    return f"{moved} The loss falls to {loss}."
                why = "It overshot: the loss" if now.rows is None else "The loss over all rows"
                return f"{moved} {why} {bold('rises')} to {loss}."
            case "converged":
                return (
                    f"The gradient is {bold('almost flat')} after "
                    f"{counted(now.round - 1, 'step')}, at loss {loss}. "
                    f"{shared.scores(self.rows, now.line)}."
                )
            case "diverged":
                return (
                    f"{bold('It diverges')}: one more step would put the loss over {RUNAWAY:,} "
                    f"times its start. The rate {num(now.rate)} is too large."
                )
        gap = "almost the least" if num(now.loss) == least else f"and the least is {least}"
        return (
            f"The steps ran out after {now.round:,}: the loss is {loss}, {gap}. "
            f"{shared.scores(self.rows, now.line)}."
        )

    def curve(self) -> Curve:
        steps = self.recording.steps
        series = [Series("training", [step.state.loss for step in steps])]
        if len(self.rows.test):
            X, y = self.rows.test_X, self.rows.test_y
            test = [mean_squared_error(y, step.state.line.predict(X)) for step in steps]
            series.append(Series("test", test, theme.colour(TEST)))
        least = Series("least", [self.least] * len(steps), theme.colour(shared.GOOD), dashed=True)
        return Curve("Loss: mean squared error", [*series, least])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas()

    def updates(self, state: Position) -> list[Line]:
        """The arithmetic of the step that led to `state`."""
        assert state.gradient is not None
        return [
            worked(
                name,
                f"{num(state.theta[at] + state.rate * state.gradient[at])} − {num(state.rate)} × "
                f"{term(state.gradient[at])}",
                state.theta[at],
            )
            for name, at in (("b", 0), ("w", 1 + self.j))
        ]

    def explain(self, i: int) -> Iterator[Working]:
        x, y, at = self.data.X[i], self.rows.of(i), self.rows.place(i)
        for step, working in zip(self.recording.steps, self.predictions(x), strict=True):
            now, fitted = step.state, step.state.line.predict(x[None])[0]
            lines = [*working, shared.less("error", fitted, y)]
            if step.label == "gradient" and at is not None and (now.rows is None or at in now.rows):
                m, error = len(self.rows.y if now.rows is None else now.rows), fitted - y
                lines += [
                    worked("adds to ∂J/∂b", f"2 × {term(error)} / {m}", 2 * error / m),
                    worked(
                        "adds to ∂J/∂w",
                        f"2 × {term(error)} × {term(x[self.j])} / {m}",
                        2 * error * x[self.j] / m,
                    ),
                ]
            elif step.label == "gradient":
                lines.append(remark("It has no part in this gradient."))
            yield Working(self.rows.title(i), lines, [self.rows.ring(i)])

    def predictions(self, x: Floats) -> Iterator[list[Line]]:
        for step in self.recording.steps:
            updates = self.updates(step.state) if step.label == "step" else []
            yield updates + shared.predicted(step.state.line, x)

    def explain_case(self, case: Case) -> Iterator[Working]:
        return (shared.case_working(self.rows, case, lines) for lines in self.predictions(case.x))

    def question(self, before: Step[Position], step: Step[Position]) -> Question | None:
        now = step.state
        if step.label != "step" or now.gradient is None:
            return None
        old, new = before.state.theta[0], float(now.theta[0])
        return Question(
            "number",
            f"The intercept is {num(old)}, its gradient {num(now.gradient[0])} and the rate "
            f"{num(now.rate)}. What is the {bold('new intercept')}?",
            [new],
            f"It moves against the gradient, to {num(new)}.",
            self.updates(now)[:1],
            [0.05 * abs(new - old) + 0.002 * abs(new)],
            wrong=[old, 2 * old - new],
        )

    def outcome(self) -> Outcome:
        last, line = self.recording.steps[-1], self.recording.result
        metrics = {
            "rounds": last.state.round - (last.label != "limit"),
            "rate": last.state.rate,
            "least_mse": self.least,
        }
        return self.rows.outcome(
            line, last.label == "converged", metrics | shared.coefficients(line, self.data.names)
        )

    def fitted(self, step: Step[Position]) -> list[Rows]:
        return shared.line_tables(step.state.line, self.data)

    def notes(self) -> list[str]:
        notes = self.rows.notes()
        if not self.params["rate"]:
            notes.append(
                f"The rate {num(self.recording.steps[0].state.rate)} was picked from the data."
            )
        if self.plane.d > 1:
            name = quoted([self.data.names[self.j]])
            notes.append(
                f"The contours are a slice for {name}, with the other weights at their best."
            )
        if self.best.redundant:
            notes.append(
                "Some features determine others, so many sets of weights are equally good."
            )
        return notes

    def warnings(self) -> list[str]:
        assert self.case
        last, found = self.recording.steps[-1], shared.extrapolation(self.rows, self.case.x)
        now = last.state
        if last.label == "converged":
            return found
        if now.rows is not None:
            why = (
                "Steps on a few rows need a lower rate."
                if last.label == "diverged"
                else "At a fixed rate, steps on a few rows keep jittering."
            )
        elif now.rate >= self.stable_below:
            why = f"On this data the rate must be below {num(self.stable_below, 3)}."
        else:
            scaled = self.settings["scale"] == "standard"
            why = (
                "Allow more steps, or "
                f"{'change the rate' if scaled else 'standardise the features'}."
            )
        ended = "Diverged" if last.label == "diverged" else "Not converged"
        loss, least = num(now.loss), num(self.least)
        gap = "the weights are still moving" if loss == least else f"{least} is possible"
        text, more = (
            f"{ended}: the loss is {loss}, and {gap}. {why}",
            min(5 * now.round, MOST_STEPS),
        )
        if last.label == "limit" and now.rows is None and now.rate < self.stable_below:
            text = (
                Offer(text, f"Allow {more:,} steps", {"rounds": str(more)})
                if more > now.round
                else text
            )
        return [text, *found]
