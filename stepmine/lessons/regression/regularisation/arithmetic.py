"""Ridge and lasso: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.parts.linear.linear import Linear
from algos.regularisation import Penalised
from stepmine.lessons.kit.case import Case
from stepmine.lessons.regression import line_sums
from viz.names import short
from viz.scene import Line, Working

if TYPE_CHECKING:
    from stepmine.lessons.regression.regularisation.lesson import Regularisation


def explain(lesson: "Regularisation", i: int) -> Iterator[Working]:
    x, y = lesson.data.X[i], lesson.rows.of(i)
    for step in lesson.recording.steps:
        lines = predicted(lesson, step.state, x) + line_sums.missed(
            y, step.state.predict(x[None])[0]
        )
        yield Working(lesson.rows.title(i), lines, [lesson.rows.ring(i)])


def predicted(lesson: "Regularisation", state: Penalised, x: Floats) -> list[Line]:
    """With the weights of the picture, which are those of the centred and scaled features."""
    problem, j = lesson.constraint.problem, int(np.abs(state.w).argmax())
    z = (x - problem.x_mean) / problem.unit
    name = f"z of {short(lesson.data.names[j], 12, lesson.data.names)}"
    return [
        line_sums.scaling(name, x[j], problem.x_mean[j], problem.unit[j]),
        *line_sums.predicted(Linear(problem.y_mean, state.w), z),
    ]


def explain_case(lesson: "Regularisation", case: Case) -> Iterator[Working]:
    for step in lesson.recording.steps:
        yield line_sums.case_working(lesson.rows, case, predicted(lesson, step.state, case.x))
