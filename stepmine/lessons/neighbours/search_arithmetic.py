"""The sums of a search through a tree, for the query and for a followed row."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from algos.core.arrays import Ints
from algos.parts.neighbours.tree_search import Search
from algos.parts.numbers.distances import distances
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.case import Case
from stepmine.lessons.neighbours.measure import distance_line, listed
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.search import TreeSearch

BUILDING = ("start", "split")


def tested(lesson: "TreeSearch[Any]", now: Search) -> list[Line]:
    if not np.isfinite(now.reach):
        return [*lesson.gap_lines(now.node), remark("Nothing is pruned until k rows are found.")]
    within = lesson.nodes[now.node].region.gap(lesson.query) < now.reach
    verdict = f"{'<' if within else '≥'} reach {num(now.reach, 3)}"
    return [
        *lesson.gap_lines(now.node),
        remark(f"gap {verdict}: {'search' if within else 'prune'}."),
    ]


def measured(lesson: "TreeSearch[Any]", rows: Ints, now: Search) -> list[Line]:
    """The nearest few of these rows."""
    X, plane = lesson.data.X, lesson.plane
    order = distances(lesson.query[None], X[rows])[0].argsort(kind="stable")
    lines = [
        distance_line(plane, plane.row(i), lesson.query, X[i], strong=i in now.best)
        for i in rows[order[: listed(lesson.plane)]].tolist()
    ]
    more = [remark(f"and {len(rows) - listed(lesson.plane):,} no nearer.")] * (
        len(rows) > listed(lesson.plane)
    )
    return lines + more + plane.footnote()


def explain_case(lesson: "TreeSearch[Any]", case: Case) -> Iterator[Working]:
    for step in lesson.recording.steps:
        now, node = step.state, lesson.nodes[step.state.node]
        if step.label in BUILDING or (step.label == "descend" and now.node == 0):
            lines = [remark("The tree is built once, whatever the query.")]
            if step.label == "split" and now.depth == 1:
                lines = lesson.split_lines(0, lesson.query)
        elif step.label == "descend":
            lines = lesson.choice_lines(node.parent)
        elif step.label in ("scan", "done"):
            lines = measured(lesson, node.rows if step.label == "scan" else now.best, now)
        else:
            lines = tested(lesson, now)
        yield Working(case.title, lines)


def explain(lesson: "TreeSearch[Any]", i: int) -> Iterator[Working]:
    path, x = [0], lesson.data.X[i]
    while children := lesson.nodes[path[-1]].children:
        path.append(next(c for c in children if i in lesson.nodes[c].rows))
    trail = lesson.recording.result.trail
    cut_off = next((v for v, (at, entered) in enumerate(trail) if at in path and not entered), None)
    turn = next(iter(np.flatnonzero(lesson.scanned == i)), lesson.n)
    distance = distance_line(lesson.plane, "to the query", lesson.query, x)
    for step in lesson.recording.steps:
        now = step.state
        if step.label == "split" and now.depth < len(path):
            lines = lesson.split_lines(path[now.depth - 1], x)
        elif step.label in BUILDING:
            size = len(lesson.nodes[path[-1] if now.depth else 0].rows)
            lines = [remark(f"Its {lesson.noun} holds {counted(size, 'row')}.")]
        elif turn < now.measured:
            standing = "among" if i in now.best else "not among"
            lines = [distance, remark(f"It is {standing} the best so far.")]
            lines += lesson.plane.footnote()
        elif cut_off is not None and cut_off < now.visits:
            lines = [
                *lesson.gap_lines(trail[cut_off][0]),
                remark(f"Its {lesson.noun} was pruned. Measuring would have given:"),
                distance,
            ]
        else:
            lines = [remark("It has not been measured yet.")]
        yield Working(lesson.plane.title(i), lines, [lesson.plane.ring(i)])
