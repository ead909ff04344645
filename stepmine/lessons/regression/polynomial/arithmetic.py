"""Polynomial regression: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.parts.linear.linear import held_out
from algos.parts.linear.powers import FAR, Polynomial
from stepmine.data.sources import ALGORITHM_STREAM
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.regression import line_sums
from stepmine.lessons.regression.line_marks import HELD_OUT
from stepmine.lessons.regression.line_sums import term
from viz import theme
from viz.scene import (
    Line,
    Working,
)
from viz.text import num, settled

if TYPE_CHECKING:
    from stepmine.lessons.regression.polynomial.lesson import PolynomialRegression


def predicted(lesson: "PolynomialRegression", model: Polynomial, x: Floats) -> list[Line]:
    w, value = model.weights, model.predict(x[None])[0]
    if model.degree == 0:
        return [worked("ŷ", num(w[0]), value, strong=True)]
    j, d = int(np.abs(lesson.plane.basis[0]).argmax()), lesson.plane.d
    u = (x[j] - model.middle[j]) / model.reach[j]
    if abs(u) > FAR ** (1 / model.degree):
        return [remark("It lies so far out that its powers are capped; ŷ means nothing.")]
    shown = {p: w[1 + (p - 1) * d + j] for p in range(1, min(model.degree, 2) + 1)}
    more, size = len(w) - 1 - len(shown), float(np.abs(w).max())
    others = settled(value - w[0] - sum(v * u**p for p, v in shown.items()), size)

    def write(n: int) -> str:
        products = (f"{term(v, n)} × {term(u, n)}" + "²" * (p == 2) for p, v in shown.items())
        return " + ".join([num(w[0], n), *products, *[term(others, n)] * bool(more)])

    value = settled(value, size)
    return [
        line_sums.scaling("u", x[j], model.middle[j], model.reach[j]),
        worked("ŷ", checkable(write, value), value, strong=True),
        *[remark(f"The last number stands for {counted(more, 'more term')}.")] * bool(more),
    ]


def explain(lesson: "PolynomialRegression", i: int) -> Iterator[Working]:
    x, y, at = lesson.data.X[i], lesson.rows.of(i), lesson.rows.place(i)
    # The folds are the algorithm's first random draw.
    rng = np.random.default_rng([lesson.settings["seed"], ALGORITHM_STREAM])
    parts = held_out(len(lesson.rows.y), lesson.params["folds"], rng)
    for step in lesson.recording.steps:
        model, lines, drawn = step.state.model, [], [lesson.rows.ring(i)]
        if step.label == "validate" and at is not None:
            fold = next(f for f, held in enumerate(parts) if held[at])
            model = step.state.fold_models[fold]
            lines.append(
                remark(f"It is in fold {fold + 1}, so the fit without that fold predicts it:")
            )
            drawn.append(lesson.rows.curve(model, theme.colour(HELD_OUT)))
        lines += predicted(lesson, model, x) + line_sums.missed(y, model.predict(x[None])[0])
        yield Working(lesson.rows.title(i), lines, drawn)


def explain_case(lesson: "PolynomialRegression", case: Case) -> Iterator[Working]:
    for step in lesson.recording.steps:
        yield line_sums.case_working(lesson.rows, case, predicted(lesson, step.state.model, case.x))
