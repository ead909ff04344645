"""Fuzzy c-means: the sums, as a student would write them."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.fuzzy_cmeans import Partition, memberships
from algos.parts.numbers.distances import distances
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.centred import to_centres
from stepmine.lessons.kit.clusters import nearest_few
from stepmine.lessons.kit.plane import Plane
from viz.scene import Line, Working
from viz.text import fixed, letter, num

if TYPE_CHECKING:
    from stepmine.lessons.mixtures.fuzzy_cmeans.lesson import FuzzyCMeans


def shared(plane: Plane, m: float, state: Partition, x: Floats) -> list[Line]:
    squared, most = distances(state.centres, x[None], "squared"), 3 if plane.d <= 2 else 2
    lines, j = (
        to_centres(plane, x, state.centres, most=most, prefix="d² to "),
        int(squared.argmin()),
    )
    if state.memberships is None:
        return lines
    if squared[j] == 0:
        return [*lines, remark(f"It lies right on {letter(j)}, so no farther centre gets any.")]
    listed, value = nearest_few(squared[:, 0], most), memberships(squared, m)[j, 0]
    return [*lines, *membership(squared[:, 0], m, listed, value)]


def membership(squared: Floats, m: float, listed: Sequence[int], value: float) -> list[Line]:
    """In the nearest centre, from the squared distances (k,). The `listed` ones are written out."""
    j, power, lines = int(squared.argmin()), 1 / (m - 1), []
    raised = "" if power == 1 else f"^{num(power)}"
    terms = [f"({num(squared[j], 5)}/{num(squared[c], 5)}){raised}" for c in listed if c != j]
    if len(squared) > len(listed):
        terms.append(
            num(float(((squared[j] / np.delete(squared, listed)) ** power).sum().round(9)))
        )
        lines.append(
            remark(
                "Below, the last term is for "
                f"{counted(len(squared) - len(listed), 'farther centre')}."
            )
        )
    expression = f"1 / ({' + '.join(['1', *terms])})"
    return [*lines, worked(f"in {letter(j)}", expression, value, group=j, strong=True)]


def averaged(plane: Plane, m: float, state: Partition, j: int, i: int | None = None) -> list[Line]:
    """Centre j's new place, with point i's part set apart from the others'."""
    assert state.memberships is not None
    u, X = state.memberships[j], plane.data.X
    weights = u**m
    total, sums = float(weights.sum()), weights @ X
    if total <= 1e-200:
        return [remark(f"No point has any weight in {letter(j)}, so it stays.")]
    lines = [remark(f"{letter(j)}: the weighted sum of the points / the sum of weights")]
    if i is not None:
        lines.append(worked("this point's weight", f"{num(u[i], 5)}^{num(m)}", weights[i], group=j))
    for f, result in enumerate(plane.written(state.centres[j][:3])):
        places = plane.decimals[f] + max(0, 1 - math.floor(math.log10(total)))
        top = fixed(sums[f], places)
        if i is not None:
            rest = operand(fixed(sums[f] - weights[i] * X[i, f], places))
            top = f"({num(weights[i], 3)} × {operand(plane.value(f, X[i, f]))} + {rest})"
        lines.append(
            worked(
                plane.data.names[f],
                f"{top} / {num(total, 5)}",
                state.centres[j, f],
                result=result,
                group=j,
            )
        )
    return lines


def joining(lesson: "FuzzyCMeans", state: Partition, x: Floats) -> list[Line]:
    return shared(lesson.plane, lesson.m, state, x)


def explain(lesson: "FuzzyCMeans", i: int) -> Iterator[Working]:
    for step in lesson.recording.steps:
        state = step.state
        if step.label == "move" and state.memberships is not None:
            lines = averaged(
                lesson.plane, lesson.m, state, int(state.memberships[:, i].argmax()), i
            )
        else:
            lines = lesson.joining(state, lesson.data.X[i])
        yield Working(
            lesson.plane.title(i),
            lines,
            lesson.plane.rays(i, lesson.plane.project(state.centres), -1),
        )
