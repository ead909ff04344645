"""The picture of a sweep: the scores, the ROC curve, the confusion matrix, gain and lift."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.roc import Sweep
from stepmine.lessons.evaluation.table_terms import class_name
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, table, table_panel

if TYPE_CHECKING:
    from stepmine.lessons.evaluation.roc.lesson import Roc


MAX_POINTS, MAX_CORNERS = 3000, 1000
POSITIVE, NEGATIVE = 1, 0  # as groups, for their colours
ROC, MATRIX, GAIN, LIFT = "roc", "matrix", "gain", "lift"
UNIT = (-0.04, 1.04)


class Board:
    def __init__(
        self,
        sweep: Sweep,
        scores: Floats,
        positive: Mask,
        ids: Ints,
        stops: list[int],
        given: float | None,
    ) -> None:
        self.sweep, self.scores, self.given = sweep, scores, given
        self.span = padded(scores if given is None else np.append(scores, given))
        self.heights = positive + 0.2 + 0.6 * (np.arange(len(scores)) * 0.618 % 1)
        drawn = slice(None, None, -(-len(scores) // MAX_POINTS))
        points = marks.points(
            scores[drawn],
            self.heights[drawn],
            positive[drawn],
            ids=ids[drawn].astype(np.uint32),
            names=["negative", "positive"],
            radius=0.85 * marks.point_radius(len(scores[drawn])),
        )
        m, P, N = len(sweep.scores), sweep.tp[-1], sweep.fp[-1]
        self.corners = np.union1d(np.arange(0, m + 1, -(-m // MAX_CORNERS)), [*stops, m])
        tp, fp = sweep.tp[self.corners], sweep.fp[self.corners]
        called = (tp + fp) / (P + N)
        lift = np.append(tp[1] / P / called[1], tp[1:] / P / called[1:])
        self.top = 1.12 * float(lift.max())
        self.paths = {
            ROC: np.column_stack([fp / N, tp / P]),
            GAIN: np.column_stack([called, tp / P]),
            LIFT: np.column_stack([np.append(called[1], called[1:]), lift]),
        }
        self.curves = [
            marks.segments(np.hstack([xy[:-1], xy[1:]]), color=theme.ACCENT, width=3, panel=panel)
            for panel, xy in self.paths.items()
        ]
        chance = {ROC: (0, 0, 1, 1), GAIN: (0, 0, 1, 1), LIFT: (0, 1, 1, 1)}
        self.fixed = [
            points,
            *(
                marks.segments(np.array([ends]), color=theme.GREY, dashed=True, panel=panel)
                for panel, ends in chance.items()
            ),
        ]

    def panels(self, score: str) -> Panels:
        roc = Panel(
            UNIT, UNIT, "false positive rate", "true positive rate (recall)", "ROC", name=ROC
        )
        gain = Panel(UNIT, UNIT, "share called +", title="gain", name=GAIN)
        lift = Panel(UNIT, (0, self.top), "share called +", title="lift", name=LIFT)
        side = Column(table_panel(MATRIX), Row(gain, lift), shares=(1, 2))
        below = Row(roc, side, shares=(6, 5))
        return Column(Panel(self.span, (0, 2), score, ticks="x"), below, shares=(2, 5))

    def threshold(self, cut: int) -> float:
        return float(self.sweep.scores[cut - 1]) if cut else (self.scores.max() + self.span[1]) / 2

    def at(self, cut: int, label: str) -> list[Mark]:
        t = self.given if label == "given" and self.given is not None else self.threshold(cut)
        whole, right = label not in ("rank", "lower"), self.span[1]
        corner = int(np.searchsorted(self.corners, cut))
        drawn = [shapes.rectangles((t, right), (0, 2), POSITIVE, opacity=0.14)]
        if whole:
            under = np.vstack([self.paths[ROC], (1, 0)])
            drawn.append(marks.areas([under], [0], opacity=0.16, panel=ROC))
            drawn.append(
                marks.labels([0.7], [0.14], [f"AUC {self.sweep.auc:.3f}"], size=20, panel=ROC)
            )
        drawn += [*self.fixed, self.confusion(cut)]
        drawn += (
            self.curves if whole else [c | {"span": (0, corner)} for c in self.curves if corner]
        )
        drawn.append(marks.segments(np.array([[t, 0, t, 2]]), width=2.5, uid="threshold"))
        if label in ("best", "given"):
            drawn.append(marks.handles(np.array([[t, 1.0]]), ["T"], "threshold"))
        for panel, xy in self.paths.items():
            if cut or panel != LIFT:
                x, y = xy[corner]
                radius = 7 if panel == ROC else 4.5
                drawn.append(marks.points([x], [y], color=theme.INK, radius=radius, panel=panel))
        return drawn

    def confusion(self, cut: int) -> Mark:
        """Each cell is as deep as its share of its true class."""
        tp, fp, fn, tn = self.sweep.at(cut)
        P, N = tp + fn, fp + tn

        def cell(name: str, count: int, total: int, group: int) -> Cell:
            return Cell(f"{name} {count:,}", tint=group, depth=0.6 * count / total, strong=True)

        rows: list[list[Cell | str]] = [
            ["is +", cell("TP", tp, P, POSITIVE), cell("FN", fn, P, POSITIVE)],
            ["is −", cell("FP", fp, N, NEGATIVE), cell("TN", tn, N, NEGATIVE)],
        ]
        return table(["", "called +", "called −"], rows, align="lc", panel=MATRIX)

    def ring(self, i: int) -> Mark:
        at = slice(i, i + 1)
        return shapes.rings(self.scores[at], self.heights[at])


def panels(lesson: "Roc") -> Panels:
    if lesson.column is None:
        return lesson.board.panels(f"score: the probability of {class_name(lesson.data, lesson.c)}")
    return lesson.board.panels(lesson.data.columns[lesson.column])


def scenes(lesson: "Roc") -> Iterator[Scene]:
    legend = [
        Key(f"positive: {class_name(lesson.data, lesson.c)}", POSITIVE),
        Key("negative", NEGATIVE),
        Key("threshold", swatch="line"),
        Key("chance", swatch="dashed"),
    ]
    for step in lesson.recording.steps:
        yield lesson.board.at(step.state.cut, step.label), legend


def curve(lesson: "Roc") -> Curve:
    counts = [step.state.counts for step in lesson.recording.steps]
    colours = {"recall": theme.colour(1), "precision": theme.colour(2), "accuracy": theme.GREY}
    series = [
        Series(name, [getattr(c, name) for c in counts], colour, percent=True)
        for name, colour in colours.items()
    ]
    return Curve("Rates", series)
