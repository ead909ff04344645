"""Two pictures of a normal mixture: ellipses on a plane, and bell curves over a histogram."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from algos.core.arrays import Ints
from algos.parts.clusters.gaussians import Mixture
from algos.parts.numbers.distances import nearest
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panel, Series
from viz.text import letter, percent

if TYPE_CHECKING:
    from stepmine.lessons.mixtures.em.lesson import EM


class Ellipses:
    height = 0.0  # how far above their place on the plane the means are drawn

    def __init__(self, plane: Plane, circles: bool) -> None:
        self.plane, self.row_labels = plane, plane.row_labels()
        self.backdrop: list[Mark] = []
        self.legend = [Key("1 and 2 standard deviations", swatch="line")]
        width, height = (high - low for low, high in plane.ranges)
        # EM does not care about units unless its components must be round.
        self.panel = plane.panel(equal=circles or 1 / 3 < width / height < 3)

    def points(self, labels: Ints | None = None, **options: Any) -> Mark:
        return self.plane.points(labels, **options)

    def components(self, mixture: Mixture) -> list[Mark]:
        centres = self.plane.project(mixture.means)
        shadows = self.plane.basis @ mixture.covariances @ self.plane.basis.T
        drawn = []
        for j, (centre, covariance) in enumerate(zip(centres, shadows, strict=True)):
            inner = shapes.ellipse(centre, covariance, 1)
            x, y = np.hstack([inner, [[np.nan]] * 2, 2 * inner - centre[:, None]])
            drawn.append(marks.line(x, y, theme.colour(j), fill=0.07, uid=f"component{j}"))
        return [*drawn, marks.centres(centres, letters(len(centres)), drag="mean")]

    def pointing(self, i: int, mixture: Mixture) -> list[Mark]:
        return self.plane.rays(i, self.plane.project(mixture.means), -1)


class Histogram:
    """Density upward; the means, then the points, in strips below the axis."""

    def __init__(self, plane: Plane, final: Mixture) -> None:
        self.plane, values = plane, plane.xy[0]
        bins = int(np.clip(np.sqrt(len(values)) * 1.2, 4, 60))
        heights, edges = np.histogram(values, bins, density=True)
        tallest = (final.weights / np.sqrt(2 * np.pi * final.covariances[:, 0, 0])).max()
        self.top = 1.15 * max(heights.max(), min(tallest, 2 * heights.max()))
        self.height = -0.04 * self.top
        self.strip = self.top * (-0.17 + 0.07 * plane.xy[1])
        self.y = self.strip[plane.shown]
        self.backdrop = [shapes.histogram(edges, heights, opacity=0.25)]
        self.row_labels = plane.row_labels(self.y)
        self.legend = [Key("mixture", swatch="dashed")]
        self.panel = Panel(
            plane.ranges[0], (-0.27 * self.top, self.top), plane.titles[0], "density", ticks="x"
        )

    def points(self, labels: Ints | None = None, **options: Any) -> Mark:
        return self.plane.points(labels, **options) | {"y": self.y}

    def components(self, mixture: Mixture) -> list[Mark]:
        means, deviations = mixture.means[:, 0], np.sqrt(mixture.covariances[:, 0, 0])
        low, high = self.plane.ranges[0]
        # Points around each mean too, so that a collapsed component's spike is not missed.
        near = means[:, None] + deviations[:, None] * np.linspace(-3, 3, 25)
        x = np.sort(np.concatenate([np.linspace(low, high, 100), near.ravel()]))
        z = (x - means[:, None]) / deviations[:, None]
        curves = (mixture.weights / deviations)[:, None] * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
        drawn = [
            marks.line(x, y, theme.colour(j), width=3, uid=f"component{j}")
            for j, y in enumerate(curves)
        ]
        total = marks.line(x, curves.sum(axis=0), dashed=True, uid="mixture")
        centres = np.column_stack([means, np.full(len(means), self.height)])
        return [*drawn, total, marks.centres(centres, letters(len(means)), drag="mean")]

    def pointing(self, i: int, mixture: Mixture) -> list[Mark]:
        x, y = self.plane.xy[0, i], self.strip[i]
        ring = shapes.rings([x], [y])
        return [marks.segments(np.array([x, y, x, self.top]), width=1, dashed=True), ring]


def scenes(lesson: "EM") -> Iterator[Scene]:
    plane, palette, row_labels = lesson.plane, theme.palette(lesson.k), lesson.view.row_labels
    names = [f"most likely {name}" for name in letters(lesson.k)]
    for before, step in lesson.pairs():
        now, then = step.state, before.state
        if now.responsibilities is None:
            cloud = lesson.view.points()
        elif now.responsibilities is not then.responsibilities:
            labels, _ = nearest(-now.responsibilities)
            blend = (palette.T @ now.responsibilities[:, plane.shown]).astype(np.uint8)
            cloud = lesson.view.points(labels, rgb=blend, names=names)
        if step is before or now.mixture.means is not then.mixture.means or step.edited:
            components = lesson.view.components(now.mixture)
            weights = enumerate(now.mixture.weights.tolist())
            legend = [Key(f"{letter(j)} {percent(w)}", j) for j, w in weights] + lesson.view.legend
        yield [*lesson.view.backdrop, cloud, *row_labels, *components], legend


def curve(lesson: "EM") -> Curve:
    steps = lesson.recording.steps
    series = [Series("", [step.state.objective for step in steps])]
    if not lesson.hard:
        bounds = [None if step.label == "start" else step.state.bound for step in steps]
        series.append(Series("lower bound", bounds, theme.colour(1), dashed=True))
    return Curve(lesson.objective.capitalize(), series, from_zero=False)
