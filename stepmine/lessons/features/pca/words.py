"""PCA: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.pca import Axes
from stepmine.data.table import counted
from stepmine.lessons.features.pca import arithmetic
from stepmine.lessons.features.pca.arithmetic import TERMS, TURNING, number
from stepmine.lessons.kit.arithmetic import calculate, operand, remark, worked
from stepmine.lessons.kit.tables import OnDemand, covariance_table, numbers_table, scaling_table
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, fixed, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.features.pca.lesson import PCA


IN_VIEW = 0.8  # a view with less of the variance is no guide to the first axis' share
BANDS = {0: "under 50%", 0.5: "50% to 70%", 0.7: "70% to 90%", 0.9: "over 90%"}


def sentences(lesson: "PCA") -> Iterator[tuple[str, str]]:
    for before, step in lesson.pairs():
        axis = f"Axis {number(step)} · {step.label}"
        heading = axis if step.label in TURNING else step.label.capitalize()
        yield heading, sentence(lesson, before, step)


def sentence(lesson: "PCA", before: Step[Axes], step: Step[Axes]) -> str:
    state, share = step.state, percent(min(step.state.variance / step.state.total, 1))
    along = f"{bold(num(state.variance))}, or {bold(share)} of the total"
    kept = counted(state.kept, "component")
    match step.label:
        case "centre":
            return (
                f"Every axis will pass through the mean. The variances of the {lesson.d} "
                f"features add up to {bold(num(state.total))}."
            )
        case "guess":
            square = ", at right angles to those found" * bool(len(state.axes))
            return f"A random axis{square}. The variance along it is {along}."
        case "turn":
            same = num(state.variance) == num(before.state.variance)
            return (
                f"Multiplying by C turns the axis {bold(f'{state.angle:.0f}°')}. The "
                f"variance along it {'is' if same else 'rises to'} {along}."
            )
        case "found" if not state.variance:
            return (
                f"No variance is left, so any direction serves as {bold(f'axis {number(step)}')}."
            )
        case "found":
            more = (
                f"After {fixed(state.angle, 1)}° more, turning"
                if state.angle >= 0.05
                else "Turning"
            )
            flipped = step.number == before.number + 1 and float(state.v @ before.state.v) < 0
            sign = " The axis is reversed, so that its largest weight is positive." * flipped
            return (
                f"{more} changes nothing: this is {bold(f'principal axis {number(step)}')}. "
                f"Its variance is {along}.{sign}"
            )
        case "scree":
            others = "The next axes are found the same way. " * (len(state.axes) > state.kept)
            return (
                f"{others}Keeping {bold(kept)} of {lesson.d} keeps "
                f"{bold(percent(state.share))} of the variance."
            )
        case "project":
            onto = "the axis" if state.kept == 1 else f"the span of {state.kept} axes"
            return (
                f"Each row drops at a right angle onto {onto}. Its {lesson.d} numbers become "
                f"{bold(counted(state.kept, 'score'))}."
            )
    if not state.error:
        return f"From {kept}, every row is {bold('rebuilt exactly')}: no variance was left out."
    return (
        f"The rows are rebuilt from {kept}. The squared errors sum to "
        f"{bold(num(state.error))}, which is {bold(percent(1 - state.share))} of the total "
        "scatter."
    )


def question(lesson: "PCA", before: Step[Axes], step: Step[Axes]) -> Question | None:
    state, result = step.state, lesson.recording.result
    if step.label == "guess" and not len(state.axes):
        if lesson.plane.xy.var(axis=1, ddof=1).sum() < IN_VIEW * result.total:
            return None
        share = result.variances[0] / result.total
        ratio = f"{num(result.variances[0])} / {num(result.total)}"
        return Question(
            "choice",
            f"By eye: how much of the {bold('total variance')} will the best axis hold?",
            [sum(float(share) >= start for start in BANDS) - 1],
            f"Once it has turned, it will hold {percent(min(share, 1))}.",
            [worked("share", ratio, share)],
            options=list(BANDS.values()),
        )
    if step.label == "turn" and before.label == "guess" and lesson.d <= TERMS + 1:
        return product_question(lesson, before.state.v)
    if step.label == "project" and lesson.d == 2 and state.share < 1 - 1e-9:
        errors = ((lesson.data.X - state.reconstructed(lesson.data.X)) ** 2).sum(axis=1)
        i = int(errors.argmax())
        return Question(
            "pick",
            f"Click the point that will {bold('lose most')} when it is projected.",
            lesson.items()[errors >= 0.8 * errors[i]].tolist(),
            f"The farthest from the axis is {lesson.plane.row(i)}.",
            arithmetic.rebuilt(lesson, result, i),
        )
    if step.label == "reconstruct" and lesson.d > 2 and state.share < 0.999:
        lost, kept = 100 * (1 - state.share), fixed(100 * state.share, 2)
        return Question(
            "number",
            f"What {bold('percentage of the scatter')} will the rebuilt rows miss?",
            [lost],
            f"They miss what the dropped components held: {percent(1 - state.share)}.",
            [worked("percentage", f"100 − {kept}", lost, result=fixed(lost, 2))],
            [0.5],
            given=[remark(f"The components kept hold {kept}% of the variance.")],
            wrong=[0, 100],
            percent=True,
        )
    return None


def product_question(lesson: "PCA", v: Floats) -> Question | None:
    """The largest entry of Cv. Taking out the earlier axes does not change it."""
    f = int(np.abs(lesson.covariances @ v).round(9).argmax())
    row = lesson.covariances[f]
    answer = float(row @ v)
    terms = (f"{operand(num(c))} × {operand(num(w))}" for c, w in zip(row, v, strict=True))
    line = worked("entry", " + ".join(terms), answer)
    if abs(calculate(line.expression) - answer) > 0.005 * abs(answer):
        return None  # its terms cancel beyond the digits given
    return Question(
        "number",
        f"The axis v is about to be multiplied by C. What is {bold(f'entry {f + 1} of Cv')}?",
        [answer],
        f"It is {num(answer)}. Cv is then scaled back to length 1.",
        [line],
        [0.02 * abs(answer)],
        given=[
            remark(f"Row {f + 1} of C is ({', '.join(map(num, row))})."),
            remark(f"v is ({', '.join(map(num, v))})."),
        ],
        wrong=[v[f], row[0]],
    )


def fitted(lesson: "PCA", step: Step[Axes]) -> Sequence[Rows]:
    state, data = step.state, lesson.data
    names = [f"axis {j + 1}" for j in range(len(state.axes))]
    axes, variances = list(state.axes), list(state.variances)
    if step.label in ("guess", "turn"):
        names, axes = [*names, "v, still turning"], [*axes, state.v]
        variances.append(state.variance)
    tables = []
    if axes:
        shares = [percent(min(variance / state.total, 1)) for variance in variances]
        along = ["variance λ", *(num(variance, 5) for variance in variances)]
        tables.append([["Axes", *names], along, ["share of the total", *shares]])
        tables.append(numbers_table("Weights", data.names, names, np.transpose(axes), 1))
    means = np.where(np.abs(state.mean) > 1e-12 * lesson.spreads, state.mean, 0)
    tables += [numbers_table("Centre", data.names, ["mean"], means), *scaling_table(data)]

    def write(at: int) -> Rows:
        if at < len(tables):
            return tables[at]
        return covariance_table("Covariances C", data, lesson.covariances, lesson.spreads)

    return OnDemand(len(tables) + 1, write)
