"""The picture of cross-validation: the rows, who trains and who is held out, and the errors."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from algos.core.arrays import Floats, Ints
from algos.cross_validation import Validation
from stepmine.data.dataset import Dataset
from stepmine.lessons.evaluation.table_terms import is_drawable, unscaled
from stepmine.lessons.kit.axes import best_axes
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series

if TYPE_CHECKING:
    from stepmine.lessons.evaluation.cross_validation.lesson import CrossValidation


CELLS = 64
MAX_SHADED = 40  # fits; beyond this, predicting every cell costs more than the run
COLUMNS = ("train", "held out", "mean", "test")


class Scatter:
    """Two features and the classes, or one feature and the response."""

    def __init__(self, data: Dataset, y: NDArray[Any]) -> None:
        self.data, self.classify = data, data.response is None
        if self.classify:
            shown = best_axes(data, 2)
            self.x, self.titles = unscaled(data, shown[0]), [data.names[j] for j in shown]
            spread: Floats = np.arange(0.0, len(y)) * 0.618 % 1
            self.y = unscaled(data, shown[1]) if len(shown) > 1 else spread
        else:
            j = int(best_axes(data, 1)[0])
            self.x, self.y, self.titles = unscaled(data, j), y, [data.names[j], str(data.target)]
        self.groups = y if self.classify else np.zeros(len(y), int)
        self.ranges = padded(self.x), padded(self.y)
        self.exact = is_drawable(data, 2 if self.classify else 1)
        self.radius = 0.85 * marks.point_radius(len(y))

    def panel(self) -> Panel:
        across, up = [*self.titles, ""][:2]
        ticks: Any = "xy" if up else "x"
        return Panel(*self.ranges, across, up, ticks=ticks)

    def points(self, rows: Ints, scale: float = 1, **options: Any) -> Mark:
        return marks.points(
            self.x[rows],
            self.y[rows],
            self.groups[rows],
            ids=(self.data.rows[rows] + 1).astype(np.uint32),
            names=self.data.classes or None,
            radius=scale * self.radius,
            **options,
        )

    def rings(self, rows: Ints, radius: float) -> Mark:
        return shapes.rings(self.x[rows], self.y[rows], radius=radius)

    def errors(self, rows: Ints, predicted: NDArray[Any]) -> Mark:
        if self.classify:
            return self.rings(rows[predicted != self.groups[rows]], 2.4 * self.radius)
        x = self.x[rows]
        return marks.segments(np.column_stack([x, self.y[rows], x, predicted]), width=2)

    def model(self, model: Any) -> list[Mark]:
        if not self.exact:
            return []
        if not self.classify:
            x = np.linspace(*self.ranges[0], 150)
            return [marks.line(x, model.predict(x[:, None]), theme.colour(1), width=2.5)]
        edges = (np.linspace(*ends, CELLS + 1) for ends in self.ranges)
        across, up = np.meshgrid(*((e[1:] + e[:-1]) / 2 for e in edges))
        classes = model.predict(np.column_stack([across.ravel(), up.ravel()]))
        tints = theme.tints(len(self.data.classes), (0.16,))
        return [marks.field(classes.reshape(CELLS, CELLS), *self.ranges, tints, outline=1)]


class Strip:
    """A line per fit and a column per row, sorted by fold and then by class."""

    def __init__(self, groups: Ints, test_groups: Ints, lines: int) -> None:
        self.groups, self.test_groups, self.lines = groups, np.sort(test_groups), lines
        self.n, self.width = len(groups), len(groups) + len(test_groups)
        self.K = int(max(groups.max(), test_groups.max(initial=0))) + 1
        self.colors = np.vstack([theme.tints(self.K, (0.2, 1.0)), (*theme.rgb(theme.GREY), 70)])

    def panel(self) -> Panel:
        title = "who trains (pale), who is held out (solid), who is locked away (grey)"
        x = (-0.11 * self.width, 1.005 * self.width)
        return Panel(x, (-0.05, self.lines + 1.05), title=title, name="folds", ticks="")

    def dealt(self, fold: Ints) -> list[Mark]:
        order = np.lexsort((self.groups, fold))
        cells = np.full((self.lines + 1, self.width), 2 * self.K)
        held = fold[order] == np.arange(self.lines, -1, -1)[:, None]
        held[0] = False
        cells[:, : self.n] = 2 * self.groups[order] + held
        cells[0, self.n :] = 2 * self.test_groups + 1
        field = marks.field(
            cells, (0, self.width), (0, self.lines + 1), self.colors.astype(np.uint8), panel="folds"
        )
        every = -(-self.lines // 5)
        named = range(0, self.lines - every + 1, every)
        heights = [*(self.lines - f + 0.5 for f in named), 0.5]
        names = [*(f"fit {f + 1}" for f in named), "final"]
        drawn = [
            field,
            marks.labels(
                [-0.06 * self.width] * len(names), heights, names, clip=False, panel="folds"
            ),
        ]
        if self.lines <= 20:
            gaps = np.array([(0, h, self.width, h) for h in range(1, self.lines + 1)])
            drawn.append(marks.segments(gaps, color=theme.PAPER, width=2, panel="folds"))
        return drawn

    def frame(self, line: int) -> Mark:
        low, w = self.lines - line, self.width
        return marks.line(
            [0, w, w, 0, 0], [low, low, low + 1, low + 1, low], panel="folds", uid="current"
        )


class Errors:
    """A dot per error measured, in four columns."""

    def __init__(self, result: Validation, classify: bool) -> None:
        unit, self.classify = 100 if classify else 1, classify
        self.columns: list[Floats] = [
            unit * np.array(values, dtype=float)
            for values in (
                [*(trial.train_error for trial in result.trials), result.train_error],
                [trial.error for trial in result.trials],
                result.estimates,
                [] if result.test_error is None else [result.test_error],
            )
        ]
        self.top = 1.08 * max(float(c.max(initial=0)) for c in self.columns) or 1.0
        self.dots = [
            marks.points(
                c + (0.55 * (np.arange(len(v)) / (len(v) - 1) - 0.5) if len(v) > 1 else 0 * v),
                v,
                color=(theme.GREY, theme.ACCENT, theme.INK, theme.colour(5))[c],
                radius=7 if len(v) == 1 else 4.5 if len(v) < 25 else 3,
                panel="errors",
            )
            for c, v in enumerate(self.columns)
        ]

    def panel(self) -> Panel:
        title = "wrong, %" if self.classify else "mean squared error"
        y = (-0.04 * self.top, self.top)
        return Panel((-0.6, 3.5), y, title=title, name="errors", x_names=dict(enumerate(COLUMNS)))

    def upto(self, *counts: int) -> list[Mark]:
        pairs = zip(self.dots, counts, strict=True)
        return [dots | {"span": (0, n)} for dots, n in pairs if n]


def panels(lesson: "CrossValidation") -> Panels:
    side = lesson.choosing.panels() if lesson.choosing else lesson.errors.panel()
    below = Row(lesson.scatter.panel(), side, shares=(1, 1) if lesson.choosing else (5, 3))
    return Column(lesson.strip.panel(), below, shares=(2, 5))


def scenes(lesson: "CrossValidation") -> Iterator[Scene]:
    result, scatter, strip = lesson.result, lesson.scatter, lesson.strip
    dealt = [strip.dealt(fold) for fold in result.deals]
    everyone, shown = scatter.points(lesson.train), -1
    scene: list[Mark] = []
    legend = [Key(name, c) for c, name in enumerate(lesson.data.classes)]
    legend += [Key("held out", swatch="hollow")]
    legend += [Key("wrong", swatch="ring") if lesson.classify else Key("error", swatch="line")]
    if lesson.choosing and lesson.choosing.swept:
        legend += [Key("validation ± deviation", 0, "line"), Key("training", -1, "dashed")]
    for step in lesson.recording.steps:
        label, (repeat, done, model, judged) = step.label, step.state
        counts = [done, done - (label == "fit"), repeat + (label == "average"), 0]
        if label in ("fit", "validate"):
            trial = result.trials[done - 1]
            held = lesson.held(trial)
            if shown != done:
                scene = scatter.model(model) if len(result.trials) <= MAX_SHADED else []
                scene += [
                    scatter.points(np.delete(lesson.train, held), 0.7),
                    scatter.points(lesson.train[held], 1.35, hollow=True),
                    strip.frame(trial.held),
                ]
                shown = done
            drawn = list(scene)
            if label == "validate":
                drawn.append(scatter.errors(lesson.train[held], trial.predicted[held]))
        elif label in ("refit", "test"):
            counts = [done + 1, done, repeat + 1, int(label == "test")]
            drawn = [*scatter.model(model), strip.frame(strip.lines)]
            drawn.append(scatter.points(lesson.train, 0.7))
            if label == "test":
                drawn.append(scatter.points(lesson.locked, 1.35, hollow=True))
                drawn.append(scatter.errors(lesson.locked, lesson.final[lesson.locked]))
        else:
            drawn = [everyone]
        if choosing := lesson.choosing:
            judged = judged or int(label == "average" and done == len(result.trials))
            side = choosing.drawn(judged, label in ("choose", "refit", "test"))
        else:
            side = lesson.errors.upto(*counts)
        yield [*drawn, *dealt[repeat], *side], legend


def curve(lesson: "CrossValidation") -> Curve:
    trials, steps = lesson.result.trials, lesson.recording.steps
    sizes = np.array([len(lesson.held(trial)) for trial in trials])
    unseen = (sizes * [trial.error for trial in trials]).cumsum() / sizes.cumsum()
    seen = np.cumsum([trial.train_error for trial in trials]) / np.arange(1, len(trials) + 1)
    held = [[None, *unseen][s.state.trials - (s.label == "fit")] for s in steps]
    fitted = [[None, *seen][s.state.trials] for s in steps]
    for at, step in enumerate(steps):
        if lesson.choosing and step.state.judged:
            now = step.state.judged - 1 if step.label == "rival" else lesson.result.kept
            held[at], _, fitted[at] = lesson.result.scores[now]
    series = [
        Series("held out", held, percent=lesson.classify),
        Series("training", fitted, theme.GREY, True, lesson.classify),
    ]
    return Curve("Mean error so far", series)
