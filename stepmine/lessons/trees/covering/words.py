"""Covering rules: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from algos import Step
from algos.covering import Stage
from stepmine.data.table import counted
from stepmine.lessons.lesson import Rows
from viz.names import short
from viz.scene import Question
from viz.text import bold

if TYPE_CHECKING:
    from stepmine.lessons.trees.covering.lesson import Covering


def sentences(lesson: "Covering") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        number = step.state.made + (step.label != "cover")
        heading = {"feature": "1R · try", "choose": "1R · choose", "done": "Result"}.get(step.label)
        yield heading or f"Rule {number:,} · {step.label}", sentence(lesson, step)


def sentence(lesson: "Covering", step: Step[Stage]) -> str:
    now, names = step.state, lesson.data.names
    if step.label == "done":
        return (
            f"With {bold(counted(now.made, 'rule'))}, and "
            f"{lesson.classes.name(lesson.model.default)} otherwise, it gets "
            f"{lesson.errors[step.number]} wrong."
        )
    if not now.rule:
        wrong = bold(counted(sum(rule.covered - rule.right for rule in now.offered), "error"))
        name = bold(short(names[now.offered[0].conditions[0].feature], 28, names))
        if step.label == "choose":
            return f"{name} makes the fewest, {wrong}. Its rules are the whole model."
        return (
            f"Let each value of {name} predict its commonest class. That makes {wrong} on "
            f"{counted(len(lesson.rows.y), 'row')}."
        )
    rule = now.rule
    name, share = lesson.classes.name(rule.says), bold(f"{rule.right:,} of {rule.covered:,}")
    if step.label == "start":
        return (
            f"A new rule for {bold(name)} has no test yet. It is right for {share} rows "
            "that are left."
        )
    if step.label == "test":
        return (
            f"The best test is {bold(short(lesson.test(rule.conditions[-1]), 60, ()))}. With "
            f"it the rule is right for {share} rows."
        )
    assert now.left is not None
    left = counted(int((now.left & (lesson.rows.y == rule.says)).sum()), "row")
    why = "The rule is pure" if rule.right == rule.covered else "No test may be added"
    return (
        f"{why}, so what it covers is set aside: {bold(counted(rule.covered, 'row'))}. That "
        f"leaves {left} of {name}."
    )


def question(lesson: "Covering", before: Step[Stage], step: Step[Stage]) -> Question | None:
    offered = step.state.offered[:4]
    if step.label != "test" or len(offered) < 2 or offered[0][2:] == offered[1][2:]:
        return None
    options = sorted(offered)
    tests = [lesson.test(rule.conditions[-1]) for rule in options]
    return Question(
        "choice",
        f"{bold('Which test')} will the rule take? Each has its p / t.",
        [options.index(offered[0])],
        "It has the highest share p / t, and of equal shares the larger p.",
        options=[
            f"{test}: {rule.right} / {rule.covered}"
            for test, rule in zip(tests, options, strict=True)
        ],
    )


def fitted(lesson: "Covering", step: Step[Stage]) -> Sequence[Rows]:
    classes = lesson.data.classes
    rows = [
        [lesson.tests(r), classes[r.says], str(r.right), str(r.covered)]
        for r in lesson.model.rules[: step.state.made]
    ]
    return [
        [
            ["If", "then", "right, p", "covered, t"],
            *rows,
            ["no rule holds", classes[lesson.model.default], "", ""],
        ]
    ]
