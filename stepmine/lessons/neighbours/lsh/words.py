"""Locality-sensitive hashing: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.lsh import Probe
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.kit.tables import Numbers, in_parts, scaling
from stepmine.lessons.lesson import Rows
from stepmine.lessons.neighbours.lsh.picture import MAX_SMALL
from stepmine.lessons.neighbours.measure import stretch_note
from viz.scene import Question
from viz.text import bold, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.lsh.lesson import Lsh


def sentence(lesson: "Lsh", step: Step[Probe]) -> str:
    now, result = step.state, lesson.recording.result
    bucket, candidates = int(now.bucket.sum()), int(now.candidates.sum())
    found = bold(f"{lesson.found(now.candidates)} of the {lesson.k}")
    match step.label:
        case "start":
            return (
                f"The aim: find the query's {bold(counted(lesson.k, 'nearest row'))} without "
                f"measuring all {lesson.n:,}. Slots will be "
                f"{bold(num(result.tables[0][0].width, 3))} wide."
            )
        case "project" if now.projection == 1:
            return (
                "A random direction is cut into slots. The query's slot holds "
                f"{bold(counted(bucket, 'row'))}."
            )
        case "project":
            slots = "both slots" if now.projection == 2 else f"all {now.projection} slots"
            return (
                "Another direction. The bucket, which shares "
                f"{bold(slots)} "
                f"with the query, holds {bold(counted(bucket, 'row'))}."
            )
        case "collect":
            return (
                f"With this bucket's {counted(bucket, 'row')}, the candidates number "
                f"{bold(f'{candidates:,}')}. They include {found} nearest."
            )
    if not candidates:
        return (
            f"Every bucket was {bold('empty')}, so nothing is found. Widen the slots or add tables."
        )
    return (
        f"Measuring {bold(counted(candidates, 'candidate'))}, "
        f"{percent(candidates / lesson.n)} of "
        f"the rows, finds {found} nearest: a recall of "
        f"{bold(percent(lesson.found(now.candidates) / lesson.k))}."
    )


def sentences(lesson: "Lsh") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        what = f"projection {step.state.projection}" if step.label == "project" else "collect"
        ends = {"start": "Start", "rank": "Result"}
        yield ends.get(step.label, f"Table {step.state.table} · {what}"), sentence(lesson, step)


def question(lesson: "Lsh", before: Step[Probe], step: Step[Probe]) -> Question | None:
    if step.label != "collect":
        return None
    now, had = step.state, int(before.state.candidates.sum())
    inside, total = int(now.bucket.sum()), int(now.candidates.sum())
    if now.table == 1 and (found := lesson.found(now.candidates)) < lesson.k:
        recall = 100 * found / lesson.k
        return Question(
            "number",
            f"This bucket holds {found} of the query's {counted(lesson.k, 'true neighbour')}. "
            f"What {bold('recall')} does that give, as a percentage?",
            [recall],
            "Recall is the share of the true neighbours that are found.",
            [worked("recall, %", f"{found} / {lesson.k} × 100", recall)],
            [0.6],
            percent=True,
        )
    again = had + inside - total
    if now.table > 3 or not 0 < again < min(had, inside):
        return None
    return Question(
        "number",
        f"There are {had} candidates so far. This bucket holds {inside} rows, among them "
        f"{again} of those. How many {bold('candidates')} will there be?",
        [total],
        "A row is measured once, however many tables offer it.",
        [worked("candidates", f"{had} + {inside} − {again}", total)],
    )


def fitted(lesson: "Lsh", step: Step[Probe]) -> Sequence[Rows]:
    now, result = step.state, lesson.recording.result
    tables: list[Numbers] = [("Slots", ["width, w"], [""], np.array([[result.tables[0][0].width]]))]
    if step.label == "rank":
        rows = [*map(lesson.plane.row, result.rows)]
        tables.insert(0, ("Nearest found", rows, ["distance"], result.distances[:, None]))
    rows = [*(f"a: {name}" for name in lesson.data.names), "shift, b", "the query's slot"]
    for t, whole in enumerate(result.tables[: now.table], 1):
        own = whole if t < now.table else lesson.hashes(now)
        values = np.array([[*h.direction, h.offset, *h.slots(lesson.query[None])] for h in own])
        columns = [f"projection {p + 1}" for p in range(len(own))]
        tables.append((f"Table {t}", rows, columns, values.T))
    return in_parts(*tables, *scaling(lesson.data))


def notes(lesson: "Lsh") -> list[str]:
    notes = [f"The mean recall takes {len(lesson.asked)} rows as queries, with a dot per table."]
    notes += ["Buckets cannot be drawn in this view."] * (lesson.plane.d > 2)
    notes += [f"The slots show one row in {1 + lesson.n // MAX_SMALL}."] * (lesson.n >= MAX_SMALL)
    return lesson.plane.notes + stretch_note(lesson.plane) + notes
