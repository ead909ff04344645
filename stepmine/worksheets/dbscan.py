"""DBSCAN on ten points of a grid."""

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Ints, Mask
from algos.parts.clusters.neighbourhoods import RIM
from algos.parts.numbers.distances import distances
from stepmine.lessons.density.dbscan.lesson import DBSCAN
from stepmine.worksheets.answers import Listed
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, typed_link
from viz.text import bold, letter, num


def exercise(rng: Generator) -> dict[str, str]:
    cells = np.column_stack(divmod(np.arange(16), 4))
    one, other = (cells[rng.choice(16, 5, replace=False)] for _ in range(2))
    points = rng.permutation(np.vstack([one, other + np.array([5, rng.integers(5)])])) + 1
    return typed_link(["x", "y"], points) | {"eps": "1.5", "min_points": "3"}


def sheet(lesson: DBSCAN) -> Sheet:
    result, X = lesson.recording.result, lesson.data.X
    names = np.array(data_cells(lesson.data)[0][1:])
    near = distances(X, X) <= result.eps * RIM
    roles = lesson.outcome().columns["role"]

    def listed(rows: Ints | Mask) -> str:
        return ", ".join(names[rows]) or "none"

    counts = [["row", "rows within ε", "count", "core?"]]
    for name, row, core in zip(names, near, result.core, strict=True):
        counts.append([name, listed(row), str(row.sum()), bold("yes") if core else "no"])

    waves = [["cluster", "frontier", "rows that join", "of which core"]]
    for step in lesson.recording.steps:
        state, joined = step.state, np.sort(step.state.joined)
        if step.label in ("seed", "grow") or len(state.searched):
            frontier = "(start)" if step.label == "seed" else listed(np.sort(state.searched))
            new = listed(joined[result.core[joined]])
            waves.append([letter(state.cluster), frontier, listed(joined), new])

    k = int(result.labels.max()) + 1
    answer: list[Block] = [
        f"Cluster {letter(j)}: {bold(listed(result.labels == j))}." for j in range(k)
    ]
    answer.append(
        f"Core: {listed(result.core)}. Border: {bold(listed(roles == 'border'))}. "
        f"Noise: {bold(listed(roles == 'noise'))}."
    )
    contested = any(len(set(result.labels[row & result.core])) > 1 for row in near)
    return Sheet(
        [
            f"Cluster these points with DBSCAN: Euclidean distance, ε = {num(result.eps)}, and at "
            f"least {lesson.k} points within ε for a core point, itself included.",
            data_cells(lesson.data),
        ],
        [
            "Plot the points. List the rows within ε of each (a distance of exactly ε counts).",
            "Which points are core?",
            "Start a cluster at the first core point in none, and grow it until it stops. Repeat.",
            "State the clusters, the border points and the noise.",
        ],
        [
            Part("Neighbours", [counts]),
            Part("Growing the clusters", [waves]),
            Part("Result", answer),
        ],
        k == 2 and "border" in roles and 1 <= (roles == "noise").sum() <= 2 and not contested,
        {
            f"{role} rows": Listed(names[roles == role].tolist())
            for role in ("core", "border", "noise")
        }
        | {"rows in the first cluster": Listed(names[result.labels == 0].tolist())},
    )
