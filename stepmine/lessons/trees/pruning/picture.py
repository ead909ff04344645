"""Pruning: the shrinking tree, and its errors against its size."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from algos.core.arrays import Floats
from stepmine.lessons.lesson import Scene
from stepmine.lessons.trees.diagram import tree_panel
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series

if TYPE_CHECKING:
    from stepmine.lessons.trees.pruning.lesson import Pruning


PANEL = "errors"
COLOURS = {"growing": theme.ACCENT, "validation": theme.colour(2), "test": theme.colour(5)}


class Stage(NamedTuple):
    leaves: int
    errors: list[float]  # shares of the growing, the validation and any test rows


class Chart:
    def __init__(self, stages: list[Stage]) -> None:
        self.stages, count = stages, len(stages[0].errors)
        self.names, self.colours = list(COLOURS)[:count], list(COLOURS.values())[:count]
        most, top = stages[0].leaves, 112 * max(max(stage.errors) for stage in stages) + 1
        left, right = 1.04 * most + 0.2, 0.8 - 0.04 * most
        self.panel = Panel((left, right), (-0.02 * top, top), "leaves", "% wrong", name=PANEL)
        across = left + (right - left) * np.array([0.03, 0.27, 0.56])[:count]
        self.key = marks.labels(
            across,
            [0.95 * top] * count,
            self.names,
            color=self.colours,
            position="middle right",
            panel=PANEL,
        )

    def marks(self, at: int) -> list[Mark]:
        """The errors of the trees so far, and of this one."""
        path = {stage.leaves: stage.errors for stage in self.stages[: at + 1]}
        x, y, now = list(path), 100 * np.array(list(path.values())).T, self.stages[at]
        upright = np.array([now.leaves, -5, now.leaves, 115])
        scene = [marks.segments(upright, color=theme.FAINT, panel=PANEL), self.key]
        for values, error, color in zip(y, now.errors, self.colours, strict=True):
            scene += [
                marks.line(x, values, color, width=2.5, panel=PANEL),
                marks.points([now.leaves], [100 * error], radius=5.5, color=color, panel=PANEL),
            ]
        return scene

    def curve(self) -> Curve:
        errors = zip(*(stage.errors for stage in self.stages), strict=True)
        lines = zip(self.names, errors, self.colours, strict=True)
        return Curve("Error rate", [Series(*line, percent=True) for line in lines])


DOOMED, KEPT = theme.colour(5), theme.colour(2)


def panels(lesson: "Pruning") -> Panels:
    below = Row(lesson.view.panel(), lesson.chart.panel)
    return Column(tree_panel(), below, shares=lesson.view.shares)


def scenes(lesson: "Pruning") -> Iterator[Scene]:
    view, points = lesson.view, lesson.view.points()
    legend = [*view.legend(), Key("bold branches: the path followed", swatch="none")]
    for at, (before, step) in enumerate(lesson.pairs()):
        now, label, (drawing, nodes) = step.state, step.label, lesson.layouts[at]
        if step is before or not np.array_equal(now.splits, before.state.splits):
            model = view.model(lesson.family.ends(now.splits))
        color, own = KEPT if label == "keep" else DOOMED, nodes.searchsorted(now.nodes).tolist()
        edges, *tree = drawing.marks(now.splits[nodes], lit=own, color=color)
        scene = [*model, *points, drawing.graph.lines(color=theme.FAINT, width=1), edges]
        if label in ("weakest", "check", "keep"):
            judged = now.splits & ~lesson.family.cut(now.splits, now.nodes)
            scene.append(
                drawing.limbs(np.flatnonzero(judged[lesson.family.parents][nodes]), color, 1)
            )
        scene += [*tree, *lesson.chart.marks(at)]
        if len(now.nodes) == 1:
            scene += view.outline(now.nodes[0], [])
        yield scene, legend


def curve(lesson: "Pruning") -> Curve:
    return lesson.chart.curve()


def trails(lesson: "Pruning", x: Floats) -> Iterator[list[Mark]]:
    for step, (drawing, nodes) in zip(lesson.recording.steps, lesson.layouts, strict=True):
        path = nodes.searchsorted(lesson.words.route(lesson.tree, x, step.state.splits))
        yield drawing.trail(path.tolist())
