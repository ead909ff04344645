"""Locality-sensitive hashing: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.lsh import Hash, Probe
from algos.parts.neighbours.nearest_rows import k_nearest
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.neighbours.measure import distance_line, listed
from viz.scene import Line, Working
from viz.text import fixed, num

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.lsh.lesson import Lsh


def trade_off(X: Floats, asked: Ints, tables: list[list[Hash]], k: int) -> Floats:
    """After 0, 1, 2, … tables: the mean share of the other rows measured, and the mean recall.

    Each of the rows `asked` serves as a query. Shape (2, tables + 1).
    """
    n, k = len(X), min(k, len(X) - 1)
    rows = k_nearest(X, X[asked], k + 1)[0]
    truth = np.array([row[row != i][:k] for i, row in zip(asked, rows, strict=True)])
    found, shares = np.zeros((len(asked), n), bool), [(0.0, 0.0)]
    for hashes in tables:
        slots = [h.slots(X) for h in hashes]
        found |= np.logical_and.reduce([own == own[asked, None] for own in slots])
        work = (np.count_nonzero(found) / len(asked) - 1) / (n - 1)
        shares.append((work, float(np.take_along_axis(found, truth, axis=1).mean())))
    return np.array(shares).T


def slot_lines(lesson: "Lsh", h: Hash, x: Floats) -> list[Line]:
    along, place = float(x @ h.direction), float(h.place(x[None])[0])
    dot = fixed(along, max(lesson.plane.decimals))
    lines = []
    if len(x) <= 3:
        terms = zip(
            h.direction.tolist(),
            (lesson.plane.value(f, v, 1) for f, v in enumerate(x.tolist())),
            strict=True,
        )
        written = " + ".join(f"{operand(fixed(a, 4))} × {operand(v)}" for a, v in terms)
        lines.append(worked("a · x", written, along, result=dot))
    # Cut off, not rounded, so that 2.996 does not read as slot 3.
    result = fixed(np.floor(100 * place) / 100, 2)
    written = f"({dot} + {num(h.offset)}) / {num(h.width)}"
    return [*lines, worked("(a · x + b) / w", written, place, result=result)]


def key(lesson: "Lsh", now: Probe, x: Floats) -> str:
    return ", ".join(fixed(float(h.slots(x[None])[0]), 0) for h in lesson.hashes(now))


def explain_case(lesson: "Lsh", case: Case) -> Iterator[Working]:
    for step in lesson.recording.steps:
        now, plane = step.state, lesson.plane
        if step.label == "start":
            lines = [remark("No projection has been drawn yet.")]
        elif step.label == "rank":
            rows = lesson.recording.result.rows[: listed(lesson.plane)].tolist()
            lines = [remark("The nearest candidates:" if rows else "There is no candidate.")]
            lines += [distance_line(plane, plane.row(i), case.x, lesson.data.X[i]) for i in rows]
            lines += plane.footnote() * bool(rows)
        else:
            lines = slot_lines(lesson, lesson.hashes(now)[-1], case.x) * (step.label == "project")
            lines.append(remark(f"Its slots in this table: {key(lesson, now, case.x)}"))
        yield Working(case.title, lines)


def explain(lesson: "Lsh", i: int) -> Iterator[Working]:
    x, plane = lesson.data.X[i], lesson.plane
    for step in lesson.recording.steps:
        now = step.state
        if step.label == "start":
            lines = [remark("No projection has been drawn yet.")]
        elif step.label == "rank":
            fate = "is measured" if now.candidates[i] else "is never measured; it would give"
            lines = [remark(f"It {fate}:"), distance_line(plane, "distance", lesson.query, x)]
            lines += plane.footnote()
        else:
            lines = slot_lines(lesson, lesson.hashes(now)[-1], x) * (step.label == "project")
            lines += [
                remark(f"Its slots: {key(lesson, now, x)}"),
                remark(f"The query's: {key(lesson, now, lesson.query)}"),
                remark(f"So it is {'in' if now.bucket[i] else 'not in'} this bucket."),
            ]
        yield Working(plane.title(i), lines, [plane.ring(i)])
