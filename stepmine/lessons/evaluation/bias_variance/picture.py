"""The picture of bias and variance: fits piling up, over a stacked bar for each setting."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from stepmine.lessons.evaluation.table_terms import unscaled
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Series
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.evaluation.bias_variance.lesson import BiasVariance


BIAS, VARIANCE, TRUTH = 1, 0, 2  # as groups, for their colours
MAX_DRAWN, MAX_DOTS = 50, 150  # fits, and test rows where fits are dots


class Board:
    """With a `grid`, fits are curves over the feature; without, dots against the target."""

    def __init__(self, lesson: "BiasVariance") -> None:
        result, grid, noise, names = lesson.result, lesson.grid, lesson.noise, lesson.names
        x, y, truth = lesson.target, lesson.target, None
        if grid is None:
            ends = [x.min(), x.max()]
            truth = marks.line(ends, ends, theme.colour(TRUTH), width=2.5)
        else:
            across = unscaled(lesson.data, 0)
            x, y, order = across[lesson.test], lesson.y[lesson.test], across.argsort()
            if lesson.population:
                curve = across[order], lesson.population.truth[order]
                truth = marks.line(*curve, theme.colour(TRUTH), width=3.5)
        self.result, self.x, self.y, self.grid, self.noise = result, x, y, grid, noise
        self.totals = noise + result.bias2 + result.variance
        self.top = 1.2 * float(min(self.totals.max(), 4 * np.median(self.totals))) or 1.0
        self.names = names
        drawn = slice(None if grid is not None else MAX_DOTS)
        self.fixed = [
            *([truth] if truth else []),
            marks.points(
                x[drawn],
                y[drawn],
                ids=lesson.items()[drawn].astype(np.uint32),
                color=theme.GREY,
                hollow=True,
                radius=0.7 * marks.point_radius(len(x[drawn])),
            ),
        ]
        self.bars = [self.bar(level) for level in range(len(names))]
        self.dots = x[:MAX_DOTS].copy()
        self.samples = [
            [marks.points(X[:500, 0], y[:500], color=theme.INK, radius=3.5 if len(y) <= 100 else 2)]
            * (grid is not None)
            for X, y in result.samples[:MAX_DRAWN]
        ]

    def panels(self, across: str, up: str, varied: str) -> Panels:
        low, high = padded(np.concatenate([self.y, self.result.samples[0][1]]))
        margin = 0.03 * (high - low)
        x = padded(self.x if self.grid is None else self.grid)
        bars = (-0.6, len(self.bars) - 0.4), (-0.08 * self.top, 1.03 * self.top)
        title, names = "squared error" + f", by {varied.lower()}" * bool(varied), self.names
        errors = Panel(*bars, title=title, name="errors", ticks="", x_names=dict(enumerate(names)))
        return Column(errors, Panel(x, (low - margin, high + margin), across, up), shares=(1, 2))

    def bar(self, level: int) -> list[Mark]:
        parts = [0, self.noise, self.result.bias2[level], self.result.variance[level]]
        edges = np.cumsum(parts).clip(0, self.top)
        height = min(self.totals[level], 0.84 * self.top) + 0.08 * self.top
        text = num(self.totals[level], 3) + " ↑" * bool(self.totals[level] > self.top)
        return [
            shapes.bars(level, edges[1:], [-1, BIAS, VARIANCE], start=edges[:-1], panel="errors"),
            marks.labels([level], [height], [text], size=13, clip=False, panel="errors"),
        ]

    def drawn(self, values: Floats, color: str, width: float) -> Mark:
        """One model's predictions."""
        if self.grid is not None:
            return marks.line(self.grid, values[len(self.x) :], color, width=width)
        return marks.points(
            self.dots, values[: len(self.dots)], color=color, radius=1 + 0.7 * width
        )

    def pile(self, level: int) -> list[Mark]:
        fits = self.result.predictions[level, :MAX_DRAWN]
        return [self.drawn(values, theme.colour(4), 1) for values in fits]

    def newest(self, level: int, b: int) -> list[Mark]:
        sample = self.samples[b] if b < len(self.samples) else []
        return [*sample, self.drawn(self.result.predictions[level, b], theme.colour(VARIANCE), 3)]

    def average(self, level: int) -> Mark:
        return self.drawn(self.result.predictions[level].mean(axis=0), theme.colour(BIAS), 4.5)

    def chart(self, finished: int, level: int) -> list[Mark]:
        under = np.array([[level - 0.36, -0.025 * self.top, level + 0.36, -0.025 * self.top]])
        current = marks.segments(under, width=3, panel="errors", uid="current")
        return [*(mark for bar in self.bars[:finished] for mark in bar), current]

    def ring(self, i: int) -> Mark:
        at = slice(i, i + 1)
        return shapes.rings(self.x[at], self.y[at])


def panels(lesson: "BiasVariance") -> Panels:
    target = str(lesson.data.target)
    if lesson.grid is not None:
        return lesson.board.panels(lesson.data.names[0], target, lesson.varied)
    across = f"{'true' if lesson.population else 'observed'} {target}"
    return lesson.board.panels(across, "predicted", lesson.varied)


def scenes(lesson: "BiasVariance") -> Iterator[Scene]:
    board, piles = lesson.board, dict[int, list[Mark]]()
    legend = [Key("fits, variance", VARIANCE), Key(f"their average, {lesson.bias}", BIAS)]
    if lesson.population:
        legend += [Key("truth", TRUTH, "line"), Key("noise")]
    elif lesson.grid is None:
        legend.append(Key("observed", TRUTH))
    legend.append(Key("test row", swatch="hollow"))
    for step in lesson.recording.steps:
        label, (level, fits) = step.label, step.state
        if level not in piles:
            piles[level] = board.pile(level)
        drawn = [*piles[level][:fits], *board.fixed]
        if label == "draw":
            drawn += board.samples[0]
        else:
            drawn += board.newest(level, fits - 1) if label == "fit" else [board.average(level)]
        drawn += board.chart(lesson.finished(step), level)
        yield drawn, legend


def curve(lesson: "BiasVariance") -> Curve:
    result = lesson.result
    done = [s.state.level - (s.label in ("draw", "fit")) for s in lesson.recording.steps]
    done[-1] = -1  # going back to the best setting would read as a fall in the error
    series = [
        Series(name, [float(values[at]) if at >= 0 else None for at in done], theme.colour(g))
        for name, values, g in (
            (lesson.bias, result.bias2, BIAS),
            ("variance", result.variance, VARIANCE),
        )
    ]
    return Curve("Squared error", series)
