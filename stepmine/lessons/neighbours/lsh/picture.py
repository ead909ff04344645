"""Locality-sensitive hashing: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.lsh import Hash, Probe
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Scene
from stepmine.lessons.neighbours.measure import spokes, stroke, to_scale
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.lsh.lesson import Lsh


MAX_LINES = 150
MAX_SMALL = 600  # points in the small panel
CANDIDATE, BUCKET = 0, 1  # groups, for their colours
SLOTS = 3  # shown on each side of the query's own


def borders(plane: Plane, h: Hash) -> Floats:
    """The ends (m, 4) of the lines between slots, for a plane that is the whole space."""
    box = np.array(plane.surroundings(2))
    middle, reach = box.mean(axis=1), 50 if plane.d == 1 else np.ptp(box[0])
    normal = plane.basis @ h.direction
    here = float(h.place(plane.lift(middle[None], plane.origin))[0])
    count = min(int(np.ptp(box[0]) / h.width / 2) + 1, MAX_LINES)
    shifts = (np.floor(here) + np.arange(-count, count + 2) - here) * h.width
    feet, along = middle + np.outer(shifts, normal), reach * np.array([-normal[1], normal[0]])
    return np.column_stack([feet - along, feet + along])


def bucket_shape(plane: Plane, hashes: list[Hash], query: Floats) -> Floats:
    """The corners (m, 2) of what shares all the query's slots: a box, cut to each slot in turn."""
    (left, right), (bottom, top) = plane.surroundings(5)
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    for h in hashes:
        within = float(h.place(query[None])[0]) % 1
        for sign, room in ((1, 1 - within), (-1, within)):
            along = (corners - plane.project(query)) @ (plane.basis @ h.direction)
            corners = cut(corners, sign * along - room * h.width)
    return corners


def cut(corners: Floats, beyond: Floats) -> Floats:
    """The part of a convex polygon where `beyond`, given at its corners, is not above 0."""
    kept = []
    for i, corner in enumerate(corners):
        if (beyond[i - 1] > 0) != (beyond[i] > 0):
            kept.append(
                corner + beyond[i] / (beyond[i] - beyond[i - 1]) * (corners[i - 1] - corner)
            )
        if beyond[i] <= 0:
            kept.append(corner)
    return np.reshape(kept, (-1, 2))


def projected(h: Hash, X: Floats, query: Floats, heights: Floats, groups: Ints) -> list[Mark]:
    """The rows along the direction, spread upward to be seen, around the query's slot."""
    some, own = slice(None, None, 1 + len(X) // MAX_SMALL), float(h.place(query[None])[0])
    along = h.place(X[some]) - np.floor(own)
    walls = np.array([(x, 0, x, 1) for x in range(-SLOTS, SLOTS + 2)])
    return [
        shapes.rectangles((0, 1), (0, 1), BUCKET, opacity=0.22, panel="slots"),
        marks.segments(walls, color=theme.MUTED, width=1, panel="slots"),
        marks.points(along, heights[some], groups[some], radius=2, panel="slots"),
        marks.points([own % 1], [0.5], radius=6, color=theme.INK, panel="slots"),
    ]


def panels(lesson: "Lsh") -> Panels:
    most = 100 * min(1.0, max(0.1, 1.15 * float(lesson.trade[0, -1])))
    title = "This projection's slots"
    slots = Panel((-SLOTS, SLOTS + 1), (0, 1), title=title, name="slots", ticks="")
    titles = "% of rows measured", "", "Mean recall, %"
    recall = Panel((0, most * 1.03), (0, 104), *titles, name="recall")
    side = Column(slots, recall, shares=(2, 3))
    return Row(lesson.plane.panel(equal=to_scale(lesson.plane)), side, shares=(5, 2))


def geometry(lesson: "Lsh", step: Step[Probe], finished: int) -> list[Mark]:
    if lesson.plane.d > 2 or step.label == "start":
        return []
    scene = [marks.areas(lesson.buckets[:finished], [CANDIDATE] * finished, opacity=0.12)]
    if step.label == "rank":
        return scene
    hashes = lesson.hashes(step.state)
    shape = bucket_shape(lesson.plane, hashes, lesson.query)
    for h in hashes:
        newest = h is hashes[-1] and step.label == "project"
        color = theme.MUTED if newest else theme.FAINT
        scene.append(marks.segments(borders(lesson.plane, h), color=color, width=1.3))
    if step.label == "project":
        scene.append(marks.areas([shape], [BUCKET], opacity=0.22))
    return [*scene, stroke(np.vstack([shape, shape[:1]]), theme.INK, width=2)]


def scenes(lesson: "Lsh") -> Iterator[Scene]:
    plane, radius = lesson.plane, marks.point_radius(lesson.n)
    true = shapes.rings(*plane.xy[:, lesson.true], radius=radius + 3.5)
    fixed_marks = [true, *plane.row_labels(), lesson.handle]
    legend = [
        Key("not a candidate"),
        Key("in this bucket", BUCKET),
        Key("candidate", CANDIDATE),
        Key("true neighbour", swatch="ring"),
    ]
    for step in lesson.recording.steps:
        now, projecting = step.state, step.label == "project"
        groups = np.where(now.candidates, CANDIDATE, -1)
        if projecting:
            groups[now.bucket] = BUCKET
        finished = now.table - projecting
        scene = [*geometry(lesson, step, finished), plane.points(groups)]
        if step.label == "rank":
            scene.insert(-1, spokes(plane, lesson.query, lesson.recording.result.rows, width=1.5))
        if now.table:
            scene += projected(
                lesson.hashes(now)[-1], lesson.data.X, lesson.query, lesson.heights, groups
            )
        x, y = 100 * lesson.trade[:, : finished + 1]
        scene += [
            marks.line(x, y, theme.ACCENT, panel="recall"),
            marks.points(x, y, radius=4, color=theme.ACCENT, panel="recall"),
        ]
        yield [*scene, *fixed_marks], legend


def curve(lesson: "Lsh") -> Curve:
    taken = [step.state.candidates for step in lesson.recording.steps]
    return Curve(
        "Recall and work for this query",
        [
            Series("recall", [lesson.found(c) / lesson.k for c in taken], percent=True),
            Series(
                "rows to measure", [float(c.mean()) for c in taken], theme.colour(5), percent=True
            ),
        ],
    )
