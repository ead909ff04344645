"""Image segmentation: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.parts.clusters.pixels import varying
from algos.parts.numbers.distances import distances
from algos.segmentation import WEIGHED, Painting
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.clustering.segmentation.arithmetic import at, densities, shared, to_centres
from stepmine.lessons.kit.clusters import how_many, letters, nearest_few, out_of_rounds
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, letter, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.segmentation.lesson import Segmentation


SCORED = 500  # pixels in the silhouette


def heading(lesson: "Segmentation", step: Step[Painting]) -> str:
    names = {"describe": "Pixels", "tile": "Superpixels", "start": "Start", "merge": "Modes"}
    names |= {"connect": "Superpixels", "converged": "Settled", "limit": "Stopped"}
    return names.get(step.label, f"Round {step.state.round} · {step.label}")


def sentences(lesson: "Segmentation") -> Iterator[tuple[str, str]]:
    return ((heading(lesson, step), sentence(lesson, step)) for step in lesson.recording.steps)


def sentence(lesson: "Segmentation", step: Step[Painting]) -> str:
    state, noun, k = step.state, lesson.noun, len(step.state.centres)
    value, changed = state.objective or 0, counted(state.changed, noun)
    objective = bold(f"{value:,.0f}".replace("-", "−") if abs(value) >= 1e4 else num(value))
    match step.label, lesson.method:
        case "describe", _:
            return (
                f"The photo's {bold(counted(len(state.X), 'pixel'))} become points with "
                f"{len(lesson.names)} coordinates: {bold(', '.join(lesson.names))}."
            )
        case "tile", _ if state.round:
            return (
                f"{bold(counted(state.changed, 'pixel'))} joined a neighbouring superpixel "
                "that is nearer in colour and place together."
            )
        case "tile", _:
            return (
                f"A grid cuts the photo into {bold(counted(len(state.X), 'superpixel'))}, "
                "each painted in its mean colour."
            )
        case "connect", _:
            return (
                f"Stray bits join a neighbour. That leaves {bold(counted(len(state.X), noun))}"
                ", each in one piece."
            )
        case "start", "kmeans":
            return f"k-means++ picks {bold(counted(k, noun))} as the first centres."
        case "start", "em":
            return (
                f"EM starts with {bold(counted(k, 'normal'))}, fitted to k-means' clusters. "
                f"The log-likelihood is {objective}."
            )
        case "start", _:
            return (
                f"Start {bold(counted(k, 'window'))} of radius {num(lesson.h)}. Each {noun} "
                "takes the colour of the nearest."
            )
        case "assign", _ if state.round == 1:
            return (
                f"Each {noun} takes the colour of its {bold('nearest centre')}. The SSE is "
                f"{objective}."
            )
        case "assign", _:
            return f"{bold(changed)} changed centre, and so colour. The SSE is now {objective}."
        case "move", _:
            return (
                f"Each centre moves to its {noun}s' {bold('mean')}, which remixes the paint. "
                f"The SSE is now {objective}."
            )
        case "expect", _:
            said = f" {bold(changed)} changed." * (state.round > 1)
            return (
                f"Each {noun} is shared among the normals, and painted by its "
                f"{bold('likeliest')}.{said}"
            )
        case "maximise", _:
            return (
                f"Each normal is refitted to its shares of the {noun}s. The log-likelihood "
                f"is now {objective}."
            )
        case "shift", _:
            return (
                f"Each window moves to the mean of the {noun}s in it, by at most "
                f"{objective}. Still moving: {bold(f'{state.changed:,}')}."
            )
        case "merge", _:
            return f"The windows merge into {bold(counted(k, 'mode'))}. {verdict(lesson)}"
        case "converged", "mean-shift":
            return (
                f"After {counted(state.round, 'round')}, every window is {bold('at rest')} "
                f"on a peak of the {noun}s' density."
            )
        case "limit", "mean-shift":
            return (
                f"Stopped after {counted(state.round, 'round')}, with "
                f"{bold(counted(state.changed, 'window'))} still moving."
            )
        case "limit", _:
            return f"Stopped after {counted(state.round - 1, 'round')}. {verdict(lesson)}"
        case _, "em":
            return f"The last round's gain was within the tolerance. {verdict(lesson)}"
    if not state.changed:
        return f"No {noun} changed. {verdict(lesson)}"
    return f"{changed} changed, within the tolerance. {verdict(lesson)}"


def verdict(lesson: "Segmentation") -> str:
    return (
        f"The picture has {bold(counted(int(lesson.scores['pieces']), 'piece'))} and a colour "
        f"error of {bold(num(lesson.scores['colour_error'], 3))}."
    )


def question(
    lesson: "Segmentation", before: Step[Painting], step: Step[Painting]
) -> Question | None:
    state, k = step.state, len(step.state.centres)
    if step.label == "merge":
        prompt = f"Into {bold('how many modes')} will the windows merge?"
        solution = f"There {'is' if k == 1 else 'are'} {counted(k, 'mode')}."
        return how_many(prompt, k, solution)
    if step.label not in ("assign", "expect") or state.round > 2 or k < 2:
        return None
    assert state.labels is not None
    changed = np.flatnonzero(state.labels != before.state.labels)
    if not len(changed):
        return None
    i = int(changed[len(changed) // 2])
    own, x = int(state.labels[i]), state.X[i]
    costs = distances(state.centres, x[None])[:, 0]
    if np.isclose(costs, costs[own]).sum() > 1:
        return None
    offered = sorted({own, *nearest_few(costs, 3)})
    soft = step.label == "expect"
    return Question(
        "choice",
        f"A {lesson.noun} is at {bold(at(x))}. Which centre will paint it?",
        [offered.index(own)],
        f"{letter(own)} is the {'likeliest' if soft else 'nearest'}.",
        shared(state, i, True) if soft else to_centres(x, state.centres),
        options=[f"{letter(j)} {at(state.centres[j])}" for j in offered],
        given=densities(state, i, offered) if soft else (),
    )


def fitted(lesson: "Segmentation", step: Step[Painting]) -> list[Rows]:
    state, names = step.state, letters(len(step.state.centres))
    tables = [[["Clustered", ""], ["points", f"{len(state.X):,}"]]]
    if lesson.method == "mean-shift" and step.label != "merge":
        tables[0].append(["windows", f"{len(names):,}"])
    elif names:
        tables.append(numbers_table("Centres", lesson.names, names, state.centres.T, 1))
    if state.mixture is not None:
        used = np.array(lesson.names)[varying(state.X)].tolist()
        tables.append(numbers_table("Normals", ["weight"], names, state.mixture.weights))
        for name, covariance in zip(names, state.mixture.covariances, strict=True):
            tables.append(numbers_table(f"Covariance of {name}", used, used, covariance))
    return tables


def remarks(lesson: "Segmentation") -> list[str]:
    drawn, n, notes = len(lesson.canvas.drawn), len(lesson.data.rows), []
    if drawn < n:
        notes.append(f"The colour plots show {drawn:,} of the {n:,} pixels, as repainted.")
    if lesson.params["superpixels"]:
        notes.append("Each superpixel counts as one point, whatever its size.")
    if lesson.method == "em" and lesson.params["position"]:
        notes.append("EM learns its own scales, so the weight's size only affects its start.")
    if n > SCORED:
        notes.append(f"The silhouette is worked out on a sample of {SCORED} pixels.")
    if lesson.method == "mean-shift" and not lesson.params["superpixels"] and n > WEIGHED:
        notes.append(f"The windows weigh a sample of {WEIGHED:,} of the {n:,} pixels.")
    return notes


def notes(lesson: "Segmentation") -> list[str]:
    return [*remarks(lesson), *map(warning, troubles(lesson))]


def troubles(lesson: "Segmentation") -> list[str]:
    result, warnings = lesson.recording.result, []
    if not result.converged:
        rounds = lesson.params["max_rounds"]
        text = f"Not settled after {counted(rounds, 'round')}."
        warnings.append(out_of_rounds(text, rounds, 300))
    if lesson.method != "mean-shift" and (k := len(result.centres)) < lesson.params["k"]:
        warnings.append(f"k is lowered to {k}: there are no more different {lesson.noun}s.")
    return warnings
