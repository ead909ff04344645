"""Ridge and lasso: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stepmine.lessons.lesson import Scene
from stepmine.lessons.regression import line_marks
from stepmine.lessons.regression.regularisation.paths import NAMED
from viz import theme
from viz.scene import Column, Curve, Key, Panels, Row, Series

if TYPE_CHECKING:
    from stepmine.lessons.regression.regularisation.lesson import Regularisation


def panels(lesson: "Regularisation") -> Panels:
    assert lesson.case
    lesson.rows.include(lesson.case.x, lesson.recording.result.predict(lesson.case.x[None])[0])
    scaled = " of the standardised features" * lesson.params["standardise"]
    return Column(
        lesson.paths.panel(f"Weights{scaled}, as the penalty weakens"),
        Row(lesson.constraint.panel(lesson.data.names), lesson.rows.panel(title="The fit")),
        shares=(4, 5),
    )


def scenes(lesson: "Regularisation") -> Iterator[Scene]:
    assert lesson.case
    lesson.panels()
    rows, small = lesson.rows, {"radius": 0.7 * lesson.rows.radius}
    still = [*lesson.paths.backdrop(), rows.test_points() | small, rows.train_points() | small]
    others = [Key("others", swatch="line")] * (lesson.plane.d > NAMED) + rows.legend()[1:]
    for step in lesson.recording.steps:
        now = step.state
        scene = [
            *still,
            *lesson.paths.upto(now, step.label == "choose"),
            *lesson.constraint.at(now.w),
            line_marks.straight(rows, now.line),
            rows.case_mark(lesson.case, now),
        ]
        yield scene, lesson.paths.legend(now) + others


def curve(lesson: "Regularisation") -> Curve:
    states = [step.state for step in lesson.recording.steps]
    validation = [state.validation_error for state in states]
    return Curve(
        "Mean squared error",
        [
            Series("training", [float(state.train_error) for state in states]),
            Series("validation", validation, theme.colour(line_marks.HELD_OUT)),
        ],
    )
