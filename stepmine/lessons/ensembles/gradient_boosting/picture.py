"""Gradient boosting: what is drawn at each step."""

from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.gradient_boosting import Round
from algos.parts.trees.losses import Loss
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Column, Panel, Panels, Row

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.gradient_boosting.lesson import GradientBoosting

WIDEST, HIGHEST = 4.0, 3.6  # of the losses' panel
NAMED_AT = {"logistic": (-2.9, 1.9), "exponential": (-0.15, 3.2), "squared": (3.2, 2.6)}


def panels(lesson: "GradientBoosting") -> Panels:
    if lesson.regress:
        return Column(*lesson.both(), shares=(5, 3))
    both = Row(*lesson.both(), shares=(3, 2))
    if lesson.K > 2:
        return both
    losses = Panel(
        (-WIDEST - 0.1, WIDEST + 0.1),
        (-0.2, HIGHEST + 0.2),
        "wrong ← margin: F, signed by the row's class → right",
        "loss",
        name="losses",
    )
    return Column(both, losses, shares=(5, 3))


def loss_curves(lesson: "GradientBoosting") -> list[Mark]:
    margins, drawn = np.linspace(-WIDEST, WIDEST, 81), []
    for name, (x, y) in NAMED_AT.items():
        heights = Loss(name, 2).each(np.ones((1, 1)), margins[None])
        used = name == lesson.loss.name
        colour = theme.INK if used else theme.MUTED
        drawn += [
            marks.line(margins, heights, colour, width=1.5, dashed=not used, panel="losses"),
            marks.labels([x], [y], [name], color=colour, panel="losses"),
        ]
    return drawn


def board(lesson: "GradientBoosting", step: Step[Round]) -> list[Mark]:
    if lesson.K != 2:
        return []
    F, signs = step.state.F[:, lesson.beside], 2 * lesson.rows.y[lesson.beside] - 1
    margins = (signs * F[0]).clip(-WIDEST, WIDEST).astype(np.float32)
    heights = lesson.loss.each(lesson.targets[:, lesson.beside], F).clip(0, HIGHEST)
    moved = {"x": margins, "y": heights.astype(np.float32), "uid": "margins"}
    return [*lesson.losses, lesson.small | moved | {"radius": 4.5, "panel": "losses"}]
