"""The axis among the points, with the scree plot and the axis's weights beside it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.pca import Axes
from stepmine.lessons.features.pca.arithmetic import TURNING, landing
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, TableRow, table, table_panel
from viz.text import fixed, num

if TYPE_CHECKING:
    from stepmine.lessons.features.pca.lesson import PCA


DROPPED = 300  # so many points show their way to the axis
WEIGHTS = 6


def percentage(share: float) -> str:
    """Short enough for a narrow bar, and never rounded to 0 or 100."""
    if 0 < share < 0.01 or 0.999 < share < 1 - 1e-12:
        return "<1" if share < 0.5 else ">99.9"
    return fixed(100 * share, int(share > 0.99))


class Picture:
    def __init__(self, plane: Plane, result: Axes) -> None:
        self.plane, self.result, data = plane, result, plane.data
        self.X = data.X[plane.shown]
        self.some = slice(None, None, -(-len(self.X) // DROPPED))
        self.cloud = plane.points(data.y, names=data.classes or None, uid="rows")
        self.keys = [Key(name, j) for j, name in enumerate(data.classes)] * (
            1 < len(data.classes) <= 4
        )
        self.reach = 2 * max(high - low for low, high in plane.ranges)

    def panels(self) -> Panels:
        slots = len(self.result.axes)
        top = 1.18 * self.result.variances[0] / self.result.total
        x, y = (0.4, slots + 0.6), (-0.14 * top, top)
        scree = Panel(x, y, title="Scree: % of variance", name="scree", ticks="")
        side = Column(scree, table_panel("weights"), shares=(5, 6))
        return Row(self.plane.panel(equal=True), side, shares=(7, 3))

    def scene(self, label: str, state: Axes) -> Scene:
        plane = self.plane
        centre = plane.project(state.mean)
        mean = shapes.rings(centre[:1], centre[1:], radius=7)
        if label == "centre":
            return [self.cloud, mean, *self.slots(), self.variances()], [
                *self.keys,
                Key("mean", swatch="hollow"),
            ]
        scene, keys = [self.cloud], list(self.keys)
        if label != "scree":
            start = np.column_stack([plane.x, plane.y])[self.some]
            feet = plane.project(landing(label, state, self.X[self.some]))
            drops = marks.segments(
                np.hstack([start, feet]), color=theme.FAINT, width=1.2, uid="drops"
            )
            scene = [
                drops,
                self.cloud,
                marks.points(feet[:, 0], feet[:, 1], radius=2.6, color=theme.INK, uid="feet"),
            ]
        if label == "reconstruct":
            x, y = plane.project(state.reconstructed(self.X)).T
            was = marks.points(plane.x, plane.y, color=theme.FAINT)
            scene = [was, scene[0], self.cloud | {"x": x, "y": y}]
            keys.append(Key("pale: original rows", swatch="none"))
        elif label != "scree":
            keys.append(Key("small dots: projections", swatch="none"))
        turning = label in ("guess", "turn")
        for j, v in enumerate([*state.axes[: state.kept], *[state.v] * turning]):
            current = j == len(state.axes) - (not turning) or label not in TURNING
            scene += self.axis(centre, v, j, current)
        shown = state.v if label in TURNING else state.axes[0]
        number = len(state.axes) + turning if label in TURNING else 1
        return [
            *scene,
            mean,
            *self.slots(),
            *self.scree(state, turning),
            self.weights(shown, number),
        ], keys

    def axis(self, centre: Floats, v: Floats, j: int, current: bool) -> list[Mark]:
        shadow = self.plane.basis @ v
        if (length := float(np.linalg.norm(shadow))) < 1e-6:
            return []
        # An axis has no sign; one that kept flipping would spin on the screen.
        shadow = shadow / length * (1 if v @ self.result.axes[j] >= 0 else -1)
        ends = np.r_[centre - self.reach * shadow, centre + self.reach * shadow]
        low, high = np.array(self.plane.ranges).T
        room = np.where(shadow > 0, high - centre, centre - low)
        x, y = centre + shadow * 0.95 / np.abs(shadow / room).max()
        y += 0.02 * (high[1] - low[1]) * (abs(shadow[1]) < 0.1)  # clear of a level line
        side = "left" if x > centre[0] else "right"
        level = "top" if -0.1 < shadow[1] < 0.95 else "bottom"
        line = marks.segments(
            ends, width=2.5 if current else 1.2, dashed=not current, uid=f"axis{j}"
        )
        name = marks.labels(
            [x],
            [y],
            [f"\u2002axis {j + 1}\u2002"],
            size=15,
            position=f"{level} {side}",
            clip=False,
            uid=f"name{j}",
        )
        return [line, name]

    def scree(self, state: Axes, turning: bool) -> list[Mark]:
        shares = np.r_[state.variances, [state.variance] * turning] / state.total
        places, slots = np.arange(1, len(shares) + 1), len(self.result.axes)
        bars = [shapes.bars(places, shares, np.where(places <= state.kept, 0, -1), panel="scree")]
        every, size = -(-slots // 10), 14 if slots <= 5 else 12
        texts = list(map(percentage, shares))
        return [
            *bars,
            marks.labels(
                places[::every],
                shares[::every],
                texts[::every],
                size=size,
                position="top center",
                clip=False,
                panel="scree",
            ),
        ]

    def slots(self) -> list[Mark]:
        """The scree plot's floor, and the components' numbers."""
        count = len(self.result.axes)
        numbers = np.arange(1, count + 1)[:: -(-count // 10)]
        below = np.full(len(numbers), -0.08 * self.result.variances[0] / self.result.total)
        return [
            marks.segments(
                np.array([0, 0, count + 1, 0]), color=theme.GREY, width=1, panel="scree"
            ),
            marks.labels(
                numbers, below, list(map(str, numbers)), color=theme.MUTED, size=12, panel="scree"
            ),
        ]

    def variances(self) -> Mark:
        variances = self.plane.data.X.var(axis=0, ddof=1)
        order = np.sort(np.argsort(-variances)[:WEIGHTS])
        lengths, texts = variances[order] / variances.max(), [num(v, 3) for v in variances[order]]
        return self.listing("Features' variances", order, lengths, texts)

    def weights(self, v: Floats, number: int) -> Mark:
        """The features that weigh most in the axis that v ends as, so that they hold still."""
        order = np.sort(np.argsort(-np.abs(self.result.axes[number - 1]))[:WEIGHTS])
        texts = [fixed(weight, 2) for weight in v[order]]
        return self.listing(f"Weights in axis {number}", order, v[order], texts)

    def listing(self, title: str, features: Ints, lengths: Floats, texts: list[str]) -> Mark:
        """A row for each feature: its number on a bar, of another colour if it is negative."""
        names, rows = self.plane.data.names, []
        for f, length, text in zip(features, lengths.tolist(), texts, strict=True):
            rows.append(TableRow([names[f], Cell(text, bar=abs(length), tint=int(length < 0))]))
        return table([], rows, caption=title, panel="weights")


def panels(lesson: "PCA") -> Panels:
    return Picture(lesson.plane, lesson.recording.result).panels()


def scenes(lesson: "PCA") -> Iterator[Scene]:
    drawn = Picture(lesson.plane, lesson.recording.result)
    return (drawn.scene(step.label, step.state) for step in lesson.recording.steps)


def curve(lesson: "PCA") -> Curve:
    def held(step: Step[Axes]) -> float | None:
        state = step.state
        turning = state.variance / state.total * (step.label in ("guess", "turn"))
        return None if step.label == "centre" else min(state.share + turning, 1)

    shares = [held(step) for step in lesson.recording.steps]
    return Curve("Variance along the axes so far", [Series("", shares, percent=True)])
