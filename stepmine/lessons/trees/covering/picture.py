"""Covering rules: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Ints, Mask
from algos.covering import Stage
from algos.parts.linear.posteriors import highest
from stepmine.lessons.lesson import Scene
from viz import marks, shapes
from viz.marks import Mark
from viz.scene import Panels, Row
from viz.table import Cell, TableRow, highlight, table, table_panel

if TYPE_CHECKING:
    from stepmine.lessons.trees.covering.lesson import Covering


LISTED = 12  # rules, the latest


def panels(lesson: "Covering") -> Panels:
    main = (
        table_panel()
        if lesson.table
        else lesson.plane.panel(equal=False, title=lesson.title_of("Rules"))
    )
    return Row(main, table_panel("rules"), shares=(6, 5))


def scenes(lesson: "Covering") -> Iterator[Scene]:
    X = lesson.table.X if lesson.table else lesson.grid.points
    field, last = list[Mark](), None
    for step, decider in zip(lesson.recording.steps, lesson.deciders(X), strict=True):
        if not lesson.table and (decider is not last or step.label == "done"):
            says, ruled = highest(lesson.model.votes(decider)), decider >= 0
            shown = ruled.any() or step.label == "done"
            field, last = (
                [lesson.grid.field(says, lesson.K, ruled.astype(float))] * bool(shown),
                decider,
            )
        drawn = rows(lesson, step, decider) if lesson.table else [*field, *points(lesson, step)]
        yield [*drawn, listed(lesson, step)], lesson.classes.legend()


def states(lesson: "Covering", now: Stage) -> tuple[Mask, Mask]:
    """Of all rows: those that the growing rule covers, and those that are set aside."""
    left = np.zeros(len(lesson.data.X), bool)
    left[lesson.classes.train] = True if now.left is None else now.left
    covered = left & now.rule.holds(lesson.data.X) if now.rule else np.zeros_like(left)
    return covered, lesson.data.train & ~left


def points(lesson: "Covering", step: Step[Stage]) -> list[Mark]:
    covered, aside = states(lesson, step.state)
    weights = np.where(aside, 0.1, 1.0)[lesson.classes.train]
    ringed = lesson.plane.xy[:, covered & (step.label == "test")]
    return [
        lesson.classes.test_points(),
        lesson.classes.train_points(weights / weights.sum()),
        shapes.rings(*ringed, radius=1.7 * marks.point_radius(len(covered))),
        lesson.new.mark(lesson.plane),
    ]


def rows(lesson: "Covering", step: Step[Stage], decider: Ints) -> list[Mark]:
    assert lesson.table
    count = lesson.table.count
    if step.label in ("choose", "done"):
        says = lesson.table.said(highest(lesson.model.votes(decider)))
        return [lesson.table.drawn(["the rules say", *says])]
    covered, aside = (mask[:count] for mask in states(lesson, step.state))
    column = [
        Cell("set aside", muted=True) if gone else "covered" * bool(held)
        for held, gone in zip(covered, aside, strict=True)
    ]
    return [
        lesson.table.drawn(["", *column, ""]),
        highlight(np.flatnonzero(covered & (step.label == "test")) + 1),
    ]


def listed(lesson: "Covering", step: Step[Stage]) -> Mark:
    now, choosing = step.state, step.label == "test"
    rules = now.offered or lesson.model.rules[max(now.made - LISTED, 0) : now.made]
    body = [
        TableRow(
            [
                lesson.test(rule.conditions[-1]) if choosing else lesson.tests(rule),
                Cell(lesson.data.classes[rule.says], group=rule.says),
                f"{rule.right}/{rule.covered}",
            ],
            strong=rule == now.rule,
        )
        for rule in rules[:40]
    ]
    return table(
        ["next test" if choosing else "if", "then", "p/t"], body, align="llr", panel="rules"
    )
