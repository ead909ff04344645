"""Mean shift: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.mean_shift import Climb, weights
from algos.parts.numbers.distances import distances
from stepmine.data.scaling import HAND_SIZED
from stepmine.data.table import counted
from stepmine.lessons.density.discs import disc, rims
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.tables import by_feature
from stepmine.lessons.lesson import Rows
from viz import marks, theme
from viz.scene import Line, Working
from viz.text import letter, num

if TYPE_CHECKING:
    from stepmine.lessons.density.mean_shift.lesson import MeanShift


def explain(lesson: "MeanShift", i: int) -> Iterator[Working]:
    plane, result = lesson.plane, lesson.recording.result
    w, mode = int(result.own[i]), int(result.labels[i])
    start = int(result.starts[w])
    shared = [remark(f"It shares the window of {plane.row(start)}.")] * (start != i)
    path = np.array([lesson.placed(step.state)[w] for step in lesson.recording.steps])
    for at, (before, step) in enumerate(lesson.pairs()):
        centre = step.state.windows[w]
        if step.label == "start":
            lines = [weighed(lesson, centre)[1]]
        elif step.label != "shift":
            gap = float(np.linalg.norm(centre - result.modes[mode]))
            written = f"√({plane.difference(centre, result.modes[mode])})"
            lines = [
                remark(f"Its window ended at {plane.at(centre)}. The nearest mode:"),
                worked(letter(mode), written, gap, group=mode, strong=True),
                *plane.footnote(),
            ]
        elif w not in before.state.moving:
            lines = [remark(f"Its window rests at {plane.at(centre)}.")]
        elif step.number == before.number + 1:
            lines = averaged(lesson, before.state.windows[w])
        else:
            lines = [remark(f"Its window has climbed to {plane.at(centre)}.")]
        drawn = [
            marks.line(path[: at + 1, 0], path[: at + 1, 1], theme.ACCENT, width=3),
            rims([disc(plane, path[at], result.bandwidth)], theme.ACCENT, 3, "followed"),
            plane.ring(i),
        ]
        yield Working(plane.title(i), shared + lines, drawn)


def weighed(lesson: "MeanShift", centre: Floats) -> tuple[Floats, Line]:
    """Each point's weight under a window, and a line that sums them up."""
    squared = distances(centre[None], lesson.data.X, "squared")[0]
    w = weights(squared, lesson.recording.result.bandwidth, lesson.kernel)
    held = (
        f"holds {counted(int(w.sum()), 'point')}"
        if lesson.kernel == "flat"
        else f"has weights that sum to {num(w.sum())}"
    )
    return w, remark(f"The window at {lesson.plane.at(centre)} {held}.")


def averaged(lesson: "MeanShift", centre: Floats) -> list[Line]:
    """Where the window at `centre` goes next."""
    w, said = weighed(lesson, centre)
    if w.sum() < 1e-200:
        return [said]
    lines, flat = [said], lesson.kernel == "flat"
    mean = w @ lesson.data.X / w.sum()
    for f, result in enumerate(lesson.plane.written(mean)):
        values = lesson.data.X[:, f]
        terms = values[w > 0] if flat and w.sum() <= 5 else [w @ values]
        total = " + ".join(operand(lesson.plane.value(f, float(term), 1)) for term in terms)
        total = f"({total})" if len(terms) > 1 else total
        name = f"{'mean' if flat else 'weighted mean'} {lesson.data.names[f]}"
        lines.append(worked(name, f"{total} / {num(w.sum(), 5)}", mean[f], result=result))
    return lines


def fitted(lesson: "MeanShift", step: Step[Climb]) -> list[Rows]:
    state, k = step.state, len(step.state.modes)
    counts = [["windows", f"{len(state.starts):,}"], ["still moving", f"{len(state.moving):,}"]]
    tables = [[["Windows", ""], ["bandwidth, h", num(state.bandwidth, 6)], *counts]]
    if k:
        return tables + by_feature("Modes", lesson.data, letters(k), state.modes)
    if len(state.starts) > HAND_SIZED:
        return tables
    names = [lesson.plane.row(i) for i in state.starts]
    return tables + by_feature("Centre of the window from", lesson.data, names, state.windows)
