"""Agglomerative: the points, the tree, and for a few rows the shrinking table of distances."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.parts.clusters.dendrogram import Dendrogram
from stepmine.data.table import counted
from stepmine.lessons.hierarchies.agglomerative.arithmetic import MAX_TABLED, Ruler
from stepmine.lessons.kit.cluster_keys import cluster_keys
from stepmine.lessons.lesson import Scene
from viz import marks
from viz.marks import Mark
from viz.scene import Curve, Key, Panels, Series
from viz.table import Cell, table, table_panel
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.hierarchies.agglomerative.lesson import Agglomerative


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


HANDLE = "↕"


def panels(lesson: "Agglomerative") -> Panels:
    table = PANEL if lesson.n <= MAX_TABLED else None
    return lesson.view.panels("merge height", table, not lesson.view.named)


def scenes(lesson: "Agglomerative") -> Iterator[Scene]:
    view, tree, n = lesson.view, lesson.view.tree, lesson.n
    if lesson.linkage == "single":  # outlines would hide the chains that it follows
        pairs = np.array([lesson.gap(link).pair for link in range(n - 1)])
        chains = lesson.plane.xy.T[pairs].reshape(-1, 4)
    for before, step in lesson.pairs():
        k = step.state.clusters
        labels = tree.labels(k)
        sizes = np.bincount(labels)
        shown = labels if step.label == "cut" else np.where(sizes[labels] > 1, labels, -1)
        scene = [view.links(k - 1, n - 1, labels[tree.order])]
        if lesson.linkage == "single":
            group = marks.as_groups(labels[pairs[:, 0]])
            scene.append(marks.segments(chains, group, width=2, span=(k - 1, n - 1)))
        else:
            scene += view.blobs(k)
        legend, newest = [Key(f"{(sizes == 1).sum():,} still alone")] * (1 in sizes), -1
        scene += view.points(shown, k)
        if step.label == "cut":
            scene += [view.links(0, k - 1), *cut_line(lesson, step.state.height)]
            legend = cluster_keys(sizes.tolist())
        elif before.state.clusters == k + 1:
            A, B = tree.branches(k - 1)
            scene += [view.bold_link(k - 1), lesson.ruler.drawn(A, B, lesson.gap(k - 1))]
            scene += [] if view.named else spotlight(lesson, k - 1)
            legend, newest = [*legend, Key("this merge", swatch="line")], int(labels[A[0]])
        if step.label == "merge":
            legend.insert(0, Key(counted(k, "cluster"), swatch="none"))
        if n <= MAX_TABLED:
            scene.append(distance_table(lesson.ruler, tree, k, newest))
        yield scene, legend


def spotlight(lesson: "Agglomerative", link: int) -> list[Mark]:
    """Round both clusters, or only the nearest pair: single linkage's chains can wind far."""
    sides = lesson.view.tree.branches(link)
    rows = np.array(lesson.gap(link).pair) if lesson.linkage == "single" else np.concatenate(sides)
    names = [lesson.ruler.called(s) if len(s) <= 2 else counted(len(s), "point") for s in sides]
    return lesson.view.spotlight(rows, " + ".join(names))


def cut_line(lesson: "Agglomerative", height: float) -> list[Mark]:
    y, right = min(height, 1.1 * lesson.view.top), (lesson.n + lesson.view.right) / 2
    return [
        marks.line([-0.03 * lesson.n, right], [y, y], dashed=True, panel="tree", uid="cut"),
        marks.handles(np.array([[right, y]]), [HANDLE], "the cut", panel="tree"),
    ]


def curve(lesson: "Agglomerative") -> Curve:
    heights = [s.state.height if s.label == "merge" else None for s in lesson.recording.steps]
    return Curve("Height of each merge", [Series("", heights)])
