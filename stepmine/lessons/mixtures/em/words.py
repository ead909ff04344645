"""EM: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.em import Estimate
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.kit.clusters import letters, out_of_rounds, you_moved
from stepmine.lessons.kit.tables import (
    OnDemand,
    by_feature,
    covariance_table,
    numbers_table,
    scaling_table,
)
from stepmine.lessons.lesson import Rows
from stepmine.lessons.mixtures.em.arithmetic import refitted
from stepmine.lessons.mixtures.shares import SURE, in_doubt, rises_to
from viz.scene import Question
from viz.text import bold, letter, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.mixtures.em.lesson import EM


STARTS = {"kmeans": "from k-means' clusters", "random": "on random points"}


def sentences(lesson: "EM") -> Iterator[tuple[str, str]]:
    for before, step in lesson.pairs():
        heading = f"Round {step.state.round} · {lesson.actions[step.label]}"
        if step.label == "start":
            heading = "Your move" if step.edited else "Start"
        yield heading, sentence(lesson, before, step)


def sentence(lesson: "EM", before: Step[Estimate], step: Step[Estimate]) -> str:
    now = step.state
    value = f"{lesson.objective} is {bold(num(now.objective, 5))}"
    if step.edited:
        moved = you_moved(lesson.settings["edits"], step.number, lesson.plane, now.mixture.means)
        return f"{moved} The {value}."
    match step.label:
        case "start":
            where = "where you typed" if lesson.params["means"] else STARTS[lesson.params["start"]]
            return (
                f"{bold(counted(lesson.k, 'component'))} {'start' if lesson.k > 1 else 'starts'} "
                f"{where}. The {value}."
            )
        case "expect" if lesson.hard:
            return f"Each point goes {bold('wholly')} to its likeliest component. The {value}."
        case "expect":
            assert now.responsibilities is not None
            shared = int(np.count_nonzero(now.responsibilities.max(axis=0) < SURE))
            unsure = in_doubt(shared, "point", "component")
            return f"Each point is shared out by its posterior probabilities. {unsure}"
        case "maximise":
            floored = np.flatnonzero(now.floored & ~before.state.floored)
            if len(floored):
                return (
                    f"{bold(letter(floored[0]))} has collapsed: only the variance floor "
                    f"keeps it from shrinking further. The {value}."
                )
            fitted = "each component's points" if lesson.hard else "the shares"
            return (
                f"Weights, means and covariances are refitted to {fitted}. The "
                f"{lesson.objective} {rises_to(before.state.objective, now.objective)}."
            )
        case "converged":
            return (
                f"The last round gained no more than the tolerance, so {bold('EM stops')}. "
                f"The {value}; BIC is {bold(num(lesson.bic(now), 5))}."
            )
    return f"The rounds are used up while the fit {bold('still improves')}. The {value}."


def question(lesson: "EM", before: Step[Estimate], step: Step[Estimate]) -> Question | None:
    now = step.state
    if step.label != "maximise" or now.responsibilities is None:
        return None
    if (j := lesson.mover(before, step)) is not None:
        prompt = f"Click where the mean of {bold(letter(j))} will move to."
        return lesson.where_to(prompt, now, j, refitted(lesson.plane, now, j), lesson.view.height)
    gains = now.mixture.weights - before.state.mixture.weights
    j = int(gains.argmax())
    if gains[j] < 0.01:
        return None
    prompt = f"Which component will {bold('gain the most weight')}?"
    solution = (
        f"{letter(j)} goes from {percent(before.state.mixture.weights[j])} to "
        f"{percent(now.mixture.weights[j])}."
    )
    return Question(
        "choice",
        prompt,
        [j],
        solution,
        refitted(lesson.plane, now, j)[:2],
        options=letters(lesson.k),
    )


def fitted(lesson: "EM", step: Step[Estimate]) -> Sequence[Rows]:
    (weights, means, covariances), names = step.state.mixture, letters(lesson.k)
    first = [
        numbers_table("Components", ["weight π"], names, weights),
        *by_feature("Means μ", lesson.data, names, means),
        *scaling_table(lesson.data),
    ]

    def write(at: int) -> Rows:
        if (j := at - len(first)) < 0:
            return first[at]
        title = f"Covariances Σ of {names[j]}"
        return covariance_table(title, lesson.data, covariances[j], lesson.spreads)

    return OnDemand(len(first) + lesson.k, write)


def notes(lesson: "EM") -> list[str]:
    return [*lesson.plane.notes, *map(warning, troubles(lesson))]


def troubles(lesson: "EM") -> list[str]:
    result, found = lesson.recording.result, []
    if result.floored.any():
        names = ", ".join(letter(j) for j in np.flatnonzero(result.floored).tolist())
        found.append(
            f"Held at the variance floor: {names}. The likelihood and BIC depend on that floor."
        )
    if empty := [letter(j) for j in np.flatnonzero(result.mixture.weights < 1e-12).tolist()]:
        found.append(f"Left with no points: {', '.join(empty)}.")
    if not result.converged:
        rounds = lesson.params["max_rounds"]
        text = f"Not converged: still improving after {counted(rounds, 'round')}."
        found.append(out_of_rounds(text, rounds, 500 if rounds < 500 else 2000))
    return found
