"""Outliers: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.outliers import Screening
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.centred import to_centres
from viz.scene import Line, Working
from viz.text import letter, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.outliers.lesson import Outliers


def explain(lesson: "Outliers", i: int) -> Iterator[Working]:
    found = lesson.recording.result.clustering
    j = int(found.labels[i])
    for step in lesson.recording.steps:
        state = step.state
        lines = scored(lesson, state, i) if state.refitted is None else refitted(lesson, state, j)
        centroids = found.centroids if state.refitted is None else state.refitted
        yield Working(
            lesson.plane.title(i),
            lines,
            lesson.plane.rays(i, lesson.plane.project(centroids[[j]]), 0),
        )


def scored(lesson: "Outliers", state: Screening, i: int) -> list[Line]:
    j, x = int(state.clustering.labels[i]), lesson.data.X[i]
    centroid = state.clustering.centroids[j]
    distance = float(np.linalg.norm(x - centroid)) if lesson.scores[i] else 0.0
    lines = [
        worked(f"to {letter(j)}", f"√({lesson.plane.difference(x, centroid)})", distance, group=j),
        *lesson.plane.footnote(),
    ]
    if state.units is not None:
        ratio = f"{num(distance)} / {num(state.units[j])}"
        lines.append(worked("distance / median", ratio, lesson.scores[i], strong=True))
        place = f"It ranks {int((lesson.ranking == i).argmax()) + 1:,} of {len(lesson.ranking):,}"
        if state.threshold is not None:
            place += f", and is {'not ' * bool(lesson.scores[i] <= state.threshold)}flagged"
        lines.append(remark(place + "."))
    return lines


def joining(lesson: "Outliers", state: Screening, x: Floats) -> list[Line]:
    centroids = state.clustering.centroids
    gaps = np.linalg.norm(x - centroids, axis=1)
    j = int(gaps.argmin())
    lines = to_centres(lesson.plane, x, centroids, j, 3)
    if state.units is not None:
        ratio, score = f"√({num(gaps[j] ** 2)}) / {num(state.units[j])}", gaps[j] / state.units[j]
        lines.append(worked("distance / median", ratio, score, strong=True))
        if state.threshold is not None:
            lines.append(
                remark("It is flagged." if score > state.threshold else f"It joins {letter(j)}.")
            )
    return lines


def refitted(lesson: "Outliers", state: Screening, j: int) -> list[Line]:
    assert state.refitted is not None
    X, labels, flagged = lesson.data.X, state.clustering.labels, lesson.ranking[: state.flagged]
    every, lost = X[labels == j], X[flagged[labels[flagged] == j]]
    if len(lost) == len(every):
        return [remark(f"All of {letter(j)} is flagged, so its centroid stays.")]
    lines = [remark(f"{letter(j)}'s sum and count, less those of its flagged points:")]
    for f, result in enumerate(lesson.plane.written(state.refitted[j])):
        whole, part = (lesson.plane.value(f, points[:, f].sum()) for points in (every, lost))
        expression = f"({whole} − {operand(part)}) / ({len(every)} − {len(lost)})"
        lines.append(
            worked(lesson.data.names[f], expression, state.refitted[j, f], result=result, group=j)
        )
    return lines
