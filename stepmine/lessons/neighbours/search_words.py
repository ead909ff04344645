"""What is said and asked as a search tree is built and searched."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from algos import Step
from algos.parts.neighbours.tree_search import Search
from algos.parts.numbers.distances import distances
from stepmine.data.table import counted
from stepmine.lessons.kit.tables import in_parts, scaling
from stepmine.lessons.lesson import Rows
from stepmine.lessons.neighbours import search_arithmetic
from stepmine.lessons.neighbours.search_arithmetic import BUILDING
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.search import TreeSearch


def sentence(lesson: "TreeSearch[Any]", step: Step[Search]) -> str:
    now, noun = step.state, lesson.noun
    node = lesson.nodes[now.node]
    rows, gap = counted(len(node.rows), "row"), bold(num(node.region.gap(lesson.query), 3))
    reach = bold(num(now.reach, 3)) if np.isfinite(now.reach) else ""
    match step.label:
        case "start":
            return (
                f"One {noun} holds {bold(rows)}. Without a tree, every query would take "
                f"{counted(lesson.n, 'distance')}."
            )
        case "split":
            return lesson.split_sentence(now.depth)
        case "descend" if now.node == 0:
            wanted = "nearest row" if lesson.k == 1 else f"{lesson.k} nearest rows"
            return (
                f"The tree is built. The search for the query's {bold(wanted)} starts at its root."
            )
        case "descend":
            return f"{lesson.descent(now.node)}, which holds {rows}. The other waits."
        case "scan" if not reach:
            return (
                f"Measuring this leaf's {rows} gives {bold(len(now.best))} of the "
                f"{lesson.k} wanted."
            )
        case "scan" if np.isin(now.best, node.rows).any():
            best = "the nearest" if lesson.k == 1 else f"the last of the {lesson.k} nearest"
            return (
                f"This leaf is measured ({rows}). So far {best} is "
                f"{lesson.plane.row(now.best[-1])}, so the reach is {reach}."
            )
        case "scan":
            return f"This leaf is measured ({rows}), but holds nothing nearer than {reach}."
        case "backtrack" if not reach:
            return (
                f"Fewer than {lesson.k} rows are found, so this {noun} is {bold('searched too')}."
            )
        case "backtrack":
            return (
                f"The gap to this {noun} is {gap}, less than the reach {reach}. It could hold "
                f"a nearer row: {bold('search it')}."
            )
        case "prune":
            return (
                f"The gap to this {noun} is {gap} and the reach only {reach}, so "
                f"{bold('prune')} it: {rows} never measured."
            )
    return (
        f"The nearest is {bold(lesson.plane.row(now.best[0]))}. The search measured "
        f"{bold(f'{now.measured:,} of {lesson.n:,}')} rows{lesson.verdict(now)}"
    )


def sentences(lesson: "TreeSearch[Any]") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        heading = "Result" if step.label == "done" else f"Search · {step.label}"
        if step.label in BUILDING:
            heading = f"Build · level {step.state.depth}" if step.state.depth else "Start"
        yield heading, sentence(lesson, step)


def question(
    lesson: "TreeSearch[Any]", before: Step[Search], step: Step[Search]
) -> Question | None:
    now = step.state
    if step.label in ("backtrack", "prune") and np.isfinite(now.reach):
        gap = num(lesson.nodes[now.node].region.gap(lesson.query), 3)
        return Question(
            "choice",
            f"The next {lesson.noun} waiting has a gap of {gap} to the query, and the reach is "
            f"{num(now.reach, 3)}. What happens to it?",
            [int(step.label == "prune")],
            f"It is {'pruned' if step.label == 'prune' else 'searched'}.",
            search_arithmetic.tested(lesson, now),
            options=("Search it", "Prune it"),
        )
    if step.label == "scan" and before.state.measured == 0 and lesson.plane.d <= 2:
        rows = lesson.nodes[now.node].rows
        lengths = distances(lesson.query[None], lesson.data.X[rows])[0]
        # Balls overlap, so a nearer row inside the outline may belong to another.
        nearer = lesson.data.X[distances(lesson.query[None], lesson.data.X)[0] < lengths.min()]
        if any(lesson.nodes[now.node].region.gap(x) == 0 for x in nearer):
            return None
        return Question(
            "pick",
            f"Click the row {bold('in this leaf')} that is nearest to the query.",
            lesson.items()[rows[lengths <= lengths.min() * (1 + 1e-9)]].tolist(),
            f"It is {lesson.plane.row(now.best[0])}.",
            search_arithmetic.measured(lesson, rows, now),
        )
    return None


def fitted(lesson: "TreeSearch[Any]", step: Step[Search]) -> Sequence[Rows]:
    now = step.state
    lengths = np.linalg.norm(lesson.data.X[now.best] - lesson.query, axis=1)[:, None]
    best = ("Nearest so far", [*map(lesson.plane.row, now.best)], ["distance"], lengths)
    count = sum(node.depth <= now.depth for node in lesson.nodes)
    return in_parts(best, lesson.regions_listed(count), *scaling(lesson.data))
