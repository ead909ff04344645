"""Co-clustering's picture: p and q sorted into blocks, the compressed table, the top columns."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.random import Generator

from algos import Step
from algos.coclustering import CoClustering, lift
from algos.core.arrays import Floats, Ints
from stepmine.lessons.lesson import Scene
from stepmine.lessons.matrices.coclustering.arithmetic import (
    MOVES,
    NAMED,
    Counted,
    changed,
    cluster_name,
    is_one_way,
)
from viz import marks, shapes, theme
from viz.marks import MAIN, Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, table, table_panel
from viz.text import fixed, letter, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.matrices.coclustering.lesson import Coclustering


EXACT, BINS = 150, 100  # more rows or columns than the first are pooled into the second
MAX_DOTS = 1500
LEVELS = 32
TOPICS = 7
WIDTH, HEIGHT = 255, 260  # of a matrix on a laptop, in pixels
P, Q, TABLE, WORDS = MAIN, "q", "compressed", "words"  # the panels


class Axis(NamedTuple):
    """Where the rows, or the columns, lie at one step."""

    at: Floats  # each item's middle, from 0 to 1
    cell: Ints  # each item's cell of the drawn grid
    first: Ints  # each cell's first item
    clusters: Ints  # in the order drawn
    edges: Floats  # of the clusters


class Blocks:
    def __init__(self, counted: Counted, rng: Generator) -> None:
        self.counted, p = counted, counted.joint.p[0]
        self.shape = n, m = p.shape
        self.cells = tuple(size if size <= EXACT else BINS for size in self.shape)
        self.x, self.y = np.repeat(np.arange(n), np.diff(p.indptr)), p.indices
        self.written = n <= 10 and m <= 7
        self.dotted = not self.written and self.cells == self.shape and p.nnz <= MAX_DOTS
        # Files often come sorted by class, which would show the blocks before they are found.
        self.base = [
            np.arange(size) if size <= most else rng.permutation(size)
            for size, most in zip(self.shape, NAMED, strict=True)
        ]
        longest = min(max(map(len, counted.names[1])), 9)
        self.tiers = min(int(longest * 7 * m / WIDTH) + 1, 3) if m <= NAMED[1] else 0
        self.row_tiers = 2 if 14 < n <= NAMED[0] else 1
        self.indent = 0.03 * min(max(map(len, counted.names[0])), 7) * (n <= NAMED[0])
        self.tints = theme.tints(8, tuple(np.linspace(0, 0.62 if self.written else 1, LEVELS)))
        self.sizes = np.rint(32 * np.sqrt(p.data / p.data.max())).astype(np.uint8)

    def panels(self, sweeping: bool) -> Panels:
        """p has margins for names on both sides, and is given room to come out as wide as q."""
        x, y = (-0.06 - self.indent * self.row_tiers, 1.1), (1.075, -0.05 - 0.052 * self.tiers)
        bare = partial(Panel, ticks="")
        words = table_panel(WORDS, "Top columns")
        if sweeping:
            title = "By number of column clusters"
            words = bare((-0.22, 1.07), (-0.2, 1.08), title=title, name=WORDS)
        p = bare(x, y, title="p(x, y): the data")
        q = bare((-0.01, 1.01), y, title="q(x, y): rebuilt from the clusters", name=Q)
        compressed = bare((-0.11, 1.01), (1.19, -0.01), title="Compressed table", name=TABLE)
        upper = Row(p, q, shares=(x[1] - x[0], 1.02))
        return Column(upper, Row(compressed, words, shares=(3, 4)), shares=(7, 3))

    def axes(self, state: CoClustering, final: CoClustering) -> tuple[Axis, Axis]:
        """Many column clusters are drawn by the row cluster that favours them in `final`."""
        rows, columns = (np.arange(size) for size in state.table.shape)
        if len(columns) > 4 or self.shape[1] > NAMED[1] or is_one_way(state):
            ratio = lift(final.table)
            columns = np.lexsort((-ratio.max(axis=0), ratio.argmax(axis=0)))
        return self.axis(0, state.labels[0], rows), self.axis(1, state.labels[1], columns)

    def axis(self, side: int, labels: Ints, clusters: Ints) -> Axis:
        size, cells, base = self.shape[side], self.cells[side], self.base[side]
        order = base[clusters.argsort()[labels[base]].argsort(kind="stable")]
        place = np.empty(size, int)
        place[order] = np.arange(size)
        first = order[-(-np.arange(cells) * size // cells)]
        ends = np.bincount(labels, minlength=len(clusters))[clusters].cumsum()
        edges = np.concatenate([[0], ends / size])
        return Axis((place + 0.5) / size, place * cells // size, first, clusters, edges)

    def pooled(self, state: CoClustering, rows: Axis, columns: Axis) -> tuple[Floats, Floats]:
        """The mean of p, and of q, in each cell of the drawn grid."""
        joint, (high, wide) = self.counted.joint, self.cells
        p = np.bincount(
            rows.cell[self.x] * wide + columns.cell[self.y], joint.p[0].data, high * wide
        )
        k = len(state.table)
        left = np.bincount(rows.cell * k + state.labels[0], joint.marginal[0], high * k)
        prototypes = lift(state.table)[:, state.labels[1]] * joint.marginal[1]
        right = np.array([np.bincount(columns.cell, one, wide) for one in prototypes])
        area = np.outer(np.bincount(rows.cell), np.bincount(columns.cell))
        return p.reshape(high, wide) / area, left.reshape(high, k) @ right / area

    def darkest(self, result: CoClustering) -> float:
        """The value drawn in full colour. A few very large cells must not bleach the rest."""
        p = self.pooled(result, *self.axes(result, result))[self.dotted]  # dots take no shade
        return float(p.max() if self.written else np.quantile(p[p > 0], 0.9))

    def scene(
        self, state: CoClustering, final: CoClustering, darkest: float, moving: bool
    ) -> list[Mark]:
        rows, columns = axes = self.axes(state, final)
        p, q = self.pooled(state, rows, columns)
        groups, ids = state.labels[0][rows.first], self.counted.ids[0][rows.first]
        scene = [
            self.shaded(p * (not self.dotted) / darkest, groups, P, ids),
            self.shaded(q / darkest, groups, Q, ids),
            *self.borders(state, rows, columns),
        ]
        if self.dotted:
            radius = np.clip(min(HEIGHT / self.shape[0], WIDTH / self.shape[1]) * 0.52, 2.8, 11)
            x, y, group = columns.at[self.y], rows.at[self.x], state.labels[0][self.x]
            scene.append(marks.points(x, y, group, radius=radius, size=self.sizes, uid="counts"))
        if self.written:
            x, y = np.tile(columns.at, self.shape[0]), np.repeat(rows.at, self.shape[1])
            for panel, grid in ((P, p), (Q, q)):
                texts = [share_text(value) for value in grid[rows.cell][:, columns.cell].ravel()]
                scene.append(marks.labels(x, y, texts, size=14, panel=panel, uid=f"cells{panel}"))
        for side, axis in enumerate(axes):
            moved = changed(state) if moving and side == state.side else None
            scene += self.margin(state, side, axis, moved)
        return scene + self.compressed(state, columns)

    def shaded(self, shares: Floats, groups: Ints, panel: str, ids: Ints | None = None) -> Mark:
        levels = np.rint(np.minimum(shares, 1) * (LEVELS - 1)) + groups[:, None] % 8 * LEVELS
        return marks.field(levels, (0, 1), (0, 1), self.tints, ids=ids, panel=panel)

    def borders(self, state: CoClustering, rows: Axis, columns: Axis) -> list[Mark]:
        """Lines round the blocks, and each cluster's name where there is room."""
        cuts = np.array([0, 1]) if is_one_way(state) else columns.edges
        ends = np.array([(0, y, 1, y) for y in rows.edges] + [(x, 0, x, 1) for x in cuts])
        width, scene = 1.5 if len(ends) < 16 else 0.7, []
        for panel in (P, Q):
            scene.append(marks.segments(ends, width=width, panel=panel, uid=f"borders{panel}"))
        for side, axis in enumerate((rows, columns)[: 1 if is_one_way(state) else 2]):
            roomy = np.diff(axis.edges) >= (0.055 if len(axis.clusters) > 9 else 0.03)
            at = ((axis.edges[1:] + axis.edges[:-1]) / 2)[roomy]
            names = [cluster_name(side, j) for j in axis.clusters[roomy]]
            x, y = (at, np.full(len(at), 1.035)) if side else (np.full(len(at), 1.055), at)
            for panel in (P, Q)[: side + 1]:
                scene.append(marks.labels(x, y, names, size=15 - 2 * side, clip=False, panel=panel))
        return scene

    def margin(
        self, state: CoClustering, side: int, axis: Axis, moved: marks.Array | None
    ) -> list[Mark]:
        """A marker to click for each row or column, and its name if there are few."""
        size, names = self.shape[side], self.counted.names[side]
        shown = np.arange(size) if size <= EXACT else axis.first
        place = axis.at[shown], np.full(len(shown), -0.024)
        x, y = place if side else place[::-1]
        dots = marks.points(
            x,
            y,
            None if side else state.labels[0][shown],
            radius=4.2 if size <= 30 else 2.4,
            ringed=None if moved is None else np.flatnonzero(moved[shown]),
            ids=self.counted.ids[side][shown],
            tips=[self.counted.called(side, i) for i in shown.tolist()],
            uid=f"margin{side}" if size <= EXACT else None,
        )
        if size > NAMED[side]:
            return [dots]
        if side:
            y = -0.072 - 0.052 * (axis.cell % self.tiers)
        else:
            x = x - 0.026 - self.indent * (axis.cell % self.row_tiers)
        written = marks.names(
            x,
            y,
            names,
            color=[theme.INK if m else theme.MUTED for m in moved]
            if moved is not None
            else theme.MUTED,
            size=13 if size <= 12 else 12,
            position="middle center" if side else "middle left",
            clip=False,
            uid=f"names{side}",
        )
        return [dots, written]

    def compressed(self, state: CoClustering, columns: Axis) -> list[Mark]:
        table = state.table[:, columns.clusters]
        k, width = table.shape
        if width > 200:  # one-way on a wide table
            table = np.add.reduceat(table, np.arange(BINS) * width // BINS, axis=1)
        x, y = (np.arange(width) + 0.5) / width, (np.arange(k) + 0.5) / k
        numbered = k <= 6 and width <= 5
        strength = 0.62 if numbered and not self.written else 1
        scene = [self.shaded(strength * table / table.max(), np.arange(k), TABLE)]
        if numbered:
            texts = [share_text(value) for value in table.ravel()]
            scene.append(marks.labels(np.tile(x, k), y.repeat(width), texts, size=14, panel=TABLE))
        if k <= 9:
            names = [letter(j) for j in range(k)]
            scene.append(marks.labels(np.full(k, -0.06), y, names, clip=False, panel=TABLE))
        if width <= 12:
            names = [cluster_name(1, j) for j in columns.clusters]
            scene.append(marks.labels(x, np.full(width, 1.1), names, clip=False, panel=TABLE))
        return [*scene, shapes.frames((0, 1), (0, 1), color=theme.MUTED, panel=TABLE)]

    def top_columns(self, state: CoClustering) -> list[Mark]:
        rows = [
            [Cell(topic.name, group=topic.row_cluster), Cell(", ".join(topic.columns) or "–")]
            for topic in self.counted.topics(state, TOPICS, 6)
        ]
        return [table([], rows, align="l", panel=WORDS)]

    def outlined(self, state: CoClustering, final: CoClustering, side: int, i: int) -> list[Mark]:
        """A frame round one row or column, in p and in q."""
        middle, half = self.axes(state, final)[side].at[i], max(0.5 / self.shape[side], 0.006)
        band = (middle - half, middle + half)
        x, y = (band, (0, 1)) if side else ((0, 1), band)
        colour, width = theme.colour(5), 3 if self.shape[side] <= 30 else 1.5
        return [
            shapes.frames(x, y, color=colour, width=width, panel=panel, uid=f"followed{panel}")
            for panel in (P, Q)
        ]

    def notes(self) -> list[str]:
        if self.cells == self.shape:
            return []
        rows, columns = (num(a / b, 2) for a, b in zip(self.shape, self.cells, strict=True))
        return [f"Each drawn cell is the mean of about {rows} × {columns} cells of the table."]


def share_text(share: float) -> str:
    """.054 for 0.054, so that it fits a cell."""
    text = fixed(share, 3)
    return "≈0" if share and text == "0" else text.removeprefix("0") or "0"


def panels(lesson: "Coclustering") -> Panels:
    return lesson.blocks.panels(lesson.params["sweep"])


def scenes(lesson: "Coclustering") -> Iterator[Scene]:
    darkest = lesson.blocks.darkest(lesson.recording.result)
    for step, final in zip(lesson.recording.steps, lesson.finals, strict=True):
        state, moving = step.state, step.label in (*MOVES, "refill")
        scene = lesson.blocks.scene(state, final, darkest, moving)
        scene += swept(lesson, step) if lesson.params["sweep"] else lesson.blocks.top_columns(state)
        sizes = np.bincount(state.labels[0], minlength=len(state.table))
        legend = [Key(f"{letter(j)} {size:,}", j) for j, size in enumerate(sizes[:8])]
        legend += [Key("moved", swatch="ring")] * moving
        if lesson.params["sweep"]:
            legend.append(Key("share of information lost", swatch="line"))
            legend += [Key("precision", swatch="dashed")] * (lesson.precision(state) is not None)
        yield scene, legend


def swept(lesson: "Coclustering", upto: Step[CoClustering]) -> list[Mark]:
    steps = [step for step in lesson.recording.steps if step.label == "sweep"]
    x = np.linspace(0, 1, len(steps))
    sizes = ["all" if is_one_way(s.state) else str(s.state.table.shape[1]) for s in steps]
    scene = [marks.labels(x, np.full(len(x), -0.11), sizes, panel=WORDS)]
    shares = [0, 0.5, 1]
    rules = np.array([(-0.04, share, 1.04, share) for share in shares])
    scene.append(marks.segments(rules, color=theme.FAINT, panel=WORDS))
    ticks = list(map(percent, shares))
    scene.append(marks.labels([-0.13] * 3, shares, ticks, color=theme.MUTED, panel=WORDS))
    done = [step.state for step in steps if step.number <= upto.number]
    for measure, dashed in ((lesson.lost, False), (lesson.precision, True)):
        values = [value for value in map(measure, done) if value is not None]
        at, colour = x[: len(values)], theme.INK if dashed else theme.ACCENT
        scene.append(marks.line(at, values, colour, width=2.5, dashed=dashed, panel=WORDS))
        scene.append(marks.points(at, values, radius=4, color=colour, panel=WORDS))
    return scene


def curve(lesson: "Coclustering") -> Curve:
    states = [step.state for step in lesson.recording.steps]
    return Curve("Loss in mutual information, bits", [Series("", [s.loss for s in states])])
