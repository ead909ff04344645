"""Similarity: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.similarity import ONE_BY_ONE, Compared
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.features.similarity import arithmetic
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.tables import in_parts
from stepmine.lessons.lesson import Rows
from viz.names import short
from viz.scene import Question
from viz.text import bold, num, percent, settled

if TYPE_CHECKING:
    from stepmine.lessons.features.similarity.lesson import Similarity


def sentences(lesson: "Similarity") -> Iterator[tuple[str, str]]:
    plane, names, far = lesson.plane, lesson.data.names, lesson.distances
    values, nearest = arithmetic.terms(lesson, lesson.y), lesson.recording.result.nearest
    for step in lesson.recording.steps:
        j = step.state.features - 1
        if step.label == "pair":
            yield (
                "Two rows",
                f"How far is x, {bold(plane.row(lesson.x))}, from y, "
                f"{bold(plane.row(lesson.y))}? They have {counted(plane.d, 'feature')} to compare.",
            )
        elif step.label == "term" and j >= ONE_BY_ONE:
            rest = settled(float(values[ONE_BY_ONE - 1 :].sum()), np.abs(values).max())
            yield (
                "Other terms",
                f"The other {j + 2 - ONE_BY_ONE:,} features' terms add up to {bold(num(rest))}.",
            )
        elif step.label == "term":
            x, y = (arithmetic.value(lesson, i, j) for i in (lesson.x, lesson.y))
            yield (
                f"Term {j + 1}",
                f"In {short(names[j], 24, names)}, x has {x} and y has {y}. That gives "
                f"the term {bold(num(values[j]))}.",
            )
        elif step.label == "combine":
            top, size = int(np.abs(values).argmax()), float(np.abs(values).sum())
            most = (
                f" {short(names[top], 24, names)} makes {percent(abs(values[top]) / size)} of them."
                if size
                else ""
            )
            yield (
                "Distance",
                f"The terms combine into a distance of {bold(num(far[lesson.y]))}.{most}",
            )
        else:
            yield (
                "Ranking",
                f"Nearest to x is {bold(plane.row(int(nearest[0])))}, at "
                f"{bold(num(far[nearest[0]]))}. The farthest row is at {num(far[nearest[-1]])}.",
            )


def question(lesson: "Similarity", before: Step[Compared], step: Step[Compared]) -> Question | None:
    if step.label != "rank":
        return None
    far, nearest = lesson.distances, lesson.recording.result.nearest
    options = np.sort(nearest[[0, min(3, len(nearest) - 1), len(nearest) // 2]])
    if len(set(far[options].astype(np.float32).tolist())) < 3:
        return None
    return Question(
        "choice",
        f"By this measure, which of these is {bold('nearest to x')}?",
        [int(far[options].argmin())],
        f"It is {lesson.plane.row(int(nearest[0]))}, at {num(far[nearest[0]])}.",
        options=[lesson.plane.row(i) for i in options.tolist()],
        given=[remark(lesson.plane.title(i)) for i in (lesson.x, *options.tolist())],
    )


def fitted(lesson: "Similarity", step: Step[Compared]) -> Sequence[Rows]:
    known, X = step.state.features, lesson.data.X
    values = np.column_stack([X[lesson.x], X[lesson.y], arithmetic.terms(lesson, lesson.y)])
    return (
        in_parts(("Feature", lesson.data.names[:known], ["x", "y", "term"], values[:known]))
        if known
        else []
    )


def notes(lesson: "Similarity") -> list[str]:
    notes = [*lesson.plane.notes]
    if lesson.measure in ("matching", "jaccard") and len(np.unique(lesson.data.X[:200])) > 20:
        notes.append(
            warning(
                "This measure is for categories, ticks and counts; it tells measurements "
                "apart poorly."
            )
        )
    if lesson.plane.d > 2:
        notes.append("Distances use all the features, so they differ from those on the screen.")
    return notes
