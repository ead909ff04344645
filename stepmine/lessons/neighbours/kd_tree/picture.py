"""k-d tree: its panels and each step's marks."""

from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from viz import marks, theme
from viz.marks import Mark

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.kd_tree.lesson import KdTree


def box(lesson: "KdTree", at: int) -> Floats:
    """The cell's low and high corner on the screen, (2, 2), cut off far outside the view."""
    corners = np.array(lesson.plane.surroundings(20)).T
    cell = lesson.nodes[at].region
    for a, feature in enumerate(lesson.plane.features or []):
        corners[:, a] = np.clip([cell.low[feature], cell.high[feature]], *corners[:, a])
    return corners


def shape(lesson: "KdTree", at: int) -> Floats | None:
    (left, bottom), (right, top) = box(lesson, at)
    corners = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
    return np.array(corners) if lesson.flat else None


def structure(lesson: "KdTree", depth: int, searching: bool) -> list[Mark]:
    if not lesson.flat or depth == 0:
        return []
    ends, levels = lesson.walls
    old, new = np.searchsorted(levels, [depth + searching, depth + 1]).tolist()
    width = 1.3 if len(ends) < 100 else 0.6
    return [
        marks.segments(ends, color=theme.MUTED, width=width, span=(0, old)),
        marks.segments(ends, color=theme.ACCENT, width=2.2 * width, span=(old, new)),
    ]


def gap_marks(lesson: "KdTree", at: int) -> list[Mark]:
    ends = lesson.plane.project(
        np.array([lesson.query, lesson.nodes[at].region.closest(lesson.query)])
    )
    return [marks.segments(ends.ravel(), width=2, dashed=True)] * lesson.flat
