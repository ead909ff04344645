"""Cross-validation in words: sentences, questions and notes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.cross_validation import Progress
from stepmine.data.notes import finding, warning
from stepmine.data.table import counted
from stepmine.lessons.evaluation.cross_validation.picture import MAX_SHADED
from stepmine.lessons.evaluation.fit_notes import fit_warnings, model_notes
from viz.scene import Question
from viz.text import bold, percent

if TYPE_CHECKING:
    from stepmine.lessons.evaluation.cross_validation.lesson import CrossValidation


def sentences(lesson: "CrossValidation") -> Iterator[tuple[str, str]]:
    return ((heading(lesson, step), sentence(lesson, step)) for step in lesson.recording.steps)


def heading(lesson: "CrossValidation", step: Step[Progress]) -> str:
    result, (repeat, done, *_), lines = lesson.result, step.state, lesson.strip.lines
    repeated = len(result.deals) > 1
    if step.label in ("refit", "test"):
        return "Final model"
    if step.label in ("rival", "choose"):
        judging = f"Candidate {step.state.judged} of {len(result.scores)}"
        return "Choose" if step.label == "choose" else judging
    if step.label in ("deal", "average"):
        return f"Repeat {repeat + 1}" if repeated else "Folds"
    fit = f"Repeat {repeat + 1}, fit" if repeated else "Fit"
    return fit + f" {result.trials[done - 1].held + 1} of {lines}" * (lines > 1)


def sentence(lesson: "CrossValidation", step: Step[Progress]) -> str:
    result, n, (repeat, done, *_) = lesson.result, len(lesson.y), step.state
    measure = "error" if lesson.classify else "mean squared error"
    if step.label == "deal":
        fold = result.deals[repeat]
        evenly = " class by class" * (lesson.params["method"] == "stratified" and lesson.classify)
        text = f"Deal the {n:,} training rows{evenly} into {bold(f'{fold.max() + 1} folds')}"
        text += ", and hold out only the first." if lesson.strip.lines == 1 else "."
        return text + f" Lock away {counted(len(lesson.locked), 'test row')}." * (
            len(lesson.locked) > 0 and repeat == 0
        )
    if step.label == "average":
        estimates = result.estimates[: repeat + 1]
        text = f"Over the held-out rows, the {measure} is {bold(lesson.said(estimates[-1]))}"
        low, high = lesson.said(min(estimates)), lesson.said(max(estimates))
        if repeat:
            return f"{text}. The {repeat + 1} estimates so far run from {low} to {high}."
        seen = float(np.mean([trial.train_error for trial in result.trials[:done]]))
        return f"{text}: that is the estimate. On the rows fitted it was {lesson.said(seen)}."
    if lesson.choosing and step.label == "rival":
        return lesson.choosing.on_rival(step.state.judged - 1)
    if lesson.choosing and step.label == "choose":
        return lesson.choosing.on_choice()
    if step.label == "refit":
        return (
            f"The folds' models were only for judging. Fit one on all {n:,} training rows: "
            f"its {measure} on them is {bold(lesson.said(result.train_error))}."
        )
    if step.label == "test":
        return (
            f"On the {counted(len(lesson.locked), 'test row')}, unseen until now, the {measure} "
            f"is {bold(lesson.said(result.test_error or 0))}. Validation estimated "
            f"{lesson.said(result.scores[result.kept].error)}{' on average' * (repeat > 0)}."
        )
    trial = result.trials[done - 1]
    size = len(lesson.held(trial))
    if step.label == "fit":
        return (
            f"Hold out fold {trial.held + 1}; prepare and fit on the other "
            f"{counted(n - size, 'row')}. On those, the {measure} is "
            f"{bold(lesson.said(trial.train_error))}."
        )
    wrong = f" ({round(trial.error * size)} wrong)" * lesson.classify
    return (
        f"On {counted(size, 'held-out row')} the {measure} is "
        f"{bold(lesson.said(trial.error))}{wrong}, against {lesson.said(trial.train_error)} on "
        "the rows fitted."
    )


def question(
    lesson: "CrossValidation", before: Step[Progress], step: Step[Progress]
) -> Question | None:
    if step.label != "validate":
        return None
    trial = lesson.result.trials[step.state.trials - 1]
    seen, unseen = lesson.said(trial.train_error), lesson.said(trial.error)
    return Question(
        "choice",
        f"The error on the rows fitted is {seen}. On the held-out rows, will it be "
        f"{bold('higher')}?",
        [0 if trial.error > trial.train_error and seen != unseen else 1],
        f"It is {unseen}. It is usually higher, but a small fold can be lucky.",
        [lesson.sums.pooled("error", [trial])],
        options=["Higher", "Not higher"],
    )


def notes(lesson: "CrossValidation") -> list[str]:
    notes, method = (
        model_notes(lesson.data, lesson.settings, "each fit's rows"),
        lesson.params["method"],
    )
    if lesson.choosing:
        kept = lesson.candidates[lesson.result.kept].name
        said = f"The final model is the best of {len(lesson.candidates)} candidates: {kept}."
        notes.append(finding(f"{said} Its validation error flatters it; its test error does not."))
    if lesson.classify:
        guess = 1 - np.bincount(lesson.y).max() / len(lesson.y)
        notes.append(f"Naming the commonest class gets {percent(guess)} of training rows wrong.")
    elif method == "stratified":
        notes.append("A response has no classes to stratify by, so the folds are plain.")
    if not lesson.single and lesson.params["folds"] > len(lesson.y):
        notes.append(f"There are only {len(lesson.y)} training rows, so as many folds.")
    if not lesson.scatter.exact:
        notes.append("Every column is used; the model is drawn only if the view holds them all.")
    elif len(lesson.result.trials) > MAX_SHADED:
        notes.append(f"With over {MAX_SHADED} fits, only the final model is drawn.")
    notes += ["There are no test rows to check the estimate on."] * (not len(lesson.locked))
    return [*notes, *map(warning, troubles(lesson))]


def troubles(lesson: "CrossValidation") -> list[str]:
    trials, present = lesson.result.trials, len(np.unique(lesson.y))
    warnings = fit_warnings([*(trial.ending for trial in trials), lesson.result.model.ending])
    if not lesson.classify or lesson.single:
        return warnings
    lacking = sum(len(np.unique(lesson.y[lesson.held(trial)])) < present for trial in trials)
    return warnings + [
        f"A class is missing from {lacking} of the {len(trials)} held-out folds."
    ] * (lacking > 0)
