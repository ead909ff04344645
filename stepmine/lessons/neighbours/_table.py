"""Rows of categories have no place on a plane, so they are shown as a table with distances."""

from collections.abc import Sequence

import numpy as np

from algos import Step
from algos.arrays import Ints
from algos.knn import Model, Poll
from stepmine.data.table import plain
from stepmine.lessons.case import Case
from stepmine.lessons.classes import Classes
from stepmine.lessons.neighbours._ballot import Ballot
from stepmine.lessons.responses import Responses
from viz import marks, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Key, Panel, Panels
from viz.text import num

MAX_ROWS, MAX_COLUMNS = 20, 5
LEFT, RIGHT = 0.1, 0.72  # of the feature columns, on a table from 0 to 1
DISTANCE, TARGET = 0.79, 0.94
DIFFERS = 5  # the group whose colour marks a cell unlike the new case's


class DistanceTable:
    """The header is at height 2, the new case at 1, and the rows go down from 0."""

    def __init__(
        self, shared: Classes | Responses, case: Case, model: Model, steps: Sequence[Step[Poll]]
    ) -> None:
        self.shared, self.case, self.model = shared, case, model
        distances = steps[-1].state.distances
        self.ranked = model.closest(distances[None], min(len(distances), MAX_ROWS))[0][0]
        self.columns = list(case.values())[:MAX_COLUMNS]
        self.edges = np.linspace(LEFT, RIGHT, len(self.columns) + 1)
        self.middles = (self.edges[1:] + self.edges[:-1]) / 2
        self.width, self.size = 48 // len(self.columns), 15 if len(self.ranked) <= 16 else 13

    def panels(self) -> Panels:
        return Panel((0, 1.02), (0.3 - max(len(self.ranked), 10), 2.6), ticks="")

    def legend(self) -> list[Key]:
        classes = self.shared.data.classes
        return [
            *map(Key, classes, range(len(classes))),
            Key("red: unlike the new case", swatch="none"),
        ]

    def order(self, step: Step[Poll]) -> Ints:
        """In the table's own order until the nearest are taken."""
        return self.ranked if len(step.state.rows) else np.sort(self.ranked)

    def text(
        self, x: float, y: float, text: str, color: str = theme.INK
    ) -> tuple[float, float, str, str]:
        return x, y, short(text, self.width if x < RIGHT else 9, ()), color

    def marks(self, step: Step[Poll], ballot: Ballot | None) -> list[Mark]:
        now, shared, data = step.state, self.shared, self.shared.data
        order, asked = self.order(step), self.case.values()
        rows, heights = shared.train[order], -np.arange(len(order), dtype=float)
        answer = "?"
        if ballot:
            answer = data.classes[int(ballot.prediction)] if data.classes else ballot.answer
        cells = [
            self.text(0.05, 2, "row", theme.MUTED),
            self.text(DISTANCE, 2, "distance", theme.MUTED),
            self.text(TARGET, 2, str(data.target), theme.MUTED),
            self.text(0.05, 1, "new", theme.ACCENT),
            self.text(TARGET, 1, answer, theme.ACCENT),
        ]
        for x, name in zip(self.middles.tolist(), self.columns, strict=True):
            cells += [
                self.text(x, 2, name, theme.MUTED),
                self.text(x, 1, asked[name], theme.ACCENT),
            ]
        for place, i, y in zip(order.tolist(), rows.tolist(), heights.tolist(), strict=True):
            own = self.case.encoding.decode(data.X[i])
            for x, name in zip(self.middles.tolist(), self.columns, strict=True):
                differs = len(now.distances) and self.differs(name, own[name])
                cells.append(
                    self.text(x, y, own[name], theme.colour(DIFFERS) if differs else theme.INK)
                )
            target = (
                data.classes[shared.of(i)]
                if isinstance(shared, Classes)
                else shared.value(shared.of(i))
            )
            cells += [
                self.text(0.06, y, str(data.rows[i] + 1), theme.MUTED),
                self.text(TARGET, y, target),
            ]
            if len(now.distances):
                cells.append(self.text(DISTANCE, y, num(now.distances[place], 3)))

        groups = shared.all_y[rows] if isinstance(shared, Classes) else np.zeros(len(rows))
        taken = min(len(now.rows), len(rows))
        bands = [
            [(0, y - 0.45), (1.02, y - 0.45), (1.02, y + 0.45), (0, y + 0.45)]
            for y in heights[:taken]
        ]
        across, up, texts, colors = zip(*cells, strict=True)
        ids = (data.rows[rows] + 1).astype(np.uint32)
        return [
            marks.areas(bands, groups[:taken].astype(int).tolist(), opacity=0.18),
            marks.segments(
                np.array([[0, y, 1.02, y] for y in (1.5, 0.5)]), color=theme.MUTED, width=1
            ),
            marks.points(np.full(len(rows), 0.015), heights, groups, radius=6, ids=ids),
            marks.labels(across, up, texts, color=colors, size=self.size),
        ]

    def differs(self, name: str, level: str) -> bool:
        """Whether the new case has another category, or falls in another bin."""
        encoding = self.case.encoding
        asked = encoding.decode(self.case.x) if name in encoding.cuts else self.case.values()
        return plain(level) != plain(asked[name])

    def pointed(self, step: Step[Poll], i: int, neighbours: Ints | None) -> list[Mark]:
        y = -np.flatnonzero(self.shared.train[self.order(step)] == i)
        return [marks.points(np.full(len(y), 0.015), y, radius=11, color=theme.INK, hollow=True)]

    def notes(self) -> list[str]:
        notes, n, columns = self.shared.notes()[:1], len(self.model.X), len(self.case.values())
        if self.model.order is None:
            notes.append(
                "Ties in distance are common, and go to earlier rows: their order matters."
            )
        if n > MAX_ROWS:
            notes.append(f"The table lists the nearest {MAX_ROWS} of the {n:,} training rows.")
        if columns > MAX_COLUMNS:
            notes.append(f"All {columns} columns are used; the first {MAX_COLUMNS} are shown.")
        if self.model.distance != "hamming":
            notes.append("A column that differs changes two 0/1 features; Hamming counts it once.")
        return notes
