"""Condensing and editing: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from stepmine.lessons.kit.row_table import RowTable
from stepmine.lessons.lesson import Scene
from stepmine.lessons.neighbours.condensing import arithmetic
from stepmine.lessons.neighbours.measure import spokes, to_scale
from viz import theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panels, Series
from viz.table import table_panel

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.condensing.lesson import Condensing


def panels(lesson: "Condensing") -> Panels:
    return table_panel() if lesson.table else lesson.plane.panel(equal=to_scale(lesson.plane))


def tabled(lesson: "Condensing", table: RowTable) -> Iterator[Scene]:
    c, keys = lesson.classes, [Key("bar = kept · ✗ = wrong", swatch="none")]
    for step in lesson.recording.steps:
        now = step.state
        kept = np.append(np.isin(np.arange(table.count), c.train[now.rows]), False)
        says = c.all_y[[arithmetic.nearest_kept(lesson, x, now.rows)[0][0] for x in table.X]]
        texts = table.said(says)
        if step.label == "mark":
            for i in np.intersect1d(c.train[now.wrong], np.arange(table.count)).tolist():
                texts[i] += ", outvoted"
        yield table.column("nearest kept says", texts, 1.0 * kept, np.append(table.y, 0)), keys


def plotted(lesson: "Condensing") -> Iterator[Scene]:
    c, plane = lesson.classes, lesson.plane
    fixed = [*plane.row_labels(), lesson.new.mark(plane)]
    tested = c.test_points() | {"radius": 0.75 * c.radius}
    for step in lesson.recording.steps:
        now, size = step.state, np.full(lesson.n, 17, np.uint8)
        size[now.rows] = 56 if now.round else 34
        cloud = c.train_points() | {"size": size, "uid": "kept"}
        legend = [Key("large = kept", swatch="none")]
        if step.label in ("mark", "seed", "add", "pass"):
            size[now.wrong & (size == 17)] = 30  # a ring would hide a small dot's colour
            cloud["ringed"] = c.among_drawn(now.wrong)
            legend.append(Key("wrong by the store" if now.round else "outvoted", swatch="ring"))
        scene = [lesson.stages[step.number][1], tested, cloud, *fixed]
        if step.label in ("seed", "add"):
            i = c.train[now.rows[-1]]
            scene.append(plane.ring(i) | {"radius": 16})
        if step.label == "add":
            misled, _ = arithmetic.nearest_kept(lesson, lesson.data.X[i], now.rows[:-1])
            scene.insert(1, spokes(plane, lesson.data.X[i], misled))
        yield scene, legend


def scenes(lesson: "Condensing") -> Iterator[Scene]:
    drawn = tabled(lesson, lesson.table) if lesson.table else plotted(lesson)
    return ((scene, lesson.classes.legend() + keys) for scene, keys in drawn)


def rays(lesson: "Condensing", x: Floats, i: int | None) -> Iterator[list[Mark]]:
    """From x (d,), which is row i or the new case, to the rows that decide it."""
    ring = [] if i is None else [lesson.plane.ring(i)]
    for rows, _ in arithmetic.consulted(lesson, x, i):
        yield [] if lesson.table else [spokes(lesson.plane, x, rows, theme.ACCENT), *ring]


def curve(lesson: "Condensing") -> Curve:
    shares = [len(step.state.rows) / lesson.n for step in lesson.recording.steps]
    kept = Series("kept", shares, theme.MUTED, dashed=True, percent=True)
    return Curve("Rows kept, and error rates", [kept, *lesson.error_series()])
