"""DBSCAN: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.dbscan import Wave, covering
from algos.parts.clusters.neighbourhoods import RIM
from stepmine.data.notes import Offer, finding, warning
from stepmine.data.table import counted
from stepmine.lessons.density.dbscan import arithmetic, picture
from stepmine.lessons.kit.clusters import among
from viz.scene import Question
from viz.text import bold, letter, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.density.dbscan.lesson import DBSCAN

STEADY_K = 50  # so many points seldom lie close by chance


def sentences(lesson: "DBSCAN") -> Iterator[tuple[str, str]]:
    return ((heading(step), sentence(lesson, step)) for step in lesson.recording.steps)


def heading(step: Step[Wave]) -> str:
    name = f"Cluster {letter(max(step.state.cluster, 0))}"
    return {
        "measure": "Start",
        "core": "Core points",
        "seed": f"{name} · seed",
        "grow": f"{name} · wave {step.state.wave}",
        "close": f"{name} · complete",
        "noise": "Result",
    }[step.label]


def sentence(lesson: "DBSCAN", step: Step[Wave]) -> str:
    state, result = step.state, lesson.recording.result
    name, cores = letter(max(state.cluster, 0)), int(result.core.sum())
    match step.label:
        case "measure" if lesson.k > lesson.n:
            return f"No disc can hold {bold(f'k = {lesson.k}')} points: there are only {lesson.n}."
        case "measure":
            return (
                f"A point's {bold('k-distance')} is the radius that holds k = {lesson.k} points, "
                f"itself included. For the one circled it is "
                f"{bold(num(result.k_distance[lesson.typical()], 3))}."
            )
        case "core":
            return (
                f"{bold(f'{cores:,} of {lesson.n:,}')} points have {lesson.k} or more within "
                f"{bold(f'ε = {num(result.eps)}')}, so are {bold('core')}: their k-distance "
                "is not above the line."
            )
        case "seed":
            return (
                f"The first core point in no cluster is "
                f"{bold(lesson.plane.row(state.joined[0]))}. It starts cluster {bold(name)}."
            )
        case "grow":
            new = int(result.core[state.joined].sum())
            return (
                f"Searching {counted(len(state.searched), 'disc')} added "
                f"{bold(counted(len(state.joined), 'point'))} to {name}: "
                f"{bold(f'{new:,} core')}"
                f", to search from next, and {len(state.joined) - new:,} border."
            )
        case "close":
            why = (
                "No free point lies within ε of the frontier"
                if len(state.searched)
                else "Only border points joined, and they reach no further"
            )
            return f"{why}. {bold(name)} is complete, with {bold(counted(state.size, 'point'))}."
    noise = lesson.n - state.claimed
    rest = f"No core point reaches the remaining {counted(noise, 'point')}: {bold('noise')}."
    border = counted(state.claimed - cores, "border point")
    if not cores:
        return f"With no core point there is no cluster: every point is {bold('noise')}."
    return (
        f"{bold(counted(state.cluster + 1, 'cluster'))}, of {counted(cores, 'core point')} "
        f"and {border}. " + (rest if noise else "There is no noise.")
    )


def question(lesson: "DBSCAN", before: Step[Wave], step: Step[Wave]) -> Question | None:
    state, result = step.state, lesson.recording.result
    if step.label == "noise":
        noise = np.flatnonzero(result.labels < 0)
        return Question(
            "pick",
            f"Click a point that will be left as {bold('noise')}, if any will.",
            lesson.items()[noise].tolist(),
            f"Noise is what no core point reaches: {counted(len(noise), 'point')} here."
            if len(noise)
            else "Every point is within ε of a core point.",
            options=["None will"],
        )
    early = step.label == "grow" and state.wave <= 2
    if state.cluster > 2 or not (early or (step.label == "close" and len(state.searched))):
        return None
    i = int(state.joined[0]) if len(state.joined) else None
    return Question(
        "pick",
        f"Click a point that will {bold(f'join {letter(state.cluster)}')} next, if any will.",
        lesson.items()[state.joined].tolist(),
        "No free point is within ε of the frontier."
        if i is None
        else among(len(state.joined), "joined", lesson.plane.row(i)),
        [] if i is None else [arithmetic.measured(lesson, "distance", i, int(result.via[i]))],
        options=["None will"],
    )


def notes(lesson: "DBSCAN") -> list[str]:
    result, notes = lesson.recording.result, list(lesson.plane.notes)
    if lesson.params["eps"] is None:
        eps = result.eps / lesson.params["factor"]
        notes.append(f"The automatic ε is {num(eps)}: {rule(lesson, eps)}.")
    if lesson.plane.d > 2:
        notes.append("A point drawn inside a disc may be farther than ε in the other features.")
    if any(len(step.state.searched) > picture.MAX_DISCS for step in lesson.recording.steps):
        notes.append(f"At most {picture.MAX_DISCS} of the frontier's discs are drawn.")
    return [*offers(lesson), *notes, *unparted(lesson)]


def rule(lesson: "DBSCAN", eps: float) -> str:
    k_distance = lesson.recording.result.k_distance
    if 0 < covering(k_distance) < np.inf:
        share = percent(float(np.mean(k_distance <= eps * RIM)))
        return f"it aims to make 95% of the points core, and makes {share}"
    return "the spacing of the rows, as the k-distances are no guide here"


def offers(lesson: "DBSCAN") -> list[str]:
    """A larger ε would fuse the real clusters before it absorbed the specks; a larger k not."""
    result = lesson.recording.result
    sizes = np.bincount(result.labels[result.order])
    specks = sizes[sizes < lesson.n / 100]
    chance = len(specks) > 1 and specks.sum() < lesson.n / 10 and lesson.n >= 2000
    if not chance or lesson.params["eps"] is not None or lesson.k >= STEADY_K:
        return []
    text = f"{len(specks):,} clusters are specks: among this many rows, a few lie close by chance."
    return [Offer(text, f"Raise k to {STEADY_K}", {"min_points": str(STEADY_K)})]


def unparted(lesson: "DBSCAN") -> list[str]:
    result, params = lesson.recording.result, lesson.params
    if not result.core.any():
        text = "No point is core, so all are noise: raise ε, or lower the minimum of points."
        return [warning(text)]
    if params["eps"] or params["factor"] != 1 or result.labels.max():
        return []
    text = "At the automatic ε no gap parts the rows. A smaller one may find denser cores."
    return [finding(Offer(text, "Try 0.7 × ε", {"factor": "0.7"}))]
