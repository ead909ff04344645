"""Gradient boosting: what is said and asked at each step."""

from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.gradient_boosting import Round, damping
from stepmine.lessons.ensembles.boosters import gap_digits
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.gradient_boosting.lesson import GradientBoosting


def sentence(lesson: "GradientBoosting", step: Step[Round]) -> str:
    now = step.state
    if step.label == "residuals":
        i, _, r = largest(lesson, now)
        meaning = {"squared": "y − F", "logistic": "y − p", "exponential": "y exp(−yF)"}
        return (
            f"Each row's residual is {bold(meaning[lesson.loss.name])}. The largest in size is "
            f"{bold(num(r, 3))}, at {lesson.plane.row(i)}."
        )
    if step.label == "fit":
        tree = f"The tree for “{lesson.data.classes[0]}”" if lesson.K > 2 else "The tree"
        leaf = "its rows' mean residual" if lesson.loss.name == "squared" else "a Newton step"
        return f"{tree} {lesson.shape(lesson.member(now.round).tree)}. Each leaf holds {leaf}."
    if step.label == "stop":
        return (
            f"Held-out loss was least after {bold(f'round {now.round}')}, so the later trees "
            f"are dropped. {lesson.scored(now.round)}"
        )
    return lesson.common_sentence(step)


def largest(lesson: "GradientBoosting", now: Round) -> tuple[int, int, float]:
    """The row and the score with the largest residual, and that residual."""
    assert now.residuals is not None
    assert now.used is not None
    c, at = divmod(int(np.abs(now.residuals * now.used).argmax()), len(lesson.rows.y))
    return int(lesson.rows.train[at]), c, lesson.visible(float(now.residuals[c, at]))


def formulas(lesson: "GradientBoosting") -> Formulas:
    name = lesson.loss.name
    loss, residual, words = {
        "squared": (r"\frac{1}{2} (y - F)^2", "y - F", "The curve leaves out the ½."),
        "logistic": (
            r"-\ln p_y",
            "y - p",
            f"p is the {'softmax of the scores' if lesson.K > 2 else 'sigmoid of F'}.",
        ),
        "exponential": ("e^{-yF}", "y e^{-yF}", "This is AdaBoost's loss."),
    }[name]
    curvature = {"squared": "n", "logistic": r"\sum p_i (1 - p_i)"}.get(name, r"\sum |r_i|")
    factor = r"\frac{K - 1}{K}" * (damping(lesson.loss) < 1)
    return {
        "start": (r"F_0 = \arg\min_c \sum_i L(y_i, c)", "The constant with the least loss."),
        "residuals": (
            f"L = {loss}",
            rf"r = -\frac{{\partial L}}{{\partial F}} = {residual}",
            f"The residual says which way F should move. {words}",
        ),
        "fit": (
            rf"v = {factor} \frac{{\sum r_i}}{{{curvature}}}",
            "Splits minimise the residuals' squared error. A leaf's value v is their sum over "
            "the loss's summed curvature.",
        ),
        "add": (r"F_t = F_{t-1} + \nu \, v_t(x)", "The learning rate ν shrinks every step."),
        "stop": (
            r"T = \arg\min_t \sum_{\text{held out}} L(y_i, F_t(x_i))",
            "The held-out rows come from the training rows; test rows decide nothing.",
        ),
        "done": (r"F(x) = F_0 + \nu \sum_t v_t(x)", "The constant, plus every shrunken tree."),
    }


def question(lesson: "GradientBoosting", before: Step[Round], step: Step[Round]) -> Question | None:
    if step.label != "residuals":
        return None
    i, c, r = largest(lesson, step.state)
    at = lesson.rows.place(i)
    y, F = float(lesson.targets[c, at]), step.state.F[:, at]
    if not r:
        return None
    name, now = ("p", y - r) if lesson.loss.name == "logistic" else ("F", lesson.visible(F[c]))
    digits = 4 if lesson.loss.name == "exponential" else gap_digits(y, now, r)
    whose = f" and the class “{lesson.data.classes[c]}”" if lesson.K > 2 else ""
    return Question(
        "number",
        f"For {lesson.plane.row(i)}{whose}, y = {num(y, digits)} and {name} = "
        f"{num(now, digits)}. What is its {bold('residual')} under the {lesson.loss.name} loss?",
        [r],
        f"It is {num(r, 3)}.",
        lesson.slope_lines(y, F, c)[-1:],
        [0.03 * abs(r)],
        wrong=[-r] + [y] * (abs(y - r) > 1e-12),
    )
