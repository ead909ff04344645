"""A shrinking tree's errors against its size."""

from typing import NamedTuple

import numpy as np

from viz import marks, theme
from viz.marks import Mark
from viz.scene import Curve, Panel, Series

PANEL = "errors"
COLOURS = {"growing": theme.ACCENT, "validation": theme.colour(2), "test": theme.colour(5)}


class Stage(NamedTuple):
    leaves: int
    errors: list[float]  # shares of the growing, the validation and any test rows


class Chart:
    def __init__(self, stages: list[Stage]) -> None:
        self.stages, count = stages, len(stages[0].errors)
        self.names, self.colours = list(COLOURS)[:count], list(COLOURS.values())[:count]
        most, top = stages[0].leaves, 112 * max(max(stage.errors) for stage in stages) + 1
        left, right = 1.04 * most + 0.2, 0.8 - 0.04 * most
        self.panel = Panel((left, right), (-0.02 * top, top), "leaves", "% wrong", name=PANEL)
        across = left + (right - left) * np.array([0.03, 0.27, 0.56])[:count]
        self.key = marks.labels(
            across,
            [0.95 * top] * count,
            self.names,
            color=self.colours,
            position="middle right",
            panel=PANEL,
        )

    def marks(self, at: int) -> list[Mark]:
        """The errors of the trees so far, and of this one."""
        path = {stage.leaves: stage.errors for stage in self.stages[: at + 1]}
        x, y, now = list(path), 100 * np.array(list(path.values())).T, self.stages[at]
        upright = np.array([now.leaves, -5, now.leaves, 115])
        scene = [marks.segments(upright, color=theme.FAINT, panel=PANEL), self.key]
        for values, error, color in zip(y, now.errors, self.colours, strict=True):
            scene += [
                marks.line(x, values, color, width=2.5, panel=PANEL),
                marks.points([now.leaves], [100 * error], radius=5.5, color=color, panel=PANEL),
            ]
        return scene

    def curve(self) -> Curve:
        errors = zip(*(stage.errors for stage in self.stages), strict=True)
        lines = zip(self.names, errors, self.colours, strict=True)
        return Curve("Error rate", [Series(*line, percent=True) for line in lines])
