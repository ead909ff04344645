"""k-d tree: what is said and asked at each step."""

from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.kd_tree import Cell
from algos.parts.neighbours.tree_search import Search
from algos.parts.numbers.moments import variances
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.tables import Numbers
from stepmine.lessons.neighbours import search_words
from stepmine.lessons.neighbours.kd_tree import arithmetic
from viz.scene import Question
from viz.text import bold, num, settled

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.kd_tree.lesson import KdTree


def regions_listed(lesson: "KdTree", count: int) -> Numbers:
    nodes = lesson.nodes[:count]
    walls = [
        f": {lesson.data.names[node.region.feature]} {'>' if node.region.above else '≤'} "
        + num(settled(node.region.cut, lesson.spread), 6)
        for node in nodes[1:]
    ]
    names = [name + wall for name, wall in zip(lesson.node_names, ["", *walls], strict=False)]
    return "The tree", names, ["rows"], np.array([[len(node.rows)] for node in nodes], float)


def rule(lesson: "KdTree", cell: Cell, sign: str) -> str:
    return (
        f"{lesson.data.names[cell.feature]} {sign} {lesson.plane.value(cell.feature, cell.cut, 1)}"
    )


def split_sentence(lesson: "KdTree", depth: int) -> str:
    level = [lesson.nodes[at] for at in lesson.level(depth)]
    sizes = [len(node.rows) for node in level]
    if len(level) > 2:
        return (
            f"{bold(f'{len(level) // 2:,} cells')} are each cut at the median of their "
            "own most "
            f"varied feature. The largest part has {counted(max(sizes), 'row')}."
        )
    cell, parent = level[0].region, lesson.nodes[level[0].parent]
    exact = cell.cut == np.median(lesson.data.X[parent.rows, cell.feature])
    return (
        f"{'In one cell, ' * (depth > 1)}{lesson.data.names[cell.feature]} varies most, so cut "
        f"{'at' if exact else 'just below'} its median, {bold(rule(lesson, cell, '='))}: "
        f"{counted(sizes[0], 'row')} on one side, {sizes[1]:,} on the other."
    )


def descent(lesson: "KdTree", at: int) -> str:
    cell = lesson.nodes[at].region
    return (
        f"The query has {bold(rule(lesson, cell, '>' if cell.above else '≤'))}, so take that side"
    )


def question(lesson: "KdTree", before: Step[Search], step: Step[Search]) -> Question | None:
    if step.label != "split" or step.state.depth > 1 or lesson.plane.d != 2:
        return search_words.question(lesson, before, step)
    spread, feature = variances(lesson.data.X), lesson.nodes[1].region.feature
    if np.count_nonzero(np.isclose(spread / spread[feature], 1)) > 1:
        return None
    return Question(
        "choice",
        f"Which feature will the {bold('first cut')} be on?",
        [feature],
        f"{lesson.data.names[feature]} has the greatest variance.",
        arithmetic.cut_lines(lesson, 0),
        options=lesson.data.names,
        given=[
            remark(f"The standard deviation of {name} is {num(variance**0.5)}.")
            for name, variance in zip(lesson.data.names, spread, strict=True)
        ],
    )
