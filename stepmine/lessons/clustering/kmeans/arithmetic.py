"""k-means: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.kmeans import Clustering
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.centred import to_centres
from stepmine.lessons.kit.shared_words import shared_words
from viz.scene import Line, Working
from viz.text import fixed, letter

if TYPE_CHECKING:
    from stepmine.lessons.clustering.kmeans.lesson import KMeans


def averaged(lesson: "KMeans", state: Clustering, j: int) -> list[Line]:
    """How centroid j came to be where it is."""
    plane = lesson.plane
    points = plane.data.X[state.labels == j]
    lines = [
        remark(f"{letter(j)} moves to the {lesson.middle} of its {counted(len(points), 'point')}:")
    ]
    for f, result in enumerate(plane.written(state.centroids[j])):
        values, places = points[:, f], plane.decimals[f]
        if lesson.medians:
            values = np.sort(values)[(len(values) - 1) // 2 : len(values) // 2 + 1]
        terms = values if len(values) <= 6 else [values.sum()]
        total = " + ".join(operand(fixed(value, places)) for value in terms)
        expression = f"({total}) / {len(values)}" if len(terms) > 1 else f"{total} / {len(values)}"
        lines.append(
            worked(plane.data.names[f], expression, state.centroids[j, f], result=result, group=j)
        )
    return lines


def compared(lesson: "KMeans", state: Clustering, i: int, own: int) -> list[Line]:
    lines = to_centres(lesson.plane, lesson.data.X[i], state.centroids, own, metric=lesson.metric)
    return lines + [remark("Only the nearest are listed.")] * (lesson.k > 6)


def explain(lesson: "KMeans", i: int) -> Iterator[Working]:
    plane = lesson.plane
    for step in lesson.recording.steps:
        state, own = step.state, -1 if step.label == "start" else int(step.state.labels[i])
        ends = plane.project(state.centroids)
        if step.label == "move":
            lines, rays = averaged(lesson, state, own), plane.rays(i, ends[[own]], 0)
        else:
            lines, rays = compared(lesson, state, i, own), plane.rays(i, ends, own)
        if own >= 0:
            lines = (
                shared_words(lesson.data, lesson.data.X[i], state.centroids[own], letter(own))
                + lines
            )
        yield Working(plane.title(i), lines, rays)
