"""The perceptron: the boundary as it turns, beside the weights that each mistake is added to."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.perceptron import Perceptron, Progress
from stepmine.lessons.kit.contours import boundaries
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panel, Panels, Row, Series

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.perceptron.lesson import PerceptronLesson

POCKET_COLOUR = 5


def tips(lesson: "PerceptronLesson", W: Floats) -> Floats:
    """Each class's weights as they fall on the view; shape (K, 2)."""
    return W[:, 1:] @ lesson.plane.basis.T


def plots(lesson: "PerceptronLesson") -> Panels:
    reach = 1.15 * max(np.abs(tips(lesson, s.state.W)).max() for s in lesson.recording.steps) or 1
    span = -reach, reach
    side = Panel(span, span, title="Each class's weights", name="weights", equal=True, tight=True)
    main = lesson.plane.panel(equal=False, title=lesson.title_of("Boundary"))
    return Row(main, side, shares=(5, 3))


def weight_arrows(lesson: "PerceptronLesson", step: Step[Progress]) -> list[Mark]:
    """An arrow for each class, and at an update the row that was added or taken away."""
    old, new = tips(lesson, step.state.old), tips(lesson, step.state.W)
    arrows = [
        shapes.arrows([0, 0, *tip], theme.colour(c), width=3, panel="weights", uid=f"w{c}")
        for c, tip in enumerate(new)
        if tip.any()
    ]
    if step.label == "update":
        moves = np.hstack([old, new])[(old != new).any(axis=1)]
        arrows.append(shapes.arrows(moves, theme.INK, dashed=True, panel="weights"))
    return arrows


def boundary(lesson: "PerceptronLesson", W: Floats, colour: str, width: float) -> Mark:
    ends = boundaries(lesson.grid, Perceptron(W).scores(lesson.grid.points))
    return marks.segments(ends, color=colour, width=width)


def plotted(lesson: "PerceptronLesson") -> Iterator[Scene]:
    regions, pocket = list[Mark](), list[Mark]()
    staged = lesson.staged_scores(lesson.grid.points)
    for (before, step), scores in zip(lesson.pairs(), staged, strict=True):
        now = step.state
        if scores is not None and now.W is not before.state.W:
            regions = lesson.regions(scores)
        if now.best is not before.state.best:
            pocket = [boundary(lesson, now.best, theme.colour(POCKET_COLOUR), 5)]
        scene = [*regions[:1], *pocket, *regions[1:], *lesson.cloud, *weight_arrows(lesson, step)]
        keys = [Key("pocket", POCKET_COLOUR, "line")] * len(pocket)
        if step.label in ("mistake", "update"):
            scene.append(lesson.plane.ring(lesson.rows.train[now.row]))
            keys.append(Key("the mistake", swatch="ring"))
        if step.label == "update":
            scene.append(boundary(lesson, now.old, theme.MUTED, 1))
            keys.append(Key("thin line: before", swatch="none"))
        yield scene, keys


def curve(lesson: "PerceptronLesson") -> Curve:
    states = [step.state for step in lesson.recording.steps]
    series = [Series("now", [int(now.wrong.sum()) for now in states])]
    if lesson.params["pocket"]:
        fewest = [now.fewest for now in states]
        series.append(Series("pocket", fewest, theme.colour(POCKET_COLOUR), dashed=True))
    return Curve("Mistakes among the training rows", series)
