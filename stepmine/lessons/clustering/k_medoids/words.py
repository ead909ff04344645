"""k-medoids: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from algos import Step
from algos.k_medoids import Medoids
from stepmine.data.table import counted
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.tables import by_feature
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, letter, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.k_medoids.lesson import KMedoids


def sentences(lesson: "KMedoids") -> Iterator[tuple[str, str]]:
    row = lesson.plane.row
    for step in lesson.recording.steps:
        now = step.state
        cost, k, heading = (
            bold(num(now.cost, 5)),
            len(now.rows),
            f"Round {now.round} · {step.label}",
        )
        if step.label == "build":
            why = "has the least total distance to all rows" if k == 1 else "lowers the cost most"
            why = why if lesson.params["start"] == "build" else "is drawn at random"
            yield (
                "Build",
                f"Medoid {letter(k - 1)} is {bold(row(int(now.rows[-1])))}, which {why}. "
                f"The cost is {cost}.",
            )
        elif step.label == "swap":
            m, i, _ = now.swaps[0]
            yield (
                heading,
                f"Medoid {letter(m)} moves to {bold(row(i))}, and rows go to their "
                f"nearest medoid. The cost falls to {cost}.",
            )
        elif step.label == "weigh" and now.swaps:
            tried = counted(k * (len(now.labels) - k), "swap")
            yield (
                heading,
                f"Of {tried} of a medoid for another row, the best would cost "
                f"{bold(num(now.swaps[0].cost, 5))}, against {cost} now.",
            )
        else:
            yield (
                "Result",
                f"{bold('No swap')} lowers the cost below {cost}. It took "
                f"{counted(now.round - 1, 'swap')}.",
            )


def question(lesson: "KMedoids", before: Step[Medoids], step: Step[Medoids]) -> Question | None:
    now = step.state
    if step.label != "weigh" or not now.swaps or len(now.rows) < 2:
        return None
    best, lower = now.swaps[0], now.swaps[0].cost < now.cost * (1 - 1e-9)
    if lower and len(now.swaps) > 1 and num(now.swaps[1].cost, 9) == num(best.cost, 9):
        return None
    return Question(
        "choice",
        f"{bold('Which medoid')} will the best swap move?",
        [best.medoid if lower else len(now.rows)],
        f"{letter(best.medoid)}, to {lesson.plane.row(best.row)}."
        if lower
        else "No swap lowers the cost.",
        options=[*letters(len(now.rows)), "None"],
    )


def fitted(lesson: "KMedoids", step: Step[Medoids]) -> Sequence[Rows]:
    rows = step.state.rows
    names = letters(len(rows))
    listed = [
        ["Medoid", "is"],
        *([name, lesson.plane.row(i)] for name, i in zip(names, rows.tolist(), strict=True)),
    ]
    return [
        listed,
        *(
            by_feature("Medoids", lesson.data, names, lesson.data.X[rows])
            if lesson.matrix is None
            else ()
        ),
    ]


def notes(lesson: "KMedoids") -> list[str]:
    if lesson.matrix is None:
        return [*lesson.plane.notes]
    return ["The rows are placed so that their distances come near the matrix's; only those count."]
