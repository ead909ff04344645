"""XGBoost: what is said and asked at each step."""

from typing import TYPE_CHECKING

from algos import Step
from algos.gradient_boosting import Round
from stepmine.data.table import counted
from stepmine.lessons.ensembles.xgboost import arithmetic
from stepmine.lessons.ensembles.xgboost.arithmetic import gain_at
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.xgboost.lesson import XGBoost


def sentence(lesson: "XGBoost", step: Step[Round]) -> str:
    now, gamma = step.state, num(lesson.params["gamma"])
    if step.label not in ("residuals", "fit", "prune"):
        return lesson.common_sentence(step)
    member = lesson.member(now.round)
    whose = f" for “{lesson.data.classes[0]}”" if lesson.K > 2 else ""
    if step.label == "residuals":
        assert now.used is not None
        r, H = member.sums[:, 0]
        rows = counted(int(now.used.sum()), "row") + " drawn" * (not now.used.all())
        return (
            f"Each row has a gradient g = −residual and a Hessian h. The {rows} sum "
            f"to {bold('G = ' + num(-r, 3))} and {bold('H = ' + num(H, 3))}{whose}."
        )
    root = member.grown.nodes[0]
    if not root.children:
        return f"No allowed split has any gain, so the tree{whose} is {bold('a single leaf')}."
    if step.label == "fit":
        best = num(gain_at(member, 0, lesson.params["l2"]), 3)
        return f"The tree{whose} {lesson.shape(member.grown)}, and gains {bold(best)}."
    grown, left = (sum(bool(n.children) for n in t.nodes) for t in (member.grown, member.tree))
    if grown == left:
        return (
            f"Each of the lowest splits{whose} gains at least γ = {gamma}, so "
            f"{bold('none is undone')}."
        )
    return (
        f"From the bottom up, splits that gain less than γ = {gamma} are undone: "
        f"{bold(f'{grown - left} of the {grown}')}{whose}."
    )


def formulas(lesson: "XGBoost") -> Formulas:
    doubled = "2" * (lesson.K > 2)
    slopes = (
        r"g = F - y, \quad h = 1"
        if lesson.regress
        else rf"g = p - y, \quad h = {doubled} p (1 - p)"
    )
    return {
        "start": (
            r"\sum_i L(y_i, F(x_i)) + \frac{\gamma}{2} T + \frac{\lambda}{2} \sum_j w_j^2",
            "The loss, plus a price for a tree's T leaves and for their weights w.",
        ),
        "residuals": (
            slopes,
            "The loss's first and second derivatives in F. Plain gradient boosting chooses "
            "its splits by g alone."
            + " The 2 is the package's, for many classes."
            * (lesson.K > 2),
        ),
        "fit": (
            r"\frac{G_L^2}{H_L + \lambda} + \frac{G_R^2}{H_R + \lambda} - \frac{G^2}{H "
            r"+ \lambda}",
            "A split's gain. G and H sum g and h over the left branch, the right, and both.",
        ),
        "prune": (
            r"\text{undo if gain} < \gamma",
            "Only a split with two leaves below it, so a weak one stays above a strong one.",
        ),
        "add": (
            r"w = -\frac{G}{H + \lambda}, \quad F_t = F_{t-1} + \eta \, w",
            "λ shrinks a leaf most where H is small; the learning rate η shrinks all alike.",
        ),
        "done": (r"F(x) = F_0 + \eta \sum_t w_t(x)", "The constant, plus every shrunken tree."),
    }


def question(lesson: "XGBoost", before: Step[Round], step: Step[Round]) -> Question | None:
    if step.label != "fit":
        return None
    member = lesson.member(step.state.round)
    leaf = len(member.grown.nodes) - 1
    (r, H), w = member.sums[:, leaf], float(member.values[leaf])
    if not w:
        return None
    return Question(
        "number",
        f"A leaf will have G = {num(-r)} and H = {num(H)}, with λ = {num(lesson.params['l2'])}. "
        f"What is its {bold('weight')}?",
        [w],
        f"It is −G / (H + λ) = {num(w, 3)}.",
        [arithmetic.weight(lesson, member, leaf)],
        [0.03 * abs(w)],
        wrong=[slip for slip in (-w, r, r / H) if abs(slip - w) > 1e-9 * abs(w)],
    )
