"""Polynomial regression: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.polynomial import Trial
from stepmine.lessons.kit.responses import TEST, TRAIN
from stepmine.lessons.lesson import Scene
from stepmine.lessons.regression import line_marks
from stepmine.lessons.regression.line_marks import HELD_OUT
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import (
    Column,
    Curve,
    Key,
    Panel,
    Panels,
    Row,
    Series,
)
from viz.text import settled

if TYPE_CHECKING:
    from stepmine.lessons.regression.polynomial.lesson import PolynomialRegression


def panels(lesson: "PolynomialRegression") -> Panels:
    assert lesson.case
    low, high = lesson.plane.ranges[0]
    if not low <= lesson.plane.project(lesson.case.x)[0] <= high:
        lesson.rows.include(lesson.case.x, float(lesson.rows.y.mean()))
    degrees, below = (-0.6, max(lesson.top, 4) + 0.6), []
    kinds = (
        ("errors", "degree", "Mean squared error"),
        ("weights", "power", "Size of the weights"),
    )
    for (name, across, title), span in zip(kinds, lesson.spans, strict=True):
        ticks = dict(zip(*line_marks.decades(span, 5), strict=True))
        below.append(Panel(degrees, span, across, title=title, name=name, y_names=ticks))
    return Column(lesson.rows.panel(), Row(*below), shares=(3, 2))


def scenes(lesson: "PolynomialRegression") -> Iterator[Scene]:
    assert lesson.case
    lesson.panels()
    rows = lesson.rows
    still = [line_marks.unobserved(rows), rows.test_points(), rows.train_points()]
    keys = [*rows.legend(), Key("training error", TRAIN, "line")]
    for before, step in lesson.pairs():
        now, model = step.state, step.state.model
        if step is before or model.degree != before.state.model.degree:
            floor = lesson.spans[1][0]
            tops = np.log10(np.maximum(lesson.sizes(model), 10.0**floor))
            drawn = [
                rows.curve(model, uid="curve"),
                rows.case_mark(lesson.case, model),
                shapes.bars(range(len(tops)), tops, start=floor, opacity=0.9, panel="weights"),
            ]
        others = now.fold_models if step.label == "validate" else ()
        thin = [rows.curve(other, theme.colour(HELD_OUT), width=1) for other in others]
        held = "the folds' fits, and their error" if thin else "cross-validated error"
        legend = [*keys, Key(held, HELD_OUT, "line")]
        yield [*still, *thin, *drawn, *errors(lesson, step)], legend


def errors(lesson: "PolynomialRegression", step: Step[Trial]) -> Iterator[Mark]:
    """Both errors over the degrees so far. One beyond the axis sits at its edge."""
    now, (low, high) = step.state, lesson.spans[0]
    degree, last = now.model.degree, step.label == "choose"
    known = {p: t for p, t in lesson.trials.items() if last or p < degree + (step.label != "fit")}
    train = {p: t.train_error for p, t in (known | {degree: now}).items()}
    for errors, group in (
        (train, TRAIN),
        ({p: t.cv_error for p, t in known.items()}, HELD_OUT),
    ):
        heights = np.log10(np.clip(list(errors.values()), 10.0**low, 10.0 ** (high + 5)))
        yield marks.line(list(errors), heights, theme.colour(group), width=2.5, panel="errors")
        yield marks.points(
            list(errors),
            heights.clip(max=high),
            radius=3.5,
            color=theme.colour(group),
            panel="errors",
        )
    if last:
        yield marks.segments(np.array([degree, low, degree, high]), dashed=True, panel="errors")


def curve(lesson: "PolynomialRegression") -> Curve:
    states = [step.state for step in lesson.recording.steps]
    spread = float(lesson.rows.y.var())
    series = [Series("training", [settled(state.train_error, spread) for state in states])]
    if lesson.tested:
        test = [lesson.tested[state.model.degree][0] for state in states]
        series.append(Series("test", test, theme.colour(TEST)))
    return Curve("Mean squared error", series)
