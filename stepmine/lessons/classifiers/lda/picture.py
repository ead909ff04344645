"""LDA: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.lda import Estimate
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.lda.lesson import LinearDiscriminant

BINS = 30
METHODS = "LDA", "PCA"  # and their panels
LDA_COLOUR, PCA_COLOUR = 3, 5


def plots(lesson: "LinearDiscriminant") -> Panels:
    beside = [
        Panel(padded(values), (0, 1.08), title=f"Along {name}'s first axis", name=name, ticks="x")
        for name, values in zip(METHODS, lesson.projected, strict=True)
    ]
    main = lesson.plane.panel(equal=False, title=lesson.title_of("Classes"))
    return Row(main, Column(*beside), shares=(7, 3))


def placeholders(lesson: "LinearDiscriminant") -> list[Mark]:
    return [
        marks.labels(
            [sum(padded(values)) / 2], [0.54], ["once projected"], color=theme.MUTED, panel=p
        )
        for p, values in zip(METHODS, lesson.projected, strict=True)
    ]


def histograms(lesson: "LinearDiscriminant") -> list[Mark]:
    bars = []
    for panel, values in zip(METHODS, lesson.projected, strict=True):
        edges = np.linspace(*padded(values), BINS + 1)
        counts = np.array(
            [np.histogram(values[lesson.classes.y == c], edges)[0] for c in range(lesson.K)]
        )
        bars += [
            shapes.histogram(edges, row / counts.max(), c, opacity=0.6, panel=panel)
            for c, row in enumerate(counts)
        ]
    return bars


def axis_lines(lesson: "LinearDiscriminant") -> list[Mark]:
    """Both axes through the centre, as they fall on the view."""
    centre, lines = lesson.plane.project(lesson.model.centre), list[Mark]()
    reach = 2 * max(high - low for low, high in lesson.plane.ranges)
    for direction, colour in zip(
        lesson.axes_compared, (theme.colour(LDA_COLOUR), theme.colour(PCA_COLOUR)), strict=True
    ):
        seen = lesson.plane.basis @ direction
        half = reach * seen / (np.linalg.norm(seen) or 1)
        ends = np.array([*(centre - half), *(centre + half)])
        lines.append(marks.segments(ends, color=colour, width=2.5, dashed=bool(lines)))
    return lines


def ellipses(lesson: "LinearDiscriminant", state: Estimate) -> list[Mark]:
    if state.scatters is None:
        return []
    outlines = []
    for c in np.flatnonzero(lesson.sizes).tolist():
        own = state.scatters[c] / max(lesson.sizes[c] - 1, 1)
        x, y = lesson.ellipse(state.means[c], own if state.pooled is None else state.pooled, 2)
        outlines.append(marks.line(x, y, theme.colour(c), width=2.5, fill=0.08, uid=f"e{c}"))
    return outlines


def plotted(lesson: "LinearDiscriminant") -> Iterator[Scene]:
    bars, waiting, lines = histograms(lesson), placeholders(lesson), axis_lines(lesson)
    means = lesson.plane.project(lesson.recording.steps[0].state.means)
    centres = marks.centres(means, ["μ"] * lesson.K)
    axes = [Key("LDA's axis", LDA_COLOUR, "line"), Key("PCA's", PCA_COLOUR, "dashed")]
    for step, scores in zip(
        lesson.recording.steps, lesson.staged_scores(lesson.grid.points), strict=True
    ):
        scene = [] if scores is None else lesson.regions(scores)
        keys = [Key("ellipses: 2 deviations", swatch="none")] * (step.label != "means")
        if step.label == "project":
            scene, keys = [*lines], axes
        scene += bars if step.label in ("project", "boundary") else waiting
        yield [*scene, *ellipses(lesson, step.state), centres, *lesson.cloud], keys


def curve(lesson: "LinearDiscriminant") -> Curve:
    shown = [step.label in ("project", "boundary") for step in lesson.recording.steps]
    best = max(map(lesson.between, lesson.classes.X.T))
    series = [Series("best feature", [best] * len(shown), theme.MUTED, True, percent=True)]
    for name, values, c in zip(METHODS, lesson.projected, (LDA_COLOUR, PCA_COLOUR), strict=True):
        share = lesson.between(values)
        shares = [share if s else None for s in shown]
        series.append(Series(name, shares, theme.colour(c), percent=True))
    return Curve("Share of variance between the classes", series)
