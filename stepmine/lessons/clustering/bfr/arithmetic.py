"""One row's arithmetic in BFR: its Mahalanobis test, then the summary that it has become."""

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.parts.clusters.bfr_sets import Memory, judged
from algos.parts.clusters.new_rows import NearestCentre
from algos.parts.clusters.summaries import means, parts, variances
from stepmine.lessons.clustering.bfr.ledger import HELD, UNREAD, Seen
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, summed, worked
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Rows
from viz.scene import Line, Working
from viz.text import fixed, letter, num, settled

if TYPE_CHECKING:
    from stepmine.lessons.clustering.bfr.lesson import BFR


def from_sums(plane: Plane, memory: Memory, slot: int) -> list[Line]:
    """A summary's mean and variance, from its three sums."""
    table = np.vstack([memory.clusters, memory.minis])[[slot]]
    N, SUM, SUMSQ = (part[0] for part in parts(table))
    n, group = int(N[0]), slot if slot < len(memory.clusters) else None
    whose = "a mini-cluster" if group is None else letter(slot)
    lines = [remark(f"Now only a part of the sums of {whose}, N = {n:,}:")]
    for f, name in enumerate(plane.data.names[:2]):
        total = num(SUM[f], 6)
        shift = f" + {operand(num(memory.origin[f], 12))}" if memory.origin[f] else ""
        mean, variance = means(table)[0, f] + memory.origin[f], variances(table)[0, f]
        variance, write = settled(variance, SUMSQ[f] / n), partial(variance_of, n, SUM[f], SUMSQ[f])
        spread = checkable(write, variance, 6) if variance else write(6)
        lines += [
            worked(
                f"mean {name}",
                f"{total}/{n}{shift}",
                mean,
                result=plane.value(f, mean),
                group=group,
            ),
            worked("variance", spread, variance, result=num(variance, 3), group=group),
        ]
    return lines + [remark("The other features likewise.")] * (plane.d > 2)


def variance_of(n: int, total: float, squares: float, digits: int) -> str:
    return f"{num(squares, digits)}/{n} − ({num(total, digits)}/{n})²"


def sums_table(title: str, groups: list[str], features: list[str], table: Floats) -> Rows:
    """With the digits that SUMSQ/N − (SUM/N)² needs."""
    sums = ["N", *(f"{kind} {name}" for kind in ("SUM", "SUMSQ") for name in features)]
    rows = [[title, *groups]]
    for name, values in zip(sums, table.T.tolist(), strict=True):
        places = 8 - math.floor(math.log10(max(map(abs, values)) or 1))
        rows.append([name, *(fixed(value, places) for value in values)])
    return rows


LISTED = 3  # features


def distance_test(lesson: "BFR", memory: Memory, x: Floats) -> tuple[int, list[Line]]:
    """The cluster that the row x (d,) is tested against, and the test."""
    plane, radius = lesson.plane, lesson.radius
    chosen, distance = judged(memory, (x - memory.origin)[None], lesson.params["candidate"])
    j = int(chosen[0])
    centre, deviation = memory.centroids[j], np.sqrt(memory.spreads[j])
    z = (x - centre) / deviation
    lines = []
    for f, name in enumerate(plane.data.names[:LISTED]):
        places = 2 - math.floor(math.log10(deviation[f]))
        gap = f"{fixed(x[f], places)} − {operand(fixed(centre[f], places))}"
        lines.append(worked(name, f"({gap}) / {num(deviation[f], 3)}", z[f], result=fixed(z[f], 2)))
    terms = summed([f"{operand(line.result)}²" for line in lines], float((z[LISTED:] ** 2).sum()))
    verdict = (
        f"Under {num(radius, 3)}: it is added to {letter(j)} and dropped."
        if distance[0] < radius
        else f"Not under {num(radius, 3)}: it stays in memory."
    )
    more = ", other features last" * (len(z) > LISTED)
    return j, [
        remark(f"(value − {letter(j)}'s mean) / its deviation{more}:"),
        *lines,
        worked(
            f"to {letter(j)}",
            f"√({terms})",
            distance[0],
            result=fixed(distance[0], 2),
            group=j,
            strong=True,
        ),
        remark(verdict),
    ]


def joining(lesson: "BFR", state: Seen, x: Floats) -> list[Line]:
    memory = state.memory
    if not len(memory.clusters):
        return [remark("There are no clusters yet.")]
    _, lines = distance_test(lesson, memory, x)
    if judged(memory, (x - memory.origin)[None], lesson.params["candidate"])[1] < lesson.radius:
        return lines
    if lesson.params["leftovers"] == "outliers":
        return [*lines, remark("Left over at the end, it is an outlier.")]
    j = int(NearestCentre(memory.centroids).predict(x[None])[0])
    return [*lines, remark(f"Left over at the end, it joins the nearest, {letter(j)}.")]


def explain(lesson: "BFR", i: int) -> Iterator[Working]:
    plane = lesson.plane
    for step in lesson.recording.steps:
        seen, pointers = step.state, [plane.ring(i)]
        slot, memory = int(seen.slots[i]), seen.memory
        if slot == UNREAD:
            lines = [remark(f"Not read yet: it comes in chunk {i // lesson.size + 1}.")]
        elif step.label == "discard" and seen.was[i] == HELD:
            j, lines = distance_test(lesson, seen.before, lesson.data.X[i])
            pointers = plane.rays(i, plane.project(seen.before.centroids[[j]]), 0)
        elif slot == HELD:
            fate = {
                "load": "In memory, waiting its turn.",
                "finish": "An outlier: in no cluster.",
                "regroup": "An outlier: in no cluster.",
            }
            lines = [remark(fate.get(step.label, "Retained: the next chunk tests it again."))]
        else:
            lines = from_sums(plane, memory, slot)
            centre = means(np.vstack([memory.clusters, memory.minis])[[slot]]) + memory.origin
            pointers = plane.rays(i, plane.project(centre), 0)
        yield Working(plane.title(i), lines, pointers)
