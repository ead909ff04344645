"""The neighbours among the points, beside their distances in order and their vote."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.knn import Model, NeighbourVote, Poll
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.regions import Grid, slice_note
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.neighbours._measure import outline, stretch_note, stroke, to_scale
from stepmine.lessons.neighbours._survey import CELLS, grid_for, reduced
from stepmine.lessons.neighbours.knn._ballot import Ballot
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Key, Panel, Panels, Row
from viz.text import num

MAX_RAYS = 300


class Scatter:
    def __init__(
        self, shared: Classes | Responses, case: Case, model: Model, steps: Sequence[Step[Poll]]
    ) -> None:
        self.shared, self.plane, self.case, self.model = shared, shared.plane, case, model
        self.most = max(step.state.k for step in steps)
        listed = min(len(model.X), self.most + 5)
        rows, lengths = model.closest(steps[-1].state.distances[None], listed)
        self.ranked, self.lengths = rows[0], lengths[0]
        self.at = self.plane.project(case.x)
        if isinstance(shared, Responses):
            self.at[1] = steps[-1].state.prediction
        self.cloud = [shared.test_points(), shared.train_points(), *self.plane.row_labels()]

    @cached_property
    def grid(self) -> Grid:
        return grid_for(self.plane, len(self.model.X), self.model.distance)

    @cached_property
    def neighbours(self) -> tuple[Ints, Floats]:
        """Of each cell of the regions, or of each point along the curve."""
        if isinstance(self.shared, Responses):
            return self.model.nearest(self.shared.grid, self.most)
        X, cells = reduced(self.plane, self.model.X, self.grid.points, self.model.distance)
        return replace(self.model, X=X).nearest(cells, self.most)

    def panels(self) -> Panels:
        voting, x = isinstance(self.shared, Classes), (0, 1.04 * (self.lengths.max() or 1))
        ranking = Panel(x, (-1, 0), title="Distances", name="distances", ticks="x")
        vote = Panel((0, 1), (0, 1.3), title="The vote", name="vote", ticks="")
        side = Column(ranking, vote, shares=(2, 1)) if voting else ranking
        return Row(self.plane.panel(equal=voting and to_scale(self.plane)), side, shares=(7, 2))

    def legend(self) -> list[Key]:
        return [*self.shared.legend(), Key("neighbour", swatch="ring")]

    def marks(self, step: Step[Poll], ballot: Ballot | None) -> list[Mark]:
        now, plane, at = step.state, self.plane, self.at.copy()
        if isinstance(self.shared, Responses):
            at[1] = ballot.prediction if ballot else self.shared.y.mean()
        under = self.predictions(now.k) if step.label in ("vary", "done") else []
        over = [self.case.mark(plane, float(at[1]))]
        if step.label == "measure":
            rows = self.shared.train[:: -(-len(self.shared.train) // MAX_RAYS)]
            under.append(marks.segments(self.rays(at, rows), color=theme.GREY, width=0.7))
        if len(now.rows):
            rows = self.shared.train[now.rows]
            under += self.reach(float(now.distances[now.rows[-1]]))
            under.append(marks.segments(self.rays(at, rows), width=1.6 if now.k < 16 else 0.6))
            ringed = np.arange(len(rows))
            radius = max(1.35 * self.shared.radius, 4) if now.k < 16 else self.shared.radius
            x, y = plane.xy[:, rows]
            over.append(marks.points(x, y, self.groups(now.rows), radius=radius, ringed=ringed))
        if len(now.distances):
            over += self.ranking(now)
        if ballot and len(ballot.votes):
            over += self.vote(ballot)
        return [*under, *self.cloud, *over]

    def groups(self, rows: Ints) -> Ints:
        return self.model.y[rows] if isinstance(self.model, NeighbourVote) else np.zeros_like(rows)

    def rays(self, at: Floats, rows: Ints) -> Floats:
        """In regression they are level, because the response plays no part in a distance."""
        ends = np.column_stack([np.tile(at, (len(rows), 1)), self.plane.xy[:, rows].T])
        if isinstance(self.shared, Responses):
            ends[:, 1] = ends[:, 3]
        return ends

    def reach(self, radius: float) -> list[Mark]:
        """The border of the neighbourhood, where the picture shows every feature."""
        plane, metric = self.plane, self.model.distance
        if metric == "hamming" or (plane.features is None and metric != "euclidean"):
            return []
        if isinstance(self.shared, Responses):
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
        if isinstance(self.shared, Responses):
            return [self.shared.line(predicted.astype(float), theme.colour(2), uid="curve")]
        return [self.grid.field(predicted, len(self.shared.data.classes))]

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

    def pointed(self, step: Step[Poll], i: int, neighbours: Ints | None) -> list[Mark]:
        """The followed row, with lines to its own neighbours if those are being polled."""
        rays = []
        if neighbours is not None:
            ends = self.rays(self.plane.xy[:, i], self.shared.train[neighbours])
            rays = [marks.segments(ends, color=theme.ACCENT, width=1.2)]
        return [*rays, self.plane.ring(i)]

    def notes(self) -> list[str]:
        notes = self.shared.notes()
        if len(self.shared.train) > MAX_RAYS:
            notes.append("Every training row is measured, but only some of the lines are drawn.")
        if isinstance(self.shared, Classes):
            notes += slice_note(self.plane) + stretch_note(self.plane)
            if (cells := self.grid.shape[1]) < CELLS:
                notes.append(f"To stay quick, the regions are drawn with {cells} × {cells} cells.")
        return notes
