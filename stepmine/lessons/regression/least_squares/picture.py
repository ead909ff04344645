"""Least squares: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stepmine.lessons.lesson import Scene
from stepmine.lessons.regression import line_marks
from viz import theme
from viz.scene import Curve, Key, Series
from viz.text import settled

if TYPE_CHECKING:
    from stepmine.lessons.regression.least_squares.lesson import LeastSquares


def scenes(lesson: "LeastSquares") -> Iterator[Scene]:
    assert lesson.case
    lesson.panels()
    rows, squares = lesson.rows, lesson.squares
    backdrop = squares.backdrop()
    points = [
        rows.test_points(),
        rows.train_points(),
        *lesson.plane.row_labels()[: bool(lesson.data.table.label)],
    ]
    legend = [
        *rows.legend(),
        Key("squared residual", line_marks.RESIDUAL),
        Key("grey: no training rows", swatch="none")
        if squares.single
        else Key("the fit, other features held still", swatch="line"),
    ]
    means = squares.means()
    for before, step in lesson.pairs():
        line = step.state.line
        if (
            step is before
            or step.label in ("guess", "centre", "turn")
            or step.number > before.number + 1
        ):
            drawn = [*squares.fitted(line, step.state.squares), rows.case_mark(lesson.case, line)]
        scene, keys = [*backdrop, *drawn, *points], legend
        if step.label == "centre" or (step.label == "turn" and squares.single):
            scene, keys = (
                [*scene, means],
                [*legend[:-1], Key("the means", line_marks.GOOD, "dashed")],
            )
        if step.label in ("check", "done") and lesson.lever:
            at, without = lesson.lever
            other = line_marks.straight(rows, without, theme.MUTED, None, 2, dashed=True)
            scene += [other, *squares.ring(line, int(rows.train[at]))]
            keys = [*legend[:-1], Key("without the ringed row", swatch="dashed")]
        yield scene, keys


def curve(lesson: "LeastSquares") -> Curve:
    squares = [settled(s.state.squares, lesson.squares.total) for s in lesson.recording.steps]
    total = Series("total", [lesson.squares.total] * len(squares), theme.MUTED, dashed=True)
    return Curve(
        "Sum of squares", [Series("residual", squares, theme.colour(line_marks.RESIDUAL)), total]
    )
