"""EM: the sums, as a student would write them."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.em import Estimate, log_joint, log_likelihood
from algos.parts.clusters.gaussians import Mixture, log_normal, mahalanobis
from algos.parts.numbers.underflow import TINY
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.clusters import nearest_few
from stepmine.lessons.kit.plane import Plane
from viz.scene import Line, Working
from viz.text import fixed, letter, num, settled

if TYPE_CHECKING:
    from stepmine.lessons.mixtures.em.lesson import EM


FAINTEST = -225  # the log of about the least number that a calculator holds


def posterior(point: Floats, mixture: Mixture, hard: bool, shares: bool) -> list[Line]:
    log_p = log_joint(mixture.weights, log_normal(point[None], mixture))
    squared, log_volume = mahalanobis(point[:, None], mixture)
    logs, listed, log_sum = log_p[:, 0], nearest_few(-log_p[:, 0], 4), log_likelihood(log_p)
    best = int(logs.argmax())
    if abs(logs[best]) > 200 or np.abs(log_volume).max() > 200:  # beyond a calculator's range
        lines = [remark("ln weight − Mahalanobis² / 2 − ln normalising constant:")]
        for j in listed:
            weight, volume = num(max(mixture.weights[j], TINY)), operand(fixed(log_volume[j], 3))
            expression = f"ln({weight}) − {fixed(squared[j, 0], 3)} / 2 − {volume}"
            result, strong = fixed(logs[j], 3), hard and shares and j == best
            lines.append(
                worked(letter(j), expression, logs[j], result=result, group=j, strong=strong)
            )
        if shares and not hard:
            gap = f"exp({fixed(logs[best], 3)} − {operand(fixed(log_sum, 3))})"
            share = math.exp(logs[best] - log_sum)
            lines.append(remark("exp(the largest of these − ln of the sum of their exps):"))
            lines.append(worked(f"{letter(best)}'s share", gap, share, group=best, strong=True))
        return lines
    lines = [remark("weight × exp(−Mahalanobis² / 2) / normalising constant:")]
    for j in listed:
        if logs[j] < FAINTEST:
            lines.append(Line("", f"{letter(j)} gives it next to nothing.", group=j))
            continue
        far = fixed(squared[j, 0], 2) if squared[j, 0] > 10 else num(settled(squared[j, 0], 1))
        density = f"exp(−{far} / 2) / {num(math.exp(log_volume[j]))}"
        lines.append(
            worked(
                letter(j),
                f"{num(mixture.weights[j])} × {density}",
                math.exp(logs[j]),
                group=j,
                strong=hard and shares and j == best,
            )
        )
    if shares and not hard:
        terms = [num(math.exp(logs[j])) for j in listed if logs[j] >= FAINTEST]
        total = (
            f"({' + '.join(terms)})" if len(terms) > 1 and len(logs) < 4 else num(math.exp(log_sum))
        )
        share = math.exp(logs[best] - log_sum)
        lines.append(
            worked(
                f"{letter(best)}'s share",
                f"{num(math.exp(logs[best]))} / {total}",
                share,
                group=best,
                strong=True,
            )
        )
    return lines


def refitted(plane: Plane, state: Estimate, j: int, i: int | None = None) -> list[Line]:
    """Component j's new weight and mean, with point i's part set apart from the others'."""
    assert state.responsibilities is not None
    r, X = state.responsibilities[j], plane.data.X
    count, sums = float(r.sum()), r @ X
    own = (
        f"This point's share is {num(r[i])} of {letter(j)}'s {num(count)}:"
        if i is not None
        else f"{letter(j)}'s shares add up to {num(count)}:"
    )
    lines = [
        remark(own),
        worked("weight", f"{num(count)} / {len(X)}", state.mixture.weights[j], group=j),
    ]
    for f, result in enumerate(plane.written(state.mixture.means[j][:3])):
        places = plane.decimals[f]
        total = fixed(sums[f], places)
        if i is not None:
            rest = operand(fixed(sums[f] - r[i] * X[i, f], places))
            total = f"({num(r[i])} × {operand(fixed(X[i, f], places))} + {rest})"
        lines.append(
            worked(
                f"mean {plane.data.names[f]}",
                f"{total} / {num(count, 6)}",
                state.mixture.means[j, f],
                result=result,
                group=j,
            )
        )
    return lines


def joining(lesson: "EM", state: Estimate, x: Floats) -> list[Line]:
    return posterior(x, state.mixture, lesson.hard, shares=True)


def explain(lesson: "EM", i: int) -> Iterator[Working]:
    for step in lesson.recording.steps:
        state = step.state
        if step.label == "maximise" and state.responsibilities is not None:
            j = int(state.responsibilities[:, i].argmax())
            lines = refitted(lesson.plane, state, j, i)
        else:
            lines = posterior(lesson.data.X[i], state.mixture, lesson.hard, step.label != "start")
        yield Working(lesson.plane.title(i), lines, lesson.view.pointing(i, state.mixture))
