"""Distances as the lessons of this page write and draw them."""

from typing import Any

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.numbers.distances import distances
from stepmine.lessons.kit.arithmetic import MAX_TERMS, operand, remark, summed, worked
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.supervised import Supervised
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Line
from viz.text import num

CIRCLE = shapes.circle(72)
DIAMOND = np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])
MAX_ASPECT = 5  # with equal units, data any flatter than this would look like a line


def listed(plane: Plane) -> int:
    """How many distances fit in the arithmetic; with more features each takes two lines."""
    return 4 if plane.d <= 2 else 2


def to_scale(plane: Plane) -> bool:
    """Whether a unit is drawn as long on both axes."""
    short, long = sorted(high - low for low, high in plane.ranges)
    return plane.d > 1 and long <= MAX_ASPECT * short


def stretch_note(plane: Plane) -> list[str]:
    note = "The axes have different scales, so what looks near may not be."
    return [note] * (plane.d > 1 and not to_scale(plane))


def distance_line(
    plane: Plane,
    name: str,
    a: Floats,
    b: Floats,
    metric: str = "euclidean",
    *,
    group: int | None = None,
    strong: bool = False,
) -> Line:
    value = float(distances(a[None], b[None], metric)[0, 0])
    if metric == "cosine":
        lengths = np.linalg.norm([a, b], axis=1)
        if not lengths.all():
            return remark(f"{name}: a row of zeros has no direction, so its distance is 1.")
        dot, first, second = (num(float(v), 6) for v in (a @ b, *lengths))
        written = f"1 − {operand(dot)} / ({first} × {second})"
    elif metric == "hamming":
        differs = a != b
        terms = [str(int(v)) for v in differs[:MAX_TERMS]]
        written = summed(terms, int(differs[MAX_TERMS:].sum()))
    elif metric == "manhattan":
        written = plane.difference(a, b, absolute=True)
    else:
        written = f"√({plane.difference(a, b)})"
    return worked(name, written, value, result=num(value, 3), group=group, strong=strong)


def outline(plane: Plane, centre: Floats, radius: float, metric: str = "euclidean") -> Floats:
    """The corners (m, 2) of what is within `radius` of the centre (d,): a band for one feature."""
    if plane.d == 1:
        low, high = centre[0] - radius, centre[0] + radius
        return np.array([(low, -1.4), (high, -1.4), (high, 1.4), (low, 1.4), (low, -1.4)])
    corners: Floats = plane.project(centre) + radius * (
        DIAMOND if metric == "manhattan" else CIRCLE
    )
    return corners


def stroke(corners: Floats, color: str, width: float, uid: str | None = None) -> Mark:
    """A line through the corners (m, 2)."""
    return marks.line(corners[:, 0], corners[:, 1], color, width=width, uid=uid)


def spokes(
    plane: Plane, start: Floats, rows: Ints, color: str = theme.INK, width: float = 2
) -> Mark:
    """Lines from the point `start` (d,) to the rows."""
    ends = np.column_stack([np.tile(plane.project(start), (len(rows), 1)), plane.xy[:, rows].T])
    return marks.segments(ends, color=color, width=width)


def row_title(lesson: Supervised[Any, Any, Any], i: int, placed: bool) -> str:
    """A row with its class, and if `placed` with all the coordinates that a distance takes."""
    c, where = lesson.classes, lesson.plane.title(i) if placed else lesson.plane.row(i)
    return f"{where}, {c.name(c.of(i))}" + " (test)" * (c.place(i) is None)
