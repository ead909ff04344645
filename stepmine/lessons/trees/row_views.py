"""The rows beside a tree: on a plane with its regions, under its steps, or as the table."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from algos.core.arrays import Ints
from stepmine.data.notes import Offer
from stepmine.data.table import quoted
from stepmine.lessons.kit.case import CASE, Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.regions import slice_note
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.row_table import data_row
from stepmine.lessons.kit.rules import Rules
from stepmine.lessons.kit.tree_plane import numeric, tree_grid
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Key, Panel
from viz.table import Cell, table, table_panel

MAX_LISTED, MAX_COLUMNS = 20, 30
MAX_PICKED_OUT = 20_000  # among more points, sizes would cost much and show little


def view_of(rows: Classes | Responses, rules: Rules, case: Case) -> "View":
    data = rows.data
    enough = 2 if isinstance(rows, Classes) else 1
    if data.levels and (len(numeric(data)) < enough or len(data.X) <= MAX_LISTED):
        return Listing(rows, rules, case)
    return (Regions if isinstance(rows, Classes) else Steps)(rows, rules, case)


class View(ABC):
    shares = (6, 7)  # of the picture's height, for the tree and for the rows under it

    def __init__(self, rows: Classes | Responses, rules: Rules, case: Case) -> None:
        self.rows, self.rules, self.case = rows, rules, case
        self.data, self.plane, self.tree = rows.data, rows.plane, rules.tree
        self.prepare()

    @abstractmethod
    def prepare(self) -> None: ...

    @abstractmethod
    def panel(self) -> Panel: ...

    @abstractmethod
    def model(self, ends: Ints) -> list[Mark]:
        """The predictions of the subtree in which each node's rows end at `ends` (nodes,)."""

    @abstractmethod
    def points(self, members: Ints | None = None) -> list[Mark]:
        """The rows, with these places among the training rows picked out."""

    def outline(self, index: int, cuts: list[tuple[int, float]]) -> list[Mark]:
        """A node's part of the view, and (feature, threshold) cuts across it."""
        return []

    def ring(self, i: int) -> list[Mark]:
        return []

    def legend(self) -> list[Key]:
        return self.rows.legend()

    def notes(self) -> list[str]:
        return self.rows.notes()

    def findings(self, ends: Ints) -> list[str]:
        return []


class Scatter(View):
    @cached_property
    def tested(self) -> Mark:
        return self.rows.test_points() | {"radius": 0.6 * self.rows.radius}

    def panel(self) -> Panel:
        return self.plane.panel(equal=False)

    def points(self, members: Ints | None = None) -> list[Mark]:
        radius = 0.72 * self.rows.radius
        training = self.rows.train_points() | {"radius": radius}
        if members is not None and len(self.rows.y) <= MAX_PICKED_OUT:
            size = np.full(len(self.rows.y), 14, np.uint8)
            size[members] = 36
            training["size"] = size[self.rows.drawn]
        return [*[self.tested] * (members is None), training]

    def outline(self, index: int, cuts: list[tuple[int, float]]) -> list[Mark]:
        features, limits = self.plane.features or [], self.rules.limits(index)
        box = np.array(self.plane.ranges)
        for a, f in enumerate(features):
            if isinstance(limit := limits.get(f), tuple):
                box[a] = np.clip(limit, *box[a])
        (left, right), (bottom, top) = box.tolist()
        corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        lines = [
            (t, bottom, t, top) if f == features[0] else (left, t, right, t)
            for f, t in cuts
            if f in features
        ]
        sides = np.hstack([corners, np.roll(corners, 1, axis=0)])
        return [
            marks.segments(sides, color=theme.ACCENT, width=3),
            marks.segments(np.reshape(lines, (-1, 4)), width=2, dashed=True),
        ]

    def ring(self, i: int) -> list[Mark]:
        return [self.plane.ring(i)]


