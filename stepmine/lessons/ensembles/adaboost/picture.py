"""AdaBoost: what is drawn at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from algos.adaboost import Member, winners
from algos.core.arrays import Floats, Ints
from algos.parts.evaluation.metrics import accuracy
from stepmine.lessons.kit.row_table import RowTable
from stepmine.lessons.kit.supervised import Errors
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import MAIN, Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.table import table_panel
from viz.text import percent

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.adaboost.lesson import AdaBoost

MARGIN_EDGES = np.linspace(-1, 1, 21)


class Stage(NamedTuple):
    """The ensemble after some round."""

    errors: Errors
    field: Mark
    tallest: float  # the largest share of training rows in a bin of margins
    bars: list[Mark]  # the wrong rows' margins, and the right ones'


def curve(lesson: "AdaBoost") -> Curve:
    losses = [step.state.loss for step in lesson.recording.steps]
    return Curve(
        "Error rate and exponential loss",
        [*lesson.error_series(), Series("loss", losses, theme.MUTED, True)],
    )


def scenes(lesson: "AdaBoost") -> Iterator[Scene]:
    legend = lesson.rows.legend()
    drawn = listed(lesson, lesson.table) if lesson.table else plotted(lesson)
    return ((scene, legend + keys) for scene, keys in drawn)


def staged(lesson: "AdaBoost") -> dict[int, Stage]:
    """For the rounds that are shown. Votes are added up round by round, never from scratch."""
    ensemble, c = lesson.model, lesson.classes
    shown = {step.state.round - (step.label == "fit") for step in lesson.recording.steps}
    parts = map(ensemble.staged_votes, (c.X, c.test_X, lesson.grid.points))
    own = c.y * len(c.y) + np.arange(len(c.y))
    stages, most = {}, 0.0
    for t, (member, train, test, cells) in enumerate(zip(ensemble.members, *parts, strict=True), 1):
        most += float(np.ptp(member.votes, axis=0).max())  # the largest lead there could be
        if t in shown:
            best = winners(cells)
            leads = margins(cells, best.astype(np.intp) * len(best) + np.arange(len(best)))
            bins = (
                np.ceil(margins(train, own) * (10 / (most or 1))).clip(-9, 10).astype(np.intp) + 9
            )
            shares = np.bincount(bins, minlength=20) / len(bins)
            tested = 1 - accuracy(c.test_y, winners(test)) if len(c.test_y) else None
            stages[t] = Stage(
                Errors(1 - accuracy(c.y, winners(train)), tested),
                lesson.grid.field(best, lesson.K, np.tanh(leads / 2)),
                float(shares.max()),
                [
                    shapes.histogram(
                        MARGIN_EDGES[:11], shares[:10], 5, opacity=0.8, panel="margins"
                    ),
                    shapes.histogram(MARGIN_EDGES[10:], shares[10:], opacity=0.8, panel="margins"),
                ],
            )
    return stages


def panels(lesson: "AdaBoost") -> Panels:
    if lesson.table:
        return table_panel()
    x, y = lesson.plane.ranges
    tallest = float(np.median([stage.tallest for stage in lesson.stages.values()]))
    newest = Panel(x, y, title=f"This round's {lesson.weak}", name="newest", ticks="", same_as=MAIN)
    spans, titles = (
        ((-1.05, 1.05), (0, min(1, 1.8 * tallest))),
        ("wrong ← 0 → right", "", "Training margins"),
    )
    side = Column(newest, Panel(*spans, *titles, name="margins", ticks="x"), shares=(2, 3))
    return Row(lesson.plane.panel(equal=False, title="The vote so far"), side, shares=(8, 3))


def listed(lesson: "AdaBoost", table: RowTable) -> Iterator[Scene]:
    """Each row's weight as a bar, under what the newest tree or the whole vote says."""
    votes = [winners(v).astype(np.intp) for v in lesson.model.staged_votes(table.X)]
    rows = lesson.classes.train[lesson.classes.train < table.count]
    keys = [Key("bar and % = weight · ✗ = wrong", swatch="none")]
    heaviest = max(
        step.state.weights[: len(rows)].max(initial=0) for step in lesson.recording.steps
    )
    for step in lesson.recording.steps:
        now, weights = step.state, np.zeros(len(table.X))
        weights[rows] = now.weights[: len(rows)]
        if step.label == "start":
            head, said = "weight", [""] * len(weights)
        elif step.label in ("fit", "reweight"):
            member = lesson.member(now)
            head = f"this {lesson.weak} says"
            said = table.said(member.says[member.tree.leaves(table.X)])
        else:
            head, said = "the vote says", table.said(votes[now.round - 1])
        texts = [
            " · ".join(filter(None, [name, percent(weight) if weight else ""]))
            for name, weight in zip(said, weights.tolist(), strict=True)
        ]
        yield table.column(head, texts, weights / (heaviest or 1), np.append(table.y, 0)), keys


def plotted(lesson: "AdaBoost") -> Iterator[Scene]:
    c, row_labels = lesson.classes, [*lesson.plane.row_labels(), lesson.new.mark(lesson.plane)]
    tested, small = c.test_points(), c.small_points(panel="newest")
    zero = marks.segments(
        np.array([0, 0, 0, 1]), color=theme.MUTED, width=1, dashed=True, panel="margins"
    )
    legend = [Key("area = weight", swatch="none")]
    ring = Key(f"this {lesson.weak}'s mistake", swatch="ring")
    drawn: dict[bytes, Mark] = {}  # the same few stumps come up again and again
    for before, step in lesson.pairs():
        now, stage = step.state, lesson.stage(step)
        if step is before or now.weights is not before.state.weights:
            cloud = c.train_points(weights=now.weights, uid="weighted")
        weak: list[Mark] = []
        marked = cloud
        if now.wrong is not None:
            if now.round != before.state.round:
                member = lesson.member(now)
                says = member.says[member.tree.leaves(lesson.grid.points)]
                if (key := says.tobytes()) not in drawn:
                    drawn[key] = lesson.grid.field(says, lesson.K, panel="newest")
                regions = drawn[key]
                mistakes = c.among_drawn(now.wrong)
                cuts = root_line(lesson, member)
            if now.round != before.state.round or now.weights is not before.state.weights:
                ringed = cloud | {"ringed": mistakes}
            weak = [regions] if step.label == "done" else [regions, *cuts]
            marked = cloud if step.label == "done" else ringed
        scene = [*([stage.field] if stage else []), *weak, tested, marked, small, *row_labels]
        if stage:
            scene += [*stage.bars, zero]
        yield scene, legend + [ring] * (marked is not cloud)


def root_line(lesson: "AdaBoost", member: Member) -> list[Mark]:
    """The root's threshold as a line across the main panel, if its feature is in view."""
    root, features = member.tree.nodes[0], lesson.plane.features or []
    if root.groups or root.feature not in features:
        return []
    (left, right), (bottom, top) = lesson.plane.surroundings(20)
    t = root.threshold
    ends = (t, bottom, t, top) if features.index(root.feature) == 0 else (left, t, right, t)
    return [marks.segments(np.array(ends), color=theme.ACCENT, width=2, dashed=True)]


def margins(votes: Floats, own: Ints) -> Floats:
    """Each column's own vote, at the flat index `own`, less the strongest other vote."""
    others = votes.copy()
    others.ravel()[own] = -np.inf
    lead: Floats = votes.take(own) - others.max(axis=0)
    return lead
