"""Gradient boosting: the residuals and their tree beside the sum, and the losses side by side."""

import math
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.gradient_boosting import (
    FLAT,
    HELD_OUT,
    PSEUDOCODE,
    Member,
    Round,
    damping,
    gradient_boosting,
    leaf_values,
)
from algos.parts.evaluation.sampling import holds_out
from algos.parts.trees.impurity import variance, weighted_impurity
from algos.parts.trees.losses import (
    STEEPEST,
    Loss,
    best_constant,
    exponential_derivatives,
    logistic_derivatives,
    squared_derivatives,
)
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.ensembles._boosters import Boosters, gap_digits
from stepmine.lessons.ensembles.gradient_boosting.text import TEXT
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Column, Line, Panel, Panels, Question, Row
from viz.text import bold, num

WIDEST, HIGHEST = 4.0, 3.6  # of the losses' panel
NAMED_AT = {"logistic": (-2.9, 1.9), "exponential": (-0.15, 3.2), "squared": (3.2, 2.6)}


class GradientBoosting(Boosters):
    id = "gradient-boosting"
    text = TEXT
    file_defaults = {"rounds": "100"}
    functions = (
        gradient_boosting,
        best_constant,
        squared_derivatives,
        logistic_derivatives,
        exponential_derivatives,
        variance,
        weighted_impurity,
        leaf_values,
    )
    pseudocode = PSEUDOCODE
    unused = "held out"
    actions = {
        "start": "start",
        "residuals": "find residuals",
        "fit": "fit a tree",
        "add": "add it",
        **dict.fromkeys(("stop", "done"), "finish"),
    }

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        K = len(data.classes)
        losses = ["auto", "squared"] + ["logistic"] * (K > 0) + ["exponential"] * (K == 2)
        groups = np.zeros(len(data.rows), int) if data.y is None else data.y
        few = not holds_out(groups[data.train], HELD_OUT)
        return {"loss": losses} | ({"patience": range(1)} if few else {})

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        idle = {} if settings["patience"] else {"seed": "Only early stopping draws rows."}
        if data.response is not None:
            idle["loss"] = "A number is always fitted by the squared loss."
        return idle

    def panels(self) -> Panels:
        if self.regress:
            return Column(*self.both(), shares=(5, 3))
        both = Row(*self.both(), shares=(3, 2))
        if self.K > 2:
            return both
        losses = Panel(
            (-WIDEST - 0.1, WIDEST + 0.1),
            (-0.2, HIGHEST + 0.2),
            "wrong ← margin: F, signed by the row's class → right",
            "loss",
            name="losses",
        )
        return Column(both, losses, shares=(5, 3))

    @cached_property
    def losses(self) -> list[Mark]:
        margins, drawn = np.linspace(-WIDEST, WIDEST, 81), []
        for name, (x, y) in NAMED_AT.items():
            heights = Loss(name, 2).each(np.ones((1, 1)), margins[None])
            used = name == self.loss.name
            colour = theme.INK if used else theme.MUTED
            drawn += [
                marks.line(margins, heights, colour, width=1.5, dashed=not used, panel="losses"),
                marks.labels([x], [y], [name], color=colour, panel="losses"),
            ]
        return drawn

    def board(self, step: Step[Round]) -> list[Mark]:
        if self.K != 2:
            return []
        F, signs = step.state.F[:, self.beside], 2 * self.rows.y[self.beside] - 1
        margins = (signs * F[0]).clip(-WIDEST, WIDEST).astype(np.float32)
        heights = self.loss.each(self.targets[:, self.beside], F).clip(0, HIGHEST)
        moved = {"x": margins, "y": heights.astype(np.float32), "uid": "margins"}
        return [*self.losses, self.small | moved | {"radius": 4.5, "panel": "losses"}]

    def sentence(self, step: Step[Round]) -> str:
        now = step.state
        if step.label == "residuals":
            i, _, r = self.largest(now)
            meaning = {"squared": "y − F", "logistic": "y − p", "exponential": "y exp(−yF)"}
            return (
                f"Each row's residual is {bold(meaning[self.loss.name])}. The largest in size is "
                f"{bold(num(r, 3))}, at {self.plane.row(i)}."
            )
        if step.label == "fit":
            tree = f"The tree for “{self.data.classes[0]}”" if self.K > 2 else "The tree"
            leaf = "its rows' mean residual" if self.loss.name == "squared" else "a Newton step"
            return f"{tree} {self.shape(self.member(now.round).tree)}. Each leaf holds {leaf}."
        if step.label == "stop":
            return (
                f"Held-out loss was least after {bold(f'round {now.round}')}, so the later trees "
                f"are dropped. {self.scored(self.stages[now.round])}"
            )
        return self.common_sentence(step)

    def largest(self, now: Round) -> tuple[int, int, float]:
        """The row and the score with the largest residual, and that residual."""
        assert now.residuals is not None
        assert now.used is not None
        c, at = divmod(int(np.abs(now.residuals * now.used).argmax()), len(self.rows.y))
        return int(self.rows.train[at]), c, self.visible(float(now.residuals[c, at]))

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        name = self.loss.name
        loss, residual, words = {
            "squared": (r"\frac{1}{2} (y - F)^2", "y - F", "The curve leaves out the ½."),
            "logistic": (
                r"-\ln p_y",
                "y - p",
                f"p is the {'softmax of the scores' if self.K > 2 else 'sigmoid of F'}.",
            ),
            "exponential": ("e^{-yF}", "y e^{-yF}", "This is AdaBoost's loss."),
        }[name]
        curvature = {"squared": "n", "logistic": r"\sum p_i (1 - p_i)"}.get(name, r"\sum |r_i|")
        factor = r"\frac{K - 1}{K}" * (damping(self.loss) < 1)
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

    def slope_lines(self, y: float, F: Floats, c: int) -> list[Line]:
        if self.loss.name == "logistic":
            p, line = self.probability(F, c)
            return [line, self.gap("residual", y, p)]
        if self.loss.name == "squared":
            return [self.gap("residual", y, F[c])]
        power = self.visible(min(-y * F[c], STEEPEST))
        written = f"{num(y)} × exp({num(power)})"
        return [worked("residual", written, y * math.exp(power), strong=True)]

    def leaf_value(self, member: Member, leaf: int) -> Line:
        r, h = member.sums[:, leaf]
        if h <= FLAT:
            return remark("The loss is flat in this leaf, so its value is 0.")
        factor = f"{self.K - 1} / {self.K} × " * (damping(self.loss) < 1)
        total = operand(num(r)) if factor else num(r)
        return worked("leaf", f"{factor}{total} / {num(h)}", member.values[leaf], strong=True)

    def leaf_lines(self, step: Step[Round], member: Member, x: Floats) -> list[Line]:
        over = "rows" if self.loss.name == "squared" else "summed curvature"
        return [
            *self.words.passed(member.tree, x, most=3),
            remark(f"Its leaf's summed residuals / {over}:"),
            self.leaf_value(member, int(member.tree.leaves(x[None])[0])),
        ]

    def question(self, before: Step[Round], step: Step[Round]) -> Question | None:
        if step.label != "residuals":
            return None
        i, c, r = self.largest(step.state)
        at = self.rows.place(i)
        y, F = float(self.targets[c, at]), step.state.F[:, at]
        if not r:
            return None
        name, now = ("p", y - r) if self.loss.name == "logistic" else ("F", self.visible(F[c]))
        digits = 4 if self.loss.name == "exponential" else gap_digits(y, now, r)
        whose = f" and the class “{self.data.classes[c]}”" if self.K > 2 else ""
        return Question(
            "number",
            f"For {self.plane.row(i)}{whose}, y = {num(y, digits)} and {name} = "
            f"{num(now, digits)}. What is its {bold('residual')} under the {self.loss.name} loss?",
            [r],
            f"It is {num(r, 3)}.",
            self.slope_lines(y, F, c)[-1:],
            [0.03 * abs(r)],
            wrong=[-r] + [y] * (abs(y - r) > 1e-12),
        )

    def notes(self) -> list[str]:
        notes, held = super().notes(), self.recording.result.held_out
        if self.K == 2:
            notes.append(
                "The lower panel puts the training rows on the loss in use, or at its edge."
            )
        if held is not None and held.any():
            rows = counted(int(held.sum()), "training row")
            notes.append(f"Early stopping holds out {rows}, to which no tree is fitted.")
        return notes

    def warnings(self) -> list[str]:
        model = self.recording.result
        if model.kept == len(model.rounds):
            return []
        return [f"Held-out loss was least after round {model.kept} of the {len(model.rounds)} run."]
