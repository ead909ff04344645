"""Better optima: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.kmeans_search import Trial, soft_shares
from algos.parts.numbers.distances import distances
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.centred import to_centres
from viz.scene import Line, Working
from viz.text import letter, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.kmeans_search.lesson import KMeansSearch


def explain(lesson: "KMeansSearch", i: int) -> Iterator[Working]:
    x, wraps = lesson.data.X[i], lesson.plane.d > 2  # a longer sum takes two lines
    for step in lesson.recording.steps:
        trial = step.state
        own = int(distances(trial.centroids, x[None], "squared").argmin())
        most = 3 - (step.label == "cool") - wraps
        lines = to_centres(lesson.plane, x, trial.centroids, own, most)
        if step.label == "cool":
            lines += shared(lesson, trial, i, own)
        elif not lesson.plane.footnote():
            lines.append(remark("The least of these squared distances counts in the SSE."))
        pointer = lesson.boards.pointing(i, trial, own)
        yield Working(lesson.plane.title(i), lines, pointer)


def shared(lesson: "KMeansSearch", trial: Trial, i: int, j: int) -> list[Line]:
    """Point i's share in its nearest soft cluster j."""
    assert trial.masses is not None
    x, heat = lesson.data.X[[i]], trial.temperature
    costs = distances(trial.centroids, x, "squared")[:, 0]
    terms = trial.masses * np.exp(-costs / heat)
    if terms[j] < 1e-90:
        return [remark("It is too far away for a calculator to work out its shares.")]
    share = float(soft_shares(x, trial.centroids, trial.masses, heat)[j, 0])
    weight = f"{num(trial.masses[j])} × exp(−{num(costs[j])} / {num(heat)})"
    return [
        worked(f"{letter(j)}'s weight", weight, terms[j], group=j),
        worked(
            "over all weights",
            f"{num(terms[j])} / {num(terms.sum())}",
            share,
            group=j,
            strong=True,
        ),
    ]
