"""Random forest: what is said and asked at each step."""

from typing import TYPE_CHECKING

from algos import Step
from algos.bagging import Bag
from stepmine.lessons.ensembles.bagging import words as bagged
from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, fixed, percent

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.random_forest.lesson import RandomForest


def grew(lesson: "RandomForest", t: int) -> str:
    member = lesson.member(t)
    if not member.offered or lesson.m == lesson.plane.d:
        return bagged.grew(lesson, t)
    offer = ", ".join(lesson.data.names[f] for f in member.offered[0])
    offer = (
        offer if len(offer) <= 24 else f"{len(member.offered[0])} of the {lesson.plane.d} features"
    )
    return (
        f"The root is offered only {offer}, and asks whether "
        f"{bold(lesson.words.asks(member.tree.nodes[0]))}. Each split draws afresh."
    )


def sentence(lesson: "RandomForest", step: Step[Bag]) -> str:
    if step.label == "start":
        return (
            f"Each tree will get its own sample of rows, and each split "
            f"{bold(f'{lesson.m} of the {lesson.plane.d}')} features to choose from."
        )
    alike = lesson.alone[1][step.state.round - 1]
    if step.label in ("sample", "fit") or alike is None:
        return bagged.sentence(lesson, step)
    return (
        f"{step.state.round} trees, whose errors correlate by {bold(fixed(alike, 2))} on "
        f"average. {lesson.scored(step.state.round)}"
    )


def formulas(lesson: "RandomForest") -> Formulas:
    fit = (
        r"\text{split} = \arg\min_{s \in M} \sum_b n_b \, I_b",
        f"M holds the splits on {lesson.m} random features. A feature's importance is its share "
        f"of the {'variance' if lesson.regress else 'Gini impurity'} that a tree's splits "
        "remove, averaged over the trees.",
    )
    shared = bagged.formulas(lesson)
    where = "test" if len(lesson.rows.test) else "training"
    alike = (
        f" The correlation is that of two trees' errors on the {where} rows, averaged over "
        "all pairs."
    )
    return {**shared, "fit": fit, "vote": (shared["vote"][0], shared["vote"][1] + alike)}


def question(lesson: "RandomForest", before: Step[Bag], step: Step[Bag]) -> Question | None:
    if step.label != "fit" or step.state.round > 1:
        return bagged.question(lesson, before, step)
    m, d = lesson.m, lesson.plane.d
    return Question(
        "number",
        f"A split is offered {m} of {d} features. What is the chance, from 0 to 1, that the "
        f"strongest is {bold('not')} among them?",
        [1 - m / d],
        f"It is missing at {percent(1 - m / d)} of the splits, on average.",
        [worked("chance", f"1 − {m} / {d}", 1 - m / d)],
        [0.02],
        wrong=[1],
    )
