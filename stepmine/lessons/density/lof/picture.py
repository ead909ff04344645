"""LOF: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from stepmine.lessons.lesson import Scene
from viz import marks, theme
from viz.scene import Curve, Key, Panels, Row, Series
from viz.table import TableRow, table, table_panel
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.density.lof.lesson import Lof


LISTED = 15
NAMES = {
    "neighbours": "k-distance",
    "reach": "mean reach",
    "density": "density",
    "ratio": "LOF",
    "flag": "LOF",
}


def panels(lesson: "Lof") -> Panels:
    return Row(lesson.plane.panel(equal=True), table_panel("ranking"), shares=(5, 2))


def scenes(lesson: "Lof") -> Iterator[Scene]:
    plane, k_distance = lesson.plane, lesson.scores["neighbours"]
    dots, names = (
        plane.points(radius=0.6 * marks.point_radius(len(k_distance)), color=theme.INK),
        plane.row_labels(),
    )
    for step in lesson.recording.steps:
        score, name = lesson.scores[step.label], NAMES[step.label]
        flagged = (score > lesson.params["threshold"]) & (step.label == "flag")
        size = (16 + 200 * score / (score.max() or 1)).astype(np.uint8)[plane.shown]
        circles = plane.points(
            flagged.astype(np.intp),
            size=size,
            hollow=True,
            radius=0.7 * marks.point_radius(len(score)),
        )
        columns = {name: score} | ({"k-distance": k_distance} if name == "LOF" else {})
        order = np.argsort(
            (score if name == "density" else -score).astype(np.float32), kind="stable"
        )
        rows = [
            TableRow(
                [plane.name(i), *(num(v[i], 3) for v in columns.values())],
                id=int(lesson.items()[i]),
                tint=1 if flagged[i] else None,
            )
            for i in order[:LISTED].tolist()
        ]
        keys = [
            Key(f"size: {name}", 0, "hollow"),
            *[Key("flagged", 1, "hollow")] * bool(flagged.any()),
        ]
        yield [circles, dots, *names, table(["row", *columns], rows, panel="ranking")], keys


def curve(lesson: "Lof") -> Curve:
    factor, steps = lesson.scores["ratio"], lesson.recording.steps
    series = [
        Series(name, [value if s.state.lof is not None else None for s in steps], colour)
        for name, value, colour in (
            ("largest", float(factor.max()), theme.colour(1)),
            ("median", float(np.median(factor)), theme.GREY),
        )
    ]
    return Curve("LOF", series)
