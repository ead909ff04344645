"""Logistic regression: its panels and each step's marks."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit, logsumexp

from algos.core.arrays import Floats, Ints
from algos.logistic import Logistic
from stepmine.lessons.classifiers.scores import likeliest
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.contours import contour
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.logistic.lesson import LogisticLesson

REACH = 7  # log-odds beyond this are drawn at the edge
MAX_POINTS, MAX_BARS = 300, 13


class Curves:
    """One feature across, probability up. With two classes the points sit at 0 and 1."""

    def __init__(self, classes: Classes, K: int) -> None:
        self.classes, self.K, plane = classes, K, classes.plane
        self.x = np.linspace(*plane.ranges[0], 200)
        y = classes.all_y
        levels = y if K == 2 else -0.05 - 0.16 * (y + 0.5) / K
        self.heights = levels + (0.025 if K == 2 else 0.04 / K) * plane.xy[1]
        self.note = "There is one feature; points are spread upward a little, only to be seen."
        rows = classes.drawn_test, classes.train[classes.drawn]
        drawn = classes.test_points(), classes.training
        self.fixed = [
            marks.segments(
                np.array([(self.x[0], p, self.x[-1], p) for p in (0, 0.5, 1)]),
                color=theme.GREY,
                width=1,
                dashed=True,
            ),
            *(mark | {"y": self.heights[i]} for mark, i in zip(drawn, rows, strict=True)),
        ]
        if K == 2:
            self.fixed.append(
                marks.line(self.x, self.straight(self.x), theme.colour(5), dashed=True)
            )

    def straight(self, x: Floats) -> Floats:
        """The least-squares line through the training rows' 0s and 1s."""
        values, y = self.classes.X[:, 0], self.classes.y
        centred = values - values.mean()
        line: Floats = y.mean() + (x - values.mean()) * (centred @ y) / (centred @ centred)
        return line

    def panel(self) -> Panel:
        plane = self.classes.plane
        of = f" of {self.classes.name(1)}" * (self.K == 2)
        return Panel(plane.ranges[0], (-0.25, 1.2), plane.titles[0], f"probability{of}")

    def scene(self, model: Logistic, case: Case) -> tuple[list[Mark], list[Key]]:
        p, own = model.probabilities(self.x[:, None]), model.probabilities(case.x[None])[0]
        two = self.K == 2
        curves = [
            marks.line(self.x, p[:, c], theme.INK if two else theme.colour(c), width=3, uid=f"p{c}")
            for c in range(two, self.K)
        ]
        handle = case.mark(self.classes.plane, own[1] if two else own.max())
        keys = [Key("sigmoid", swatch="line"), Key("least-squares line", 5, "dashed")]
        return [*self.fixed, *curves, handle], keys * two

    def ring(self, i: int) -> Mark:
        x, y = self.classes.plane.xy[0, [i]], self.heights[[i]]
        return shapes.rings(x, y)


