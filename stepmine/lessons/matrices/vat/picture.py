"""VAT: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.clusters.thumbnail import shown_places
from algos.vat import Ordering
from stepmine.lessons.kit.plane import LABELLED, MAX_NAMED
from stepmine.lessons.lesson import Scene
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panel, Panels, Row, Series
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.matrices.vat.lesson import VAT


NUMBERED = 10  # so small a matrix has its distances written in
NEWEST = 5  # the group whose colour marks the latest step


def margin(lesson: "VAT") -> float:
    """The room for the rows' names, as a share of the matrix's side."""
    if lesson.n > (MAX_NAMED if lesson.data.table.label else LABELLED):
        return 0
    return 0.08 if max(map(len, lesson.plane.names)) <= 3 else 0.22


def panels(lesson: "VAT") -> Panels:
    room = margin(lesson)
    spans, title = ((-room, 1), (1, -room)), "Distance matrix"
    matrix = Panel(*spans, title=title, name="matrix", equal=True, tight=True, ticks="")
    return Row(lesson.plane.panel(equal=True, title="Spanning tree"), matrix, shares=(2, 3))


def scenes(lesson: "VAT") -> Iterator[Scene]:
    plane, result = lesson.plane, lesson.recording.result
    places = shown_places(lesson.n)
    rows = result.order[places]  # the heat map's rows, in their final order
    rank = lesson.shuffled[rows].argsort()
    direct = result.image
    assert direct is not None
    heat = heat_map(lesson, direct, rows, float(lesson.D[result.far[0]][result.far[1]]))
    tree = marks.segments(
        np.hstack([plane.xy.T[result.parent[1:]], plane.xy.T[result.order[1:]]]),
        color=theme.MUTED,
        uid="tree",
    )
    radius = 0.7 * marks.point_radius(lesson.n)  # the panel is small, and short links must show
    cloud = marks.points(*plane.xy[:, result.order], radius=radius, ids=plane.ids[result.order])
    taken, row_labels = cloud | {"color": theme.colour(0)}, plane.row_labels()

    for step in lesson.recording.steps:
        m = step.state.taken
        done = int(np.searchsorted(places, m))
        order = np.concatenate([np.arange(done), rank[rank >= done]]).astype(np.uint16)
        shown, values = heat | {"rows": order, "columns": order}, direct
        if step.state.paths is not None:
            values = step.state.paths
            shown = heat_map(lesson, values, rows, float(result.link.max()))
        scene = [
            shown,
            tree | {"span": (0, max(m - 1, 0))},
            cloud | {"span": (m, lesson.n)},
            taken | {"span": (0, m)},
            *row_labels,
        ]
        legend = [
            Key("taken", 0),
            Key("waiting"),
            Key(f"distance 0 to {num(shown['scale'][1], 3)}", swatch="shades"),
        ]
        if step.label in ("first", "take"):
            scene += newest(lesson, step.state, done / len(places))
            legend += [Key("this link, and the ordered part", NEWEST, "line")]
        scene += written_in(lesson, values, rows, order, shown["scale"][1])
        yield scene, legend


def heat_map(lesson: "VAT", values: Floats, rows: Ints, largest: float) -> Mark:
    levels = np.rint(values * (255 / (largest or 1)))
    return marks.field(
        levels,
        (0, 1),
        (0, 1),
        theme.shades(),
        ids=lesson.plane.ids[rows],
        scale=(0, largest),
        panel="matrix",
    )


def newest(lesson: "VAT", state: Ordering, share: float) -> list[Mark]:
    """The link just taken, and a frame round the part of the matrix that is in order."""
    xy, row, colour = lesson.plane.xy, state.order[state.taken - 1], theme.colour(NEWEST)
    other = state.far[1] if state.taken == 1 else state.parent[state.taken - 1]
    box = np.array([[0, share, share, share], [share, 0, share, share]])
    return [
        marks.segments(box, color=colour, width=2.5, panel="matrix", uid="ordered"),
        marks.segments(
            np.concatenate([xy[:, other], xy[:, row]]),
            color=colour,
            width=3,
            dashed=state.taken == 1,
        ),
        marks.points(*xy[:, [row]], radius=7, color=colour),
    ]


def written_in(
    lesson: "VAT", values: Floats, rows: Ints, order: marks.Array, largest: float
) -> list[Mark]:
    if not (edge_room := margin(lesson)):
        return []
    middles, edge = (np.arange(lesson.n) + 0.5) / lesson.n, np.full(lesson.n, -0.01)
    names, room = [lesson.plane.name(i) for i in rows[order]], (1 / lesson.n, edge_room)
    written = [
        marks.names(edge, middles, names, position="middle left", panel="matrix"),
        marks.names(middles, edge, names, position="top center", room=room, panel="matrix"),
    ]
    if lesson.n <= NUMBERED:
        cells = values[order][:, order].ravel()
        colors = ["#fefefe" if value < 0.45 * largest else "#10151d" for value in cells]
        x, y = np.tile(middles, lesson.n), np.repeat(middles, lesson.n)
        written.append(marks.labels(x, y, [num(v, 3) for v in cells], color=colors, panel="matrix"))
    return written


def curve(lesson: "VAT") -> Curve:
    link = lesson.recording.result.link
    values = [
        link[s.state.taken - 1] if s.label == "take" else None for s in lesson.recording.steps
    ]
    return Curve("Length of each link", [Series("", values)])
