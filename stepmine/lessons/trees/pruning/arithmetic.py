"""Pruning: the sums, as a student would write them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from algos.core.arrays import Floats, Mask
from stepmine.lessons.kit.arithmetic import remark, worked
from viz.names import short
from viz.scene import Line
from viz.text import bold

if TYPE_CHECKING:
    from stepmine.lessons.trees.pruning.lesson import Pruning


def called(lesson: "Pruning", node: int) -> str:
    split = lesson.tree.nodes[node]
    name = lesson.words.names[split.feature]
    text = name if split.groups else lesson.words.test(split)
    return bold(text.replace(name, short(name, 24, lesson.words.names), 1))


def judged(lesson: "Pruning", node: int, splits: Mask) -> Line:
    b, name = lesson.branch(node, splits), called(lesson, node)[1:-1]
    saved, text = b.as_leaf - b.as_is, f"{b.as_leaf} − {b.as_is}"
    if lesson.by_cost:
        return worked(name, f"({text}) / ({b.leaves} − 1)", saved / (b.leaves - 1))
    return worked(name, text, saved)


def key(lesson: "Pruning") -> Line:
    if lesson.by_cost:
        return remark("α = (errors as a leaf − as it is) / (leaves − 1):")
    return remark("Validation errors as a leaf − as it is:")


def working(lesson: "Pruning", x: Floats, i: int | None) -> Iterator[list[Line]]:
    """For a row, the worth of the last few splits on its path."""
    for step in lesson.recording.steps:
        now = step.state
        path = lesson.words.route(lesson.tree, x, now.splits)[:-1]
        lines = lesson.routed(x, now.splits)
        if i is not None and path and step.label in ("weakest", "check"):
            last = sorted(sorted(path, key=lambda t: (t in now.nodes, t))[-4:])
            worth = (replace(judged(lesson, t, now.splits), strong=t in now.nodes) for t in last)
            lines = [key(lesson), *worth, lines[-1]]
        yield lines
