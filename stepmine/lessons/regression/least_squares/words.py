"""Least squares: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.least_squares import Fit
from algos.parts.linear.linear import Linear
from algos.parts.linear.residuals import patterns
from stepmine.data.notes import warning
from stepmine.data.table import quoted
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.axes import measured
from stepmine.lessons.lesson import Rows
from stepmine.lessons.regression import line_words
from stepmine.lessons.regression.least_squares import arithmetic
from viz.names import short
from viz.scene import Question
from viz.text import bold, num, percent, settled

if TYPE_CHECKING:
    from stepmine.lessons.regression.least_squares.lesson import LeastSquares

HEADINGS = {
    "guess": "A guess",
    "centre": "Through the means",
    "turn": "Turn",
    "redundant": "Skip",
    "split": "Explained and residual",
    "check": "Residuals",
    "done": "Result",
}


def sentences(lesson: "LeastSquares") -> Iterator[tuple[str, str]]:
    return ((HEADINGS[step.label], sentence(lesson, step)) for step in lesson.recording.steps)


def sentence(lesson: "LeastSquares", step: Step[Fit]) -> str:
    now, total = step.state, lesson.squares.total
    now = now._replace(squares=settled(now.squares, total))
    squares, name = (
        bold(num(now.squares)),
        short(lesson.data.names[now.feature], 24, lesson.data.names),
    )
    match step.label:
        case "guess" if not step.edited:
            return (
                f"Each training row misses this line by its {bold('residual')}. The squares "
                f"of those add up to {squares}."
            )
        case "guess":
            both = now.squares + lesson.squares.explained(now.line)
            text = f"Your line's squares add up to {squares}."
            if num(both) == num(total):
                return text
            return (
                f"{text} It is not the fit, and explained + residual is {num(both)}, not the "
                f"total {num(total)}."
            )
        case "centre":
            return (
                f"For any slope, the best height is {bold('through the means')}. There the "
                f"squares add up to {squares}."
            )
        case "turn" if lesson.squares.single:
            return (
                f"Turned about the means to slope {bold(num(now.line.weights[0]))}, the "
                f"squares add up to {squares}. No line has less."
            )
        case "turn":
            earlier = "; earlier weights adjust" * (now.feature > 0)
            return (
                f"{bold(name)} takes the weight "
                f"{bold(num(now.line.weights[now.feature]))}{earlier}. The squares add up to "
                f"{squares}."
            )
        case "redundant":
            return (
                f"On the training rows, {bold(name)} follows exactly from earlier features, "
                f"so its weight stays {num(now.line.weights[now.feature])}."
            )
        case "split":
            parts = (
                f"{num(lesson.squares.explained(now.line))} explained + {num(now.squares)} residual"
            )
            return (
                f"At the fit, total {num(total)} = {parts}. "
                f"{line_words.scores(lesson.rows, now.line)}."
            )
    return diagnosis(lesson, now) if step.label == "check" else reading(lesson, now.line)


def diagnosis(lesson: "LeastSquares", state: Fit) -> str:
    rows = lesson.rows
    if state.squares <= 1e-20 * lesson.squares.total or not lesson.squares.total:
        return (
            f"The fit passes through {bold('every training row')}, so there are no residuals "
            "to check."
        )
    if lesson.lever:
        at, without = lesson.lever
        with_it, less = (
            num(float(m.weights @ lesson.plane.basis[0]), 3) for m in (state.line, without)
        )
        leverage = num(lesson.recording.result.leverage[at], 2)
        return (
            f"Row {lesson.items()[rows.train[at]]} lies far out, with "
            f"{bold('leverage ' + leverage)}. The slope is {bold(with_it)} with it and "
            f"{bold(less)} without."
        )
    if len(rows.y) < 10:
        return (
            f"The residuals sum to 0, as they always do. {bold(f'{len(rows.y)} rows')} are "
            "too few to show a pattern."
        )
    fitted = state.line.predict(rows.X)
    found = patterns(fitted, rows.y - fitted)
    return (
        "The residuals sum to 0, "
        + {
            "bend": (
                f"but they {bold('bend')}: a parabola would remove "
                f"{bold(percent(found.bend))} of their squares."
            ),
            "likeness": (
                f"but {bold('neighbours are alike')} (correlation "
                f"{bold(num(found.likeness, 2))}): dependent noise, or a missed curve."
            ),
            "fan": (
                f"but their {bold('variance is unequal')}: one half spreads "
                f"{bold(num(found.fan, 2))} times as wide as the other."
            ),
            None: (
                f"as they always do. They show {bold('no strong')} bend, fan or likeness "
                "between neighbours."
            ),
        }[found.clearest]
    )


def reading(lesson: "LeastSquares", line: Linear) -> str:
    skipped, numbers = lesson.recording.result.redundant, measured(lesson.data)
    offered = [*(lesson.plane.features or []), *numbers, *range(lesson.plane.d)]
    j = next((j for j in offered if j not in skipped), 0)
    names = [*lesson.data.names, str(lesson.data.target)]
    name, target = short(names[j], 24, names), short(names[-1], 14, names)
    unit = "1" if lesson.settings["scale"] == "none" else "1 scaled unit"
    change = bold(f"{num(abs(line.weights[j]), 3)} {'lower' if line.weights[j] < 0 else 'higher'}")
    only = "" if lesson.squares.single else "only "
    if j not in numbers:
        return (
            f"With {name}, {target} is predicted {change} than in that column's skipped "
            "category, all else equal: no proof of cause."
        )
    return (
        f"With {only}{name} up by {unit}, {target} is predicted {change}: no proof of "
        f"cause. The intercept is {bold(num(line.intercept))}."
    )


def question(lesson: "LeastSquares", before: Step[Fit], step: Step[Fit]) -> Question | None:
    now, total = step.state, lesson.squares.total
    if step.label == "turn" and lesson.squares.single and total:
        slope = float(now.line.weights[0])
        x, y = lesson.rows.X[:, 0] - lesson.rows.X.mean(), lesson.rows.y - lesson.rows.y.mean()
        products, spread = num(settled(x @ y, np.abs(x) @ np.abs(y))), num(x @ x)
        line = worked("slope", f"{products} / {spread}", slope)
        return Question(
            "number",
            f"What {bold('slope')} makes the squares least? Judge it by eye, or work it out.",
            [slope],
            f"The slope is {line.result}.",
            [line],
            [0.15 * float(y.std() / x.std())],
            given=[remark(f"Σ (x − x̄)(y − ȳ) = {products}, and Σ (x − x̄)² = {spread}")],
            wrong=[float(before.state.line.weights[0])],
        )
    if step.label == "split" and total:
        prompt = (
            f"The total is {num(total)} and the residual {num(now.squares)}. What is {bold('R²')}?"
        )
        line = arithmetic.r_squared(lesson, now)
        share, solution = now.squares / total, f"R² is {line.result}."
        return Question("number", prompt, [1 - share], solution, [line], [0.01], wrong=[1, share])
    return None


def fitted(lesson: "LeastSquares", step: Step[Fit]) -> list[Rows]:
    return line_words.line_tables(step.state.line, lesson.data)


def notes(lesson: "LeastSquares") -> list[str]:
    return [*lesson.rows.notes(), *lesson.squares.notes(), *map(warning, troubles(lesson))]


def troubles(lesson: "LeastSquares") -> list[str]:
    assert lesson.case
    skipped = [lesson.data.names[j] for j in lesson.recording.result.redundant]
    singular = (
        f"Skipped, because earlier features determine them: {quoted(skipped)}. Other weights "
        "would fit equally well."
    )
    return [singular] * bool(skipped) + line_words.extrapolation(lesson.rows, lesson.case.x)
