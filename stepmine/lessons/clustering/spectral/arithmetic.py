"""Spectral clustering: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.parts.numbers.distances import squared_distances
from stepmine.data.table import quoted
from stepmine.lessons.clustering.spectral import picture
from stepmine.lessons.kit.arithmetic import MAX_TERMS, operand, remark, summed, worked
from viz import shapes
from viz.scene import Line, Working
from viz.text import letter, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.spectral.lesson import Spectral


def working(lesson: "Spectral", i: int, label: str) -> list[Line]:
    result = lesson.result
    weights, z = result.W[[i]].toarray()[0], result.embedded
    linked, degree = np.flatnonzero(weights), result.degrees[i]
    if label == "graph":
        return [
            remark(
                f"It is linked with {quoted([lesson.plane.name(j) for j in linked.tolist()], 8)}."
            )
        ]
    if label == "laplacian":
        both, one = (int((weights == w).sum()) for w in (1, 0.5))
        return [
            remark("A link weighs 1 if both rows chose it, and ½ if only one did."),
            worked("degree", f"{both} × 1 + {one} × 0.5", degree),
        ]
    if label == "cluster":
        gaps = squared_distances(z[[i]], result.centroids)[0]
        return [
            worked(
                f"to {letter(j)}",
                squares(z[i] - result.centroids[j]),
                round(gaps[j], 9),
                group=j,
                strong=j == result.labels[i],
            )
            for j in sorted(np.argsort(gaps, kind="stable")[:4].tolist())
        ]
    j = picture.axes(lesson)[1]
    pull, kept = round(float(weights @ z[:, j]), 7), 1 - result.eigenvalues[j]
    if abs(kept) < 1e-3:
        return [remark(f"Its value in eigenvector {j + 1} is {num(z[i, j])}.")]
    return [
        remark(f"In eigenvector {j + 1}, its neighbours' weighted values add up to {num(pull)}."),
        remark("Its own value is their mean, over 1 − λ:"),
        worked(
            "value",
            f"{num(pull)} / {num(degree)} / (1 − {num(result.eigenvalues[j], 6)})",
            round(z[i, j], 7),
        ),
    ]


def squares(gaps: Floats) -> str:
    gaps = gaps.round(6)
    return summed(
        [f"{operand(num(g))}²" for g in gaps[:MAX_TERMS]], float((gaps[MAX_TERMS:] ** 2).sum())
    )


def explain(lesson: "Spectral", i: int) -> Iterator[Working]:
    plane, result = lesson.plane, lesson.result
    here = shapes.rings(*result.embedded[i, picture.axes(lesson)], panel="new")
    for step in lesson.recording.steps:
        rings = [plane.ring(i), *[here] * (step.label in ("embed", "cluster"))]
        yield Working(plane.title(i), working(lesson, i, step.label), rings)
