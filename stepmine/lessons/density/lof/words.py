"""LOF: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.lof import Factors
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.density.lof import arithmetic, picture
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.density.lof.lesson import Lof


def sentences(lesson: "Lof") -> Iterator[tuple[str, str]]:
    k, threshold = lesson.params["k"], lesson.params["threshold"]
    for step in lesson.recording.steps:
        score = lesson.scores[step.label]
        most, top = (
            bold(num(score.max(), 3)),
            bold(lesson.plane.row(int(score.astype(np.float32).argmax()))),
        )
        match step.label:
            case "neighbours":
                yield (
                    "k-distance",
                    "Each row's k-distance is how far it must look to find "
                    f"{counted(k, 'neighbour')}. The largest is {most}, for {top}.",
                )
            case "reach":
                yield (
                    "Reach",
                    "The reach to a neighbour is the distance, but at least that "
                    f"neighbour's own k-distance. Mean reaches run up to {most}.",
                )
            case "density":
                yield (
                    "Density",
                    "A row's density is 1 over its mean reach. The densities run from "
                    f"{bold(num(score.min(), 3))} to {most}.",
                )
            case "ratio":
                yield (
                    "LOF",
                    "LOF is the neighbours' mean density over the row's own. The largest "
                    f"is {most}, for {top}.",
                )
            case _:
                flagged = counted(int((score > threshold).sum()), "row")
                yield (
                    "Result",
                    f"Above a LOF of {num(threshold)}: {bold(flagged)}. A usual row "
                    f"scores {num(float(np.median(score)), 3)}.",
                )


def question(lesson: "Lof", before: Step[Factors], step: Step[Factors]) -> Question | None:
    factor = lesson.scores["ratio"]
    if step.label != "ratio" or np.ptp(factor) < 0.1:
        return None
    top = int(factor.astype(np.float32).argmax())
    return Question(
        "pick",
        f"Which row will have the {bold('largest LOF')}?",
        lesson.items()[factor >= 0.98 * factor.max()].tolist()[:200],
        f"It is {lesson.plane.row(top)}, whose neighbours are {num(factor[top], 3)} times as "
        "dense.",
        arithmetic.working(lesson, top, "ratio"),
    )


def fitted(lesson: "Lof", step: Step[Factors]) -> Sequence[Rows]:
    score = lesson.scores[step.label]
    order = np.argsort(-score.astype(np.float32), kind="stable")[:100].tolist()
    return [
        [
            ["The highest", picture.NAMES[step.label]],
            *([lesson.plane.row(i), num(score[i])] for i in order),
        ]
    ]


def notes(lesson: "Lof") -> list[str]:
    piled = int((lesson.scores["neighbours"] == 0).sum())
    said = (
        f"{counted(piled, 'row')} have k or more exact copies, so rows near them score "
        "hugely: raise k."
    )
    return [*lesson.plane.notes, *[warning(said)] * bool(piled)]
