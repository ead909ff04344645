"""Naive Bayes: the tables of factors, the bells, and the new case's product."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.naive_bayes import Counts, NaiveBayes, Normals
from algos.parts.linear.posteriors import softmax
from stepmine.data.dataset import Dataset
from stepmine.lessons.classifiers.naive_bayes.arithmetic import FACTORS, factor, fraction
from stepmine.lessons.classifiers.scores import from_log, likeliest
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.kit.row_table import RowTable
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row
from viz.table import Cell, TableRow, highlight, table, table_panel
from viz.text import num, percent

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.naive_bayes.lesson import NaiveBayesLesson

FEATURES, CATEGORIES = 16, 12  # listed at a time, and for each feature
PANEL, AT_ONCE = "bells", 2
FOOT, TALLEST, NAME = 0.05, 0.65, 0.86  # heights within a feature's unit of the panel
LISTED = 24  # rows, where there are no regions to draw


class Factors:
    """A column for each of the likeliest classes. Further features go on further pages."""

    def __init__(self, model: NaiveBayes, data: Dataset, case: Floats, panel: str) -> None:
        self.model, self.data, self.case, self.panel = model, data, case, panel
        self.shown = likeliest(model.scores(case[None])[:, 0])
        self.classes = [Cell(data.classes[c], group=c) for c in self.shown]
        self.drawn: dict[tuple[range, int], Mark] = {}

    def page(self, used: int) -> range:
        """The features that are listed once this many have been used."""
        first = max(used - 1, 0) // FEATURES * FEATURES
        return range(first, min(first + FEATURES, len(self.model.tables)))

    def codes(self, j: int) -> list[int]:
        """The commonest categories, and always the new case's. A number has none."""
        if isinstance(own := self.model.tables[j], Normals):
            return []
        totals = own.counts.sum(axis=0).astype(float)
        totals[(np.arange(len(totals)) == self.case[j]) & (totals > 0)] = np.inf
        return [code for code in likeliest(totals, CATEGORIES) if totals[code]]

    def place(self, j: int, value: float) -> int | None:
        """The row of its page in which feature j's factors for this value stand, if any."""
        first = sum(1 + len(self.codes(before)) for before in range(self.page(j + 1).start, j))
        if not (codes := self.codes(j)):
            return first
        return first + 1 + codes.index(round(value)) if round(value) in codes else None

    def places(self, used: int, x: Floats) -> list[int]:
        """The rows that x (d,) has read its factors from, the latest first."""
        found = (self.place(j, x[j]) for j in reversed(range(self.page(used).start, used)))
        return [row for row in found if row is not None]

    def cell(self, j: int, c: int, v: int = 0) -> Cell:
        if isinstance(own := self.model.tables[j], Normals):
            return Cell(f"{num(own.means[c], 3)} ±\xa0{num(own.variances[c] ** 0.5, 2)}")
        return Cell(factor(own, c, v), bar=float(own.above[c, v] / own.below[c]), tint=c)

    def rows(self, j: int, filled: bool) -> list[TableRow]:
        """The feature's name, with a number's mean ± deviation, or else over its categories."""
        codes, blank = self.codes(j), [Cell()] * len(self.shown)
        bells = [self.cell(j, c) for c in self.shown] if filled and not codes else blank
        rows = [TableRow([Cell(self.data.names[j], strong=True), *bells], rule=True)]
        for v in codes:
            cells = [self.cell(j, c, v) for c in self.shown] if filled else blank
            rows.append(TableRow([self.data.levels[j][v], *cells]))
        return rows

    def listed(self, used: int, filled: int) -> Mark:
        """Only the first `filled` features have their numbers."""
        if (page := self.page(used), filled) not in self.drawn:
            rows = [row for j in page for row in self.rows(j, j < filled)]
            self.drawn[page, filled] = table(
                ["", *self.classes], rows, align="lc", panel=self.panel
            )
        return self.drawn[page, filled]

    def example(self, j: int, counted: Counts) -> tuple[int, int]:
        """A cell's class and category: the new case's category, where it is commonest."""
        v = round(self.case[j]) if counted.knows(self.case[[j]])[0] else self.codes(j)[0]
        return max(self.shown, key=lambda c: counted.counts[c, v] / counted.below[c]), v

    def outlined(self, j: int, c: int, v: int) -> Mark:
        row = self.place(j, v)
        assert row is not None
        return highlight(cells=[(row, 1 + self.shown.index(c))], panel=self.panel)

    def heading(self, j: int) -> Cell:
        """The new case's category, or else the feature's name."""
        name, value = self.data.names[j], self.data.levels.get(j, [])[round(self.case[j]) :][:1]
        return Cell(value[0], tip=name) if value else Cell(name)

    def product(self, used: int, logs: Floats | None, final: bool) -> list[Mark]:
        """The new case's line for each class. `logs` (K,) is the product of `used` factors."""
        model, start = self.model, max(0, used - FACTORS)
        columns: list[list[Cell | str]] = [["", *self.classes]]
        if start:
            earlier = list(model.log_products(self.case[None]))[start][:, 0]
            columns.append(["so far", *(from_log(earlier[c], 2) for c in self.shown)])
        else:
            priors = (fraction(model.sizes[c], model.sizes.sum()) for c in self.shown)
            columns.append(["prior", *priors])
        for j in range(start, used):
            factors = (factor(model.tables[j], c, self.case[j], 2) for c in self.shown)
            columns.append([self.heading(j), *(f"×\xa0{text}" for text in factors)])
        if logs is not None:
            columns.append(["product", *(from_log(logs[c], 3) for c in self.shown)])
        if logs is not None and final:
            shares = softmax(model.usable(logs[:, None]))[:, 0].tolist()
            bars = (Cell(percent(shares[c]), bar=shares[c], tint=c) for c in self.shown)
            columns.append(["posterior", *bars])
        head, *rows = zip(*columns, strict=True)
        newest = [(row, len(head) - 1) for row in range(len(rows)) if logs is not None]
        return [
            table(head, rows, align="l", panel="product"),
            highlight(cells=newest, panel="product"),
        ]


