"""Naive Bayes' tables: every feature's factors by class, and the new case's product."""

import numpy as np

from algos.core.arrays import Floats
from algos.naive_bayes import Counts, NaiveBayes, Normals
from algos.parts.linear.posteriors import softmax
from stepmine.data.dataset import Dataset
from stepmine.lessons.classifiers._sums import from_log, likeliest
from viz.marks import Mark
from viz.table import Cell, TableRow, highlight, table
from viz.text import num, percent

FEATURES, CATEGORIES = 16, 12  # listed at a time, and for each feature
FACTORS = 4  # written out in the product


def fraction(above: float, below: float) -> str:
    text = f"{num(above, 8)}/{num(below, 8)}"
    return text if len(text) <= 7 else num(above / below, 3)


def factor(table: Counts | Normals, c: int, value: float, digits: int = 4) -> str:
    if isinstance(table, Normals):
        return from_log(float(table.log_factors(np.array([value]))[c, 0]), digits)
    known = table.knows(np.array([value]))[0]
    return fraction(table.above[c, round(value)], table.below[c]) if known else "1"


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
