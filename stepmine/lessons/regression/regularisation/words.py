"""Ridge and lasso: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.regularisation import Penalised
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.lesson import Rows
from stepmine.lessons.regression import line_words
from stepmine.lessons.regression.regularisation.paths import MAX_PATHS
from viz.names import short
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.regression.regularisation.lesson import Regularisation


def sentences(lesson: "Regularisation") -> Iterator[tuple[str, str]]:
    headings = {"start": "Start", "fit": lesson.params["penalty"].capitalize(), "choose": "Result"}
    return ((headings[s.label], sentence(lesson, before, s)) for before, s in lesson.pairs())


def zeros(lesson: "Regularisation", state: Penalised) -> str:
    count = int(np.sum(state.w == 0))
    return (
        f"{bold(count)} of {counted(lesson.plane.d, 'weight')} at 0" if count else "no weight at 0"
    )


def sentence(lesson: "Regularisation", before: Step[Penalised], step: Step[Penalised]) -> str:
    now, alpha = step.state, bold("α = " + num(step.state.alpha, 3))
    if now.validation_error is None:
        if lesson.params["standardise"]:
            return (
                f"Each feature is scaled to {bold('deviation 1')}, so that the penalty "
                "treats them alike. All weights start at 0."
            )
        return (
            f"The features {bold('keep their units')}, so the penalty bears hardest on those "
            "with small numbers. All weights start at 0."
        )
    if step.label == "choose":
        why = "is kept, as asked" if lesson.params["alpha"] else "validates best"
        return f"{alpha} {why}, with {zeros(lesson, now)}. {line_words.scores(lesson.rows, now)}."
    error = f"The validation error is {bold(num(now.validation_error))}."
    if not lesson.lasso:
        length = bold(num(float(np.linalg.norm(now.w)), 3))
        return (
            f"At {alpha} the weight vector has length {length}, with {zeros(lesson, now)}. {error}"
        )
    entered = [
        short(lesson.data.names[j], 18, lesson.data.names)
        for j in np.flatnonzero((now.w != 0) & (before.state.w == 0))
    ]
    news = f" {bold(' and '.join(entered))} just came in." * (0 < len(entered) < 3)
    return f"{alpha} leaves {zeros(lesson, now)}.{news} {error}"


def question(
    lesson: "Regularisation", before: Step[Penalised], step: Step[Penalised]
) -> Question | None:
    now, old, new = step.state, before.state.validation_error, step.state.validation_error
    if step.label != "fit" or old is None or new is None or abs(new - old) <= 0.005 * old:
        return None
    return Question(
        "choice",
        f"α drops to {num(now.alpha, 3)}. Will the validation error, now {num(old)}, be "
        f"{bold('lower or higher')}?",
        [int(new > old)],
        f"It is {num(new)}, against a training error of {num(now.train_error)}.",
        options=["Lower", "Higher"],
    )


def fitted(lesson: "Regularisation", step: Step[Penalised]) -> list[Rows]:
    problem, names = lesson.constraint.problem, lesson.data.names
    drawn = np.column_stack([step.state.w, problem.x_mean, problem.unit])
    title = "As drawn: z = (value − mean) / unit"
    return [
        *line_words.line_tables(step.state.line, lesson.data),
        numbers_table(title, names, ["weight of z", "mean", "unit"], drawn),
    ]


def notes(lesson: "Regularisation") -> list[str]:
    n, d = lesson.rows.X.shape
    folds = min(lesson.params["folds"], n)
    held = (
        f"{folds} folds of the training rows"
        if lesson.params["validation"] == "folds"
        else f"{-(-n // folds):,} of the training rows, held out"
    )
    sliced = " The constraint is a slice, with the other weights held still." * (d > 2)
    notes = [*lesson.rows.notes(), f"Validation uses {held}.{sliced}"]
    notes += [f"The {MAX_PATHS} largest weights are drawn."] * (d > MAX_PATHS)
    return [*notes, *map(warning, troubles(lesson))]


def troubles(lesson: "Regularisation") -> list[str]:
    assert lesson.case
    stuck = [fit.alpha for fit in lesson.fits if not fit.settled]
    found = [
        f"Not converged at α = {num(alpha, 3)}: those weights are approximate."
        for alpha in stuck[:1]
    ]
    return found + line_words.extrapolation(lesson.rows, lesson.case.x)
