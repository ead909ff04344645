"""The formulas of fuzzy c-means, and one point's arithmetic."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from algos.core.arrays import Floats
from algos.fuzzy_cmeans import Partition
from algos.parts.numbers.distances import distances
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.clusters import nearest_few
from stepmine.lessons.kit.plane import Plane
from viz.scene import Line
from viz.text import fixed, letter, num

SHARING = ("share", "converged", "limit")


def formulas() -> Mapping[str, tuple[str, ...]]:
    objective = r"J = \sum_i \sum_j u_{ij}^m \, \|x_i - c_j\|^2"
    share = (
        r"u_{ij} = \frac{(1 / d_{ij}^2)^{1/(m-1)}}{\sum_l (1 / d_{il}^2)^{1/(m-1)}}",
        "d is the distance to a centre. As m nears 1 the nearest takes all; as m grows, "
        "each gets 1/k.",
    )
    return dict.fromkeys(SHARING, share) | {
        "start": (objective, "The aim: memberships u and centres c that make J small."),
        "move": (
            r"c_j = \frac{\sum_i u_{ij}^m \, x_i}{\sum_i u_{ij}^m}",
            objective,
            "Every point counts, by its membership to the power m. Neither step can raise J.",
        ),
    }


def shared(plane: Plane, m: float, state: Partition, i: int) -> list[Line]:
    x = plane.data.X[i]
    squared = distances(state.centres, x[None], "squared")[:, 0]
    listed, j = nearest_few(squared, 3 if plane.d <= 2 else 2), int(squared.argmin())
    lines = [
        worked(
            f"d² to {letter(c)}",
            plane.difference(x, state.centres[c]),
            squared[c],
            group=c,
        )
        for c in listed
    ] + plane.footnote()
    if state.memberships is None:
        return lines
    if squared[j] == 0:
        return [*lines, remark(f"It lies right on {letter(j)}, so no farther centre gets any.")]
    return [*lines, *membership(squared, m, listed, state.memberships[j, i])]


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
