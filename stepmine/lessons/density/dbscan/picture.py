"""DBSCAN: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Ints
from algos.dbscan import Clusters, Wave
from stepmine.data.table import counted
from stepmine.lessons.density.discs import disc, rims
from stepmine.lessons.kit.cluster_keys import cluster_keys, hover_names
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Scene
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panel, Panels, Row, Series
from viz.text import num, percent

if TYPE_CHECKING:
    from stepmine.lessons.density.dbscan.lesson import DBSCAN

MAX_DISCS, MAX_CROSSES, MAX_LINKED, MAX_PLOTTED = 24, 600, 5000, 400
SORTED = "k-distance"  # the second panel


class Reach:
    """Points are sorted as they joined, so that each step only draws a longer span of them."""

    def __init__(self, plane: Plane, result: Clusters) -> None:
        self.plane, self.result = plane, result
        self.noise = np.flatnonzero(result.labels < 0)
        rows = np.concatenate([result.order, self.noise])
        is_core = result.core[rows]
        self.cores_among = np.concatenate([[0], is_core.cumsum()])  # the first so many rows
        self.core, self.other = self.cloud(rows[is_core], False), self.cloud(rows[~is_core], True)
        self.links = []
        if len(rows) <= MAX_LINKED:
            ends = np.hstack([plane.xy.T[result.via[result.order]], plane.xy.T[result.order]])
            group = marks.as_groups(result.labels[result.order])
            self.links = [marks.segments(ends, group, width=1.2, uid="links")]

    def cloud(self, rows: Ints, hollow: bool) -> tuple[Mark, Mark]:
        """The same points in their clusters' colours, and in grey."""
        plane, labels = self.plane, self.result.labels
        grey = marks.points(
            *plane.xy[:, rows],
            radius=marks.point_radius(len(labels)),
            hollow=hollow,
            ids=plane.ids[rows],
        )
        names = hover_names(int(labels.max()) + 1, marks.STYLES)
        return grey | {"group": marks.as_groups(labels[rows])} | (
            {"names": names} if names else {}
        ), grey

    def points(self, claimed: int) -> list[Mark]:
        cores = int(self.cores_among[claimed])
        scene = [link | {"span": (0, claimed)} for link in self.links]
        for (coloured, grey), done in ((self.core, cores), (self.other, claimed - cores)):
            scene += [grey | {"span": (done, len(grey["x"]))}, coloured | {"span": (0, done)}]
        return scene

    def discs(self, rows: Ints, cluster: int) -> list[Mark]:
        some = rows[:: max(1, -(-len(rows) // MAX_DISCS))]
        outlines = [disc(self.plane, self.plane.xy[:, i], self.result.eps) for i in some]
        if len(outlines) == 1:
            filled = marks.areas(outlines, [cluster], opacity=0.25)
            return [filled, rims(outlines, theme.INK, 1.5)]
        opacity = 0.25 / max(len(some), 1) ** 0.55  # they overlap, and must not hide the points
        return [marks.areas(outlines, [cluster] * len(some), opacity=opacity)]

    def frontier(self, state: Wave) -> Ints:
        return state.joined[self.result.core[state.joined]]

    def outlined(self, rows: Ints, cluster: int) -> Mark:
        """The new frontier, ringed."""
        some = rows[:: max(1, -(-len(rows) // MAX_CROSSES))]
        return marks.points(
            self.plane.xy[0, some],
            self.plane.xy[1, some],
            marks.as_groups(np.full(len(some), cluster)),
            radius=max(2.5, marks.point_radius(len(self.result.labels))),
            ringed=np.arange(len(some)),
        )

    def with_crosses(self) -> list[Mark]:
        """The last picture. Under each cross is a dot, so that it can be clicked."""
        *clustered, noise, border = self.points(len(self.result.order))
        x, y = self.plane.xy[:, self.noise]
        crosses = marks.crosses(x, y, 4 + 1.5 * noise["radius"])
        return [*clustered, border, noise | {"radius": 0.5}, crosses]


def ceiling(result: Clusters) -> float:
    """The top of the k-distance plot: far outliers and a huge ε must not flatten it."""
    known = result.k_distance[np.isfinite(result.k_distance)]
    if not known.any():
        return 1.3 * result.eps
    usual = float(np.quantile(known, 0.9)) or float(known.max())
    return 1.1 * min(max(float(known.max()), 1.15 * result.eps), 4 * usual)


def k_distance_plot(lesson: "DBSCAN") -> tuple[list[Mark], list[Mark]]:
    """The sorted k-distances, and the line at ε with the core points shaded under it."""
    result, plane = lesson.recording.result, lesson.plane
    n, top, cores = len(result.labels), ceiling(result), int(result.core.sum())
    places = np.union1d(np.linspace(0, n - 1, MAX_PLOTTED).astype(int), [max(cores - 1, 0)])
    rows = result.k_distance.argsort(kind="stable")[places]
    heights = np.minimum(result.k_distance[rows], top)
    tips = [
        f"{plane.row(i)}\nk-distance: {num(far) if np.isfinite(far) else 'none'}\n"
        f"{percent((place + 1) / n)} of the way along"
        for place, i, far in zip(
            places.tolist(), rows.tolist(), result.k_distance[rows], strict=True
        )
    ]
    dots = marks.points(
        places + 1,
        heights,
        radius=2.5,
        color=theme.ACCENT,
        ids=plane.ids[rows],
        tips=tips,
        panel=SORTED,
    )
    under = np.vstack([[1, 0], np.column_stack([places + 1, heights])[places < cores]])
    level = min(result.eps, top)
    text = f" ε = {num(result.eps)}" + (", above this plot" if result.eps > top else "")
    lift, side = (-0.01, "bottom right") if level > 0.85 * top else (0.01, "top right")
    return [dots] * (lesson.k <= n), [
        marks.areas([np.vstack([under, [max(cores, 1), 0]])], [-1], opacity=0.3, panel=SORTED),
        marks.line([0, n + 1], [level, level], dashed=True, panel=SORTED),
        marks.labels([1], [level + lift * top], [text], size=14, position=side, panel=SORTED),
    ]


def panels(lesson: "DBSCAN") -> Panels:
    across, up = (-0.02 * lesson.n, 1.03 * lesson.n), (0, ceiling(lesson.recording.result))
    beside = Panel(across, up, "points, sorted", "k-distance", name=SORTED)
    return Row(lesson.plane.panel(equal=True), beside, shares=(2, 1))


def scenes(lesson: "DBSCAN") -> Iterator[Scene]:
    plane, result = lesson.plane, lesson.recording.result
    reach, row_labels = Reach(plane, result), plane.row_labels()
    plot, level = k_distance_plot(lesson)
    sizes = np.bincount(result.labels[result.order]).tolist()
    for step in lesson.recording.steps:
        state, j = step.state, step.state.cluster
        keys = cluster_keys([*sizes[:j], state.size] if j >= 0 else [], 4)
        legend = [*keys, Key("core"), Key("not core", swatch="hollow")]
        scene = [*level, *reach.points(state.claimed)]
        if step.label == "measure":
            i = lesson.typical()
            scene, legend = [plane.points()], [Key(counted(lesson.n, "point"))]
            if lesson.k <= lesson.n:
                rim = disc(plane, plane.xy[:, i], result.k_distance[i])
                scene += [
                    rims([rim], theme.ACCENT, 2.5),
                    marks.points(*plane.xy[:, [i]], color=theme.ACCENT),
                ]
        elif step.label == "core":
            scene = reach.discs(np.array([lesson.typical()]), -1) + scene
        elif step.label == "noise":
            if crosses := len(reach.noise) <= MAX_CROSSES:
                scene = [*level, *reach.with_crosses()]
            noise = f"{'× ' * crosses}noise {len(reach.noise):,}"
            legend = [*cluster_keys(sizes, 4), Key("border", 0, "hollow")] if sizes else []
            legend.append(Key(noise, swatch="none" if crosses else "hollow"))
        else:
            around = state.joined if step.label == "seed" else state.searched
            scene = [*reach.discs(around, j), *scene, reach.outlined(reach.frontier(state), j)]
            legend.append(Key("next frontier", swatch="ring"))
        scene += [*plot, *row_labels]
        yield scene, legend


def curve(lesson: "DBSCAN") -> Curve:
    claimed = [step.state.claimed for step in lesson.recording.steps]
    return Curve("Points in a cluster", [Series("", claimed)])
