"""Spectral clustering: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.spectral import Stage
from stepmine.data.notes import Offer, warning
from stepmine.data.table import counted
from stepmine.lessons.clustering.spectral import picture
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.spectral.lesson import Spectral


def sentences(lesson: "Spectral") -> Iterator[tuple[str, str]]:
    result, k = lesson.result, lesson.k
    values = result.eigenvalues
    for step in lesson.recording.steps:
        match step.label:
            case "graph":
                yield (
                    "Graph",
                    "Each row links to its "
                    f"{counted(lesson.params['neighbours'], 'nearest neighbour')}. That "
                    f"makes {bold(counted(step.state.links, 'link'))}.",
                )
            case "laplacian":
                low, high = (num(v) for v in (result.degrees.min(), result.degrees.max()))
                yield (
                    "Laplacian",
                    f"{bold('L')} has each row's degree on its diagonal, here {low} to "
                    f"{high}, and minus the weight of each link elsewhere.",
                )
            case "eigenvalues":
                gaps = np.diff(values).round(9)
                jump = (
                    f" The largest jump comes after number {bold(int(gaps.argmax()) + 1)}."
                    * bool(gaps.any())
                )
                yield (
                    "Eigenvalues",
                    f"The graph is in {bold(counted(result.pieces, 'piece'))}, and each "
                    f"has an eigenvalue of 0.{jump}",
                )
            case "embed":
                yield (
                    "New coordinates",
                    "Each row moves to its values in the first "
                    f"{bold(counted(k, 'eigenvector'))}. Rows that are well linked land together.",
                )
            case _:
                start, end = result.W.nonzero()
                cut = int((result.labels[start] != result.labels[end]).sum()) // 2
                yield (
                    "Result",
                    f"k-means on the new coordinates gives {counted(k, 'cluster')}. They "
                    f"cut {bold(f'{cut:,} of the {step.state.links:,}')} links.",
                )


def question(lesson: "Spectral", before: Step[Stage], step: Step[Stage]) -> Question | None:
    if step.label != "eigenvalues" or lesson.plane.d > 2:
        return None
    pieces = lesson.result.pieces
    return Question(
        "choice",
        f"Look at the links. How many eigenvalues will be {bold('exactly 0')}?",
        [min(pieces, 5) - 1],
        f"One for each separate piece of the graph, so {pieces}.",
        options=["1", "2", "3", "4", "5 or more"],
    )


def fitted(lesson: "Spectral", step: Step[Stage]) -> Sequence[Rows]:
    if step.label in ("graph", "laplacian"):
        return []
    result = lesson.result
    numbers = [str(j + 1) for j in range(len(result.eigenvalues))]
    centroids = numbers_table(
        "Centroids, by eigenvector",
        letters(lesson.k),
        numbers[: lesson.k],
        result.centroids,
        among=1e3,
    )
    return [
        numbers_table("Eigenvalues", numbers, ["λ"], result.eigenvalues[:, None]),
        *[centroids] * (step.label == "cluster"),
    ]


def notes(lesson: "Spectral") -> list[str]:
    notes, pieces = [*lesson.plane.notes], lesson.result.pieces
    if lesson.result.W.nnz >= 2 * picture.MAX_LINKS:
        notes.append(f"At most {picture.MAX_LINKS:,} links are drawn; all count.")
    if pieces > lesson.k:
        said = (
            f"The graph is in {pieces} pieces, more than k, so how they are grouped is arbitrary."
        )
        more = min(2 * lesson.params["neighbours"], len(lesson.data.rows) - 1, 100)
        offer = Offer(said, f"Link {more} neighbours", {"neighbours": str(more)})
        notes.append(warning(offer if more > lesson.params["neighbours"] else said))
    return notes
