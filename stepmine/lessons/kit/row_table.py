"""The picture for data with only categories: its rows, and what the model makes of each."""

from collections.abc import Sequence

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.core.params import excerpt
from algos.parts.linear.posteriors import softmax
from stepmine.lessons.kit.axes import measured
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.responses import Responses
from viz.marks import MAIN, Mark
from viz.table import Cell, TableRow, table
from viz.text import num, percent

ROWS, COLUMNS = 15, 12


def target_of(rows: Classes | Responses, i: int) -> str:
    return rows.data.classes[rows.of(i)] if isinstance(rows, Classes) else rows.value(rows.of(i))


def data_row(rows: Classes | Responses, i: int, cells: Sequence[Cell | str]) -> TableRow:
    """Row i's number and target, then `cells`. A click follows it.

    Features go last, since they are what a narrow table can best leave to scrolling.
    """
    number, group = int(rows.data.rows[i]) + 1, rows.of(i) if isinstance(rows, Classes) else 0
    target = Cell(target_of(rows, i), group=group, hollow=not rows.data.train[i])
    return TableRow([Cell(str(number), muted=True), target, *cells], id=number)


class RowTable:
    """The new case and the first rows. `X` holds those rows, and last the new case."""

    def __init__(self, classes: Classes, case: Case, count: int = ROWS) -> None:
        self.classes = classes
        data = self.data = classes.data
        self.count = min(count, len(data.rows))
        self.X, self.y = np.vstack([data.X[: self.count], case.x]), classes.all_y[: self.count]
        cases = [*(case.encoding.decode(x) for x in self.X[:-1]), case.values()]
        if data.words:
            (name,) = data.columns
            texts = [*data.table.cells[name].iloc[data.rows[: self.count]], cases[-1][name]]
            cases = [{name: excerpt(text, 90)} for text in texts]
        self.columns = list(cases[-1])
        self.values = [[row[name] for name in self.columns[:COLUMNS]] for row in cases]
        self.plain = self.drawn()

    def drawn(self, *columns: Sequence[Cell | str], panel: str = MAIN) -> Mark:
        """Each of these further columns is a heading, then a cell for each of `X`."""
        heads = self.columns[:COLUMNS]
        head, *rows, new = (
            [*(column[at] for column in columns), *values]
            for at, values in enumerate([heads, *self.values])
        )
        listed = [data_row(self.classes, i, cells) for i, cells in enumerate(rows)]
        listed.insert(0, TableRow(["new", "?", *new], strong=True))
        return table(["row", str(self.data.target), *head], listed, align="rl", panel=panel)

    def scene(self, scores: Floats | None, calibrated: bool) -> list[Mark]:
        """`scores` (K, rows) are for `X`. Uncalibrated ones are shown as the winner's lead."""
        if scores is None:
            return [self.plain]
        best, shares = scores.argmax(axis=0), softmax(scores).max(axis=0)
        leads = np.diff(np.sort(scores, axis=0)[-2:], axis=0)[0] if not calibrated else shares
        amounts = [percent(v) if calibrated else "by " + num(v, 2) for v in leads]
        texts = [f"{said} {amount}" for said, amount in zip(self.said(best), amounts, strict=True)]
        return self.column("the model says", texts, shares, best)

    def said(self, classes: Ints) -> list[str]:
        """The name of a class for each of `X`, crossed where it is not the row's own."""
        wrong = [*(classes[:-1] != self.y).tolist(), False]
        return ["✗ " * miss + self.data.classes[c] for c, miss in zip(classes, wrong, strict=True)]

    def column(self, head: str, texts: Sequence[str], shares: Floats, groups: Ints) -> list[Mark]:
        """The table with one more column: for each of `X` a text, over a bar of 0 to 1."""
        bars = zip(texts, shares.tolist(), groups.tolist(), strict=True)
        return [self.drawn([head, *(Cell(text, bar=share, tint=c) for text, share, c in bars)])]

    def notes(self) -> list[str]:
        kind = "words" if self.data.words else "categories"
        note = f"The features are all {kind}, so the picture is the table"
        if self.count < len(self.data.rows) or len(self.columns) > COLUMNS:
            note += f": its first {self.count} rows and at most {COLUMNS} features; all are used"
        return [self.classes.notes()[0], note + "."]


def table_for(classes: Classes, case: Case) -> RowTable | None:
    """None if some feature is a number, which can be plotted."""
    return None if measured(classes.data) and not classes.data.words else RowTable(classes, case)