class Regions(Scatter):
    def prepare(self) -> None:
        self.grid = tree_grid(self.plane, self.tree.nodes)
        self.leaves, self.says = self.tree.leaves(self.grid.points), self.tree.says
        self.handle = self.case.mark(self.plane)

    def model(self, ends: Ints) -> list[Mark]:
        classes = self.says[ends][self.leaves]
        return [self.grid.field(classes, len(self.data.classes)), self.handle]

    def notes(self) -> list[str]:
        return self.rows.notes() + slice_note(self.plane)

    def findings(self, ends: Ints) -> list[str]:
        """A class that the tree gets right but that lies in another's colour looks like a fault."""
        tree, plane, X, y = self.tree, self.plane, self.rows.X, self.rows.y
        if plane.features is None or plane.d <= 2:
            return []
        says = self.says[ends]
        right = says[tree.leaves(X)] == y
        astray = right & (says[tree.leaves(plane.lift(plane.project(X), plane.through))] != y)
        counts = np.bincount(y[astray], minlength=len(self.data.classes))
        c = int(counts.argmax())
        if 2 * counts[c] <= np.count_nonzero(y == c):
            return []
        rows = X[astray & (y == c)]
        leaves = ends[tree.leaves(rows)]
        leaf = int(np.bincount(leaves).argmax())
        typical = rows[leaves == leaf][0]
        unseen = [f for f in self.rules.limits(leaf) if f not in plane.features]
        held = " and ".join(
            f"{self.data.names[f]} = {self.rules.words.value(f, self.case.x[f])}"
            for f in unseen[:2]
        )
        name = quoted([self.data.classes[c]])
        text = (
            f"The colours hold for the new case's {held}{', …' * (len(unseen) > 2)}. Most {name} "
            "rows differ there, so they lie in another colour though the tree gets them right."
        )
        case = CASE.write(self.case.encoding.decode(typical).items())
        return [Offer(text, f"Slice through a {name} row", {"case": case})]


class Steps(Scatter):
    """A regression tree's prediction along one feature."""

    def prepare(self) -> None:
        assert isinstance(self.rows, Responses)
        edges, features = self.rows.across, self.plane.features
        if features and (levels := self.data.levels.get(features[0])):
            edges = np.arange(-0.5, len(levels), dtype=np.float64)
        elif features:
            own = [node.threshold for node in self.tree.nodes if node.feature == features[0]]
            edges = np.unique([edges[0], edges[-1], *own]) if len(own) < 1000 else edges
        self.x, self.says = np.repeat(edges, 2)[1:-1], self.tree.says
        self.leaves = self.tree.leaves(self.rows.along((edges[1:] + edges[:-1]) / 2))
        self.case_leaf = self.tree.leaves(self.case.x[None])[0]

    def model(self, ends: Ints) -> list[Mark]:
        says = self.says[ends]
        return [
            marks.line(self.x, np.repeat(says[self.leaves], 2), width=3),
            self.case.mark(self.plane, says[self.case_leaf]),
        ]

    def findings(self, ends: Ints) -> list[str]:
        if np.ptp(ends[self.leaves]) or not ends.any():
            return []
        return [
            "The line is flat, since this feature does not change the new case's leaf. "
            "Choose another axis, or another case."
        ]


class Listing(View):
    """The table itself. A long one shows the first rows of the node in question."""

    shares = (1, 2)

    def prepare(self) -> None:
        self.whole = len(self.data.X) <= MAX_LISTED

    def panel(self) -> Panel:
        return table_panel()

    def model(self, ends: Ints) -> list[Mark]:
        return []

    def points(self, members: Ints | None = None) -> list[Mark]:
        data, value, rows = self.data, self.rules.words.value, []
        own = self.rows.train if members is None else self.rows.train[members]
        listed = np.arange(len(data.X)) if self.whole else own[:MAX_LISTED]
        inside = np.isin(listed, own[:MAX_LISTED]) | (members is None)
        for i, here in zip(listed.tolist(), inside.tolist(), strict=True):
            values = enumerate(data.X[i, :MAX_COLUMNS].tolist())
            row = data_row(self.rows, i, [Cell(value(f, v), muted=not here) for f, v in values])
            rows.append(row._replace(tint=-1) if here and not inside.all() else row)
        return [table(["row", str(data.target), *data.names[:MAX_COLUMNS]], rows, align="rl")]

    def notes(self) -> list[str]:
        notes = self.rows.notes()[:1]
        if not self.whole:
            notes.append(f"The table shows the first {MAX_LISTED} training rows of each node.")
        if len(self.data.names) > MAX_COLUMNS:
            notes.append(f"The table shows the first {MAX_COLUMNS} features; all are used.")
        return notes
