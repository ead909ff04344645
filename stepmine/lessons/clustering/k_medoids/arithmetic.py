"""k-medoids: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from viz.scene import Line, Working
from viz.text import letter, num, settled

if TYPE_CHECKING:
    from stepmine.lessons.clustering.k_medoids.lesson import KMedoids


SHOWN = 4  # medoids


def to_row(lesson: "KMedoids", i: int, h: int, far: float, group: int | None, strong: bool) -> Line:
    name, (a, b) = lesson.plane.name(h) if group is None else letter(group), lesson.data.X[[i, h]]
    written = num(far)
    if lesson.matrix is None and lesson.metric in ("euclidean", "manhattan"):
        gaps = lesson.plane.difference(a, b, absolute=lesson.metric == "manhattan")
        written = gaps if lesson.metric == "manhattan" else f"√({gaps})"
    elif lesson.matrix is None and lesson.metric == "cosine" and a.any() and b.any():
        parts = (settled(float(a @ b), float(abs(a) @ abs(b))), *np.linalg.norm([a, b], axis=1))
        written = checkable(
            lambda n: "1 − {} / ({} × {})".format(*(operand(num(v, n)) for v in parts)), far
        )
    return worked(f"to {name}", written, far, group=group, strong=strong)


def explain(lesson: "KMedoids", i: int) -> Iterator[Working]:
    far = lesson.between(np.array([i]))[0]
    for step in lesson.recording.steps:
        now = step.state
        near = sorted(np.argsort(far[now.rows], kind="stable")[:SHOWN].tolist())
        lines = [
            to_row(lesson, i, now.rows[j], far[now.rows[j]], j, j == now.labels[i]) for j in near
        ]
        if step.label == "weigh" and now.swaps:
            m, h, _ = now.swaps[0]
            after = far[[*np.delete(now.rows, m), h]].min()
            lines.append(
                remark(
                    f"After the best swap it would add {num(after)} to the cost, and adds "
                    f"{num(far[now.rows].min())} now."
                )
            )
        title = lesson.plane.title(i) if lesson.matrix is None else lesson.plane.row(i)
        yield Working(
            title, lines, lesson.plane.rays(i, lesson.plane.xy[:, now.rows].T, int(now.labels[i]))
        )
