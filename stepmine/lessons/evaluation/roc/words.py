"""The ROC lesson in words: sentences, questions and notes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.roc import Cut, Sweep
from stepmine.data.notes import warning
from stepmine.data.table import counted, quoted
from stepmine.lessons.evaluation.fit_notes import fit_warnings, model_notes
from stepmine.lessons.evaluation.roc.arithmetic import level, rates, threshold
from stepmine.lessons.evaluation.roc.picture import MAX_POINTS
from viz.scene import Question
from viz.text import bold, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.evaluation.roc.lesson import Roc


def sentences(lesson: "Roc") -> Iterator[tuple[str, str]]:
    sweep = lesson.sweep
    for before, step in lesson.pairs():
        heading = {"rank": "Ranked", "area": "Area", "best": "Most accurate"}.get(step.label)
        heading = heading or f"Score ≥ {level(lesson, step)}"
        yield heading, sentence(sweep, before.state, step)


def sentence(sweep: Sweep, before: Cut, step: Step[Cut]) -> str:
    cut, now = step.state
    none = percent(sweep.at(0).accuracy)
    if step.label == "rank":
        return (
            f"Rank {counted(now.fn, 'positive')} and {counted(now.tn, 'negative')}. Calling "
            f"them all negative is already {bold(none)} accurate, and finds no positive."
        )
    if step.label == "area":
        tied = (np.diff(sweep.tp) * np.diff(sweep.fp)).any()
        return (
            f"The area under the curve is {bold(num(sweep.auc, 3))}: the chance that a "
            "random positive outscores a random "
            f"negative{', a tie counting half' if tied else ''}. "
            "Guessing gets 0.5."
        )
    if step.label == "best" and not cut:
        return f"No threshold is more accurate than calling every row negative: {bold(none)}."
    if step.label == "best":
        return (
            f"Accuracy peaks at {bold(percent(now.accuracy))}, for scores ≥ "
            f"{threshold(sweep, cut)}, with recall {percent(now.recall)}. Calling every row "
            f"negative gets {none}."
        )
    if step.label == "given":
        best = percent(sweep.at(sweep.best).accuracy)
        return (
            f"Your threshold calls {counted(now.tp + now.fp, 'row')} positive. Recall is "
            f"{bold(percent(now.recall))} and accuracy {bold(percent(now.accuracy))}; the most "
            f"accurate threshold gets {best}."
        )
    up, right = now.tp - before.counts.tp, now.fp - before.counts.fp
    crossed = [f"{counted(up, 'positive')} (up)"] * (up > 0)
    crossed += [f"{counted(right, 'negative')} (across)"] * (right > 0)
    return (
        f"The threshold takes in {bold(' and '.join(crossed))}. Recall "
        f"{percent(now.recall)}, precision {percent(now.precision or 0)}, F1 {num(now.f1, 2)}, "
        f"accuracy {percent(now.accuracy)}."
    )


def question(lesson: "Roc", before: Step[Cut], step: Step[Cut]) -> Question | None:
    if step.label != "lower":
        return None
    cut, now = step.state
    up, right = now.tp - before.state.counts.tp, now.fp - before.state.counts.fp
    return Question(
        "choice",
        f"The threshold drops to {threshold(lesson.sweep, cut)}. {bold('Which way')} will the ROC "
        "curve go?",
        [2 if up and right else 0 if up else 1],
        f"It takes in {counted(up, 'positive')} and {counted(right, 'negative')}. Positives "
        "move the curve up, and negatives to the right.",
        [rates(now)["recall"], rates(now)["false"]],
        options=["Up", "Right", "Both"],
    )


def notes(lesson: "Roc") -> list[str]:
    data, n = lesson.data, len(lesson.scored)
    rest = f"The positive class is {quoted([data.classes[lesson.c]])}; all others are negative."
    notes = [rest] * (len(data.classes) > 2)
    if lesson.column is not None:
        column = quoted([data.columns[lesson.column]])
        notes.append(f"The scores are the column {column}, on all {n:,} rows; nothing is fitted.")
    elif lesson.unseen:
        notes.append(f"The scores are for the {counted(n, 'test row')}.")
    if lesson.column is None:
        notes += model_notes(data, lesson.settings, "the training rows")
    if (m := len(lesson.sweep.scores)) > lesson.params["stops"]:
        notes.append(f"It stops at {lesson.params['stops']} of {m:,} thresholds; all count.")
    if n > MAX_POINTS:
        notes.append(f"All {n:,} scores count; at most {MAX_POINTS:,} are drawn.")
    return [*notes, *map(warning, troubles(lesson))]


def troubles(lesson: "Roc") -> list[str]:
    warnings = fit_warnings([lesson.model.ending]) if lesson.column is None else []
    if lesson.settings["positive"] and not lesson.named:
        asked, used = quoted([lesson.settings["positive"]]), quoted([lesson.data.classes[lesson.c]])
        warnings.append(f"There is no class {asked}, so {used} is taken as positive.")
    if lesson.column is None and not lesson.unseen:
        lack = "no test rows" if lesson.data.train.all() else "only one class in the test rows"
        warnings.append(f"With {lack}, the model scores its own training rows: too kindly.")
    if lesson.column is not None and lesson.sweep.auc < 0.5:
        warnings.append("The area is under 0.5: do high scores point to another class?")
    return warnings
