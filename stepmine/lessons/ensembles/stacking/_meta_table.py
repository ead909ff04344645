"""Stacking's table of predictions, and under it the meta-learner that reads its columns."""

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.logistic import Logistic
from algos.parts.evaluation.meta import say
from algos.stacking import Stack
from stepmine.lessons.ensembles._panel import LETTERS
from stepmine.lessons.kit.classes import Classes
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Column, Panel
from viz.table import Cell, TableRow, highlight, table, table_panel
from viz.text import fixed

ROWS, PANEL = 12, "meta"
COLUMNS = np.arange(3) + 0.5  # where the meta-learner's inputs are


def table_panels() -> Column:
    meta = Panel((0, 3), (-4.6, 0.8), name=PANEL, ticks="")
    return Column(table_panel("table"), meta, shares=(5, 2))


class MetaTable:
    """Some training rows from every fold, the first fold on top."""

    def __init__(self, stack: Stack, classes: Classes) -> None:
        self.stack, self.classes = stack, classes
        order = np.lexsort((classes.y, stack.fold))
        count = min(ROWS, len(order))
        self.rows: Ints = order[((np.arange(count) + 0.5) * len(order) / count).astype(int)]
        self.fold = stack.fold[self.rows]

    def cell(self, m: int, at: int) -> Cell:
        """Model m's word on training row `at`, in the colour of the class that it favours."""
        p = self.stack.table[m, at]
        certainty = float((p.max() * len(p) - 1) / (len(p) - 1))
        shown = p[1] if len(p) == 2 else p.max()
        return Cell(f"{shown:.2f}", tint=int(p.argmax()), depth=0.1 + 0.7 * certainty)

    def drawn(self, headings: list[str], filled: Mask, leak: bool) -> Mark:
        """`filled` is (folds, 3)."""
        c, rows = self.classes, []
        for r, (at, fold) in enumerate(zip(self.rows.tolist(), self.fold.tolist(), strict=True)):
            first, own = r == 0 or fold != int(self.fold[r - 1]), int(c.y[at])
            cells = [
                Cell(("no folds" if leak else f"fold\xa0{fold + 1}") * first),
                *(self.cell(m, at) if filled[fold, m] else Cell() for m in range(3)),
                Cell(c.data.classes[own], group=own),
            ]
            rows.append(TableRow(cells, id=int(c.data.rows[c.train[at]]) + 1, rule=first))
        return table(["", *headings, "true class"], rows, align="lcccl", panel="table")

    def box(self, fold: int, m: int) -> Mark:
        cells = [(row, 1 + m) for row in np.flatnonzero(self.fold == fold).tolist()]
        return highlight(cells=cells, panel="table")

    def wiring(self) -> list[Mark]:
        """Edges as wide as the meta-learner's weights."""
        meta, top, end = self.stack.meta, -1.2, (1.5, -3.2)
        weights: Floats
        if isinstance(meta, Logistic):
            weights, name = say(meta.weights, 3), "meta-learner: logistic regression"
            ends, nodes = [(x, top, *end) for x in COLUMNS], [end]
            texts = [f"× {fixed(w, 2)}" for w in weights]
        else:
            first, second = meta.network.weights
            units = [(x, -1.9) for x in np.linspace(0.3, 2.7, len(second))]
            inward = np.abs(first).reshape(3, -1, len(second)).mean(axis=1)
            weights = np.concatenate([inward.ravel(), np.abs(second).mean(axis=1)])
            ends = [(x, -0.2, *unit) for x in COLUMNS for unit in units]
            ends += [(*unit, *end) for unit in units]
            name, nodes, texts = "meta-learner: network", [*units, end], [""] * 3
        widths = 0.6 + 7 * np.abs(weights) / max(np.abs(weights).max(), 1e-9)
        x, y = np.array(nodes).T
        return [
            marks.segments(np.array(ends), color=theme.MUTED, width=widths, panel=PANEL),
            marks.points(x, y, radius=9, color=theme.INK, panel=PANEL),
            marks.labels(COLUMNS, [0.3] * 3, LETTERS, size=14, panel=PANEL),
            marks.labels(COLUMNS, [-0.65] * 3, texts, size=17, panel=PANEL),
            marks.labels([1.5], [-4.15], [name], size=14, clip=False, panel=PANEL),
        ]


def accuracies(filled: list[float], test: list[float]) -> Mark:
    """Accuracy in the table beside accuracy on the test rows, as far as each is known."""

    def bar(shares: list[float], m: int, group: int) -> Cell:
        if m >= len(shares):
            return Cell(bar=0)  # so that its column keeps its width
        return Cell(f"{100 * shares[m]:.0f}", bar=shares[m], tint=group, depth=0.7)

    names = [*LETTERS, "stack"]
    rows = [TableRow([name, bar(filled, m, -1), bar(test, m, 2)]) for m, name in enumerate(names)]
    return table(["% right", "table", "test rows"], rows, panel="scores")
