"""Divisive: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.divisive import Split
from algos.parts.clusters.membership import members
from algos.parts.numbers.distances import distances
from stepmine.data.table import counted
from stepmine.lessons.hierarchies.divisive import arithmetic
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.tables import by_feature, numbers_table
from stepmine.lessons.lesson import Rows
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, letter, num

if TYPE_CHECKING:
    from stepmine.lessons.hierarchies.divisive.lesson import Divisive


def sentences(lesson: "Divisive") -> Iterator[tuple[str, str]]:
    for before, step in lesson.pairs():
        k = len(step.state.spreads)
        number, stage = (k - 1, "done") if step.label == "split" else (k, step.label)
        heading = "Start" if step.label == "start" else f"Split {number} · {stage}"
        yield heading, sentence(lesson, before, step)


def sentence(lesson: "Divisive", before: Step[Split], step: Step[Split]) -> str:
    state, k = step.state, len(step.state.spreads)
    name, spread = letter(state.cluster), num(state.spreads[state.cluster])
    match step.label:
        case "start":
            return (
                f"All {bold(counted(len(lesson.data.X), 'point'))} start in one cluster, with "
                f"{lesson.spread} {bold(spread)}."
            )
        case "pick":
            why = (
                f"has the largest {lesson.spread},"
                if k > 1
                else f"is the only cluster, with {lesson.spread}"
            )
            return f"{bold(name)} {why} {bold(spread)}, so it is split next."
        case "splinter":
            return (
                f"On average, {bold(lesson.plane.row(state.leaving[0]))} is farthest from the "
                f"rest of {name}. It starts the splinter group {bold(letter(k))}."
            )
        case "defect":
            new = lesson.newly(before, step)
            if len(new) == 1:
                return (
                    f"On average, {bold(lesson.plane.row(new[0]))} is nearer to {letter(k)} "
                    f"than to the rest of {name}, by more than any other. It moves over."
                )
            return (
                f"{bold(counted(len(new), 'point'))} move over to {letter(k)} in turn, each "
                f"nearer to it on average than to the rest of {name}."
            )
        case "bisect":
            return (
                f"The best 2-means run of {lesson.params['restarts']} takes "
                f"{bold(counted(len(state.leaving), 'point'))} out of {name}, to form "
                f"{bold(letter(k))}."
            )
    done = f" That makes {k} clusters." * (k == lesson.params["k"])
    return (
        f"{'No other point moves. ' * lesson.diana}The split leaves {bold(name)} with "
        f"{lesson.spread} "
        f"{bold(spread)} and {bold(letter(k - 1))} with {bold(num(state.spreads[-1]))}.{done}"
    )


def formulas(lesson: "Divisive") -> Formulas:
    spread = (
        r"\text{diameter}(C) = \max_{a, b \in C} d(a, b)"
        if lesson.diana
        else r"\text{SSE}(C) = \sum_{x \in C} \|x - \bar{x}\|^2"
    )
    return {
        "start": (spread, "In the tree, a cluster is a wedge as high as this."),
        "pick": (spread, "The highest wedge is split next."),
        "splinter": (
            r"\bar{d}(i, C) = \frac{1}{|C| - 1} \sum_{j \in C} d(i, j)",
            "The point with the greatest mean distance to the others leaves first.",
        ),
        "defect": (
            r"\text{gain}(i) = \bar{d}(i, C) - \bar{d}(i, S)",
            "C is what is left, S the splinter. The greatest gain moves, while it is above 0.",
        ),
        "bisect": (
            r"\min \; \text{SSE}(C_1) + \text{SSE}(C_2)",
            "2-means finds only a local optimum, so several starts are tried.",
        ),
        "split": (spread, "The link stays at the height of the cluster that it split."),
    }


def question(lesson: "Divisive", before: Step[Split], step: Step[Split]) -> Question | None:
    state, name = step.state, letter(step.state.cluster)
    if step.label == "splinter":
        labels, i = lesson.labels(before.state), int(state.leaving[0])
        rows = np.flatnonzero(labels == state.cluster)
        right = [i]
        if len(rows) <= 200:  # a tie makes another answer just as good
            totals = distances(lesson.data.X[rows], lesson.data.X[rows]).sum(axis=1)
            right = rows[totals >= totals.max() * (1 - 1e-9)].tolist()
        return Question(
            "pick",
            f"Click the point of {name} that will {bold('start the splinter group')}.",
            lesson.items()[right].tolist(),
            f"On average, {lesson.plane.row(i)} is farthest from the rest.",
            arithmetic.compared(lesson, i, labels, [state.cluster]),
        )
    if step.label == "pick" and len(state.spreads) > 1:
        widest = state.spreads >= state.spreads.max() * (1 - 1e-9)
        return Question(
            "pick",
            f"Click a point in the cluster that will be {bold('split next')}.",
            lesson.items()[widest[lesson.labels(state)]].tolist(),
            f"{name} has the largest {lesson.spread}, {num(state.spreads.max())}.",
        )
    return None


def fitted(lesson: "Divisive", step: Step[Split]) -> list[Rows]:
    spreads = step.state.spreads
    labels, names = lesson.view.tree.labels(len(spreads)), letters(len(spreads))
    sizes = np.bincount(labels)
    title = "Clusters" + " before this split" * bool(len(step.state.leaving))
    tables = [numbers_table(title, ["rows", lesson.spread], names, [sizes, spreads])]
    if not lesson.diana:
        means = members(labels, len(names)) @ lesson.data.X / sizes[:, None]
        tables += by_feature("Means", lesson.data, names, means)
    return tables
