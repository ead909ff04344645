"""Naive Bayes' bell curves: each class's density along a feature that is a number."""

from bisect import bisect_left

import numpy as np

from algos.core.arrays import Floats
from algos.naive_bayes import NaiveBayes, Normals
from stepmine.data.dataset import Dataset
from stepmine.lessons.kit.plane import padded
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Panel

PANEL, AT_ONCE = "bells", 2
FOOT, TALLEST, NAME = 0.05, 0.65, 0.86  # heights within a feature's unit of the panel


class Bells:
    """A few features at a time, one under another, for the classes that are `shown`."""

    def __init__(self, model: NaiveBayes, data: Dataset, shown: list[int]) -> None:
        self.data, self.shown = data, shown
        self.normals = {j: own for j, own in enumerate(model.tables) if isinstance(own, Normals)}
        self.features = list(self.normals)
        self.made: dict[int, list[Mark]] = {}

    def panel(self) -> Panel:
        return Panel((0, 1), (1 - min(AT_ONCE, len(self.features)), 1), name=PANEL, ticks="")

    def page(self, used: int) -> list[int]:
        """The features in view, which include the latest number among the first `used`."""
        first = max(bisect_left(self.features, used) - 1, 0) // AT_ONCE * AT_ONCE
        return self.features[first : first + AT_ONCE]

    def span(self, j: int) -> tuple[float, float]:
        low, high = padded(self.data.X[:, j])
        return low - 0.1 * (high - low), high + 0.1 * (high - low)

    def curves(self, j: int, foot: float) -> list[Mark]:
        own, span = self.normals[j], self.span(j)
        x = np.sort(np.concatenate([np.linspace(*span, 60), own.means[self.shown]]))
        logs = own.log_factors(x)[self.shown]
        heights = foot + TALLEST * np.exp(logs - logs.max())
        across = np.interp([x[0], *x, x[-1]], span, (0, 1))
        return [
            marks.line(across, [foot, *height, foot], theme.colour(c), fill=0.2, panel=PANEL)
            for c, height in zip(self.shown, heights, strict=True)
        ]

    def drawn(self, used: int, filled: int) -> list[Mark]:
        """Only the first `filled` features have their bells."""
        if not (page := self.page(used)):
            return []
        names, heights = [self.data.names[j] for j in page], NAME - np.arange(len(page))
        scene = [marks.names(0 * heights, heights, names, position="middle right", panel=PANEL)]
        for at, j in enumerate(page):
            if j < filled and j not in self.made:
                self.made[j] = self.curves(j, FOOT - at)
            scene += self.made[j] if j < filled else []
        return scene

    def pointer(self, used: int, x: Floats, color: str) -> list[Mark]:
        """Where the point x (d,) reads its first `used` factors off the bells."""
        lines = [
            (across, FOOT - at, across, FOOT + TALLEST - at)
            for at, j in enumerate(self.page(used))
            if j < used
            for across in [np.interp(x[j], self.span(j), (0, 1))]
        ]
        return [marks.segments(np.array(lines), color=color, width=2, panel=PANEL)] if lines else []
