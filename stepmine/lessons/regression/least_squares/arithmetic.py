"""Least squares: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos.least_squares import Fit
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.digits import difference
from stepmine.lessons.regression import line_sums
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.regression.least_squares.lesson import LeastSquares


def explain(lesson: "LeastSquares", i: int) -> Iterator[Working]:
    lesson.panels()
    x, y, at = lesson.data.X[i], lesson.rows.of(i), lesson.rows.place(i)
    for step in lesson.recording.steps:
        line = step.state.line
        lines = line_sums.predicted(line, x) + line_sums.missed(y, line.predict(x[None])[0])
        if at is not None and step.label == "turn" and lesson.squares.single:
            mx, my = lesson.rows.X.mean(), lesson.rows.y.mean()
            dx, dy = (
                difference(x[0], mx, lesson.rows.X.std()),
                difference(y, my, lesson.rows.y.std()),
            )
            lines.append(worked("product", f"{dx} × {dy}", (x[0] - mx) * (y - my)))
        elif at is not None and step.label == "check":
            leverage = lesson.recording.result.leverage
            lines.append(
                remark(
                    f"Its leverage is {num(leverage[at], 2)}; the average is "
                    f"{num(leverage.mean(), 2)}."
                )
            )
        yield Working(lesson.rows.title(i), lines, lesson.squares.ring(line, i))


def explain_case(lesson: "LeastSquares", case: Case) -> Iterator[Working]:
    for step in lesson.recording.steps:
        yield line_sums.case_working(
            lesson.rows, case, line_sums.predicted(step.state.line, case.x)
        )


def r_squared(lesson: "LeastSquares", state: Fit) -> Line:
    total = lesson.squares.total
    return worked("R²", f"1 − {num(state.squares)} / {num(total)}", state.r_squared)
