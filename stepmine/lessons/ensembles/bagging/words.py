"""Bagging: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.bagging import Bag, Member
from algos.parts.trees.tree_depth import DEEPEST
from stepmine.data.notes import finding
from stepmine.data.table import counted
from stepmine.lessons.ensembles.bagging import arithmetic
from stepmine.lessons.ensembles.bagging.text import VARIANCE
from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.kit.rules import in_full
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.bagging.lesson import Bagging


def sentences(lesson: "Bagging") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        yield lesson.heading(step, "Tree", {}), lesson.sentence(step)


def grew(lesson: "Bagging", t: int) -> str:
    where = "test" if len(lesson.rows.test) else "training"
    measure = "mean squared error" if lesson.regress else "error"
    return (
        f"The tree {lesson.shape(lesson.member(t).tree)}. Alone, its {where} {measure} is "
        f"{bold(lesson.error(lesson.alone[0][t - 1]))}."
    )


def sentence(lesson: "Bagging", step: Step[Bag]) -> str:
    now, n = step.state, len(lesson.rows.y)
    if step.label == "start":
        return f"Each tree will get its own sample of the {bold(counted(n, 'training row'))}."
    if step.label == "sample":
        counts = lesson.member(now.round).counts
        out = int((counts == 0).sum())
        return (
            f"{n:,} draws with replacement take {counted(int((counts > 1).sum()), 'row')} more "
            f"than once and miss {bold(f'{out:,} ({percent(out / n)})')}: those are out of bag."
        )
    if step.label == "fit":
        return lesson.grew(now.round)
    trees = bold(counted(now.round, "tree"))
    text = f"{'Mean' if lesson.regress else 'Vote'} of {trees}. {lesson.scored(now.round)}"
    if step.label == "done" and len(lesson.rows.test):
        return (
            f"{text} One tree averages {bold(lesson.error(lesson.alone[0].mean()))} on test rows."
        )
    if now.out_of_bag is None:
        return f"{text} No row is out of bag yet."
    return f"{text} Out of bag: {bold(lesson.error(now.out_of_bag))}."


def formulas(lesson: "Bagging") -> Formulas:
    together = (
        r"H(x) = \frac{1}{T} \sum_t h_t(x)"
        if lesson.regress
        else r"H(x) = \arg\max_c \sum_t [h_t(x) = c]"
    )
    return {
        "start": VARIANCE,
        "sample": (
            r"P(\text{missed}) = \left(1 - \frac{1}{n}\right)^n \approx e^{-1} \approx 0.37",
            "Each of the n draws misses a given row with probability 1 − 1/n.",
        ),
        "fit": (
            r"\text{split} = \arg\min_s \sum_b n_b \, I_b",
            f"I is a branch's {'variance' if lesson.regress else 'Gini impurity'} and n its "
            "rows, each counted as often as it was drawn.",
        ),
        "vote": (
            together,
            "The out-of-bag error judges each training row by only the trees that missed it."
            + " A tie goes to the first class." * (not lesson.regress),
        ),
        "done": VARIANCE,
    }


def question(lesson: "Bagging", before: Step[Bag], step: Step[Bag]) -> Question | None:
    if step.label != "sample" or step.state.round > 1:
        return None
    n, out = len(lesson.rows.y), int((lesson.member(1).counts == 0).sum())
    expected = n * (1 - 1 / n) ** n
    return Question(
        "number",
        f"{n:,} draws from {n:,} rows: how many rows do you expect to be {bold('missed')}?",
        [expected],
        f"{num(expected, 3)} on average; this sample missed {out:,}.",
        [
            arithmetic.missed(lesson),
            worked("rows", f"{n} × {num(expected / n)}", expected, strong=True),
        ],
        [max(0.5, 0.05 * n)],
    )


def depth_finding(lesson: "Bagging") -> list[str]:
    limit, X, y = lesson.params["max_depth"], lesson.rows.X, lesson.rows.y

    def held_back(member: Member) -> bool:
        tree, drawn = member.tree, member.counts > 0
        if tree.depths[-1] < limit:
            return False
        leaves = tree.leaves(X[drawn])
        missed = ~np.isclose(tree.says[leaves], y[drawn], rtol=1e-12)
        return bool((missed & (tree.depths[leaves] == limit)).any())

    if limit == DEEPEST or not (count := sum(map(held_back, lesson.model.members))):
        return []
    return [finding(in_full(f"Depth {limit} stopped the growth of {counted(count, 'tree')}."))]
