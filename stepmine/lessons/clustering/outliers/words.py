"""Outliers: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.outliers import Screening
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.clustering.outliers import arithmetic
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.tables import by_feature, numbers_table
from stepmine.lessons.lesson import Rows
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, letter, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.clustering.outliers.lesson import Outliers


SMALL = 0.03  # a cluster with no more than this share of the rows may itself be outliers


def sentences(lesson: "Outliers") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        level = f"Threshold {num(step.state.threshold or 0, lesson.digits(step.state))}"
        yield level if step.label == "lower" else step.label.capitalize(), sentence(lesson, step)


def sentence(lesson: "Outliers", step: Step[Screening]) -> str:
    state, first = step.state, int(lesson.ranking[0])
    if step.label == "cluster":
        return (
            f"k-means forms {bold(counted(lesson.k, 'cluster'))}. Every point must join one, "
            "however far away it lies."
        )
    if step.label == "measure":
        return (
            "A point's score is its distance to its centroid over the median distance. The "
            f"highest is {bold(lesson.plane.row(first))}, at {bold(num(lesson.scores[first], 3))}."
        )
    level = bold(num(state.threshold or 0, lesson.digits(state)))
    if not state.flagged:
        if step.label == "refit":
            return f"{bold('Nothing was flagged')}, so the centroids stay where they are."
        return f"{bold('No point')} scores above {level}."
    flagged = bold(counted(state.flagged, "point"))
    if step.label == "lower":
        last = int(lesson.ranking[state.flagged - 1])
        return (
            f"A threshold of {level} flags {flagged}, "
            f"{percent(state.flagged / len(lesson.scores))} "
            f"of all. The latest is {lesson.plane.row(last)}, at "
            f"{num(lesson.scores[last], lesson.digits(state))}."
        )
    j, pull = most_pulled(lesson)
    again = f"The means are taken again, without the {flagged} flagged."
    if pull == 0:
        return f"{again} No centroid moves."
    moves = "moves most" if lesson.k > 1 else "moves back"
    return f"{again} {bold(letter(j))} {moves}: it had been pulled by {bold(num(pull, 3))}."


def most_pulled(lesson: "Outliers") -> tuple[int, float]:
    result = lesson.recording.result
    assert result.refitted is not None
    pulls = np.linalg.norm(result.refitted - result.clustering.centroids, axis=1)
    return int(pulls.argmax()), float(pulls.max())


def formulas(lesson: "Outliers") -> Formulas:
    among = "all points" if lesson.params["median"] == "all" else "the points of its cluster"
    return {
        "cluster": (
            r"E = \sum_j \sum_{i \in C_j} \|x_i - c_j\|^2",
            "Distances are squared, so one far point can outweigh many near ones.",
        ),
        "measure": (
            r"d_i = \|x_i - c_{\text{own}}\| \qquad s_i = \frac{d_i}{\text{median } d}",
            f"The median is over {among}, leaving out distances of 0.",
        ),
        "lower": (
            r"\text{flag } i \text{ if } s_i > t",
            "A wide gap in the ranking is a natural place for the threshold t.",
        ),
        "refit": (
            r"c_j = \frac{1}{|K_j|} \sum_{i \in K_j} x_i",
            "K holds the cluster's points that were not flagged. Scores are not worked out again.",
        ),
    }


def question(lesson: "Outliers", before: Step[Screening], step: Step[Screening]) -> Question | None:
    state, plane = step.state, lesson.plane
    if step.label == "measure":
        first = int(lesson.ranking[0])
        return Question(
            "pick",
            f"Click the point that will get the {bold('highest outlier score')}.",
            lesson.items()[lesson.scores == lesson.scores[first]].tolist(),
            f"It is {plane.row(first)}, with {num(lesson.scores[first], 3)}.",
            arithmetic.scored(lesson, state, first),
        )
    if step.label == "refit" and lesson.k > 1 and most_pulled(lesson)[1] > 0:
        j, pull = most_pulled(lesson)
        return Question(
            "choice",
            f"Which centroid will {bold('move most')} without the flagged points?",
            [j],
            f"{letter(j)} moves by {num(pull, 3)}.",
            arithmetic.refitted(lesson, state, j),
            options=letters(lesson.k),
        )
    return None


def fitted(lesson: "Outliers", step: Step[Screening]) -> list[Rows]:
    state, names = step.state, letters(lesson.k)
    tables = by_feature("Centroids", lesson.data, names, state.clustering.centroids)
    if state.units is not None:
        tables.append(numbers_table("Unit of the scores", ["median distance"], names, state.units))
    if state.refitted is not None:
        tables += by_feature("Refitted centroids", lesson.data, names, state.refitted)
    return tables


def remarks(lesson: "Outliers") -> list[str]:
    hidden = ["Distances use every feature, so a far point may look near."] * (lesson.plane.d > 2)
    return lesson.plane.notes + hidden


def notes(lesson: "Outliers") -> list[str]:
    return [*remarks(lesson), *map(warning, troubles(lesson))]


def troubles(lesson: "Outliers") -> list[str]:
    found, said = lesson.recording.result.clustering, []
    sizes = np.bincount(found.labels, minlength=lesson.k)
    limit = max(1, min(SMALL, 0.2 / lesson.k) * len(found.labels))
    if small := [letter(j) for j in np.flatnonzero(sizes <= limit).tolist()]:
        said.append(
            f"Very small, so perhaps outliers with a centroid of their own: {', '.join(small)}."
        )
    if not found.converged:
        said.append("Not converged: k-means ran out of rounds.")
    return said
