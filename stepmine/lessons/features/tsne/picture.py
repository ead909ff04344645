"""t-SNE: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.parts.numbers.distances import distances
from stepmine.lessons.lesson import Scene
from viz import marks, shapes
from viz.marks import Mark
from viz.scene import Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, TableRow, table
from viz.text import fixed, num

if TYPE_CHECKING:
    from stepmine.lessons.features.tsne.lesson import Tsne


def fitted_in(Y: Floats) -> Floats:
    """A map (n, 2) as (2, n), centred and enlarged to reach ±1."""
    centred = Y - (Y.max(axis=0) + Y.min(axis=0)) / 2
    placed: Floats = (centred / (np.abs(centred).max() or 1)).T
    return placed


def panels(lesson: "Tsne") -> Panels:
    main = Panel((-1.08, 1.08), (-1.08, 1.08), title="The map", equal=True, ticks="")
    title = "The data" if lesson.plane.d <= 2 else "The data, by PCA"
    return Row(main, lesson.plane.panel(equal=True, title=title, name="data"), shares=(3, 2))


def scenes(lesson: "Tsne") -> Iterator[Scene]:
    plane, data = lesson.plane, lesson.data
    beside = plane.points(data.y, panel="data", radius=0.7 * marks.point_radius(len(data.X)))
    keys = [Key(name, c) for c, name in enumerate(data.classes[:12])]
    for step in lesson.recording.steps:
        if step.label == "neighbours":
            yield [picks(lesson), beside, shapes.rings(*plane.xy[:, 0], panel="data")], keys
        else:
            x, y = fitted_in(step.state.Y)
            yield (
                [
                    marks.points(
                        x,
                        y,
                        data.y,
                        ids=plane.ids,
                        names=data.classes or None,
                        uid="map",
                    ),
                    beside,
                ],
                keys,
            )


def picks(lesson: "Tsne") -> Mark:
    p, X = lesson.picks[0], lesson.data.X
    far = distances(X[:1], X)[0]
    rows = [
        TableRow(
            [lesson.plane.row(j), num(far[j], 3), Cell(fixed(p[j], 4), bar=p[j] / p.max(), tint=0)],
            id=int(lesson.items()[j]),
        )
        for j in np.argsort(far, kind="stable")[:41].tolist()
        if j
    ]
    return table(
        ["neighbour", "distance", "p"], rows, caption=f"Whom {lesson.plane.row(0)} would pick"
    )


def curve(lesson: "Tsne") -> Curve:
    values = [
        None if s.label == "neighbours" else round(s.state.kl, 9) for s in lesson.recording.steps
    ]
    return Curve("KL(P ‖ Q)", [Series("divergence", values)])
