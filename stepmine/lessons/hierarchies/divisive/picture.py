"""Divisive: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.parts.numbers.distances import Pairwise
from algos.parts.numbers.pairs import farthest_pair
from stepmine.lessons.kit.cluster_keys import cluster_keys
from stepmine.lessons.lesson import Scene
from viz import marks, shapes
from viz.marks import Mark
from viz.scene import Curve, Key, Panels, Series

if TYPE_CHECKING:
    from stepmine.lessons.hierarchies.divisive.lesson import Divisive


def panels(lesson: "Divisive") -> Panels:
    return lesson.view.panels(lesson.spread)


def scenes(lesson: "Divisive") -> Iterator[Scene]:
    view, plane = lesson.view, lesson.plane
    for before, step in lesson.pairs():
        state, k, j = step.state, len(step.state.spreads), step.state.cluster
        labels, runs = lesson.labels(state), view.runs(k)
        wedges = [
            [(start, 0), ((start + end) / 2, height), (end, 0)]
            for (start, end), height in zip(runs, state.spreads, strict=True)
        ]
        under = [*view.blobs(k), marks.areas(wedges, range(k), opacity=0.35, panel="tree")]
        over: list[Mark] = [view.links(0, k - 1)]
        legend = cluster_keys(np.bincount(labels).tolist())
        if step.label in ("start", "split"):
            legend.append(Key(f"a wedge's height: its {lesson.spread}", swatch="none"))
        if step.label == "split":
            over.append(view.bold_link(k - 2))
        elif step.label != "start":
            over.append(view.rim(*runs[j], dashed=True))
        if step.label == "pick" and lesson.diana:
            rows = np.flatnonzero(labels == j)
            ends = plane.xy.T[rows[list(farthest_pair(Pairwise(lesson.data.X[rows])))]]
            over.append(marks.segments(ends.ravel(), width=2.5))
            legend.append(Key("diameter", swatch="line"))
        elif step.label == "bisect":
            means = np.array([plane.xy[:, labels == c].mean(axis=1) for c in (j, k)])
            over.append(shapes.rings(*means.T, radius=13))
            legend.append(Key("the two means", swatch="ring"))
        cloud, *leaves = view.points(labels, k + 1)
        if step.label in ("splinter", "defect"):
            cloud |= {"ringed": lesson.newly(before, step).astype(np.uint32)}
            legend.append(Key("just moved", swatch="ring"))
        yield [*under, cloud, *leaves, *over], legend


def curve(lesson: "Divisive") -> Curve:
    total = np.max if lesson.diana else np.sum
    values = [float(total(step.state.spreads)) for step in lesson.recording.steps]
    return Curve("Largest diameter" if lesson.diana else "Total SSE", [Series("", values)])
