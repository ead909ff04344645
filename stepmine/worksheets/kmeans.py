"""k-means on eight points, from a given start."""

import numpy as np
from numpy.random import Generator

from algos.kmeans import Clustering
from algos.parts.numbers.distances import distances
from stepmine.lessons.clustering.kmeans import arithmetic, words
from stepmine.lessons.clustering.kmeans.lesson import KMeans
from stepmine.lessons.clustering.kmeans.text import ASSIGNING
from stepmine.worksheets.answers import Listed
from stepmine.worksheets.paper import Block, Cells, Part, Sheet, data_cells, is_clear, typed_link
from viz.text import bold, letter, num


def exercise(rng: Generator) -> dict[str, str]:
    points = np.column_stack(divmod(rng.choice(81, 8, replace=False), 9)) + 1
    start = ";".join(f"{x},{y}" for x, y in points[rng.choice(8, 2, replace=False)])
    return typed_link(["x", "y"], points) | {"centroids": start}


def sheet(lesson: KMeans) -> Sheet:
    X, steps = lesson.data.X, lesson.recording.steps
    start = ", ".join(
        f"{letter(j)} = {lesson.plane.at(c)}" for j, c in enumerate(steps[0].state.centroids)
    )
    cost = "Manhattan distance" if lesson.medians else "squared distance"
    parts, clear = [], True
    for before, step in list(lesson.pairs())[1:]:
        blocks: list[Block] = []
        if step.label in ASSIGNING:
            blocks = [assignments(lesson, step.state, cost)]
            clear &= is_clear(distances(step.state.centroids, X, lesson.metric), 0.2)
        elif step.label == "move":
            for j in range(lesson.k):
                blocks += arithmetic.averaged(lesson, step.state, j)
        parts.append(
            Part(words.heading(lesson, step), [*blocks, words.sentence(lesson, before, step)])
        )
    return Sheet(
        [
            f"Cluster these points with k-means, k = {lesson.k}, starting from {start}.",
            data_cells(lesson.data),
        ],
        [
            f"Give each point to the centroid with the least {cost} (in a tie, the first).",
            f"Move each centroid to the {lesson.middle} of its points.",
            "Repeat until no point changes cluster.",
            f"State the final clusters, centroids and error: the sum of each point's {cost}.",
        ],
        parts,
        clear and [step.label for step in steps] == ["start", *["assign", "move"] * 2, "converged"],
        {
            **{
                f"{name} of {letter(j)}": value
                for j, centroid in enumerate(steps[-1].state.centroids)
                for name, value in zip(lesson.data.names, centroid, strict=True)
            },
            "rows in A": Listed([str(row) for row in lesson.items()[steps[-1].state.labels == 0]]),
            "error": float(steps[-1].state.error),
        },
    )


def assignments(lesson: KMeans, state: Clustering, cost: str) -> Cells:
    costs = distances(state.centroids, lesson.data.X, lesson.metric)
    cells = [[f"{cost} of row", *data_cells(lesson.data)[0][1:]]]
    for j, row in enumerate(costs):
        values = (
            bold(num(c)) if own == j else num(c) for c, own in zip(row, state.labels, strict=True)
        )
        cells.append([f"to {letter(j)} {lesson.plane.at(state.centroids[j])}", *values])
    return [*cells, ["cluster", *(bold(letter(j)) for j in state.labels.tolist())]]
