"""k-means: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.kmeans import Clustering
from stepmine.data.table import counted
from stepmine.lessons.clustering.kmeans.text import ASSIGNING
from stepmine.lessons.kit.cluster_keys import cluster_keys
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.regions import nearest_regions
from stepmine.lessons.lesson import Scene
from viz import marks
from viz.marks import Mark
from viz.scene import Curve, Key, Panels, Series

if TYPE_CHECKING:
    from stepmine.lessons.clustering.kmeans.lesson import KMeans


def panels(lesson: "KMeans") -> Panels:
    if lesson.params["centroids"]:
        lesson.plane.include(np.array(lesson.params["centroids"]))
    return lesson.plane.panel(equal=True)


def scenes(lesson: "KMeans") -> Iterator[Scene]:
    plane, names, row_labels = lesson.plane, letters(lesson.k), lesson.plane.row_labels()
    hovered = [f"cluster {name}" for name in names]
    regions: list[Mark] = []
    for (before, step), trail in zip(lesson.pairs(), trails(lesson), strict=True):
        now, then = step.state, before.state
        if step.label in (*ASSIGNING, "switch", "best"):
            regions = nearest_regions(plane, now.centroids, lesson.metric)
        elif step.label == "start":
            regions = []
        if step is before or now.labels is not then.labels:
            groups = marks.as_groups(now.labels[plane.shown])
            legend = keys(lesson, now)
        if step is before or now.centroids is not then.centroids:
            centres = marks.centres(plane.project(now.centroids), names, drag="centroid")
        comparable = now.restart == then.restart and then.labels[0] >= 0
        switched = np.flatnonzero((now.labels != then.labels)[plane.shown]) if comparable else None
        cloud = plane.points(ringed=switched, names=hovered) | {"group": groups}
        ring = [Key("changed cluster", swatch="ring")] * (
            switched is not None and len(switched) > 0
        )
        scene = [*regions, cloud, *trail, *row_labels, centres]
        yield scene, legend + ring


def trails(lesson: "KMeans") -> list[list[Mark]]:
    """For each step, where the centroids have been since the last start."""
    hops, spans, first = [np.empty((0, 4))], [], 0
    for before, step in lesson.pairs():
        old, new = (lesson.plane.project(s.state.centroids) for s in (before, step))
        if (step.label == "start" and not step.edited) or step.label == "best":
            first = (len(hops) - 1) * lesson.k
        elif (old != new).any():
            hops.append(np.hstack([old, new]))
        spans.append((first, (len(hops) - 1) * lesson.k))
    ends = np.concatenate(hops)
    group = marks.as_groups(np.arange(len(ends)) % lesson.k)
    lines = marks.segments(ends, group, width=2.2, uid="trails")
    stops = marks.points(ends[:, 0], ends[:, 1], group, radius=4, hollow=True)
    drawn = [lines] if lesson.params["incremental"] else [lines, stops]
    return [[mark | {"span": span} for mark in drawn] for span in spans]


def keys(lesson: "KMeans", state: Clustering) -> list[Key]:
    if state.labels[0] < 0:
        return [Key(counted(len(state.labels), "point") + ", no cluster yet")]
    return cluster_keys(np.bincount(state.labels, minlength=lesson.k).tolist(), lesson.k)


def curve(lesson: "KMeans") -> Curve:
    errors = [s.state.error if s.state.labels[0] >= 0 else None for s in lesson.recording.steps]
    title = "sum of Manhattan distances" if lesson.medians else "sum of squared distances (SSE)"
    return Curve(f"Error: {title}", [Series("", errors)])
