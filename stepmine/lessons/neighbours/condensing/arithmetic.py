"""Condensing and editing: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.condensing import Kept
from algos.core.arrays import Floats, Ints
from algos.parts.neighbours.nearest_rows import closest
from algos.parts.numbers.distances import distances
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.neighbours.measure import distance_line, listed
from viz.scene import Line

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.condensing.lesson import Condensing


def nearest_kept(lesson: "Condensing", x: Floats, kept: Ints, k: int = 1) -> tuple[Ints, Floats]:
    """The k kept rows nearest to x (d,), as rows of the data, and their distances."""
    kept = np.sort(kept)
    rows, lengths = closest(distances(x[None], lesson.classes.X[kept]), k)
    return lesson.classes.train[kept[rows[0]]], lengths[0]


def consulted(lesson: "Condensing", x: Floats, i: int | None) -> Iterator[tuple[Ints, bool]]:
    """For each step, the rows that decide x (d,), and whether they are its voters in editing."""
    place = None if i is None else lesson.classes.place(i)
    for step in lesson.recording.steps:
        kept = step.state.rows
        if place is not None and step.label in ("mark", "remove"):
            yield lesson.voters[place], True
        else:
            just_added = step.label == "add" and kept[-1] == place
            yield nearest_kept(lesson, x, kept[:-1] if just_added else kept)[0], False


def distances_to(lesson: "Condensing", x: Floats, rows: Ints) -> list[Line]:
    plane = lesson.plane
    return [
        distance_line(plane, plane.row(j), x, lesson.data.X[j], group=lesson.classes.of(j))
        for j in rows[: listed(lesson.plane)].tolist()
    ] + plane.footnote()


def judged(lesson: "Condensing", now: Kept, place: int) -> list[Line]:
    c, rows = lesson.classes, lesson.voters[place]
    agree = int(np.count_nonzero(c.all_y[rows] == c.y[place]))
    verdict = "outvoted" if now.wrong[place] else "kept"
    return [
        *distances_to(lesson, c.X[place], rows),
        remark(f"Its class has {agree} of the {len(rows)} nearest: it is {verdict}."),
    ]


def ruled(lesson: "Condensing", x: Floats, nearest: Ints, i: int | None) -> list[Line]:
    """What the nearest kept row makes of x (d,), which is row i or the new case."""
    c = lesson.classes
    says = c.of(nearest[0])
    verdict = "" if i is None else f", which is {'right' if says == c.of(i) else 'wrong'}"
    return [
        remark("The nearest row kept:"),
        *distances_to(lesson, x, nearest),
        Line("", f"so it gets {c.name(says)}{verdict}.", group=says, strong=True),
    ]


def working(lesson: "Condensing", x: Floats, i: int | None) -> Iterator[list[Line]]:
    place = None if i is None else lesson.classes.place(i)
    for step, (rows, editing) in zip(lesson.recording.steps, consulted(lesson, x, i), strict=True):
        if editing and place is not None:
            yield judged(lesson, step.state, place)
        else:
            yield ruled(lesson, x, rows, i)
