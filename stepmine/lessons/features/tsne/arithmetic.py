"""t-SNE: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.tsne import EARLY, EXAGGERATION, Map
from stepmine.lessons.features.tsne import picture
from stepmine.lessons.kit.arithmetic import remark, worked
from viz import marks, shapes
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.features.tsne.lesson import Tsne


def working(lesson: "Tsne", i: int, step: Step[Map]) -> list[Line]:
    now, picks, j = step.state, lesson.picks, int(lesson.near[i, 0])
    there, back = (round(float(v), 9) for v in (picks[i, j], picks[j, i]))
    n, p = len(picks), (there + back) / 2 / len(picks)
    lines = [remark(f"Its nearest in the data is {lesson.plane.row(j)}.")]
    if step.label == "neighbours":
        lines.append(
            remark(
                f"With σ = {num(now.sigmas[i], 3)} it picks that row with chance "
                f"{num(there)}, and is picked with {num(back)}."
            )
        )
    lines.append(worked("p", f"({num(there)} + {num(back)}) / (2 × {n})", p))
    if step.label == "neighbours":
        return lines
    far = round(float(np.linalg.norm(now.Y[i] - now.Y[j])), 6)
    q, times = 1 / (1 + far**2) / now.Z, EXAGGERATION if now.round < EARLY else 1
    verdict = (
        f"{f'{times} ' * (times > 1)}p {'>' if times * p > q else '≤'} q, so they "
        f"{'attract' if times * p > q else 'repel'}."
    )
    return [*lines, worked("q", f"1 / (1 + {num(far)}²) / {num(now.Z)}", q), remark(verdict)]


def explain(lesson: "Tsne", i: int) -> Iterator[Working]:
    beside, near = shapes.rings(*lesson.plane.xy[:, i], panel="data"), lesson.near[i]
    for step in lesson.recording.steps:
        xy = picture.fitted_in(step.state.Y).T
        rays = marks.segments(np.hstack([np.tile(xy[i], (len(near), 1)), xy[near]]), width=1)
        drawn = [rays, shapes.rings(*xy[i])] * (step.label != "neighbours")
        yield Working(lesson.plane.row(i), working(lesson, i, step), [beside, *drawn])
