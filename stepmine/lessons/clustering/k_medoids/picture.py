"""k-medoids: its panels and each step's marks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.k_medoids import Medoids
from stepmine.lessons.kit.cluster_keys import cluster_keys
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panels, Row, Series
from viz.table import Cell, TableRow, highlight, table, table_panel
from viz.text import letter, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.k_medoids.lesson import KMedoids


SPOKES = 300  # rows


def panels(lesson: "KMedoids") -> Panels:
    main = lesson.plane.panel(equal=True)
    main = main if lesson.matrix is None else replace(main, ticks="")
    return Row(main, table_panel("swaps"), shares=(5, 2))


def scenes(lesson: "KMedoids") -> Iterator[Scene]:
    plane = lesson.plane
    names = plane.row_labels()
    for step in lesson.recording.steps:
        now = step.state
        xy, k = plane.xy[:, now.rows].T, len(now.rows)
        spokes = marks.segments(np.hstack([plane.xy.T, xy[now.labels]]), color=theme.FAINT, width=1)
        drawn = [*[spokes] * (len(now.labels) <= SPOKES), plane.points(now.labels), *names]
        keys = cluster_keys(np.bincount(now.labels, minlength=k).tolist())
        if step.label == "weigh" and now.swaps:
            drawn.append(shapes.rings(*plane.xy[:, [swap.row for swap in now.swaps]], radius=9))
            keys.append(Key("the best to swap in", swatch="hollow"))
        if step.label == "converged" and lesson.matrix is None:
            means = [plane.exact[:, now.labels == j].mean(axis=1) for j in np.unique(now.labels)]
            x, y = np.transpose(means)
            drawn.append(marks.crosses(x, y, 16))
            keys.append(Key("×: the cluster's mean", swatch="none"))
        yield [*drawn, marks.centres(xy, letters(k)), *listed(lesson, step)], keys


def listed(lesson: "KMedoids", step: Step[Medoids]) -> list[Mark]:
    now, name, ids = step.state, lesson.plane.name, lesson.items()
    if step.label == "build":
        rows = [
            TableRow([Cell(letter(j), group=j), name(i)], id=int(ids[i]))
            for j, i in enumerate(now.rows.tolist())
        ]
        return [table(["medoid", "row"], rows, panel="swaps")]
    rows = [
        TableRow([Cell(f"{letter(m)} → {name(i)}", group=m), num(cost, 5)], id=int(ids[i]))
        for m, i, cost in now.swaps
    ]
    return [
        table(["swap", "cost"], rows, panel="swaps"),
        *[highlight([0], panel="swaps")] * (step.label == "swap"),
    ]


def curve(lesson: "KMedoids") -> Curve:
    return Curve(
        "Cost: the sum of distances",
        [Series("cost", [s.state.cost for s in lesson.recording.steps])],
    )
