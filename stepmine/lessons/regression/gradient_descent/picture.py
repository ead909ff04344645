"""Gradient descent: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.gradient_descent import Position
from algos.parts.evaluation.fit_scores import mean_squared_error
from stepmine.lessons.kit.responses import TEST
from stepmine.lessons.lesson import Scene
from stepmine.lessons.regression import line_marks
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Curve, Key, Panels, Row, Series

if TYPE_CHECKING:
    from stepmine.lessons.regression.gradient_descent.lesson import GradientDescent

MAX_STEMS = 60


def panels(lesson: "GradientDescent") -> Panels:
    assert lesson.case
    x, rows = lesson.case.x, lesson.rows
    rows.include(x, lesson.best.predict(x[None])[0])
    start = float(lesson.recording.steps[0].state.line.predict(x[None])[0])
    if abs(start - rows.y.mean()) < 2 * np.ptp(rows.y):
        rows.include(x, start)
    name = (
        "slope"
        if lesson.plane.d == 1
        else f"weight of {short(lesson.data.names[lesson.j], 18, lesson.data.names)}"
    )
    return Row(rows.panel(title="The line"), lesson.bowl.panel(name), shares=(4, 5))


def scenes(lesson: "GradientDescent") -> Iterator[Scene]:
    assert lesson.case
    lesson.panels()
    rows, bowl = lesson.rows, lesson.bowl
    goal = line_marks.straight(rows, lesson.best.line, theme.colour(line_marks.GOOD), None, 2, True)
    still = [*bowl.contours(), goal, rows.test_points()]
    legend = [
        *rows.legend(),
        Key("least squares", line_marks.GOOD),
        Key("errors, and the next step", line_marks.HELD_OUT, "line"),
    ]
    for index, (before, step) in enumerate(lesson.pairs()):
        now = step.state
        if step is before or not np.array_equal(now.theta, before.state.theta):
            line = [line_marks.straight(rows, now.line), rows.case_mark(lesson.case, now.line)]
        scene = [*still, rows.train_points(), *line]
        if step.label in ("gradient", "diverged") and now.gradient is not None:
            move = -now.rate * now.gradient[[1 + lesson.j, 0]]
            scene = [*still, *stems(lesson, now), *line, bowl.arrow(index, move)]
        yield scene + bowl.trail(index), legend


def stems(lesson: "GradientDescent", state: Position) -> list[Mark]:
    """The errors that make up the gradient, and the points, with a small batch's ringed."""
    rows, points = lesson.rows, lesson.rows.train_points()
    used = rows.train if state.rows is None else rows.train[state.rows]
    if len(used) > MAX_STEMS:
        return [points]
    x, y = lesson.plane.xy[:, used]
    ends = np.column_stack([x, y, x, state.line.predict(lesson.data.X[used])])
    stems = marks.segments(
        ends, color=theme.colour(line_marks.HELD_OUT), width=1 if state.rows is None else 2.5
    )
    rings = shapes.rings(x, y, radius=9)
    return [stems, points] + [rings] * (state.rows is not None)


def curve(lesson: "GradientDescent") -> Curve:
    steps = lesson.recording.steps
    series = [Series("training", [step.state.loss for step in steps])]
    if len(lesson.rows.test):
        X, y = lesson.rows.test_X, lesson.rows.test_y
        test = [mean_squared_error(y, step.state.line.predict(X)) for step in steps]
        series.append(Series("test", test, theme.colour(TEST)))
    least = Series("least", [lesson.least] * len(steps), theme.colour(line_marks.GOOD), dashed=True)
    return Curve("Loss: mean squared error", [*series, least])
