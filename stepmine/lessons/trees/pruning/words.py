"""Pruning: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.pruning import (
    Cutting,
)
from stepmine.data.table import counted
from stepmine.lessons.trees.pruning import arithmetic
from stepmine.lessons.trees.pruning.text import ENDS
from viz.scene import Question
from viz.text import bold, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.trees.pruning.lesson import Pruning


def sentences(lesson: "Pruning") -> Iterator[tuple[str, str]]:
    for at, step in enumerate(lesson.recording.steps):
        leaves, label = counted(lesson.stages[at].leaves, "leaf", "leaves"), step.label
        heading = "Start" if at == 0 else "Result" if label in ENDS else f"{leaves} · {label}"
        yield heading, sentence(lesson, step, at)


def sentence(lesson: "Pruning", step: Step[Cutting], at: int) -> str:
    now, stage = step.state, lesson.stages[at]
    leaves = bold(counted(stage.leaves, "leaf", "leaves"))
    own, held, *test = (bold(percent(error)) for error in stage.errors)
    scores = f"{held} of validation{''.join(f' and {t} of test' for t in test)} rows wrong"
    alpha = bold("α = " + num(now.alpha, 3))
    match step.label:
        case "grow":
            return (
                f"The grown tree has {leaves}. It gets {own} of the rows that grew it wrong, "
                f"and {held} of the validation rows."
            )
        case "weakest" if len(now.nodes) > 1:
            return (
                f"{len(now.nodes)} branches tie as the weakest: for each, the errors saved per "
                f"extra leaf are {alpha}."
            )
        case "weakest":
            b = lesson.branch(now.nodes[0], now.splits)
            return (
                f"The weakest link is {arithmetic.called(lesson, now.nodes[0])}: it saves "
                f"{counted(b.as_leaf - b.as_is, 'error')} with "
                f"{counted(b.leaves - 1, 'extra leaf', 'extra leaves')}, so {alpha}."
            )
        case "cut":
            return f"At {alpha} the tree is cut to {leaves}. It gets {scores}."
        case "choose":
            return (
                f"The smallest tree with the least validation error has {leaves}. It gets {scores}."
            )
        case "check":
            b = lesson.branch(now.nodes[0], now.splits)
            return (
                f"The branch at {arithmetic.called(lesson, now.nodes[0])} gets "
                f"{bold(counted(b.as_is, 'validation row'))} wrong. A leaf in its place would "
                f"get {bold(b.as_leaf)} wrong."
            )
        case "replace":
            return (
                f"A leaf is no worse, so it {bold('replaces')} the branch. The tree gets {scores}."
            )
        case "keep":
            return (
                "A leaf would do worse on the validation rows, so "
                f"{arithmetic.called(lesson, now.nodes[0])} {bold('stays')}."
            )
    kept = "Every branch that is left helps" if now.splits[0] else "No branch helps"
    return f"{kept} the validation rows. With {leaves} the tree gets {scores}."


def question(lesson: "Pruning", before: Step[Cutting], step: Step[Cutting]) -> Question | None:
    if step.label not in ("cut", "replace", "keep"):
        return None
    splits = before.state.splits
    if step.label != "cut":
        node = step.state.nodes[0]
        return Question(
            "choice",
            f"What becomes of the branch at {arithmetic.called(lesson, node)}?",
            [int(step.label == "keep")],
            "It stays only if it gets fewer validation rows wrong than a leaf would.",
            [arithmetic.key(lesson), arithmetic.judged(lesson, node, splits)],
            options=["A leaf replaces it", "It stays"],
        )
    held = lesson.parts[1][0]
    old, new = (round(held.total(each)) for each in (splits, step.state.splits))
    return Question(
        "choice",
        f"What will this cut do to the {bold('validation error')}?",
        [int(np.sign(new - old)) + 1],
        f"Wrong validation rows: {old:,} before, {new:,} after.",
        options=["It falls", "It stays the same", "It rises"],
    )