class Bells:
    """A few features at a time, one under another, for the classes that are `shown`."""

    def __init__(self, model: NaiveBayes, data: Dataset, shown: list[int]) -> None:
        self.data, self.shown = data, shown
        self.normals = {j: own for j, own in enumerate(model.tables) if isinstance(own, Normals)}
        self.features = list(self.normals)
        self.made: dict[int, list[Mark]] = {}

    def panel(self) -> Panel:
        return Panel((0, 1), (1 - min(AT_ONCE, len(self.features)), 1), name=PANEL, ticks="")

    def page(self, used: int) -> list[int]:
        """The features in view, which include the latest number among the first `used`."""
        first = max(bisect_left(self.features, used) - 1, 0) // AT_ONCE * AT_ONCE
        return self.features[first : first + AT_ONCE]

    def span(self, j: int) -> tuple[float, float]:
        low, high = padded(self.data.X[:, j])
        return low - 0.1 * (high - low), high + 0.1 * (high - low)

    def curves(self, j: int, foot: float) -> list[Mark]:
        own, span = self.normals[j], self.span(j)
        x = np.sort(np.concatenate([np.linspace(*span, 60), own.means[self.shown]]))
        logs = own.log_factors(x)[self.shown]
        heights = foot + TALLEST * np.exp(logs - logs.max())
        across = np.interp([x[0], *x, x[-1]], span, (0, 1))
        return [
            marks.line(across, [foot, *height, foot], theme.colour(c), fill=0.2, panel=PANEL)
            for c, height in zip(self.shown, heights, strict=True)
        ]

    def drawn(self, used: int, filled: int) -> list[Mark]:
        """Only the first `filled` features have their bells."""
        if not (page := self.page(used)):
            return []
        names, heights = [self.data.names[j] for j in page], NAME - np.arange(len(page))
        scene = [marks.names(0 * heights, heights, names, position="middle right", panel=PANEL)]
        for at, j in enumerate(page):
            if j < filled and j not in self.made:
                self.made[j] = self.curves(j, FOOT - at)
            scene += self.made[j] if j < filled else []
        return scene

    def pointer(self, used: int, x: Floats, color: str) -> list[Mark]:
        """Where the point x (d,) reads its first `used` factors off the bells."""
        lines = [
            (across, FOOT - at, across, FOOT + TALLEST - at)
            for at, j in enumerate(self.page(used))
            if j < used
            for across in [np.interp(x[j], self.span(j), (0, 1))]
        ]
        return [marks.segments(np.array(lines), color=color, width=2, panel=PANEL)] if lines else []


