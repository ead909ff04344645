"""Gradient boosting: a followed row's working, and the fitted model's tables."""

import math
from typing import TYPE_CHECKING

from algos import Step
from algos.core.arrays import Floats
from algos.gradient_boosting import (
    FLAT,
    Member,
    Round,
    damping,
)
from algos.parts.trees.losses import (
    STEEPEST,
)
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from viz.scene import Line
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.gradient_boosting.lesson import GradientBoosting


def slope_lines(lesson: "GradientBoosting", y: float, F: Floats, c: int) -> list[Line]:
    if lesson.loss.name == "logistic":
        p, line = lesson.probability(F, c)
        return [line, lesson.gap("residual", y, p)]
    if lesson.loss.name == "squared":
        return [lesson.gap("residual", y, F[c])]
    power = lesson.visible(min(-y * F[c], STEEPEST))
    written = f"{num(y)} × exp({num(power)})"
    return [worked("residual", written, y * math.exp(power), strong=True)]


def leaf_value(lesson: "GradientBoosting", member: Member, leaf: int) -> Line:
    r, h = member.sums[:, leaf]
    if h <= FLAT:
        return remark("The loss is flat in this leaf, so its value is 0.")
    factor = f"{lesson.K - 1} / {lesson.K} × " * (damping(lesson.loss) < 1)
    total = operand(num(r)) if factor else num(r)
    return worked("leaf", f"{factor}{total} / {num(h)}", member.values[leaf], strong=True)


def leaf_lines(
    lesson: "GradientBoosting", step: Step[Round], member: Member, x: Floats
) -> list[Line]:
    over = "rows" if lesson.loss.name == "squared" else "summed curvature"
    return [
        *lesson.words.passed(member.tree, x, most=3),
        remark(f"Its leaf's summed residuals / {over}:"),
        lesson.leaf_value(member, int(member.tree.leaves(x[None])[0])),
    ]
