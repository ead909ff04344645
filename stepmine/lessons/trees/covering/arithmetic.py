"""Covering rules: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos.core.arrays import Floats
from algos.parts.trees.conditions import Rule
from stepmine.lessons.kit.arithmetic import remark, worked
from viz.scene import Line

if TYPE_CHECKING:
    from stepmine.lessons.trees.covering.lesson import Covering


def checked(lesson: "Covering", rule: Rule, x: Floats) -> list[Line]:
    return [
        remark(f"{lesson.test(test)}: {'yes' if test.holds(x[None])[0] else 'no'}")
        for test in rule.conditions[-3:]
    ]


def share(name: str, rule: Rule) -> Line:
    return worked(name, f"{rule.right} / {rule.covered}", rule.right / rule.covered)


def working(lesson: "Covering", x: Floats, i: int | None) -> Iterator[list[Line]]:
    model = lesson.model
    for step, (r,) in zip(lesson.recording.steps, lesson.deciders(x[None]), strict=True):
        now = step.state
        if now.rule:
            verdict = (
                "This rule holds for it."
                if now.rule.holds(x[None])[0]
                else "This rule does not hold for it."
            )
            yield [*checked(lesson, now.rule, x), remark(verdict), share("p / t", now.rule)]
        elif step.label == "feature":
            own = [rule for rule in now.offered if rule.holds(x[None])[0]]
            yield [
                line for rule in own for line in (*checked(lesson, rule, x), share("p / t", rule))
            ] or [remark("No training row has its value.")]
        else:
            c, lines = model.default, [remark("No rule holds, so it gets the commonest class.")]
            if r >= 0:
                c, lines = (
                    model.rules[r].says,
                    [
                        *checked(lesson, model.rules[r], x),
                        share(f"rule {r + 1}'s p / t", model.rules[r]),
                    ],
                )
            yield [
                *lines,
                Line("", f"So it is called {lesson.classes.name(c)}.", group=c, strong=True),
            ]
