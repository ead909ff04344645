"""AdaBoost's picture: the vote so far, the newest weak tree and the margins, or a table."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algos import Recording, Step
from algos.adaboost import Ensemble, Member, Round, winners
from algos.core.arrays import Floats, Ints
from algos.parts.evaluation.metrics import accuracy
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.kit.row_table import RowTable
from stepmine.lessons.kit.tree_plane import tree_grid
from viz import marks, shapes, theme
from viz.marks import MAIN, Mark
from viz.scene import Column, Key, Panel, Panels, Row
from viz.table import table_panel
from viz.text import percent

MARGIN_EDGES = np.linspace(-1, 1, 21)


class Stage(NamedTuple):
    """The ensemble after some round."""

    train_error: float
    test_error: float | None
    field: Mark
    tallest: float  # the largest share of training rows in a bin of margins
    bars: list[Mark]  # the wrong rows' margins, and the right ones'


class Picture:
    def __init__(
        self,
        recording: Recording[Round, Ensemble],
        classes: Classes,
        case: Case,
        table: RowTable | None,
        weak: str,
    ) -> None:
        self.recording, self.classes, self.case, self.table = recording, classes, case, table
        self.plane, self.K, self.weak = classes.plane, len(classes.data.classes), weak

    def member(self, state: Round) -> Member:
        return self.recording.result.members[state.round - 1]

    def scenes(self) -> Iterator[tuple[list[Mark], list[Key]]]:
        """For each step, its marks and what they add to the legend."""
        return self.listed(self.table) if self.table else self.plotted()

    @cached_property
    def grid(self) -> Grid:
        nodes = (node for member in self.recording.result.members for node in member.tree.nodes)
        return tree_grid(self.plane, nodes)

    @cached_property
    def stages(self) -> dict[int, Stage]:
        """For the rounds that are shown. Votes are added up round by round, never from scratch."""
        ensemble, c = self.recording.result, self.classes
        shown = {step.state.round - (step.label == "fit") for step in self.recording.steps}
        parts = map(ensemble.staged_votes, (c.X, c.test_X, self.grid.points))
        own = c.y * len(c.y) + np.arange(len(c.y))
        stages, most = {}, 0.0
        for t, (member, train, test, cells) in enumerate(
            zip(ensemble.members, *parts, strict=True), 1
        ):
            most += float(np.ptp(member.votes, axis=0).max())  # the largest lead there could be
            if t in shown:
                best = winners(cells)
                leads = margins(cells, best.astype(np.intp) * len(best) + np.arange(len(best)))
                bins = (
                    np.ceil(margins(train, own) * (10 / (most or 1))).clip(-9, 10).astype(np.intp)
                    + 9
                )
                shares = np.bincount(bins, minlength=20) / len(bins)
                stages[t] = Stage(
                    1 - accuracy(c.y, winners(train)),
                    1 - accuracy(c.test_y, winners(test)) if len(c.test_y) else None,
                    self.grid.field(best, self.K, np.tanh(leads / 2)),
                    float(shares.max()),
                    [
                        shapes.histogram(
                            MARGIN_EDGES[:11], shares[:10], 5, opacity=0.8, panel="margins"
                        ),
                        shapes.histogram(
                            MARGIN_EDGES[10:], shares[10:], opacity=0.8, panel="margins"
                        ),
                    ],
                )
        return stages

    def stage(self, step: Step[Round]) -> Stage | None:
        return self.stages.get(step.state.round - (step.label == "fit"))

    def panels(self) -> Panels:
        if self.table:
            return table_panel()
        x, y = self.plane.ranges
        tallest = float(np.median([stage.tallest for stage in self.stages.values()]))
        newest = Panel(
            x, y, title=f"This round's {self.weak}", name="newest", ticks="", same_as=MAIN
        )
        spans, titles = (
            ((-1.05, 1.05), (0, min(1, 1.8 * tallest))),
            ("wrong ← 0 → right", "", "Training margins"),
        )
        side = Column(newest, Panel(*spans, *titles, name="margins", ticks="x"), shares=(2, 3))
        return Row(self.plane.panel(equal=False, title="The vote so far"), side, shares=(8, 3))

    def listed(self, table: RowTable) -> Iterator[tuple[list[Mark], list[Key]]]:
        """Each row's weight as a bar, under what the newest tree or the whole vote says."""
        votes = [winners(v).astype(np.intp) for v in self.recording.result.staged_votes(table.X)]
        rows = self.classes.train[self.classes.train < table.count]
        keys = [Key("bar and % = weight · ✗ = wrong", swatch="none")]
        heaviest = max(
            step.state.weights[: len(rows)].max(initial=0) for step in self.recording.steps
        )
        for step in self.recording.steps:
            now, weights = step.state, np.zeros(len(table.X))
            weights[rows] = now.weights[: len(rows)]
            if step.label == "start":
                head, said = "weight", [""] * len(weights)
            elif step.label in ("fit", "reweight"):
                member = self.member(now)
                head = f"this {self.weak} says"
                said = table.said(member.says[member.tree.leaves(table.X)])
            else:
                head, said = "the vote says", table.said(votes[now.round - 1])
            texts = [
                " · ".join(filter(None, [name, percent(weight) if weight else ""]))
                for name, weight in zip(said, weights.tolist(), strict=True)
            ]
            yield table.column(head, texts, weights / (heaviest or 1), np.append(table.y, 0)), keys

    def plotted(self) -> Iterator[tuple[list[Mark], list[Key]]]:
        c, row_labels = self.classes, [*self.plane.row_labels(), self.case.mark(self.plane)]
        tested, small = c.test_points(), c.small_points(panel="newest")
        zero = marks.segments(
            np.array([0, 0, 0, 1]), color=theme.MUTED, width=1, dashed=True, panel="margins"
        )
        legend = [Key("area = weight", swatch="none")]
        ring = Key(f"this {self.weak}'s mistake", swatch="ring")
        drawn: dict[bytes, Mark] = {}  # the same few stumps come up again and again
        for before, step in pairwise([self.recording.steps[0], *self.recording.steps]):
            now, stage = step.state, self.stage(step)
            if step is before or now.weights is not before.state.weights:
                cloud = c.train_points(weights=now.weights, uid="weighted")
            weak: list[Mark] = []
            marked = cloud
            if now.wrong is not None:
                if now.round != before.state.round:
                    member = self.member(now)
                    says = member.says[member.tree.leaves(self.grid.points)]
                    if (key := says.tobytes()) not in drawn:
                        drawn[key] = self.grid.field(says, self.K, panel="newest")
                    regions = drawn[key]
                    mistakes = c.among_drawn(now.wrong)
                    cuts = self.cuts(member)
                if now.round != before.state.round or now.weights is not before.state.weights:
                    ringed = cloud | {"ringed": mistakes}
                weak = [regions] if step.label == "done" else [regions, *cuts]
                marked = cloud if step.label == "done" else ringed
            scene = [*([stage.field] if stage else []), *weak, tested, marked, small, *row_labels]
            if stage:
                scene += [*stage.bars, zero]
            yield scene, legend + [ring] * (marked is not cloud)

    def cuts(self, member: Member) -> list[Mark]:
        """The root's threshold as a line across the main panel, if its feature is in view."""
        root, features = member.tree.nodes[0], self.plane.features or []
        if root.groups or root.feature not in features:
            return []
        (left, right), (bottom, top) = self.plane.surroundings(20)
        t = root.threshold
        ends = (t, bottom, t, top) if features.index(root.feature) == 0 else (left, t, right, t)
        return [marks.segments(np.array(ends), color=theme.ACCENT, width=2, dashed=True)]


def margins(votes: Floats, own: Ints) -> Floats:
    """Each column's own vote, at the flat index `own`, less the strongest other vote."""
    others = votes.copy()
    others.ravel()[own] = -np.inf
    lead: Floats = votes.take(own) - others.max(axis=0)
    return lead
