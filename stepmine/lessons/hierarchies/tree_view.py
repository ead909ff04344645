"""The dendrogram and the clusters' outlines, as both hierarchy lessons draw them."""

from dataclasses import replace

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.clusters.dendrogram import Dendrogram
from stepmine.lessons.kit.cluster_keys import hover_names
from stepmine.lessons.kit.plane import LABELLED, MAX_NAMED, Plane
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Panel, Panels, Row
from viz.text import round_ticks

MAX_OUTLINED, MAX_BESIDE = 40, 60
COMPASS = shapes.circle(40)


class TreeView:
    """The points, and their tree, which has leaf p between p and p + 1."""

    def __init__(self, plane: Plane, tree: Dendrogram, top: float) -> None:
        self.plane, self.tree, self.n, self.top = plane, tree, len(tree.order), top or 1.0
        start, middle, end = tree.bounds.T
        own, left, right = tree.heights.T
        a, b = (start + middle) / 2, (middle + end) / 2
        sides = [[a, left, a, own], [a, own, b, own], [b, right, b, own]]
        self.ends = np.array(sides).transpose(2, 0, 1).reshape(-1, 4)  # three segments a link
        self.feet = np.column_stack([start, start, middle]).ravel()  # a leaf under each
        self.leaf_x = tree.order.argsort() + 0.5
        self.floor, self.named = np.zeros(self.n), self.n <= LABELLED
        self.beside = LABELLED < self.n <= MAX_BESIDE
        self.right = (1.14 if self.beside else 1.06) * self.n  # leaves room for a handle
        self.outlines: dict[tuple[int, int], Floats] = {}
        self.names = plane.row_labels()
        self.under = 0.0  # the room for the leaves' names, as a share of the tree's height
        if self.n <= (MAX_NAMED if plane.data.table.label else LABELLED):
            self.under = 0.2 if max(map(len, plane.names)) <= 3 else 0.6
            room = (1, self.under * self.top)
            self.names.append(
                marks.names(
                    self.leaf_x,
                    self.floor,
                    plane.names,
                    position="bottom center",
                    gap=8,
                    room=room,
                    panel="tree",
                )
            )

    def panels(self, title: str, table: Panel | None = None, captioned: bool = False) -> Panels:
        """The points above the tree, or beside it if its leaves fit in half the width."""
        low = -(self.under or (0.04 if self.beside else 0.08))
        across, up = (-0.03 * self.n, self.right), (low * self.top, 1.14 * self.top)
        points = self.plane.panel(equal=True)
        heights = round_ticks(0, up[1]) if self.under else {}  # none beside the names
        tree = Panel(across, up, y_title=title, name="tree", ticks="y", y_names=heights)
        x, y = (np.array(self.plane.ranges) + np.outer(self.margin(), [-0.5, 0.5])).tolist()
        y[1] += 0.1 * (y[1] - y[0]) * captioned
        points = replace(points, x=tuple(x), y=tuple(y))
        if self.beside:
            return Row(points, tree)
        return Column(Row(points, table, shares=(5, 6)) if table else points, tree, shares=(2, 1))

    def margin(self) -> Floats:
        """How far an outline stands off its points, across and up."""
        spans: Floats = np.ptp(self.plane.ranges, axis=1)
        spans = spans if self.plane.d == 1 else np.full(2, spans.max())
        return spans * (0.06 if self.named else 0.032)

    def points(self, labels: Ints, k: int) -> list[Mark]:
        """Each row in the plane, and as a leaf."""
        group, ids = marks.as_groups(labels), self.plane.ids
        names = hover_names(k, MAX_OUTLINED)
        dot = marks.point_radius(self.n) * (1 if self.named else 0.8)
        radius = float(np.clip((120 if self.beside else 230) / self.n, 1.5, 6))
        return [
            marks.points(self.plane.x, self.plane.y, group, radius=dot, ids=ids, names=names),
            marks.points(self.leaf_x, self.floor, group, radius=radius, ids=ids, panel="tree"),
            *self.names,
        ]

    def links(self, first: int, last: int, leaf_labels: Ints | None = None) -> Mark:
        """Links `first` up to `last`, in the colours of the leaves under them or else in grey."""
        return marks.segments(
            self.ends,
            None if leaf_labels is None else marks.as_groups(leaf_labels[self.feet]),
            color=theme.MUTED,
            width=2 if len(self.ends) < 500 else 1.2,
            span=(3 * first, 3 * last),
            panel="tree",
        )

    def bold_link(self, link: int, color: str = theme.INK) -> Mark:
        return marks.segments(
            self.ends[3 * link : 3 * link + 3], color=color, width=3.5, panel="tree"
        )

    def runs(self, k: int) -> list[tuple[int, int]]:
        """The leaves of each of the top k clusters, from its first to past its last."""
        starts = self.tree.starts(k)
        ends = starts + np.bincount(self.tree.leaf_labels(k))
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def outline(self, start: int, end: int) -> Floats:
        """A rounded convex outline of these leaves' points."""
        if (start, end) not in self.outlines:
            self.outlines[start, end] = self.around(self.tree.order[start:end], self.margin())
        return self.outlines[start, end]

    def around(self, rows: Ints, margin: Floats) -> Floats:
        xy = self.plane.xy[:, rows]
        outline: Floats = xy.T[(COMPASS / margin @ xy).argmax(axis=1)] + COMPASS * margin
        return outline

    def spotlight(self, rows: Ints, text: str) -> list[Mark]:
        """A captioned loop round these rows, since an early merge is only a few pixels long."""
        x, y = self.around(rows, 1.5 * self.margin()).T
        (left, right), middle = self.plane.ranges[0], (x.min() + x.max()) / 2
        third = int(np.clip(3 * (middle - left) / (right - left), 0, 2))
        at, side = ((x.min(), "right"), (middle, "center"), (x.max(), "left"))[third]
        top = max(self.plane.ranges[1][1] + self.margin()[1] / 2, y.max())
        return [
            marks.line(x, y, width=2),
            marks.line([x[y.argmax()]] * 2, [y.max(), top], theme.MUTED, width=1),
            marks.labels([at], [top], [text], size=14, position=f"top {side}", clip=False),
        ]

    def blobs(self, k: int) -> list[Mark]:
        runs = enumerate(self.runs(k) if k <= MAX_OUTLINED else [])
        blobs = {j: self.outline(start, end) for j, (start, end) in runs if end - start > 1}
        return [marks.areas(list(blobs.values()), list(blobs), opacity=0.16)]

    def rim(self, start: int, end: int, dashed: bool = False) -> Mark:
        x, y = self.outline(start, end).T
        return marks.line(x, y, width=1.5, dashed=dashed)

    def followed(self, i: int) -> list[Mark]:
        leaf = shapes.rings([self.leaf_x[i]], [0], radius=8, panel="tree")
        return [self.plane.ring(i), leaf]
