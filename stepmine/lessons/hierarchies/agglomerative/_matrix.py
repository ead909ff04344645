"""The shrinking table of distances between clusters, for data small enough to do by hand."""

import numpy as np

from algos.parts.clusters.dendrogram import Dendrogram
from stepmine.lessons.hierarchies.agglomerative._linkage import Ruler
from viz.marks import Mark
from viz.table import Cell, table, table_panel
from viz.text import num

MAX_TABLED = 10
MAX_HEADING = 10  # letters in a row's name; with longer names the columns are numbered
PANEL = table_panel("distances", "Distances between clusters")


def distance_table(ruler: Ruler, tree: Dendrogram, k: int, newest: int = -1) -> Mark:
    """The top k clusters in their first rows' order, with the distances to `newest` tinted."""
    labels = tree.labels(k)
    numbers = list(dict.fromkeys(labels.tolist()))
    clusters = [np.flatnonzero(labels == j) for j in numbers]
    distances = ruler.table(clusters)
    head = names = [ruler.short(members) for members in clusters]
    if max(len(ruler.plane.name(i)) for i in range(len(labels))) > MAX_HEADING:
        head = [f"({a + 1})" for a in range(k)]
        names = [f"{number} {name}" for number, name in zip(head, names, strict=True)]

    def cell(a: int, b: int) -> Cell:
        tint = newest if newest in (numbers[a], numbers[b]) else None
        return Cell(num(distances[a, b], 3 if k <= 7 else 2), tint=tint, depth=0.3)

    rows = []
    for a, j in enumerate(numbers):
        name = Cell(names[a], group=j if len(clusters[a]) > 1 else -1)
        rows.append([name, *(cell(a, b) for b in range(k))])
    return table(["", *head], rows, align="lc", panel=PANEL.name)
