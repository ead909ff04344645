"""The picture of the search lesson: each method's centroids on its own copy of the points."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.kmeans import improves
from algos.kmeans_search import METHODS, Search, Trial, soft_shares
from algos.parts.clusters.partitions import SEARCH_ROWS
from algos.parts.numbers.distances import distances, nearest
from stepmine.lessons.clustering.centroids import small_centres
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import MAIN, Mark
from viz.scene import Column, Curve, Key, Panels, Row, Series
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.kmeans_search.lesson import KMeansSearch


def named_in(trial: Trial) -> list[int]:
    """The centroids that this step splits or merges."""
    if trial.split is None:
        return []
    return sorted({trial.split, *(trial.merged or [trial.number])})


class Boards:
    def __init__(self, plane: Plane, methods: list[str]) -> None:
        self.plane, self.methods, self.alone = plane, methods, len(methods) == 1
        self.places = [MAIN, *methods[1:]]  # each method's panel
        self.X = plane.data.X[plane.shown]
        self.radius = marks.point_radius(len(self.X)) * (1 if self.alone else 0.6)
        self.grey = plane.points(radius=self.radius)
        self.drawn: dict[tuple[str, bytes], list[Mark]] = {}
        low, high = plane.ranges[1]
        if plane.d > 1:  # flat data gets height, so that the caption clears it
            extra = max(0, 0.3 * float(np.ptp(plane.ranges[0])) - (high - low)) / 2
            low, high = low - extra, high + extra
        self.caption_at = sum(plane.ranges[0]) / 2, high + 0.03 * (high - low)
        self.y_range = low, high + 0.12 * (high - low)

    def panels(self) -> Panels:
        whole = replace(self.plane.panel(equal=True), y=self.y_range)
        if self.alone:
            return whole
        bare = replace(whole, x_title="", y_title="")
        boards = [
            replace(bare, title=METHODS[method], name=name, same_as=MAIN * (name != MAIN))
            for method, name in zip(self.methods, self.places, strict=True)
        ]
        return Column(Row(*boards[:2]), Row(*boards[2:]))

    def scene(self, step: Step[Trial], first: Trial, result: Search) -> list[Mark]:
        """Methods that are done show their best. Once one starts, those to come are grey."""
        trial, scene = step.state, []
        turn = {"local": 0, "best": len(self.methods) + 1}.get(step.label)
        turn = self.places.index(self.panel_of(trial)) + 1 if turn is None else turn
        for place, (panel, name) in enumerate(zip(self.places, self.methods, strict=True), 1):
            if place == turn:
                scene += self.working(trial, panel)
                continue
            if 0 < turn < place:
                scene += [self.grey | {"panel": panel}, self.caption("to come", theme.MUTED, panel)]
                continue
            shown = result.found[name] if place < turn else first
            what = "its best" if place < turn else "first run"
            if best := step.label == "best" and not improves(trial.error, shown.error):
                what = "best found"
            if step.label == "best" and panel == self.panel_of(trial):
                shown, best = trial, True
                what = "best found" if trial.method else "first run, unbeaten"
            text = f"{what}: SSE {num(shown.error, 5)}"
            scene += self.board(shown.centroids, panel)
            scene.append(self.caption(text, theme.ACCENT if best else theme.MUTED, panel))
        return scene

    def panel_of(self, trial: Trial) -> str:
        return self.places[self.methods.index(trial.method)] if trial.method else MAIN

    def board(self, centroids: Floats, panel: str) -> list[Mark]:
        key = panel, centroids.tobytes()
        if key not in self.drawn:
            labels, _ = nearest(distances(centroids, self.X, "squared"))
            cloud = self.grey | {"group": marks.as_groups(labels), "panel": panel}
            scale = 1 if self.alone else 0.68 if len(centroids) <= 12 else 0.75
            self.drawn[key] = [cloud, small_centres(self.plane.project(centroids), scale, panel)]
        return self.drawn[key]

    def caption(self, text: str, color: str, panel: str) -> Mark:
        x, y = self.caption_at
        return marks.labels([x], [y], [text], color=color, size=15, panel=panel)

    def working(self, trial: Trial, panel: str) -> list[Mark]:
        cloud, centres = self.board(trial.centroids, panel)
        text, extra = f"SSE {num(trial.error, 5)}", []
        if trial.masses is not None:
            shares = soft_shares(self.X, trial.centroids, trial.masses, trial.temperature)
            cloud = cloud | {"rgb": (theme.palette(len(shares)).T @ shares).astype(np.uint8)}
            text = f"temperature {num(trial.temperature, 3)}"
        if trial.population is not None:
            x, y = self.plane.project(np.concatenate(trial.population[1:])).T
            extra.append(shapes.rings(x, y, radius=5, panel=panel))
        if trial.merged is not None and trial.left is not None:
            ends = self.plane.project(np.array([trial.left, trial.centroids[trial.merged[1]]]))
            extra.append(marks.segments(ends.ravel(), width=2.5, dashed=True, panel=panel))
        if named := named_in(trial):
            x, y = self.plane.project(trial.centroids[named]).T
            radius = 24 if self.alone else 17
            extra.append(shapes.rings(x, y, radius=radius, panel=panel))
        return [cloud, *extra, centres, self.caption("▶ " + text, theme.INK, panel)]

    def pointing(self, i: int, trial: Trial, own: int) -> list[Mark]:
        ends = self.plane.project(trial.centroids[[own]])
        return [mark | {"panel": self.panel_of(trial)} for mark in self.plane.rays(i, ends, 0)]


def scenes(lesson: "KMeansSearch") -> Iterator[Scene]:
    result = lesson.recording.result
    legend = [Key(f"One run of k-means: SSE {num(result.local, 5)}", swatch="none")]
    for step in lesson.recording.steps:
        extra = {
            "breed": [Key("the rest of the population", swatch="hollow")],
            "cool": [Key("just split", swatch="hollow")],
            "propose": [
                Key("merged or split", swatch="hollow"),
                Key("centroid moved", swatch="dashed"),
            ],
        }.get(step.label, [])
        scene = lesson.boards.scene(step, lesson.recording.steps[0].state, result)
        yield scene, legend + extra


def curve(lesson: "KMeansSearch") -> Curve:
    # While annealing there are fewer than k centroids, so that SSE is no rival.
    errors = [None if s.label == "cool" else s.state.error for s in lesson.recording.steps]
    first = [lesson.recording.result.local] * len(errors)
    series = [
        Series("this step", errors),
        Series("first run", first, theme.colour(1), dashed=True),
    ]
    return Curve("SSE" + " of the sample" * (len(lesson.data.X) > SEARCH_ROWS), series)