class Sigmoid:
    """Training points by their log-odds: of the second class, or with more classes their own."""

    def __init__(self, classes: Classes, K: int) -> None:
        self.classes, self.K = classes, K
        self.rows = classes.train[:: -(-len(classes.train) // MAX_POINTS)]
        z = np.linspace(-REACH, REACH, 57)
        self.curve = marks.line(z, expit(z), width=2, panel="sigmoid")
        self.points = classes.points(self.rows, "", panel="sigmoid", radius=3.2, uid="odds")

    def panel(self) -> Panel:
        title = "The sigmoid" if self.K == 2 else "P(own class)"
        across = "score z" if self.K == 2 else "its log-odds"
        return Panel((-REACH - 0.6, REACH + 0.6), (-0.08, 1.08), across, "", title, name="sigmoid")

    def places(self, model: Logistic, rows: Ints) -> tuple[Floats, Floats]:
        scores, y = model.scores(self.classes.data.X[rows]), self.classes.all_y[rows]
        if self.K == 2:
            return scores[1].clip(-REACH, REACH), y.astype(float)
        own = np.arange(self.K)[:, None] == np.minimum(y, self.K - 1)
        odds = (scores * own).sum(axis=0) - logsumexp(np.where(own, -np.inf, scores), axis=0)
        return odds.clip(-REACH, REACH), expit(odds)

    def scene(self, model: Logistic) -> list[Mark]:
        x, y = self.places(model, self.rows)
        return [self.curve, marks.moved(self.points, x, y)]

    def ring(self, model: Logistic, i: int) -> Mark:
        x, y = self.places(model, np.array([i]))
        return shapes.rings(x, y, radius=8, panel="sigmoid")

    def notes(self) -> list[str]:
        some = len(self.rows) < len(self.classes.train)
        return [f"The sigmoid's panel draws {len(self.rows)} of the training rows."] * some


class Weights:
    """A bar for each weight, on a scale that holds the whole run."""

    def __init__(self, history: Sequence[Floats], names: Sequence[str], least: float) -> None:
        """The scale reaches at least to `least`, so that negligible weights look it."""
        self.total, sizes = len(names), np.abs(history[-1][:, 1:])
        self.features = likeliest(sizes.max(axis=0), MAX_BARS)
        self.reach = 1.05 * max(least, *(float(np.abs(w[:, 1:]).max()) for w in history)) or 1.0
        self.up = -np.arange(len(self.features), dtype=float)
        self.few = len(self.features) <= 4
        self.left = -self.reach * (1.05 if self.few else 2.4)
        self.fixed = [
            marks.segments(np.array([0, 1, 0, -99]), color=theme.MUTED, width=1, panel="weights"),
            marks.names(
                np.full(len(self.up), self.left),
                self.up + 0.3 * self.few,
                [names[j] for j in self.features],
                gap=3,
                room=(2.1 * self.reach if self.few else 1.4 * self.reach, 0),
                position="middle right",
                panel="weights",
            ),
        ]

    def panel(self) -> Panel:
        x, y = (self.left, self.reach), (self.up[-1] - 0.55, 0.7)
        return Panel(x, y, title="Weights", name="weights", ticks="x")

    def scene(self, weights: Floats) -> list[Mark]:
        edges = np.linspace(*((0.1, -0.34) if self.few else (0.42, -0.42)), len(weights) + 1)
        lengths, up = weights[:, 1:][:, self.features], self.up + edges[:, None]
        groups = np.repeat(np.arange(len(weights)), len(self.up))
        if len(weights) == 1:  # in the colour of the class that the feature speaks for
            groups = (lengths[0] > 0).astype(int)
        bars = shapes.rectangles(
            (0, lengths), (up[1:], up[:-1]), groups, opacity=0.85, panel="weights"
        )
        return [bars, *self.fixed]

    def notes(self) -> list[str]:
        return [f"The bars show the {MAX_BARS} features with the largest weights."] * (
            self.total > MAX_BARS
        )


def plots(lesson: "LogisticLesson") -> Panels:
    if lesson.curves:
        return lesson.curves.panel()
    title = "Probabilities" if lesson.plane.d == 2 else "A slice through the new case"
    main = lesson.plane.panel(equal=False, title=title)
    return Row(
        main, Column(lesson.sigmoid.panel(), lesson.bars.panel(), shares=(4, 5)), shares=(2, 1)
    )


def plotted(lesson: "LogisticLesson") -> Iterator[Scene]:
    for step in lesson.recording.steps:
        model = Logistic(step.state.weights)
        if lesson.curves:
            curves, keys = lesson.curves.scene(model, lesson.new)
            ground = lesson.regions(model.scores(lesson.grid.points), boundary=False)
            yield [*ground * bool(step.state.step), *curves], keys
            continue
        scores = model.scores(lesson.grid.points)
        scene = lesson.regions(scores) if step.state.step else []
        keys = []
        if lesson.K == 2:
            ends = np.vstack([contour(lesson.grid, scores[1], z) for z in np.log([1 / 9, 9])])
            scene.append(marks.segments(ends, color=theme.MUTED, width=1))
            keys = [Key("lines at 10%, 50% and 90%", swatch="line")]
        sides = [*lesson.sigmoid.scene(model), *lesson.bars.scene(model.weights)]
        yield [*scene, *lesson.cloud, *sides], keys


def curve(lesson: "LogisticLesson") -> Curve:
    losses = [step.state.loss for step in lesson.recording.steps]
    return Curve(
        "Error rate and loss", [*lesson.error_series(), Series("loss", losses, theme.MUTED, True)]
    )
