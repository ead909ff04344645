"""Rows of categories have no place on a plane, so they are shown as a table with distances."""

from collections.abc import Sequence

import numpy as np

from algos import Step
from algos.core.arrays import Ints
from algos.knn import Model, Poll
from stepmine.data.table import plain
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.row_table import COLUMNS, data_row
from stepmine.lessons.neighbours.knn._ballot import Ballot
from viz.marks import Mark
from viz.scene import Key, Panels
from viz.table import Cell, TableRow, table, table_panel
from viz.text import num

MAX_ROWS = 20
DIFFERS = 5  # the group whose colour marks a cell unlike the new case's


class DistanceTable:
    def __init__(
        self, shared: Classes | Responses, case: Case, model: Model, steps: Sequence[Step[Poll]]
    ) -> None:
        self.shared, self.case, self.model = shared, case, model
        distances = steps[-1].state.distances
        self.ranked = model.closest(distances[None], min(len(distances), MAX_ROWS))[0][0]
        self.columns = list(case.values())[:COLUMNS]

    def panels(self) -> Panels:
        return table_panel()

    def legend(self) -> list[Key]:
        classes = self.shared.data.classes
        return [
            *map(Key, classes, range(len(classes))),
            Key("red: unlike the new case", swatch="none"),
        ]

    def order(self, step: Step[Poll]) -> Ints:
        """In the table's own order until the nearest are taken."""
        return self.ranked if len(step.state.rows) else np.sort(self.ranked)

    def marks(self, step: Step[Poll], ballot: Ballot | None) -> list[Mark]:
        data, asked, answer = self.shared.data, self.case.values(), "?"
        if ballot:
            answer = data.classes[int(ballot.prediction)] if data.classes else ballot.answer
        new = TableRow(["new", answer, "", *(asked[name] for name in self.columns)], strong=True)
        rows = [self.row(step.state, place) for place in self.order(step).tolist()]
        head = ["row", str(data.target), "distance", *self.columns]
        return [table(head, [new, *rows], align="rlrl")]

    def row(self, now: Poll, place: int) -> TableRow:
        """A neighbour lies on the colour of its class."""
        shared, measured = self.shared, len(now.distances) > 0
        i = int(shared.train[place])
        own = self.case.encoding.decode(shared.data.X[i])
        cells = [
            Cell(own[name], tint=DIFFERS if measured and self.differs(name, own[name]) else None)
            for name in self.columns
        ]
        row = data_row(shared, i, [num(now.distances[place], 3) if measured else "", *cells])
        group = shared.of(i) if isinstance(shared, Classes) else 0
        return row._replace(tint=group) if place in now.rows else row

    def differs(self, name: str, level: str) -> bool:
        """Whether the new case has another category, or falls in another bin."""
        encoding = self.case.encoding
        asked = encoding.decode(self.case.x) if name in encoding.cuts else self.case.values()
        return plain(level) != plain(asked[name])

    def pointed(self, step: Step[Poll], i: int, neighbours: Ints | None) -> list[Mark]:
        """The player lights a followed row."""
        return []

    def notes(self) -> list[str]:
        notes, n, columns = self.shared.notes()[:1], len(self.model.X), len(self.case.values())
        if self.model.order is None:
            notes.append(
                "Ties in distance are common, and go to earlier rows: their order matters."
            )
        if n > MAX_ROWS:
            notes.append(f"The table lists the nearest {MAX_ROWS} of the {n:,} training rows.")
        if columns > COLUMNS:
            notes.append(f"All {columns} columns are used; the first {COLUMNS} are shown.")
        if self.model.distance != "hamming":
            notes.append("A column that differs changes two 0/1 features; Hamming counts it once.")
        return notes
