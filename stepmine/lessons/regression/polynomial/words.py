"""Polynomial regression: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.polynomial import Trial
from stepmine.data.notes import warning
from stepmine.lessons.kit.tables import numbers_table, scaling_table
from stepmine.lessons.lesson import Rows
from stepmine.lessons.regression import line_words
from viz.scene import (
    Question,
)
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.regression.polynomial.lesson import PolynomialRegression


def sentences(lesson: "PolynomialRegression") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        heading = f"Degree {step.state.model.degree} · {step.label}"
        yield "Result" if step.label == "choose" else heading, sentence(lesson, step)


def sentence(lesson: "PolynomialRegression", step: Step[Trial]) -> str:
    now, model = step.state, step.state.model
    p, cv = model.degree, bold(num(now.cv_error, 3))
    named = bold(f"Degree {p}")
    if step.label == "fit":
        exact = now.train_error < 1e-18 * lesson.rows.y.var()  # the rest is rounding
        error = bold(num(0 if exact else now.train_error, 3))
        if p == 0:
            return f"{named} is the mean of the training rows. Its training error is {error}."
        if model.rank < len(model.weights):
            return (
                f"{named} has {len(model.weights)} weights, but the rows fix only "
                f"{model.rank}, so the smallest that fit are used. Training error: {error}."
            )
        test = f"; test R² is {bold(line_words.r2(lesson.tested[p][1]))}" if lesson.tested else ""
        return (
            f"{named} has training error {error}{test}. Its largest weight is "
            f"{bold(num(lesson.sizes(model).max(), 3))}."
        )
    if step.label == "validate":
        text = (
            f"Fitted {len(now.fold_errors)} times, each without one fold, it has error {cv} "
            "on the rows held out"
        )
        earlier = [lesson.trials[q].cv_error for q in range(p) if q in lesson.trials]
        if not earlier or len(earlier) < p:
            return f"{text}."
        if now.cv_error < min(earlier):
            return f"{text}: the least so far."
        return f"{text}; degree {np.argmin(earlier)} had {num(min(earlier), 3)}."
    why = (
        "has the least cross-validated error"
        if lesson.params["keep"] == "best"
        else "is kept, as asked"
    )
    worse = ": worse than their mean" * bool(lesson.tested and lesson.tested[p][1] < 0)
    return f"{named} {why}. {line_words.scores(lesson.rows, model)}{worse}."


def question(
    lesson: "PolynomialRegression", before: Step[Trial], step: Step[Trial]
) -> Question | None:
    now, p = step.state, step.state.model.degree
    if step.label != "validate" or p - 1 not in lesson.trials:
        return None
    old = lesson.trials[p - 1].cv_error
    if num(old) == num(now.cv_error):
        return None
    return Question(
        "choice",
        f"Degree {p - 1} had a cross-validated error of {num(old)}. Will degree {p}'s be "
        f"{bold('lower or higher')}?",
        [int(now.cv_error > old)],
        f"It is {num(now.cv_error)}, against a training error of {num(now.train_error)}.",
        options=["Lower", "Higher"],
    )


def fitted(lesson: "PolynomialRegression", step: Step[Trial]) -> list[Rows]:
    model, names = step.state.model, lesson.data.names
    constant = numbers_table(
        "ŷ = constant + Σ weight × power of u", ["constant"], [""], model.weights[0]
    )
    if not model.degree:
        return [constant]
    powers = [f"u^{p}" if p > 1 else "u" for p in range(1, model.degree + 1)]
    mapping = np.column_stack([model.middle, model.reach])
    return [
        constant,
        numbers_table("Weights", powers, names, model.weights[1:], np.abs(model.weights).max(), 8),
        numbers_table(
            "u = (value − middle) / reach", names, ["middle", "reach"], mapping, digits=8
        ),
        *scaling_table(lesson.data),
    ]


def notes(lesson: "PolynomialRegression") -> list[str]:
    notes = lesson.rows.notes()
    if lesson.plane.d > 1:
        notes.append(
            "Each feature has its own powers, with no products between features. A bar is "
            "the largest weight of that power."
        )
    if max(trial.cv_error for trial in lesson.trials.values()) > 10 ** lesson.spans[0][1]:
        notes.append("An error too large for its panel sits on the top edge.")
    if lesson.top < lesson.settings["degree"]:
        notes.append(
            f"With {lesson.plane.d} features the degree stops at {lesson.top}, to limit the terms."
        )
    if len(lesson.rows.y) < lesson.params["folds"]:
        notes.append(f"There are only {len(lesson.rows.y)} training rows, so each is a fold.")
    return [*notes, *map(warning, troubles(lesson))]


def troubles(lesson: "PolynomialRegression") -> list[str]:
    assert lesson.case
    model = lesson.recording.result
    loose = (
        f"The training rows fix only {model.rank} of the {len(model.weights)} weights; of "
        "the many equal fits, this has the smallest."
    )
    return [loose] * (model.rank < len(model.weights)) + line_words.extrapolation(
        lesson.rows, lesson.case.x
    )
