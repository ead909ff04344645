"""DBSCAN: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.dbscan import Wave
from algos.parts.clusters.neighbourhoods import RIM
from algos.parts.numbers.distances import Pairwise
from stepmine.data.scaling import HAND_SIZED
from stepmine.lessons.density.dbscan import picture
from stepmine.lessons.density.discs import disc, rims
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.lesson import Rows
from viz import marks, shapes, theme
from viz.scene import Line, Working
from viz.text import letter, num

if TYPE_CHECKING:
    from stepmine.lessons.density.dbscan.lesson import DBSCAN


def measured(lesson: "DBSCAN", name: str, i: int, j: int) -> Line:
    X = lesson.data.X
    gap = float(Pairwise(X[[i, j]])[0][1])
    return worked(name, f"√({lesson.plane.difference(X[i], X[j])})", gap)


def tally(lesson: "DBSCAN", i: int) -> list[Line]:
    """Why point i is core or not."""
    result, away = lesson.recording.result, Pairwise(lesson.data.X)[i]
    inside = int((away <= result.eps * RIM).sum())
    verdict = f"≥ {lesson.k}: core" if result.core[i] else f"< {lesson.k}: not core"
    lines = [remark(f"Points within ε = {num(result.eps)}, itself included: {inside:,} {verdict}.")]
    if lesson.k <= lesson.n:
        kth = int(away.argsort(kind="stable")[lesson.k - 1])
        lines.insert(0, measured(lesson, "k-distance", i, kth))
    return lines


def explain(lesson: "DBSCAN", i: int) -> Iterator[Working]:
    plane, result = lesson.plane, lesson.recording.result
    label, via, count = int(result.labels[i]), int(result.via[i]), tally(lesson, i)
    place = int((result.order == i).argmax()) if label >= 0 else lesson.n
    rank = 1 + int((result.k_distance < result.k_distance[i]).sum())
    height = min(result.k_distance[i], picture.ceiling(result))
    drawn = [
        rims([disc(plane, plane.xy[:, i], result.eps)], theme.ACCENT, 2.5),
        shapes.rings(*plane.xy[:, [i]], radius=8),
        marks.points([rank], [height], radius=6, color=theme.INK, panel=picture.SORTED),
    ]
    if label < 0:
        fate = [remark("No core point is within ε, so it is noise.")]
    elif via == i:
        fate = [remark(f"It started cluster {letter(label)}.")]
    else:
        role = "core" if result.core[i] else "border"
        fate = [
            remark(f"It joined {letter(label)} as a {role} point, through {plane.row(via)}:"),
            measured(lesson, "distance", i, via),
        ]
    for step in lesson.recording.steps:
        settled = place < step.state.claimed or step.label == "noise"
        lines = count + (fate if settled else [remark("It is in no cluster yet.")])
        if settled and plane.d > 2 and len(fate) > 1:  # two wrapped sums do not fit
            lines = count[-1:] + fate
        yield Working(plane.title(i), lines + plane.footnote(), drawn)


def fitted(lesson: "DBSCAN", step: Step[Wave]) -> list[Rows]:
    result, k = lesson.recording.result, step.state.cluster + 1
    joined = result.order[: step.state.claimed]
    sizes = np.bincount(result.labels[joined], minlength=k)
    cores = np.bincount(result.labels[joined[result.core[joined]]], minlength=k)
    seeds = joined[sizes.cumsum() - sizes]
    tables = [[["Density", ""], ["ε", num(result.eps, 6)], ["k", str(lesson.k)]]]
    if k:
        rows = zip(seeds.tolist(), cores.tolist(), (sizes - cores).tolist(), strict=True)
        listed = [
            [letter(j), lesson.plane.row(seed), f"{core:,}", f"{border:,}"]
            for j, (seed, core, border) in enumerate(rows)
        ]
        tables.append([["Cluster", "started by", "core points", "border points"], *listed])
    if lesson.k <= lesson.n <= HAND_SIZED:
        tables.append(by_row(lesson, step, set(joined.tolist())))
    return tables


def by_row(lesson: "DBSCAN", step: Step[Wave], joined: set[int]) -> Rows:
    result, table = lesson.recording.result, [["Row", "k-distance", "role", "cluster"]]
    for i, reach in enumerate(result.k_distance.tolist()):
        role = "border" if i in joined else "noise" if step.label == "noise" else "–"
        role = "core" if result.core[i] and step.label != "measure" else role
        cluster = letter(result.labels[i]) if i in joined else "–"
        table.append([lesson.plane.name(i), num(reach), role, cluster])
    return table
