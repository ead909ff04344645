"""LOF: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from stepmine.lessons.kit.arithmetic import remark, summed, worked
from stepmine.lessons.kit.given_distances import apart
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.density.lof.lesson import Lof


SHOWN = 4


def total(values: Floats) -> str:
    return summed([num(v) for v in values[:SHOWN]], float(values[SHOWN:].sum()))


def working(lesson: "Lof", i: int, label: str) -> list[Line]:
    result, density = lesson.recording.result, lesson.scores["density"]
    assert result.reach is not None
    near, k = result.neighbours[i], lesson.params["k"]
    if label == "neighbours":
        said = remark(f"Neighbour number {k} is {lesson.plane.row(int(near[-1]))}.")
        return [said, *apart(lesson.plane, None, i, int(near[-1]))]
    if label == "reach":
        theirs = np.where(
            result.reach[i] > result.distances[i], result.reach[i], result.distances[near, -1]
        )
        return [
            worked(f"to {lesson.plane.name(int(o))}", f"max({num(far)}, {num(own)})", reach)
            for o, far, own, reach in zip(
                near[:SHOWN], result.distances[i], theirs, result.reach[i], strict=False
            )
        ]
    lines = [worked("its density", f"{k} / ({total(result.reach[i])})", density[i])]
    if label != "density":
        lines += [
            worked("theirs", f"({total(density[near])}) / {k}", density[near].mean()),
            worked(
                "LOF",
                f"{num(density[near].mean())} / {num(density[i])}",
                lesson.scores["ratio"][i],
                strong=True,
            ),
        ]
    return lines


def explain(lesson: "Lof", i: int) -> Iterator[Working]:
    plane, near = lesson.plane, lesson.recording.result.neighbours[i]
    rays = plane.rays(i, plane.xy[:, near].T, len(near) - 1)
    return (
        Working(plane.title(i), working(lesson, i, s.label), rays) for s in lesson.recording.steps
    )
