"""Gradient descent: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos.core.arrays import Floats
from algos.gradient_descent import Position
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.regression import line_sums
from stepmine.lessons.regression.line_sums import term
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.regression.gradient_descent.lesson import GradientDescent


def updates(lesson: "GradientDescent", state: Position) -> list[Line]:
    """The arithmetic of the step that led to `state`."""
    assert state.gradient is not None
    return [
        worked(
            name,
            f"{num(state.theta[at] + state.rate * state.gradient[at])} − {num(state.rate)} × "
            f"{term(state.gradient[at])}",
            state.theta[at],
        )
        for name, at in (("b", 0), ("w", 1 + lesson.j))
    ]


def explain(lesson: "GradientDescent", i: int) -> Iterator[Working]:
    x, y, at = lesson.data.X[i], lesson.rows.of(i), lesson.rows.place(i)
    for step, working in zip(lesson.recording.steps, predictions(lesson, x), strict=True):
        now, fitted = step.state, step.state.line.predict(x[None])[0]
        lines = [*working, line_sums.less("error", fitted, y)]
        if step.label == "gradient" and at is not None and (now.rows is None or at in now.rows):
            m, error = len(lesson.rows.y if now.rows is None else now.rows), fitted - y
            lines += [
                worked("adds to ∂J/∂b", f"2 × {term(error)} / {m}", 2 * error / m),
                worked(
                    "adds to ∂J/∂w",
                    f"2 × {term(error)} × {term(x[lesson.j])} / {m}",
                    2 * error * x[lesson.j] / m,
                ),
            ]
        elif step.label == "gradient":
            lines.append(remark("It has no part in this gradient."))
        yield Working(lesson.rows.title(i), lines, [lesson.rows.ring(i)])


def predictions(lesson: "GradientDescent", x: Floats) -> Iterator[list[Line]]:
    for step in lesson.recording.steps:
        moves = updates(lesson, step.state) if step.label == "step" else []
        yield moves + line_sums.predicted(step.state.line, x)


def explain_case(lesson: "GradientDescent", case: Case) -> Iterator[Working]:
    return (
        line_sums.case_working(lesson.rows, case, lines) for lines in predictions(lesson, case.x)
    )
