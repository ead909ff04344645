"""A test row's fits, split into bias and variance, and the table of those errors."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from algos import Step
from algos.bias_variance import Pile
from stepmine.lessons.evaluation.bias_variance.picture import BIAS, VARIANCE
from stepmine.lessons.evaluation.table_terms import row_name
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, squared_gap, summed, worked
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.lesson import Rows
from viz.scene import Line, Working
from viz.text import num, settled

if TYPE_CHECKING:
    from stepmine.lessons.evaluation.bias_variance.lesson import BiasVariance


def split(lesson: "BiasVariance", fits: NDArray[np.float64], target: float) -> list[Line]:
    mean, B = float(fits.mean()), len(fits)
    squares = np.array([settled(fit - mean, mean) for fit in fits.tolist()]) ** 2

    def average(digits: int) -> str:
        terms = [*fits[:3], *[fits[3:].sum()] * (B > 3)]
        return f"({' + '.join(operand(num(term, digits)) for term in terms)}) / {B}"

    def spread(digits: int) -> str:
        terms = [f"({num(fit, digits)} − {operand(num(mean, digits))})²" for fit in fits[:2]]
        return f"({summed(terms, squares[2:].sum())}) / {B}"

    variance = float(squares.mean())
    return [
        worked("average", checkable(average, mean), mean),
        worked("variance", checkable(spread, variance, 5), variance, group=VARIANCE),
        squared_gap(lesson.bias, mean, target, BIAS),
        *[remark("A sum's last term stands for the remaining fits.")] * (B > 3),
    ]


def explain(lesson: "BiasVariance", i: int) -> Iterator[Working]:
    target, ring = float(lesson.target[i]), [lesson.board.ring(i)]
    has = f"{'true' if lesson.population else 'observed'} value {num(target, 5)}"
    title = f"{row_name(lesson.data, lesson.test[i])}: {has}"
    for step in lesson.recording.steps:
        fits = lesson.result.predictions[step.state.level, : step.state.fits, i]
        lines = [remark("A test row: it is in none of the samples.")]
        if len(fits):
            lines = [remark(f"Fit {len(fits)} predicts {num(fits[-1])} here.")]
            lines = lines[: step.label == "fit"] + split(lesson, fits, target)
        yield Working(title, lines, ring)


def fitted(lesson: "BiasVariance", step: Step[Pile]) -> list[Rows]:
    """Its many fits are not kept, only what they add up to at each finished setting."""
    result, title = lesson.result, "Squared error"
    done = lesson.finished(step)
    if not done:
        return [[[title], ["No setting is finished yet."]]]
    parts = {lesson.bias: result.bias2, "variance": result.variance}
    parts |= {"noise": np.full(len(lesson.names), lesson.noise)} if lesson.population else {}
    values = np.array([*parts.values(), lesson.board.totals]).T[:done]
    settings = [lesson.setting(level) for level in range(done)]
    return [numbers_table(title, settings, [*parts, "total"], values)]
