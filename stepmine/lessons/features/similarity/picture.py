"""Similarity: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.similarity import Compared
from stepmine.lessons.features.similarity import arithmetic
from stepmine.lessons.kit.contours import contour
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, TableRow, highlight, table, table_panel
from viz.text import num, settled

if TYPE_CHECKING:
    from stepmine.lessons.features.similarity.lesson import Similarity


NEAREST, FEATURES, BINS = 5, 40, 24


def panels(lesson: "Similarity") -> Panels:
    spread = Panel(
        (0, 1.05 * lesson.distances.max() or 1),
        (0, 1.1),
        "distance from x",
        name="spread",
        ticks="x",
    )
    main = lesson.plane.panel(equal=lesson.measure not in ("gower", "matching"))
    return Row(main, Column(table_panel("terms"), spread, shares=(3, 1)), shares=(6, 5))


def ball(lesson: "Similarity") -> list[Mark]:
    """Where the distance from x equals y's. Only with two features is that a true outline."""
    if (
        lesson.plane.d != 2
        or lesson.measure not in ("minkowski", "mahalanobis", "cosine", "gower")
        or lesson.data.levels
    ):
        return []
    ruler, x = lesson.recording.result.ruler, lesson.data.X[lesson.x]
    grid = Grid(lesson.plane, *(np.linspace(*span, 200) for span in lesson.plane.surroundings(2)))
    far = ruler.combine(ruler.terms(x, grid.points))
    return [
        marks.segments(
            contour(grid, far, float(lesson.distances[lesson.y])), color=theme.colour(1), width=2.5
        )
    ]


def scenes(lesson: "Similarity") -> Iterator[Scene]:
    plane, nearest = lesson.plane, lesson.recording.result.nearest
    xy = plane.xy[:, [lesson.x, lesson.y]].T
    pair = [
        marks.segments(xy.ravel(), dashed=True),
        *plane.row_labels(),
        marks.handles(xy, ["x", "y"], "the row"),
    ]
    plain, outline = plane.points(), ball(lesson)
    around = [Key("as far from x as y is", 1, "line")] * bool(outline)
    for step in lesson.recording.steps:
        if step.label != "rank":
            done = step.label == "combine"
            yield [*outline * done, plain, *pair, *terms(lesson, step)], around * done
            continue
        counts, edges = np.histogram(
            lesson.distances[nearest] / (lesson.distances.max() or 1), BINS, (0, 1)
        )
        spread = shapes.histogram(
            edges * lesson.distances.max(), counts / counts.max(), 0, panel="spread"
        )
        near = np.where(np.isin(np.arange(len(lesson.distances)), nearest[:NEAREST]), 0, -1)
        rows = [
            TableRow([plane.row(i), num(lesson.distances[i])], id=int(lesson.items()[i]))
            for i in nearest[:30].tolist()
        ]
        ranking = table(["nearest to x", "distance"], rows, panel="terms")
        yield (
            [*outline, plane.points(near), *pair, spread, ranking],
            [Key("the nearest", 0), *around],
        )


def terms(lesson: "Similarity", step: Step[Compared]) -> list[Mark]:
    known, data = step.state.features, lesson.data
    values, rows = arithmetic.terms(lesson, lesson.y), list[list[Cell | str]]()
    for j, name in enumerate(data.names[:FEATURES]):
        share = abs(values[j]) / (np.abs(values).max() or 1)
        term = (
            Cell(num(values[j]), tint=0, depth=0.5 * share) if j < known else Cell("?", muted=True)
        )
        rows.append([name, *(arithmetic.value(lesson, i, j) for i in (lesson.x, lesson.y)), term])
    lit = [highlight([min(known, len(rows)) - 1], panel="terms")] * (step.label == "term")
    return [table(["feature", "x", "y", "term"], rows, panel="terms"), *lit]


def curve(lesson: "Similarity") -> Curve:
    values = arithmetic.terms(lesson, lesson.y)
    sums = [
        settled(float(values[: s.state.features].sum()), np.abs(values).max())
        for s in lesson.recording.steps
    ]
    return Curve("Sum of the terms", [Series("so far", sums)])
