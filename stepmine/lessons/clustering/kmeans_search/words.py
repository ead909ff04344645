"""Better optima: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos import Step
from algos.kmeans import improves
from algos.kmeans_search import METHODS, Trial
from algos.parts.clusters.partitions import SEARCH_ROWS
from stepmine.data.notes import warning
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.tables import by_feature, numbers_table
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, letter, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.clustering.kmeans_search.lesson import KMeansSearch


def sentences(lesson: "KMeansSearch") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        heading = {"local": "One run", "best": "Result"}.get(step.label)
        yield heading or f"{METHODS[step.state.method]} · {step.label}", sentence(lesson, step)


def sentence(lesson: "KMeansSearch", step: Step[Trial]) -> str:
    trial = step.state
    error, record = bold(num(trial.error, 5)), trial.record
    better = improves(trial.error, record)
    match step.label:
        case "local":
            return (
                f"One run of k-means stops at an SSE of {error}: a {bold('local optimum')}. "
                "Is there a lower one?"
            )
        case "restart":
            verdict = f"{bold('better')} than" if better else "no better than"
            return (
                f"Start {trial.number} ends at {error}, {verdict} the best so far, "
                f"{num(record, 5)}."
            )
        case "cool":
            return (
                f"At temperature {bold(num(trial.temperature, 3))}, "
                f"{bold(letter(trial.split or 0))} is too "
                f"wide to hold together and splits off {bold(letter(trial.number))}. Points "
                "are shared softly."
            )
        case "finish" if trial.method == "annealing":
            return (
                f"At {bold('temperature 0')} the shares are all or nothing: this is k-means, "
                f"and it ends at {error}."
            )
        case "finish":
            return (
                f"The {bold('fittest')} set of centroids is finished by k-means, and ends "
                f"at {error}."
            )
        case "breed":
            return (
                f"Generation {trial.number}: {lesson.params['population']} children mix their "
                "parents' "
                f"centroids. The least SSE {'falls to' if better else 'stays at'} {error}."
            )
        case "propose":
            a, b = map(letter, trial.merged or ())
            j = letter(trial.split or 0)
            which = "them afresh" if j == a else f"{bold(j)}, which has the most error of the rest"
            return f"{bold(f'{a} and {b}')} cost least to merge. That frees {b} to split {which}."
        case "repair" if better:
            return (
                f"k-means takes it from there to {error}, below {num(record, 5)}: the repair "
                f"is {bold('kept')}."
            )
        case "repair":
            return (
                f"k-means ends at {error}, no lower than {num(record, 5)}: the repair is "
                f"{bold('undone')}, and the search stops."
            )
    if not better:
        return (
            f"No search beat the first run's {error}. That suggests, but does not prove, "
            "that it is the least."
        )
    found = lesson.recording.result.found
    winners = [name for name, run in found.items() if not improves(trial.error, run.error)]
    who = METHODS[winners[0]].lower() if len(winners) == 1 else f"{len(winners)} searches"
    return (
        f"The best found is {error}, by {bold(who)}: {percent(1 - trial.error / record)} below "
        "the first run. A lower one may still exist."
    )


def question(lesson: "KMeansSearch", before: Step[Trial], step: Step[Trial]) -> Question | None:
    trial = step.state
    if step.label == "cool" and trial.number > 1 and trial.split is not None:
        return Question(
            "choice",
            f"As annealing cools, which cluster will {bold('split')} next?",
            [trial.split],
            f"{letter(trial.split)} has the greatest variance along one axis.",
            options=letters(trial.number),
        )
    if step.label not in ("repair", "restart", "breed") or (
        step.label != "repair" and trial.number != 2
    ):
        return None
    what = {
        "repair": "k-means from here",
        "restart": "a fresh start",
        "breed": "the next generation",
    }
    return Question(
        "choice",
        f"Will {what[step.label]} get the SSE {bold(f'below {num(trial.record, 5)}')}?",
        [0 if improves(trial.error, trial.record) else 1],
        f"It reaches {num(trial.error, 5)}.",
        options=["Yes", "No"],
    )


def fitted(lesson: "KMeansSearch", step: Step[Trial]) -> list[Rows]:
    trial, names = step.state, letters(len(step.state.centroids))
    tables = by_feature("Centroids", lesson.data, names, trial.centroids)
    if trial.masses is not None:
        tables.append(numbers_table("Soft clusters", ["share, m"], names, trial.masses))
    return tables


def notes(lesson: "KMeansSearch") -> list[str]:
    notes = list(lesson.plane.notes)
    if len(lesson.data.X) > SEARCH_ROWS:
        notes.append("The SSEs shown are the search's; that of all rows is under Result.")
    if not lesson.recording.result.best.converged:
        notes.append(warning("Not converged: the best run of k-means ran out of rounds."))
    return notes
