"""k-d tree: the sums, as a student would write them."""

from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.parts.numbers.moments import variances
from stepmine.lessons.kit.arithmetic import MAX_TERMS, checkable, operand, remark, summed, worked
from viz.scene import Line
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.kd_tree.lesson import KdTree


def cut_lines(lesson: "KdTree", at: int) -> list[Line]:
    node = lesson.nodes[at]
    points, cell = lesson.data.X[node.rows], lesson.nodes[node.children[0]].region
    spread, n = variances(points), len(points)
    lines = [
        worked(
            f"variance of {lesson.data.names[f]}",
            f"{num(n * spread[f])} / {n}",
            spread[f],
            strong=f == cell.feature,
        )
        for f in sorted(np.argsort(-spread, kind="stable")[:3].tolist())
    ]
    low, high = np.sort(points[:, cell.feature])[[(n - 1) // 2, n // 2]]
    a, b, cut = (lesson.plane.value(cell.feature, v, 1) for v in (low, high, cell.cut))
    if cell.cut < low:
        return [*lines, remark(f"No row is above the median, {a}, so cut at {cut}.")]
    if n % 2:
        return [*lines, remark(f"The median of the {n} values is {cut}.")]
    return [*lines, worked("median", f"({a} + {operand(b)}) / 2", cell.cut, result=cut)]


def split_lines(lesson: "KdTree", at: int, x: Floats) -> list[Line]:
    cell = lesson.nodes[lesson.nodes[at].children[0]].region
    value, cut = (lesson.plane.value(cell.feature, v, 1) for v in (x[cell.feature], cell.cut))
    sign, side = (">", "upper") if x[cell.feature] > cell.cut else ("≤", "lower")
    name = lesson.data.names[cell.feature]
    return [*cut_lines(lesson, at), remark(f"Its {name} is {value} {sign} {cut}: the {side} side.")]


def gap_lines(lesson: "KdTree", at: int) -> list[Line]:
    cell = lesson.nodes[at].region
    closest = cell.closest(lesson.query)
    outside = np.flatnonzero(closest != lesson.query)
    if not len(outside):
        return [remark("The query touches the cell, so the gap is 0.")]
    rest = float(((lesson.query - closest)[outside[MAX_TERMS:]] ** 2).sum())

    def write(more: int) -> str:
        gaps = [
            f"{lesson.plane.value(f, lesson.query[f], more)} − "
            f"{operand(lesson.plane.value(f, closest[f], more))}"
            for f in outside[:MAX_TERMS].tolist()
        ]
        squares = summed([f"({gap})²" for gap in gaps], rest)
        return f"|{gaps[0]}|" if len(gaps) == 1 else f"√({squares})"

    gap = cell.gap(lesson.query)
    written = checkable(write, gap, 1)
    return [
        remark("From the query to the nearest spot in the cell:"),
        worked("gap", written, gap, result=num(gap, 3), strong=True),
    ]