def plots(lesson: "NaiveBayesLesson") -> Panels:
    title = "Regions" if lesson.plane.d <= 2 else "A slice through the new case"
    rows = lesson.plane.panel(equal=False, title=title) if lesson.mapped else table_panel("rows")
    tables, shares = table_panel(lesson.factors.panel), (2, 1 if lesson.plane.d <= 2 else 3)
    side = Column(lesson.bells.panel(), tables, shares=shares) if lesson.numeric else tables
    above = Row(rows, side, shares=(1, 1) if lesson.mapped else (3, 2))
    return Column(above, table_panel("product"), shares=(3, 1))


def upright_ellipses(lesson: "NaiveBayesLesson") -> list[Mark]:
    """Each class at two deviations. They cannot tilt: that is the naive assumption."""
    tables = [lesson.model.tables[j] for j in lesson.plane.features or ()]
    normals = [table for table in tables if isinstance(table, Normals)]
    if len(normals) < 2:
        return []
    means, variances = (np.array([table[k] for table in normals]).T for k in (0, 1))
    return [
        marks.line(x, y, theme.colour(c))
        for c in np.flatnonzero(lesson.model.sizes).tolist()
        for x, y in [shapes.ellipse(means[c], np.diag(variances[c]), 2)]
    ]


def plotted(lesson: "NaiveBayesLesson") -> Iterator[Scene]:
    factors, last, d = lesson.factors, None, lesson.plane.d
    staged = lesson.staged_scores(lesson.grid.points if lesson.mapped else lesson.new.x[None])
    ground, ellipses = [], upright_ellipses(lesson)
    if not lesson.mapped:
        ground = [RowTable(lesson.classes, lesson.new, LISTED).drawn(panel="rows")]
    for step, scores in zip(lesson.recording.steps, staged, strict=True):
        used, logs, _ = step.state
        tabled = used if logs is None else d
        if lesson.mapped and scores is not None and scores is not last:
            drawn = ellipses * (tabled > max(lesson.plane.features or [0]))
            ground, last = [*(lesson.regions(scores) * (tabled > 0)), *drawn, *lesson.cloud], scores
        scene = [*ground, factors.listed(used, tabled), *lesson.bells.drawn(used, tabled)]
        keys = []
        if logs is not None:
            scene.append(highlight(factors.places(used, lesson.new.x), panel=factors.panel))
            scene += lesson.bells.pointer(used, lesson.new.x, theme.INK)
        elif used and isinstance(table := lesson.model.tables[used - 1], Counts):
            c, v = factors.example(used - 1, table)
            scene.append(factors.outlined(used - 1, c, v))
            if not lesson.mapped:
                scene.append(counted_rows(lesson, used - 1, c, v))
                keys = [Key("lit: rows counted in the box", swatch="none")]
        elif used:
            scene.append(highlight(factors.places(used, lesson.new.x)[:1], panel=factors.panel))
        final = step.label == "normalise"
        yield scene + factors.product(used * (logs is not None), logs, final), keys


def counted_rows(lesson: "NaiveBayesLesson", j: int, c: int, v: int) -> Mark:
    """Lights the training rows of class c whose feature j is category v."""
    counted = lesson.data.train & (lesson.classes.all_y == c) & (lesson.data.X[:, j] == v)
    return highlight(1 + np.flatnonzero(counted[:LISTED]), panel="rows")  # after the new case


def pointers(lesson: "NaiveBayesLesson", i: int) -> Iterator[list[Mark]]:
    x, ring = lesson.data.X[i], [lesson.plane.ring(i)] if lesson.mapped else []
    for step in lesson.recording.steps:
        used = step.state.features
        names = [(row, 0) for row in lesson.factors.places(used, x)]
        read = highlight(cells=names, panel=lesson.factors.panel)
        yield [*ring, read, *lesson.bells.pointer(used, x, theme.colour(5))]


def curve(lesson: "NaiveBayesLesson") -> Curve:
    return Curve("Error rate with the tables so far", lesson.error_series())
