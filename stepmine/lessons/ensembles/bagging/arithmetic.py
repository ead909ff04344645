"""Bagging: a followed row's working, and the fitted model's tables."""

from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.bagging import Bag
from algos.core.arrays import Floats
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from stepmine.lessons.kit.rules import Rules
from stepmine.lessons.lesson import Rows
from viz.scene import Line
from viz.text import num, settled

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.bagging.lesson import Bagging


def missed(lesson: "Bagging") -> Line:
    n = len(lesson.rows.y)
    return worked("chance to be missed", f"(1 − 1 / {n})^{n}", (1 - 1 / n) ** n)


def lines(
    lesson: "Bagging", step: Step[Bag], x: Floats, i: int | None, path: list[Floats]
) -> list[Line]:
    t, at = step.state.round, None if i is None else lesson.rows.place(i)
    if step.label in ("start", "sample"):
        if at is None:
            return [remark("It is not a training row, so no sample can draw it.")]
        times = counted(int(lesson.member(t).counts[at]), "time")
        return [missed(lesson)] + [remark(f"This sample drew it {times}.")] * (t > 0)
    member = lesson.member(t)
    leaf = int(member.tree.leaves(x[None])[0])
    if step.label == "fit":
        says = Line("", f"so it says {lesson.words.named(member.tree.nodes[leaf])}.", strong=True)
        return [*lesson.words.passed(member.tree, x), says]
    unseen = [] if at is None else [remark(out_of_bag(lesson, t, at))]
    if lesson.regress:
        size = float(np.abs(lesson.rows.y).max())
        old, new, now = (
            settled(v, size) for v in (path[t - 1][0], member.votes[0, leaf], path[t][0])
        )
        written = checkable(
            lambda d: f"({t - 1} × {operand(num(old, d))} + {operand(num(new, d))}) / {t}", now
        )
        mean = worked("mean", written, now)
        return [remark("The earlier trees' mean, and the newest tree:"), mean, *unseen]
    shares = path[t]
    tally = [
        worked(
            lesson.data.classes[c],
            f"({round(path[t - 1][c] * (t - 1))} + {int(member.votes[c, leaf])}) / {t}",
            shares[c],
            group=c,
            strong=c == shares.argmax(),
        )
        for c in sorted(np.argsort(-shares, kind="stable")[:4].tolist())
    ]
    return [remark("Earlier votes, plus the newest, as a share:"), *tally, *unseen]


def out_of_bag(lesson: "Bagging", t: int, at: int) -> str:
    return f"It is out of bag for {lesson.times_missed[t - 1, at]} of {counted(t, 'tree')}."


def overview(lesson: "Bagging", rounds: int) -> list[Rows]:
    if not rounds:
        return [[["No tree has voted yet."]]]
    how = "The mean of what the trees say" if lesson.regress else "The class that most trees say"
    return [[[f"{how} is the prediction", ""], ["each tree's weight", f"1/{rounds}"]]]


def rules_of(lesson: "Bagging", place: int) -> Rows:
    tree, words = lesson.member(place + 1).tree, lesson.words
    return Rules(tree, words).table(
        [f"Tree {place + 1}: if…", str(lesson.data.target), "draws"],
        lambda i: [words.says_in_full(tree.nodes[i]), f"{sum(tree.nodes[i].mass):.0f}"],
    )
