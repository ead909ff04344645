"""VAT: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.parts.clusters.thumbnail import MAX_PIXELS
from algos.vat import Ordering
from stepmine.lessons.kit.given_distances import apart
from stepmine.lessons.kit.plane import LABELLED
from stepmine.lessons.lesson import Rows
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.matrices.vat.lesson import VAT


def sentences(lesson: "VAT") -> Iterator[tuple[str, str]]:
    headings = {"measure": "Start", "done": "Result", "ivat": "iVAT"}
    for step in lesson.recording.steps:
        place = f"Place {step.state.taken:,} of {lesson.n:,}"
        yield headings.get(step.label, place), sentence(lesson, step)


def sentence(lesson: "VAT", step: Step[Ordering]) -> str:
    state, row = step.state, lesson.plane.row
    links = state.link[1 : state.taken]
    match step.label:
        case "measure":
            order = "shuffled" if lesson.n > LABELLED else "in the table's order"
            return (
                f"Each cell is the distance between two of the {bold(f'{lesson.n:,} rows')}, "
                f"{order}. {bold('Dark means near')}."
            )
        case "first":
            a, b = state.far
            return (
                f"The largest distance, {bold(num(lesson.D[a][b]))}, is between {row(a)} and "
                f"{row(b)}. The order starts with {bold(row(a))}."
            )
        case "take":
            new, old = state.order[state.taken - 1], state.parent[state.taken - 1]
            said = f"Next is {bold(row(new))}, at {bold(num(links[-1]))} from {row(old)}."
            if len(links) > 4 and links[-1] > 1.5 * links[:-1].max() > 0:
                return (
                    f"{said} That is {bold('far longer')} than any link so far: a new "
                    "group begins, or this row is a stray."
                )
            return f"{said} No waiting row is nearer to a taken one."
        case "done":
            return (
                "Any dark blocks on the diagonal suggest clusters, parted by long links. The "
                f"longest link is {bold(num(links.max()))}; the median is "
                f"{bold(num(float(np.median(links))))}."
            )
    return (
        f"Each cell now shows the {bold('longest link')} on the tree's path between its "
        "rows, so a chain of near neighbours is one dark block."
    )


def formulas(lesson: "VAT") -> Formulas:
    given = (r"D_{ij}", "The matrix is given. Similarities are subtracted from the largest one.")
    euclid = (
        r"D_{ij} = \sqrt{\sum_f (x_{if} - x_{jf})^2}",
        "Euclidean distance over all features f.",
    )
    return {
        "measure": euclid if lesson.matrix is None else given,
        "first": (
            r"(i, j) = \arg\max_{p, q} D_{pq}",
            "Starting at the rim keeps the first cluster in one piece.",
        ),
        "take": (
            r"(i, j) = \arg\min_{p \in I, \, q \in J} D_{pq}",
            "I holds the taken rows and J the waiting ones; j is next. This is Prim's algorithm.",
        ),
        "done": (
            r"D^*_{ab} = D_{P(a) P(b)}",
            "The same distances, with rows and columns in the order P.",
        ),
        "ivat": (
            r"D'_{ij} = \min_{\text{paths}} \, \max_{\text{links}} D_{pq}",
            "This is also the height at which single linkage joins the two rows.",
        ),
    }


def question(lesson: "VAT", before: Step[Ordering], step: Step[Ordering]) -> Question | None:
    state, place = step.state, step.state.taken - 1
    if step.label != "take" or state.taken == lesson.n:
        return None
    # Beyond hand size, ask only at the start and at the leaps that make the blocks.
    if lesson.n > LABELLED and place > 3 and state.link[place] <= state.link[:place].max():
        return None
    new, old = int(state.order[place]), int(state.parent[place])
    right = [new]
    if lesson.n <= MAX_PIXELS:  # a tie makes another answer just as good
        gaps = np.min([lesson.D[i] for i in state.order[:place]], axis=0)
        right = np.setdiff1d(
            np.flatnonzero(gaps <= state.link[place] * (1 + 1e-9)), state.order[:place]
        ).tolist()
    solution = f"VAT takes {lesson.plane.row(new)}, by its link to {lesson.plane.row(old)}."
    prompt = f"Click the point that VAT {bold('takes next')}."
    return Question(
        "pick",
        prompt,
        lesson.items()[right].tolist(),
        solution,
        apart(lesson.plane, lesson.matrix, new, old),
    )


def fitted(lesson: "VAT", step: Step[Ordering]) -> list[Rows]:
    return [lesson.links[: 1 + step.state.taken]] if step.state.taken else []
