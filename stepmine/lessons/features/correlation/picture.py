"""Correlation: products as rectangles, the table laid over the points, a balance under both."""

from typing import TYPE_CHECKING

import numpy as np
from scipy.special import chdtri

from algos.core.arrays import Floats
from algos.correlation import Dependence
from algos.parts.numbers.paired_columns import deviations
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Series
from viz.table import Cell, TableRow, table
from viz.text import fixed, num

if TYPE_CHECKING:
    from stepmine.lessons.features.correlation.lesson import Correlation


POSITIVE, NEGATIVE, SHARED = 0, 1, 2  # as groups, for their colours
RECTANGLES = 60  # more would hide the points
BALANCE = Panel((0, 1), (-1.5, 2.5), name="balance", ticks="")


class Picture:
    def __init__(self, plane: Plane, result: Dependence) -> None:
        self.plane, self.result = plane, result
        (left, right), (low, high) = plane.ranges
        x, y = result.means
        ends = np.array([[left, y, right, y], [x, low, x, high]])
        self.cross = marks.segments(ends, dashed=True, color=theme.MUTED)
        self.products = deviations(plane.xy, result.means).prod(axis=0)
        self.signs = np.select([self.products > 0, self.products < 0], [POSITIVE, NEGATIVE], -1)
        self.drawn = np.arange(len(self.products))[plane.shown]
        self.signed = plane.points(self.signs)
        self.plain = plane.points(color=theme.GREY)

    def panels(self) -> Panels:
        return Column(self.plane.panel(equal=False), BALANCE, shares=(3, 1))

    def notes(self) -> list[str]:
        many = f"Every point is added, but at most {RECTANGLES} rectangles are drawn."
        return [many] * (len(self.products) > RECTANGLES)

    def pointers(self, i: int) -> list[Mark]:
        return [self.plane.ring(i)]

    def scene(self, label: str, state: Dependence) -> Scene:
        means = Key("means", swatch="dashed")
        if label == "centre":
            data = self.plane.data
            classes = [Key(name, j) for j, name in enumerate(data.classes[:8])]
            cloud = self.plane.points(data.y, names=data.classes or None)
            return [self.cross, cloud, self.sums(state)], [means, *classes]
        if label in ("add", "divide"):
            keys = [means, Key("positive product", POSITIVE), Key("negative product", NEGATIVE)]
            return [*self.rectangles(label, state), self.sums(state)], keys
        scene = self.table(state, label == "information")
        scene += entropy_bars(state, label == "information") if state.entropies else []
        if label == "information":
            return scene, [Key("more than if independent", POSITIVE), Key("fewer", NEGATIVE)]
        return scene, [Key("counts, and their totals", swatch="none")]

    def rectangles(self, label: str, state: Dependence) -> list[Mark]:
        sums, xy = state.sums, self.plane.xy
        rows = np.arange(0, sums.stop, -(-sums.stop // RECTANGLES))
        x, y = zip(state.means, xy[:, rows], strict=True)
        scene = [
            shapes.rectangles(x, y, self.signs[rows], opacity=0.07 if len(rows) < 25 else 0.035)
        ]
        if label == "add" and sums.stop - sums.start == 1:
            sign = int(self.signs[sums.start])
            across, up = shapes.loop(*zip(state.means, xy[:, rows[-1]], strict=True))
            scene.append(marks.line(across, up, theme.colour(sign), width=2.5, fill=0.3))
        done = int(self.drawn.searchsorted(sums.stop))
        waiting = self.plain | {"span": (done, len(self.drawn))}
        return [*scene, self.cross, waiting, self.signed | {"span": (0, done)}]

    def sums(self, state: Dependence) -> Mark:
        sums, end = state.sums, self.result.sums
        most = float(np.sqrt(end.xx) * np.sqrt(end.yy))
        root = float(np.sqrt(sums.xx) * np.sqrt(sums.yy))
        totals = (
            ("positive", sums.agreeing, POSITIVE),
            ("negative", sums.opposing, NEGATIVE),
            ("√(Sxx × Syy)", root, -1),
        )
        rows = [
            TableRow([name, Cell(bar=abs(total) / most, tint=group, depth=0.8), num(total)])
            for name, total, group in totals
        ]
        return table([], rows, align="rl", panel="balance")

    def edges(self, state: Dependence) -> list[Floats]:
        pairs = zip(self.plane.xy, state.cuts, strict=True)
        return [np.r_[values.min(), cuts, values.max()] for values, cuts in pairs]

    def table(self, state: Dependence, against_chance: bool) -> list[Mark]:
        counts, (xs, ys) = state.counts, self.edges(state)
        chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        weights = counts - chance if against_chance else counts
        scale = max(np.abs(weights).max(), chance.max())
        shades = [
            shapes.rectangles(
                xs[a : a + 2],
                ys[b : b + 2],
                int(weight < 0) if against_chance else -1,
                opacity=0.5 * abs(float(weight)) / float(scale),
            )
            for a, column in enumerate(weights)
            for b, weight in enumerate(column)
        ]
        lines = [[x, ys[0], x, ys[-1]] for x in xs] + [[xs[0], y, xs[-1], y] for y in ys]
        across, up = (xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2
        size = 20 if max(counts.shape) <= 6 else 13
        right, top = (
            0.5 * (span[1] + e[-1]) for span, e in zip(self.plane.ranges, (xs, ys), strict=True)
        )
        totals = [f"{n:,}" for n in (*counts.sum(axis=1), *counts.sum(axis=0))]
        return [
            *shades,
            marks.segments(np.array(lines), color=theme.MUTED, width=1),
            self.plain | {"radius": 0.6 * self.plain["radius"]},
            marks.labels(
                across.repeat(len(up)),
                np.tile(up, len(across)),
                [f"{n:,}" for n in counts.ravel()],
                size=size,
            ),
            marks.labels(
                np.r_[across, [right] * len(up)],
                np.r_[[top] * len(across), up],
                totals,
                color=theme.ACCENT,
                size=14,
                clip=False,
            ),
        ]


def entropy_bars(state: Dependence, overlap: bool) -> list[Mark]:
    """H(x) and H(y) start from the two ends of H(x, y), so they overlap by I."""
    hx, hy, hxy = state.entropies
    left, right = 1 - 0.7 * hy / (hxy or 1), 0.3 + 0.7 * hx / (hxy or 1)
    up, starts, ends = [2, 1, 0], np.array([0.3, left, 0.3]), [right, 1, 1]
    texts = [f"H(x): {fixed(hx, 3)}", f"H(y): {fixed(hy, 3)}", f"H(x, y): {fixed(hxy, 3)}"]
    scene = [
        shapes.bars(up, ends, start=starts, sideways=True, opacity=0.6, panel="balance"),
        marks.labels(
            [0.29] * 3, up, texts, size=15, position="middle left", clip=False, panel="balance"
        ),
    ]
    if not overlap:
        return scene
    shared = shapes.rectangles((left, right), (0.64, 2.36), SHARED, opacity=0.7, panel="balance")
    text = f"shared: I = {fixed(state.information, 3)}"
    middle = min((left + right) / 2, 0.88)
    return [
        *scene,
        shared,
        marks.labels([middle], [-1], [text], size=15, clip=False, panel="balance"),
    ]


def curve(lesson: "Correlation") -> Curve:
    if lesson.tabled:
        totals = [step.state.chi2.total for step in lesson.recording.steps]
        bar = [float(chdtri(lesson.recording.result.chi2.df, 0.05))] * len(totals)
        return Curve(
            "χ² so far", [Series("χ²", totals), Series("p = 0.05 at", bar, theme.MUTED, True)]
        )
    sums = [step.state.sums for step in lesson.recording.steps]
    return Curve(
        "Sum of products",
        [
            Series("Sxy", [float(s.xy) for s in sums]),
            Series("√(Sxx × Syy)", [float(s.xx**0.5 * s.yy**0.5) for s in sums], theme.MUTED, True),
        ],
        from_zero=False,
    )
