"""Agglomerative clustering on a distance matrix of six items."""

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Ints
from algos.parts.numbers.distances import distances
from stepmine.lessons.hierarchies.agglomerative.lesson import Agglomerative
from stepmine.worksheets.answers import Listed
from stepmine.worksheets.paper import Block, Cells, Part, Sheet, data_cells, is_clear, typed_link
from viz.text import bold, num

RULES = {
    "single": "the least distance between an item of one and an item of the other",
    "complete": "the greatest distance between an item of one and an item of the other",
    "average": "the mean of all distances between an item of one and an item of the other",
    "ward": "√(2ab / (a + b)) times the distance between their means, for sizes a and b",
}


def exercise(rng: Generator) -> dict[str, str]:
    points, names = rng.integers(0, 15, (6, 2)).astype(float), "abcdef"
    D = distances(points, points, "manhattan").astype(int)
    table = typed_link(["item", *names], ([name, *row] for name, row in zip(names, D, strict=True)))
    return table | {"linkage": str(rng.choice(["single", "complete", "average"])), "k": "2"}


def sheet(lesson: Agglomerative) -> Sheet:
    result, ruler, n = lesson.recording.result, lesson.ruler, lesson.n
    tree, parts, clear = result.tree, [], True

    def clusters(k: int) -> list[Ints]:
        labels = tree.labels(k)
        return [np.flatnonzero(labels == j) for j in dict.fromkeys(labels.tolist())]

    def matrix(k: int) -> Cells:
        names = [ruler.short(rows) for rows in clusters(k)]
        rows = zip(names, ruler.table(clusters(k)), strict=True)
        return [["", *names], *([bold(name), *map(num, row)] for name, row in rows)]

    given: list[Block] = [matrix(n)]
    if ruler.matrix is None:
        given = [data_cells(lesson.data)]
        parts.append(Part("The Euclidean distances", [matrix(n)]))
    for k in range(n - 1, 0, -1):
        A, B = (ruler.short(rows) for rows in tree.branches(k - 1))
        said = f"Merge {{{A}}} and {{{B}}} at height {bold(num(tree.heights[k - 1, 0]))}."
        parts.append(Part(f"Merge {n - k}", [said, matrix(k)] if k > 1 else [said]))
        clear &= is_clear(ruler.table(clusters(k + 1))[np.triu_indices(k + 1, 1)], 0.1)

    found = "; ".join(f"{{{ruler.short(rows)}}}" for rows in clusters(result.clusters))
    leaves = ", ".join(lesson.plane.name(i) for i in tree.order)
    last = [f"Leaves in this order give no crossings: {leaves}.", f"The clusters: {bold(found)}."]
    return Sheet(
        [
            f"Cluster these items from the bottom up with {bold(lesson.linkage)} linkage: the "
            f"distance between two clusters is {RULES[lesson.linkage]}.",
            *given,
        ],
        [
            "Merge the two closest clusters, and note their distance: the height of the merge.",
            "Write out the new distance matrix. Repeat until one cluster is left.",
            "Draw the dendrogram, with its heights.",
            f"Which clusters does a cut into {result.clusters} leave?",
        ],
        [*parts, Part("The dendrogram and its cut", last)],
        clear and result.merges[0, 2] > 0 and np.bincount(result.labels).min() > 1,
        {
            **{f"height of merge {m}": height for m, height in enumerate(result.merges[:, 2], 1)},
            f"the cluster that holds {lesson.plane.name(0)}": Listed(
                [lesson.plane.name(i) for i in clusters(result.clusters)[0]]
            ),
        },
    )
