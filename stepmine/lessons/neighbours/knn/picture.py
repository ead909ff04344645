"""k-nearest neighbours: its panels and each step's marks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.knn import NeighbourVote, Poll
from stepmine.data.table import plain
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.regions import slice_note
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.row_table import COLUMNS, data_row
from stepmine.lessons.lesson import Scene
from stepmine.lessons.neighbours.knn import arithmetic
from stepmine.lessons.neighbours.knn.arithmetic import SCORED, Ballot
from stepmine.lessons.neighbours.measure import outline, stretch_note, stroke, to_scale
from stepmine.lessons.neighbours.survey import CELLS, reduced
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, TableRow, table, table_panel
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.knn.lesson import Knn

MAX_RAYS = 300
MAX_ROWS = 20
DIFFERS = 5  # the group whose colour marks a cell unlike the new case's


class Scatter:
    """The neighbours among the points, beside their distances in order and their vote."""

    def __init__(self, lesson: "Knn") -> None:
        self.lesson, self.split, self.plane = lesson, lesson.rows, lesson.plane
        self.case, self.model, steps = lesson.new, lesson.model, lesson.recording.steps
        self.most = max(step.state.k for step in steps)
        count = min(len(self.model.X), self.most + 5)
        rows, lengths = self.model.closest(steps[-1].state.distances[None], count)
        self.ranked, self.lengths = rows[0], lengths[0]
        self.at = self.plane.project(self.case.x)
        if lesson.regress:
            self.at[1] = steps[-1].state.prediction

    @cached_property
    def neighbours(self) -> tuple[Ints, Floats]:
        """Of each cell of the regions, or of each point along the curve."""
        if isinstance(self.split, Responses):
            return self.model.nearest(self.split.grid, self.most)
        X, cells = reduced(self.plane, self.model.X, self.lesson.grid.points, self.model.distance)
        return replace(self.model, X=X).nearest(cells, self.most)

    def panels(self) -> Panels:
        voting, x = isinstance(self.split, Classes), (0, 1.04 * (self.lengths.max() or 1))
        ranking = Panel(x, (-1, 0), title="Distances", name="distances", ticks="x")
        vote = Panel((0, 1), (0, 1.3), title="The vote", name="vote", ticks="")
        side = Column(ranking, vote, shares=(2, 1)) if voting else ranking
        return Row(self.plane.panel(equal=voting and to_scale(self.plane)), side, shares=(7, 2))

    def legend(self) -> list[Key]:
        return [*self.split.legend(), Key("neighbour", swatch="ring")]

    def marks(self, step: Step[Poll], ballot: Ballot | None) -> list[Mark]:
        now, plane, at = step.state, self.plane, self.at.copy()
        if isinstance(self.split, Responses):
            at[1] = ballot.prediction if ballot else self.split.y.mean()
        under = self.predictions(now.k) if step.label in SCORED else []
        over = [self.case.mark(plane, float(at[1]))]
        if step.label == "measure":
            rows = self.split.train[:: -(-len(self.split.train) // MAX_RAYS)]
            under.append(marks.segments(self.rays(at, rows), color=theme.GREY, width=0.7))
        if len(now.rows):
            rows = self.split.train[now.rows]
            under += self.reach(float(now.distances[now.rows[-1]]))
            under.append(marks.segments(self.rays(at, rows), width=1.6 if now.k < 16 else 0.6))
            ringed = np.arange(len(rows))
            radius = max(1.35 * self.split.radius, 4) if now.k < 16 else self.split.radius
            x, y = plane.xy[:, rows]
            over.append(marks.points(x, y, self.groups(now.rows), radius=radius, ringed=ringed))
        if len(now.distances):
            over += self.ranking(now)
        if ballot and len(ballot.votes):
            over += self.vote(ballot)
        return [*under, *self.lesson.cloud, *over]

    def groups(self, rows: Ints) -> Ints:
        return self.model.y[rows] if isinstance(self.model, NeighbourVote) else np.zeros_like(rows)

    def rays(self, at: Floats, rows: Ints) -> Floats:
        """In regression they are level, because the response plays no part in a distance."""
        ends = np.column_stack([np.tile(at, (len(rows), 1)), self.plane.xy[:, rows].T])
        if isinstance(self.split, Responses):
            ends[:, 1] = ends[:, 3]
        return ends

    def reach(self, radius: float) -> list[Mark]:
        """The border of the neighbourhood, where the picture shows every feature."""
        plane, metric = self.plane, self.model.distance
        if metric == "hamming" or (plane.features is None and metric != "euclidean"):
            return []
        if isinstance(self.split, Responses):
            if plane.d > 1 or metric == "cosine":
                return []
            x, y = self.at[0] + radius * np.array([-1, 1]), plane.ranges[1]
            return [shapes.rectangles(x, y, opacity=0.2)]
        if plane.d > 2 or (metric == "cosine" and (plane.d == 1 or not self.at.any())):
            return []
        if metric == "cosine":
            angles = np.arctan2(*self.at[::-1]) + np.arccos(max(1 - radius, -1)) * np.array([-1, 1])
            far = 3 * np.abs(plane.ranges).max() * np.column_stack([np.cos(angles), np.sin(angles)])
            corners = np.array([far[0], (0, 0), far[1]])
        else:
            corners = outline(plane, self.case.x, radius, metric)
        return [stroke(corners, theme.INK, width=2, uid="reach")]

    def predictions(self, k: int) -> list[Mark]:
        rows, lengths = self.neighbours
        predicted = self.model.decide(rows[:, :k], lengths[:, :k])
        if isinstance(self.split, Responses):
            return [self.split.line(predicted.astype(float), theme.colour(2), uid="curve")]
        return [self.lesson.grid.field(predicted, len(self.split.data.classes))]

    def ranking(self, now: Poll) -> list[Mark]:
        """A bar for each of the nearest rows, and a line under the k-th."""
        count = min(len(self.ranked), max(15, now.k + 5))
        y = -(np.arange(count) + 0.5) / count
        ends = np.column_stack([np.zeros(count), y, self.lengths[:count], y])
        groups, width = self.groups(self.ranked[:count]), float(np.clip(150 / count, 1, 10))
        bars = [marks.segments(ends, groups, width=width, panel="distances")]
        if not len(now.rows):
            return bars
        cut, right = -now.k / count, 1.04 * (self.lengths.max() or 1)
        return [
            *bars,
            marks.segments(
                np.array([0, cut, right, cut]), dashed=True, panel="distances", uid="cut"
            ),
            marks.labels(
                [right],
                [cut],
                [f"k = {now.k} " * (now.k < 15)],
                position="top left",
                clip=False,
                panel="distances",
            ),
        ]

    def vote(self, ballot: Ballot) -> list[Mark]:
        count = len(ballot.votes)
        shown = np.arange(count) if count <= 5 else np.flatnonzero(ballot.votes)
        if not len(shown):
            return []
        edges, heights = np.linspace(0, 1, len(shown) + 1), ballot.votes[shown]
        heights = heights / (ballot.votes.sum() or 1)
        pad = 0.12 / len(shown)
        texts = [num(votes, 3) for votes in ballot.votes[shown]]
        if ballot.by_distance:
            texts = [f"{share:.0%}" for share in heights]
        middles = (edges[1:] + edges[:-1]) / 2
        return [
            shapes.bars(
                middles,
                heights,
                shown,
                thickness=np.diff(edges) - 2 * pad,
                opacity=0.9,
                panel="vote",
            ),
            marks.labels(middles, heights, texts, size=16, position="top center", panel="vote"),
        ]

    def pointed(self, i: int, own: Ballot | None) -> list[Mark]:
        """The followed row, with lines to its own neighbours if those are being polled."""
        if own is None:
            return [self.plane.ring(i)]
        ends = self.rays(self.plane.xy[:, i], self.split.train[own.rows])
        return [marks.segments(ends, color=theme.ACCENT, width=1.2), self.plane.ring(i)]

    def notes(self) -> list[str]:
        notes = self.split.notes()
        if len(self.split.train) > MAX_RAYS:
            notes.append("Every training row is measured, but only some of the lines are drawn.")
        if isinstance(self.split, Classes):
            notes += slice_note(self.plane) + stretch_note(self.plane)
            if (cells := self.lesson.grid.shape[1]) < CELLS:
                notes.append(f"To stay quick, the regions are drawn with {cells} × {cells} cells.")
        return notes


class DistanceTable:
    """Rows of categories have no place on a plane, so they are shown as a table with distances."""

    def __init__(self, lesson: "Knn") -> None:
        self.split, self.case, self.model = lesson.rows, lesson.new, lesson.model
        lengths = lesson.recording.steps[-1].state.distances
        self.ranked = self.model.closest(lengths[None], min(len(lengths), MAX_ROWS))[0][0]
        self.columns = list(self.case.values())[:COLUMNS]

    def panels(self) -> Panels:
        return table_panel()

    def legend(self) -> list[Key]:
        classes = self.split.data.classes
        return [
            *map(Key, classes, range(len(classes))),
            Key("red: unlike the new case", swatch="none"),
        ]

    def order(self, step: Step[Poll]) -> Ints:
        """In the table's own order until the nearest are taken."""
        return self.ranked if len(step.state.rows) else np.sort(self.ranked)

    def marks(self, step: Step[Poll], ballot: Ballot | None) -> list[Mark]:
        data, asked, answer = self.split.data, self.case.values(), "?"
        if ballot:
            answer = data.classes[int(ballot.prediction)] if data.classes else ballot.answer
        new = TableRow(["new", answer, "", *(asked[name] for name in self.columns)], strong=True)
        rows = [self.row(step.state, place) for place in self.order(step).tolist()]
        head = ["row", str(data.target), "distance", *self.columns]
        return [table(head, [new, *rows], align="rlrl")]

    def row(self, now: Poll, place: int) -> TableRow:
        """A neighbour lies on the colour of its class."""
        split, measured = self.split, len(now.distances) > 0
        i = int(split.train[place])
        own = self.case.encoding.decode(split.data.X[i])
        cells = [
            Cell(own[name], tint=DIFFERS if measured and self.differs(name, own[name]) else None)
            for name in self.columns
        ]
        row = data_row(split, i, [num(now.distances[place], 3) if measured else "", *cells])
        group = split.of(i) if isinstance(split, Classes) else 0
        return row._replace(tint=group) if place in now.rows else row

    def differs(self, name: str, level: str) -> bool:
        """Whether the new case has another category, or falls in another bin."""
        encoding = self.case.encoding
        asked = encoding.decode(self.case.x) if name in encoding.cuts else self.case.values()
        return plain(level) != plain(asked[name])

    def pointed(self, i: int, own: Ballot | None) -> list[Mark]:
        """The player lights a followed row."""
        return []

    def notes(self) -> list[str]:
        notes, n, columns = self.split.notes()[:1], len(self.model.X), len(self.case.values())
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


def scenes(lesson: "Knn") -> Iterator[Scene]:
    for step in lesson.recording.steps:
        ballot = lesson.ballot(step.state) if step.label in ("vote", "average", *SCORED) else None
        yield lesson.view.marks(step, ballot), lesson.view.legend()


def curve(lesson: "Knn") -> Curve:
    """The result's k is a level line, not a last point, which would read as the largest k."""
    steps, series = lesson.recording.steps, lesson.error_series()
    title = "MSE" if lesson.regress else "Error rate"
    if not (tried := [step.state.k for step in steps if step.label == "vary"]):
        return Curve(title, series)
    last = series[-1]
    level = [last.values[-1] if step.label in SCORED else None for step in steps]
    chosen = Series(f"{last.name} at k = {lesson.model.k}:", level, theme.MUTED, True, last.percent)
    others = [replace(one, values=[*one.values[:-1], None]) for one in series]
    return Curve(f"{title} at k = {', '.join(map(str, tried))}", [*others, chosen])


def pointers(lesson: "Knn", i: int) -> Iterator[list[Mark]]:
    return (lesson.view.pointed(i, own) for own in arithmetic.own_ballots(lesson, i))
