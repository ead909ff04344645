"""Stacking: what is drawn at each step."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.logistic import Logistic
from algos.parts.evaluation.meta import opinions, say
from algos.stacking import Stack
from stepmine.lessons.ensembles.stacking.text import FILLING
from stepmine.lessons.ensembles.three_models import LETTERS
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.lesson import Scene
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, TableRow, highlight, table, table_panel
from viz.text import fixed

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.stacking.lesson import Stacking

ROWS, PANEL = 12, "meta"
COLUMNS = np.arange(3) + 0.5  # where the meta-learner's inputs are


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


def panels(lesson: "Stacking") -> Panels:
    scores = table_panel("scores")
    side = Column(replace(lesson.plane.panel(False), ticks=""), scores, shares=(2, 1))
    return Row(table_panels(), side, shares=(6, 5))


def scenes(lesson: "Stacking") -> Iterator[Scene]:
    stack, c, leak = lesson.model, lesson.rows, lesson.params["leak"]
    models = [f"{letter}: {title}" for letter, title in zip(LETTERS, lesson.titles, strict=True)]
    meta = MetaTable(stack, c)
    wiring, tested, (scored, test) = meta.wiring(), c.test_points(), lesson.scores
    cloud = c.training | {"radius": 0.8 * c.radius}
    number = f"P({c.name(1)})" if lesson.K == 2 else "the likeliest class's probability"
    legend = [*c.legend(), Key(f"cells: {number}", swatch="none")]
    final = lesson.field(stack.combined(opinions(stack.models, lesson.raw_cells)))
    for step in lesson.recording.steps:
        now, keys = step.state, legend
        scene = [meta.drawn(models, lesson.filled(now), leak)]
        if step.label in ("predict", "leak"):
            model = stack.fillers[3 * now.fold + now.model]
            scene += [lesson.field(model.probabilities(lesson.raw_cells)), meta.box(*now)]
            scene += [cloud if leak else cloud | {"ringed": c.among_drawn(stack.fold == now.fold)}]
            keys = legend + [Key("unseen fold", swatch="ring")] * (not leak)
        else:
            scene += [final, tested, cloud] if step.label == "done" else [cloud]
        if step.label in FILLING:
            shares = (lesson.so_far(now, m) for m in range(3))
            scene.append(accuracies([share for share in shares if share is not None], []))
        else:
            shown = {"learn": 0, "refit": 3, "done": 4}[step.label]
            scene += [*wiring, accuracies(scored, test[:shown])]
        yield scene, keys


def curve(lesson: "Stacking") -> Curve:
    states = [step.state for step in lesson.recording.steps]
    series = [
        Series(LETTERS[m], [lesson.so_far(now, m) for now in states], colour, percent=True)
        for m, colour in enumerate((theme.MUTED, theme.colour(3), theme.colour(5)))
    ]
    kind = (
        "Mistake: accuracy on seen rows" if lesson.params["leak"] else "Out-of-fold accuracy so far"
    )
    return Curve(kind, series, from_zero=False)


def table_panels() -> Column:
    meta = Panel((0, 3), (-4.6, 0.8), name=PANEL, ticks="")
    return Column(table_panel("table"), meta, shares=(5, 2))


def accuracies(filled: list[float], test: list[float]) -> Mark:
    """Accuracy in the table beside accuracy on the test rows, as far as each is known."""

    def bar(shares: list[float], m: int, group: int) -> Cell:
        if m >= len(shares):
            return Cell(bar=0)  # so that its column keeps its width
        return Cell(f"{100 * shares[m]:.0f}", bar=shares[m], tint=group, depth=0.7)

    names = [*LETTERS, "stack"]
    rows = [TableRow([name, bar(filled, m, -1), bar(test, m, 2)]) for m, name in enumerate(names)]
    return table(["% right", "table", "test rows"], rows, panel="scores")
