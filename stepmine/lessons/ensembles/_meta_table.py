"""Stacking's table of predictions, and under it the meta-learner that reads its columns."""

import numpy as np

from algos.arrays import Floats, Ints, Mask
from algos.logistic import Logistic
from algos.meta import say
from algos.stacking import Stack
from stepmine.lessons.classes import Classes
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Panel
from viz.text import fixed

ROWS, LEVELS, PANEL = 12, 8, "table"
COLUMNS = np.arange(3) + 0.5
HUES = min(len(theme.COLOURS), 255 // LEVELS)
COLORS = np.vstack(
    [theme.tints(HUES, tuple(np.linspace(0.1, 0.6, LEVELS))), (*theme.rgb(theme.GREY), 25)]
).astype(np.uint8)


def table_panel() -> Panel:
    return Panel((-0.7, 3.6), (-4.6, ROWS + 1.7), name=PANEL, ticks="")


class MetaTable:
    """Some training rows from every fold, the first fold on top."""

    def __init__(self, stack: Stack, classes: Classes) -> None:
        self.stack, self.classes = stack, classes
        order = np.lexsort((classes.y, stack.fold))
        count = min(ROWS, len(order))
        self.rows: Ints = order[((np.arange(count) + 0.5) * len(order) / count).astype(int)]
        self.fold, self.height = stack.fold[self.rows], ROWS / count
        self.y = ROWS - (np.arange(count) + 0.5) * self.height

    def outline(self, headings: list[str], leak: bool) -> list[Mark]:
        c, folds = self.classes, np.unique(self.fold)
        ids = (c.data.rows[c.train[self.rows]] + 1).astype(np.uint32)
        tops = [self.y[self.fold == f].max() + self.height / 2 for f in folds]
        rules = np.array([(-0.7, top, 3.6, top) for top in [*tops, 0]])
        names = ["no\nfolds"] if leak else [f"fold {f + 1}" for f in folds]
        middles = [self.y[self.fold == f].mean() for f in folds]
        truth = np.full(len(ids), 3.3)
        return [
            marks.segments(rules, color=theme.MUTED, width=1, panel=PANEL),
            marks.points(truth, self.y, c.y[self.rows], radius=6, ids=ids, panel=PANEL),
            marks.labels([-0.36] * len(folds), middles, names, size=14, panel=PANEL),
            marks.labels(
                [*COLUMNS, 3.3], [ROWS + 0.85] * 4, [*headings, "true\nclass"], panel=PANEL
            ),
        ]

    def cells(self, filled: Mask) -> list[Mark]:
        """`filled` is (folds, 3). A cell has the colour of the class that it favours."""
        p, known = self.stack.table[:, self.rows].transpose(1, 0, 2), filled[self.fold]
        K, top = p.shape[2], p.max(axis=2)
        depth = ((top - 1 / K) / (1 - 1 / K) * LEVELS).clip(0, LEVELS - 1).astype(int)
        values = np.where(known, p.argmax(axis=2) % HUES * LEVELS + depth, HUES * LEVELS)
        r, m = np.nonzero(known)
        texts = [f"{value:.2f}" for value in (p[:, :, 1] if K == 2 else top)[known]]
        return [
            marks.field(values[::-1], (0, 3), (0, ROWS), COLORS, panel=PANEL),
            marks.labels(COLUMNS[m], self.y[r], texts, size=15, panel=PANEL),
        ]

    def box(self, fold: int, m: int) -> list[Mark]:
        y = self.y[self.fold == fold]
        if not len(y):
            return []
        low, high = y.min() - self.height / 2, y.max() + self.height / 2
        x = m + np.array([0, 0, 1, 1, 0])
        return [marks.line(x, [low, high, high, low, low], width=3, panel=PANEL, uid="box")]

    def pointer(self, at: int | None) -> list[Mark]:
        """A ring on the training row `at`, if the table shows it."""
        y = self.y[self.rows == at]
        ring = shapes.rings([3.3], y, radius=11, panel=PANEL)
        return [ring] * len(y)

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
            marks.labels(COLUMNS, [-0.65] * 3, texts, size=17, panel=PANEL),
            marks.labels([1.5], [-4.15], [name], size=14, clip=False, panel=PANEL),
        ]


def score_bars(table: list[float], test: list[float]) -> list[Mark]:
    """Accuracy in the table beside accuracy on the test rows, for A, B, C and the stack."""
    scene = [marks.labels(range(4), [-0.1] * 4, ["A", "B", "C", "stack"], size=14, panel="scores")]
    for shares, left, group in ((table, -0.44, -1), (test, 0.0, 2)):
        x = left + np.arange(len(shares))
        boxes = [
            [(a, 0), (a, h), (a + 0.44, h), (a + 0.44, 0)] for a, h in zip(x, shares, strict=True)
        ]
        texts = [f"{100 * share:.0f}" for share in shares]
        scene += [
            marks.areas(boxes, [group] * len(boxes), opacity=0.7, panel="scores"),
            marks.labels(x + 0.22, np.array(shares) + 0.09, texts, size=14, panel="scores"),
        ]
    return scene
