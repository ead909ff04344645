"""Mean shift: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos import Step
from algos.mean_shift import Climb
from algos.parts.clusters.windows import usual_radius
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.density.mean_shift import arithmetic, picture
from stepmine.lessons.kit.clusters import how_many, out_of_rounds
from stepmine.lessons.questions import away_from
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.density.mean_shift.lesson import MeanShift

HEADINGS = {"start": "Start", "merge": "Modes", "label": "Result"}


def sentences(lesson: "MeanShift") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        yield HEADINGS.get(step.label, f"Round {step.state.round} · shift"), sentence(lesson, step)


def sentence(lesson: "MeanShift", step: Step[Climb]) -> str:
    state = step.state
    m, k, moving = len(state.starts), len(state.modes), len(state.moving)
    match step.label:
        case "start":
            where = "every point" if m == len(state.own) else counted(m, "point")
            size = "radius" if lesson.kernel == "flat" else "standard deviation"
            return (
                f"A window of {size} {bold(f'h = {num(state.bandwidth)}')} starts on "
                f"{bold(where)}. The outlines show {len(lesson.outlined())} of them."
            )
        case "shift" if moving:
            mean = "mean" if lesson.kernel == "flat" else "weighted mean"
            return (
                f"Each window moves to the {bold(mean)} of its points. "
                f"{bold(f'{moving:,} of {m:,}')} moved, by up to "
                f"{bold(num(state.longest, 3))}."
            )
        case "shift":
            return (
                f"{bold('No window moved')} more than a thousandth of h: each is at the mean "
                "of its own points."
            )
        case "merge":
            return (
                f"Windows within h of a heavier one merge into it. Of {counted(m, 'window')}, "
                f"that leaves {bold(counted(k, 'mode'))}."
            )
    return (
        f"Each point takes the mode that its window climbed to: {bold(counted(k, 'cluster'))} "
        f"at h = {num(state.bandwidth)}."
    )


def question(lesson: "MeanShift", before: Step[Climb], step: Step[Climb]) -> Question | None:
    plane, state = lesson.plane, step.state
    if step.label == "merge":
        k = len(state.modes)
        prompt = f"How many {bold('modes')} are left once windows within h have merged?"
        return how_many(prompt, k, f"The windows form {counted(k, 'mode')}.")
    if step.label != "shift" or state.round > 2:
        return None
    w = lesson.outlined()[0]
    old = before.state.windows[w]
    reach = [0.04 * (high - low) for low, high in plane.ranges]
    where = ", ".join(num(v, 3) for v in plane.project(old)[: plane.d])
    question = Question(
        "place",
        f"Click where the outlined window drawn at {bold(f'({where})')} will move to.",
        lesson.placed(state)[w].tolist(),
        f"It moves to {plane.at(state.windows[w])}.",
        arithmetic.averaged(lesson, old),
        reach[: plane.d],
    )
    return away_from(question, [lesson.placed(before.state)[w].tolist()])


def notes(lesson: "MeanShift") -> list[str]:
    result, factor = lesson.recording.result, lesson.params["factor"]
    m, n, notes = len(result.starts), len(result.own), list(lesson.plane.notes)
    if lesson.params["bandwidth"] is None:
        half = "half " * (lesson.kernel != "flat")
        rule = f"{half}the radius that typically holds a fifth of the points"
        if not usual_radius(lesson.data.X)[1]:
            rule = "it goes by the spacing of the rows, as so few of them differ"
        notes.append(f"The automatic bandwidth is {num(result.bandwidth / factor)}: {rule}.")
    if m < n:
        notes.append(
            f"Windows start on {m:,} of the {n:,} rows and weigh them all; each other row "
            "shares the window that started nearest to it."
        )
    if m > picture.MAX_TRAILS:
        notes.append(f"Only some of the {m:,} windows' trails are drawn.")
    if lesson.plane.d > 2:
        notes.append("The shading is the density of this flat view, not of all features.")
    return [*notes, *map(warning, troubles(lesson))]


def troubles(lesson: "MeanShift") -> list[str]:
    result = lesson.recording.result
    if not len(result.moving):
        return []
    text = (
        f"Not converged: {counted(len(result.moving), 'window')} still moved after "
        f"{counted(result.round, 'round')}, so there may be too many modes."
    )
    return [out_of_rounds(text, result.round, 300 if result.round < 300 else 1000)]
