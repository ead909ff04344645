"""The shrinking table of distances between clusters, for data small enough to do by hand."""

import numpy as np

from algos.dendrogram import Dendrogram
from stepmine.lessons.hierarchies._linkage import Ruler
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Panel
from viz.text import num

MAX_TABLED = 10
PANEL = Panel((-0.2, 1), (1, -0.12), title="Distances between clusters", name="distances", ticks="")


def matrix_marks(ruler: Ruler, tree: Dendrogram, k: int, newest: int = -1) -> list[Mark]:
    """The top k clusters in their first rows' order, with the distances to `newest` tinted."""
    labels = tree.labels(k)
    numbers = np.array(list(dict.fromkeys(labels.tolist())))
    clusters = [np.flatnonzero(labels == j) for j in numbers]
    table, edges = ruler.table(clusters), np.linspace(0, 1, k + 1)
    middles, margin = (edges[1:] + edges[:-1]) / 2, np.zeros(k)
    names = [ruler.short(rows).replace(", ", ",") for rows in clusters]

    tinted = (numbers == newest) | (numbers == newest)[:, None]
    colors = np.vstack([[*theme.rgb(theme.GREY), 25], theme.tints(max(newest, 0) + 1, (0.25,))[-1]])
    lines = [(at, 0, at, 1) for at in edges] + [(0, at, 1, at) for at in edges]
    texts = [num(value, 3 if k <= 7 else 2) for value in table.ravel()]
    group = marks.as_groups(np.where([len(rows) > 1 for rows in clusters], numbers, -1))
    return [
        marks.field(tinted, (0, 1), (0, 1), colors.astype(np.uint8), panel="distances"),
        marks.segments(np.array(lines), color=theme.FAINT, width=1, panel="distances"),
        marks.points(margin - 0.025, middles, group, radius=4, panel="distances"),
        marks.labels(np.tile(middles, k), np.repeat(middles, k), texts, size=14, panel="distances"),
        marks.names(
            margin - 0.05, middles, names, position="middle left", clip=False, panel="distances"
        ),
        marks.names(middles, margin - 0.055, names, room=(1 / k, 0), panel="distances"),
    ]
