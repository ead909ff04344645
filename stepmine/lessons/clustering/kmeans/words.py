"""k-means: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.kmeans import Clustering, improves
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.clustering.kmeans import arithmetic
from stepmine.lessons.clustering.kmeans.text import ASSIGNING
from stepmine.lessons.kit.clusters import among, out_of_rounds, you_moved
from viz.scene import Question
from viz.text import bold, letter, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.kmeans.lesson import KMeans


STARTS = {
    "random": "on random points",
    "partition": "at the means of random groups, so all near the middle",
    "farthest": "far apart: each is the point farthest from those before it",
    "plusplus": "on points drawn by k-means++, which favours far-apart ones",
}


def heading(lesson: "KMeans", step: Step[Clustering]) -> str:
    state = step.state
    run = f"Restart {state.restart} · " * (lesson.params["restarts"] > 1)
    if step.edited or step.label in ("start", "best"):
        return "Result" if step.label == "best" else run + ("Your move" if step.edited else "Start")
    return f"{run}Round {state.round} · {'stop' if step.label == 'limit' else step.label}"


def sentences(lesson: "KMeans") -> Iterator[tuple[str, str]]:
    for before, step in lesson.pairs():
        yield heading(lesson, step), sentence(lesson, before, step)


def sentence(lesson: "KMeans", before: Step[Clustering], step: Step[Clustering]) -> str:
    state, error = step.state, bold(num(step.state.error, 5))
    lower = improves(state.error, before.state.error)
    falls = f"The error {'falls to' if lower else 'is'} {error}."
    if step.edited:
        moved = you_moved(lesson.settings["edits"], step.number, lesson.plane, state.centroids)
        last = ", with no more restarts" * (lesson.params["restarts"] > 1)
        return f"{moved} The run goes on from here{last}."
    match step.label:
        case "start":
            typed = lesson.params["centroids"] and state.restart == 1
            where = "where you typed" if typed else STARTS[lesson.params["start"]]
            return (
                f"{bold(counted(lesson.k, 'centroid'))} "
                f"{'start' if lesson.k > 1 else 'starts'} {where}."
            )
        case "assign" if state.changed == len(state.labels) and state.round == 1:
            return f"{bold('Every point')} joins its nearest centroid. The error is {error}."
        case "assign":
            changed = bold(counted(state.changed, "point"))
            return f"{changed} {'found a nearer centroid and ' * lower}changed cluster. {falls}"
        case "refill":
            name, row = letter(state.labels[state.point]), lesson.plane.row(state.point)
            return (
                f"{bold(name)} has no points, so it takes {bold(row)}, the farthest from its "
                f"centroid. {falls}"
            )
        case "move":
            return f"Each centroid moves to the {bold(lesson.middle)} of its points. {falls}"
        case "switch":
            name, row = letter(state.labels[state.point]), lesson.plane.row(state.point)
            return (
                f"{bold(name)} is now nearest to {bold(row)}, which switches; both means "
                f"shift at once. {falls}"
            )
        case "converged":
            return (
                f"{bold('No point changed cluster')}, so nothing will move again. The final "
                f"error is {error}."
            )
        case "limit":
            return (
                f"{bold(counted(state.changed, 'point'))} still changed, but the rounds are "
                f"used up. The error is {error}."
            )
    return (
        f"Of {lesson.params['restarts']} restarts, {bold(f'number {state.restart}')} has the "
        f"least error, {error}."
    )


def question(lesson: "KMeans", before: Step[Clustering], step: Step[Clustering]) -> Question | None:
    now, then, plane = step.state, before.state, lesson.plane
    if step.label == "move":
        j = int(np.linalg.norm(now.centroids - then.centroids, axis=1).argmax())
        prompt = f"Click where centroid {bold(letter(j))} will move to."
        return lesson.where_to(prompt, now, j, arithmetic.averaged(lesson, now, j))
    if step.label in ASSIGNING and then.labels[0] >= 0:
        switched = np.flatnonzero(now.labels != then.labels)
        i = int(switched[0]) if len(switched) else None
        return Question(
            "pick",
            f"Click a point that will {bold('change cluster')}, if any will.",
            lesson.items()[switched].tolist(),
            "Every point is already with its nearest centroid."
            if i is None
            else among(len(switched), "changed", plane.row(i)),
            [] if i is None else arithmetic.compared(lesson, now, i, now.labels[i]),
            options=["None will"],
        )
    return None


def notes(lesson: "KMeans") -> list[str]:
    return [*lesson.plane.notes, *map(warning, troubles(lesson))]


def troubles(lesson: "KMeans") -> list[str]:
    if lesson.recording.result.converged:
        return []
    rounds = lesson.params["max_rounds"]
    text = f"Not converged: points still changed after {counted(rounds, 'round')}."
    return [out_of_rounds(text, rounds, 300 if rounds < 300 else 1000)]
