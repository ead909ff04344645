"""The picture for data with only categories: its rows, and what the model makes of each."""

from collections.abc import Sequence

import numpy as np

from algos.arrays import Floats, Ints
from algos.posteriors import softmax
from stepmine.lessons.case import Case
from stepmine.lessons.classes import Classes
from stepmine.lessons.plane import measured
from viz import marks, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Panel
from viz.text import num, percent

ROWS, COLUMNS = 15, 4
CLASS, SAYS = 59, 75  # where those columns start, of 100


class RowTable:
    """The first rows, and last the new case."""

    def __init__(self, classes: Classes, case: Case) -> None:
        self.classes = classes
        data = self.data = classes.data
        self.count = min(ROWS, len(data.rows))
        self.X, self.y = np.vstack([data.X[: self.count], case.x]), classes.all_y[: self.count]
        self.heights = -np.arange(1.0, self.count + 2)
        cases = [*(case.encoding.decode(x) for x in self.X[:-1]), case.values()]
        self.columns = list(cases[-1])
        across = np.linspace(7, CLASS, min(COLUMNS, len(self.columns)) + 1)[:-1]
        cells = [
            (x, y, short(row[name], 10, data.table.cells[name]))
            for x, name in zip(across, self.columns, strict=False)
            for y, row in zip(self.heights, cases, strict=True)
        ]
        numbers = [*(str(row + 1) for row in data.rows[: self.count]), "new"]
        cells += [(0, y, text) for y, text in zip(self.heights, numbers, strict=True)]
        own = [short(data.classes[c], 8, data.classes) for c in self.y]
        cells += [(CLASS + 3, y, text) for y, text in zip(self.heights, own, strict=False)]
        xs, ys, texts = zip(*cells, strict=True)
        titles = [*self.columns[:COLUMNS], str(data.target)]
        heads = [short(name, 11, titles) for name in titles]
        self.fixed = [
            marks.segments(np.array([(0, y, 100, y) for y in (-0.5, -self.count - 0.5)]), width=1),
            *(self.points(held) for held in (False, True)),
            marks.labels(xs, ys, texts, size=14, position="middle right"),
            marks.labels(
                [*across, CLASS],
                np.zeros(len(across) + 1),
                heads,
                color=theme.MUTED,
                position="middle right",
            ),
        ]

    def points(self, held_out: bool) -> Mark:
        rows = np.flatnonzero(self.data.train[: self.count] != held_out)
        return marks.points(
            np.full(len(rows), CLASS + 1),
            self.heights[rows],
            self.y[rows],
            radius=7,
            hollow=held_out,
            ids=(self.data.rows[rows] + 1).astype(np.uint32),
        )

    def panel(self) -> Panel:
        return Panel((-1, 101), (-max(self.count, 9) - 1.7, 0.6), ticks="")

    def scene(self, scores: Floats | None, calibrated: bool) -> list[Mark]:
        """`scores` (K, rows) are for `X`. Uncalibrated ones are shown as the winner's lead."""
        if scores is None:
            return self.fixed
        best, shares = scores.argmax(axis=0), softmax(scores).max(axis=0)
        leads = np.diff(np.sort(scores, axis=0)[-2:], axis=0)[0] if not calibrated else shares
        amounts = [percent(v) if calibrated else "by " + num(v, 2) for v in leads]
        texts = [f"{said} {amount}" for said, amount in zip(self.said(best), amounts, strict=True)]
        return self.column("the model says", texts, shares, best)

    def said(self, classes: Ints) -> list[str]:
        """The name of a class for each of `X`, crossed where it is not the row's own."""
        wrong = [*(classes[:-1] != self.y).tolist(), False]
        return [
            "✗ " * miss + short(self.data.classes[c], 8, self.data.classes)
            for c, miss in zip(classes, wrong, strict=True)
        ]

    def column(self, head: str, texts: Sequence[str], shares: Floats, groups: Ints) -> list[Mark]:
        """The table with a last column: for each of `X` a text, over a bar of 0 to 1."""
        bars = [
            band(SAYS, SAYS + 25 * share, y, 0.42)
            for y, share in zip(self.heights, shares, strict=True)
        ]
        across, padded = np.full(len(texts), SAYS), [f" {text}" for text in texts]
        return [
            marks.areas(bars, groups.tolist(), opacity=0.35),
            *self.fixed,
            marks.labels([SAYS], [0], [head], color=theme.MUTED, position="middle right"),
            marks.labels(across, self.heights, padded, size=14, position="middle right"),
        ]

    def pointer(self, i: int) -> list[Mark]:
        corners = band(-0.5, 100.5, -i - 1, 0.5)
        outline = np.hstack([corners, np.roll(corners, -1, axis=0)])
        return [marks.segments(outline, width=2)] if i < self.count else []

    def notes(self) -> list[str]:
        note = "The features are all categories, so the picture is the table"
        if self.count < len(self.data.rows) or len(self.columns) > COLUMNS:
            note += f": its first {self.count} rows and at most {COLUMNS} features; all are used"
        return [self.classes.notes()[0], note + "."]


def table_for(classes: Classes, case: Case) -> RowTable | None:
    """None if some feature is a number, which can be plotted."""
    return None if measured(classes.data) else RowTable(classes, case)


def band(left: float, right: float, middle: float, half: float) -> Floats:
    low, high = middle - half, middle + half
    return np.array([(left, low), (right, low), (right, high), (left, high)])
