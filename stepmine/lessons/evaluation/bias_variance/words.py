"""Bias and variance in words: sentences, questions and notes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.bias_variance import Pile
from stepmine.data.table import counted
from stepmine.lessons.evaluation.bias_variance.picture import MAX_DOTS, MAX_DRAWN
from stepmine.lessons.evaluation.fit_notes import fit_warnings, model_notes
from stepmine.lessons.evaluation.population import NOISE_ROWS
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.evaluation.bias_variance.lesson import BiasVariance


def sentences(lesson: "BiasVariance") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        setting = f"Setting {step.state.level + 1} of {len(lesson.names)}"
        heading = {"draw": "Samples", "compare": "Result"}.get(step.label, setting)
        yield heading, sentence(lesson, step)


def sentence(lesson: "BiasVariance", step: Step[Pile]) -> str:
    result, (level, fits) = lesson.result, step.state
    if step.label == "draw":
        size = counted(len(result.samples[0][1]), "row")
        how = "afresh from the generator"
        if not lesson.population:
            how = "from the training rows, with replacement"
        return f"Draw {bold(f'{len(result.samples)} samples')} of {size} each, {how}."
    if step.label == "fit" and fits == 1:
        dots = " (the solid dots)" * (lesson.grid is not None)
        return f"With {bold(lesson.setting(level))}, fit the model to the first sample{dots}."
    if step.label == "fit":
        spread = result.predictions[level, :fits, : len(lesson.test)].var(axis=0).mean()
        return (
            f"{bold(f'{fits} fits')} with {lesson.setting(level)}, each to its own sample. They "
            "typically lie "
            f"{num(np.sqrt(spread), 3)} from their average."
        )
    parts = (
        f"{lesson.bias} {bold(num(result.bias2[level], 3))}, variance "
        f"{bold(num(result.variance[level], 3))}"
    ) + f", noise {num(lesson.noise, 3)}" * bool(lesson.population)
    total = num(lesson.board.totals[level], 3)
    if step.label == "compare" and len(lesson.names) > 1:
        return f"The error is least, {total}, at {bold(lesson.setting(level))}: {parts}."
    return f"Average the fits. With {lesson.setting(level)}, the error is {total}: {parts}."


def question(lesson: "BiasVariance", before: Step[Pile], step: Step[Pile]) -> Question | None:
    level, variance = step.state.level, lesson.result.variance
    if step.label != "fit" or before.label != "split":
        return None
    old, new = num(variance[level - 1], 3), num(variance[level], 3)
    if old == new:
        return None
    return Question(
        "choice",
        f"With {lesson.setting(level - 1)} the variance was {old}. With {lesson.setting(level)}, "
        f"will it be {bold('lower or higher')}?",
        [int(variance[level] > variance[level - 1])],
        f"It will be {new}, with {lesson.bias} {num(lesson.result.bias2[level], 3)}.",
        options=["Lower", "Higher"],
    )


def notes(lesson: "BiasVariance") -> list[str]:
    B = len(lesson.result.samples)
    known = f"The truth is the generator's, and the noise is measured on {NOISE_ROWS:,} draws."
    unknown = (
        "Noise is told from bias only on generated data with every feature and independent noise."
    )
    notes = [
        known if lesson.population else unknown,
        *model_notes(lesson.data, lesson.settings, "each sample"),
    ]
    if B > MAX_DRAWN:
        notes.append(f"All {B} fits count; the first {MAX_DRAWN} are drawn.")
    if lesson.grid is None and len(lesson.test) > MAX_DOTS:
        notes.append(f"The first {MAX_DOTS} test rows are drawn.")
    return notes + fit_warnings(lesson.result.endings)
