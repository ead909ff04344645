"""BFR's picture: what is in memory, drawn on the plane and listed beside it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.parts.clusters.bfr_sets import Memory
from algos.parts.clusters.summaries import means, parts, variances
from stepmine.data.table import counted
from stepmine.lessons.clustering.bfr.ledger import HELD, Seen, numbers_held
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.plane import Plane
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panels, Row, Series
from viz.table import Cell, TableRow, table, table_panel
from viz.text import letter, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.bfr.lesson import BFR


IN_FULL = 4  # so many clusters are listed with their sums, and more with N alone
FEATURES = 2  # of each sum
HELD_AS = {  # what a step calls the single points, unless they are the retained set
    "load": "Points in memory",
    "discard": "Points in memory",
    "finish": "Outliers",
    "regroup": "Outliers",
}


class Picture:
    def __init__(self, plane: Plane, radius: float, most_fine: int) -> None:
        self.plane, self.radius, self.most_fine = plane, radius, most_fine
        self.n = plane.xy.shape[1]
        self.drawn = np.arange(self.n)[plane.shown]
        self.dot = marks.point_radius(len(self.drawn) // 3)
        self.ghosts = plane.points(color=theme.FAINT, radius=0.55 * self.dot)

    def panels(self) -> Panels:
        return Row(self.plane.panel(equal=True), table_panel("summary"), shares=(7, 3))

    def scene(self, label: str, seen: Seen) -> tuple[list[Mark], list[Key]]:
        memory, k = seen.memory, len(seen.memory.clusters)
        slots, was = seen.slots[self.drawn], seen.was[self.drawn]
        read = int(self.drawn.searchsorted(memory.read))
        scene = [self.ghosts | {"span": (0, read)}]
        legend = []
        # The test was made against the ellipses as they stood before it.
        scene += self.clusters(seen.before if label == "discard" else memory)
        ended = label in ("finish", "regroup")
        taken = (slots >= 0) & ((was == HELD) | ended)
        if label == "compress":
            scene.append(self.dots(taken, color=theme.GREY))
            legend += [Key("just compressed")] * bool(taken.any())
        elif taken.any():
            names = [f"cluster {name}" for name in letters(k)]
            changed = np.flatnonzero((slots != was)[taken]) if label == "regroup" else np.arange(0)
            scene.append(self.dots(taken, slots, names=names, ringed=changed))
            legend += [Key("changed cluster", swatch="ring")] * bool(len(changed))
        scene += self.minis(memory)
        arrived = self.drawn >= (seen.before.read if memory.chunk > 1 else 0)
        fresh = (slots == HELD) & (arrived if label == "load" else label == "discard")
        alone = (slots == HELD) & ~fresh
        scene.append(self.dots(fresh, color=theme.INK))
        scene.append(self.dots(alone, color=theme.INK, hollow=True))
        if k:
            scene.append(marks.centres(self.plane.project(memory.centroids), letters(k)))
            legend.insert(0, Key("ellipse: discard set", swatch="none"))
        legend += [Key("mini-cluster", swatch="dashed")] * bool(len(memory.minis))
        if alone.any():
            legend.append(Key("outlier" if ended else "retained", swatch="hollow"))
        if fresh.any():
            legend.append(Key("solid, uncoloured: in memory", swatch="none"))
        if k and not ended:
            legend.append(Key("pale: dropped", swatch="none"))
        return [*scene, self.listing(label, memory)], legend

    def dots(self, which: Mask, slots: Ints | None = None, **options: Any) -> Mark:
        plane, group = self.plane, None if slots is None else slots[which]
        x, y, ids = plane.x[which], plane.y[which], plane.ids[which]
        size = self.dot if which.sum() < len(which) / 2 else marks.point_radius(len(which))
        return marks.points(x, y, group, ids=ids, radius=size, **options)

    def outline(self, centre: Floats, spread: Floats, radius: float) -> Floats:
        """An axis-aligned ellipsoid's shadow on the plane; (2, corners)."""
        covariance = self.plane.basis * spread @ self.plane.basis.T
        if self.plane.d == 1:
            covariance[1, 1] = (1.4 / radius) ** 2
        return shapes.ellipse(self.plane.project(centre), covariance, radius)

    def clusters(self, memory: Memory) -> list[Mark]:
        outlines = (
            self.outline(centre, spread, self.radius)
            for centre, spread in zip(memory.centroids, memory.spreads, strict=True)
        )
        return [
            marks.line(x, y, theme.colour(j), width=2.5, fill=0.12, uid=f"ellipse{j}")
            for j, (x, y) in enumerate(outlines)
        ]

    def minis(self, memory: Memory) -> list[Mark]:
        if not len(memory.minis):
            return []
        centres = means(memory.minis) + memory.origin
        least = 5e-4 * float(np.ptp(self.plane.ranges[0])) ** 2 / 4  # so that each can be seen
        gap = np.full((2, 1), np.nan)
        outlines = [
            np.hstack([self.outline(centre, np.maximum(spread, least), 2)[:, ::3], gap])
            for centre, spread in zip(centres, variances(memory.minis), strict=True)
        ]
        x, y = np.hstack(outlines)
        sizes = [f"{int(size):,}" for size in memory.minis[:, 0]]
        across, up = self.plane.project(centres).T
        return [marks.line(x, y, width=1.6, dashed=True), marks.labels(across, up, sizes, size=12)]

    def listing(self, label: str, memory: Memory) -> Mark:
        read = Cell(f"{memory.read:,} of {self.n:,}", bar=memory.read / self.n, tint=0)
        rows = [section("File", read), *discard_set(memory)]
        groups, points = len(memory.minis), int(memory.minis[:, 0].sum())
        packed = f"{counted(points, 'point')} in {counted(groups, 'group')}"
        rows.append(section("Compression set", packed if groups else "empty"))
        held = HELD_AS.get(label, "Retained set")
        rows.append(section(held, counted(len(memory.points), "point")))
        if len(memory.fine):
            fine = f"{len(memory.fine):,} of at most {self.most_fine:,}"
            rows.append(section("Fine summaries", fine))
        return table([], rows, panel="summary")


def section(title: str, contents: Cell | str) -> TableRow:
    return TableRow([Cell(title, strong=True), contents], rule=True)


def discard_set(memory: Memory) -> list[TableRow]:
    N, SUM, SUMSQ = parts(memory.clusters)
    rows = [section("Discard set", "" if len(N) else "empty")]
    for j in range(len(N)):
        rows.append(TableRow([Cell(letter(j), group=j), f"N = {int(N[j, 0]):,}"]))
        if len(N) <= IN_FULL:
            rows.append(TableRow([Cell("SUM", muted=True), brief(SUM[j])]))
            rows.append(TableRow([Cell("SUMSQ", muted=True), brief(SUMSQ[j])]))
    return rows


def brief(values: Floats) -> str:
    """The start of a vector."""
    texts = [num(value, 3) for value in values[:FEATURES].tolist()]
    return ", ".join(texts + ["…"] * (len(values) > FEATURES))


def curve(lesson: "BFR") -> Curve:
    memories = [step.state.memory for step in lesson.recording.steps]
    sets = [numbers_held(memory) for memory in memories]
    series = [Series("in memory", sets)]
    if lesson.params["regroup"]:
        both = [held + memory.fine.size for held, memory in zip(sets, memories, strict=True)]
        series = [Series("sets", sets), Series("with fine summaries", both, theme.colour(1))]
    read = Series("read", [memory.read * lesson.d for memory in memories], theme.MUTED, True)
    return Curve("Numbers held", [*series, read])
