"""Condensing and editing: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.condensing import Kept
from stepmine.data.table import counted
from stepmine.lessons.kit.tables import in_parts, scaling
from stepmine.lessons.lesson import Rows
from stepmine.lessons.neighbours.condensing import arithmetic
from viz.scene import Question
from viz.text import bold

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.condensing.lesson import Condensing


def sentence(lesson: "Condensing", step: Step[Kept]) -> str:
    now, c, errors = step.state, lesson.classes, lesson.errors[step.number]
    wrong, i = int(np.count_nonzero(now.wrong)), c.train[now.rows[-1]]
    match step.label:
        case "start":
            return (
                f"With all {bold(f'{lesson.n:,} rows')} kept, the nearest-neighbour rule gets "
                f"{errors} wrong."
            )
        case "mark":
            voters = counted(lesson.params["k"], "nearest other row")
            return (
                f"Each row is classified by its {voters}. That gets "
                f"{bold(counted(wrong, 'row'))} wrong."
            )
        case "remove":
            return (
                f"Removing {bold(counted(wrong, 'row'))} leaves {len(now.rows):,}. The rule "
                f"gets {errors} wrong."
            )
        case "seed":
            return (
                f"The rows are shuffled, and the first, {bold(lesson.plane.row(i))}, is stored. "
                f"Alone it gets {bold(counted(wrong, 'row'))} wrong."
            )
        case "add":
            (misled,), _ = arithmetic.nearest_kept(lesson, lesson.data.X[i], now.rows[:-1])
            return (
                f"The store calls {bold(lesson.plane.row(i))} {c.name(c.of(misled))}, but it is "
                f"{c.name(c.of(i))}: {bold('store it')}. That makes {len(now.rows):,} "
                "stored and "
                f"{wrong:,} wrong."
            )
        case "pass" if now.added:
            return (
                f"Pass {now.round} stored {bold(counted(now.added, 'row'))}. That can spoil "
                "rows that were right before, so go through them again."
            )
        case "pass":
            left = " that editing left" * (lesson.params["method"] == "both")
            return (
                f"Pass {now.round} {bold('stored nothing')}: the store gets all the other "
                f"rows{left} right."
            )
    return f"{bold(f'{len(now.rows):,} of {lesson.n:,}')} rows are kept. They get {errors} wrong."


def sentences(lesson: "Condensing") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        name = f"Hart, pass {step.state.round}" if step.state.round else "Wilson"
        heading = {"start": "Start", "done": "Result"}.get(step.label, f"{name} · {step.label}")
        yield heading, sentence(lesson, step)


def question(lesson: "Condensing", before: Step[Kept], step: Step[Kept]) -> Question | None:
    now, c = step.state, lesson.classes
    if step.label == "mark" and now.wrong.any() and lesson.plane.d <= 2 and not lesson.table:
        places = np.flatnonzero(now.wrong)
        return Question(
            "pick",
            f"Click a training row that its {lesson.params['k']} nearest will {bold('outvote')}.",
            lesson.items()[c.train[places]].tolist(),
            f"That happens to {counted(len(places), 'row')}, such as "
            f"{lesson.plane.row(c.train[places[0]])}.",
            arithmetic.judged(lesson, now, places[0]),
        )
    if before.label == "pass" and before.state.added:
        wrong = int(np.count_nonzero(before.state.wrong))
        return Question(
            "choice",
            f"Will pass {now.round} {bold('store')} any row?",
            [int(not wrong)],
            f"The store still gets {counted(wrong, 'row')} wrong."
            if wrong
            else "The store gets every row that it passes over right.",
            options=("Yes", "No"),
        )
    return None


def fitted(lesson: "Condensing", step: Step[Kept]) -> Sequence[Rows]:
    c, kept = lesson.classes, np.sort(step.state.rows)
    rows = ("Rows kept", c.labelled(kept), lesson.data.names, c.X[kept])
    return in_parts(*scaling(lesson.data), rows)


def troubles(lesson: "Condensing") -> list[str]:
    last, c = lesson.recording.steps[-1], lesson.classes
    lost = sorted(set(c.y.tolist()) - set(c.y[last.state.rows].tolist()))
    more = f" or of {len(lost) - 1} more" * (len(lost) > 1)
    warnings = [f"No row of {c.name(lost[0])}{more} is kept."] if lost else []
    if lesson.params["method"] == "hart" and lesson.errors[last.number].train > 0:
        warnings.append("Some identical rows differ in class, so no store gets them all right.")
    return warnings
