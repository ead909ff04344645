"""Choosing k: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.elbow import Survey, Trial
from algos.parts.numbers.distances import distances
from stepmine.lessons.clustering.elbow.picture import k_of
from stepmine.lessons.kit.arithmetic import remark, worked
from viz.scene import Line, Working
from viz.text import fixed, letter, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.elbow.lesson import Elbow


def explain(lesson: "Elbow", i: int) -> Iterator[Working]:
    for step in lesson.recording.steps:
        trial = step.state.shown
        ends, own = lesson.plane.project(trial.clustering.centroids), trial.clustering.labels[i]
        lines = (
            squares(lesson, step.state, i) if step.label == "cluster" else width(lesson, trial, i)
        )
        yield Working(lesson.plane.title(i), lines, lesson.plane.rays(i, ends[[own]], 0))


def squares(lesson: "Elbow", state: Survey, i: int) -> list[Line]:
    found = state.shown.clustering
    j, x = int(found.labels[i]), lesson.data.X[i]
    c, write = found.centroids[j], lesson.plane.difference
    mean = lesson.mean if k_of(state) > 1 else c  # the same, but for rounding
    return [
        remark(f"As a point of {letter(j)}, it adds:"),
        worked("within", write(x, c), float(((x - c) ** 2).sum()), group=j, strong=True),
        worked("between", write(c, mean), float(((c - mean) ** 2).sum())),
        *lesson.plane.footnote(),
        remark("Over all points, within + between:"),
        worked(
            "total",
            f"{num(found.error, 5)} + {num(state.shown.between, 5)}",
            state.total,
            result=num(state.total, 5),
        ),
    ]


def width(lesson: "Elbow", trial: Trial, i: int) -> list[Line]:
    assert trial.scored is not None
    X, found, others = lesson.data.X, trial.clustering, trial.scored[trial.scored != i]
    own, k = int(found.labels[i]), len(found.centroids)
    sizes = np.bincount(found.labels[others], minlength=k)
    sums = np.bincount(found.labels[others], distances(X[[i]], X[others])[0], k)
    means = np.divide(sums, sizes, out=np.full(k, np.inf), where=sizes > 0)
    j = int(np.where(np.arange(k) == own, np.inf, means).argmin())
    a, b = float(means[own]), float(means[j])
    if j == own or not 0 < max(a, b) < np.inf:
        return [remark("It has no other point of its cluster to measure to, so it scores 0.")]
    return [
        remark(f"Summed distances / {'sampled ' * lesson.sampled}points:"),
        worked(f"a, to its own {letter(own)}", f"{num(sums[own], 5)} / {sizes[own]}", a, group=own),
        worked(f"b, to the nearest, {letter(j)}", f"{num(sums[j], 5)} / {sizes[j]}", b, group=j),
        worked(
            "silhouette",
            f"({num(b)} − {num(a)}) / {num(max(a, b))}",
            (b - a) / max(a, b),
            result=fixed((b - a) / max(a, b), 3),
            strong=True,
        ),
    ]
