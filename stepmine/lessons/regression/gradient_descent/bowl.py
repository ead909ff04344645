"""The loss over the intercept and one weight: its contours, and a path across them."""

from functools import cached_property

import numpy as np

from algos.core.arrays import Floats
from algos.parts.linear.linear import Linear
from stepmine.lessons.regression.line_marks import GOOD, HELD_OUT
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Panel, Range

ANGLES = np.linspace(0, 2 * np.pi, 181)
RINGS = 9


class Bowl:
    """Points are (weight, intercept). Other weights are held at their best values."""

    def __init__(self, x: Floats, j: int, best: Linear, thetas: Floats) -> None:
        """x (n,) is feature j, and `thetas` (steps, 1 + d) the path."""
        self.mean, self.deviation = float(x.mean()), float(x.std()) or 1.0
        self.bottom = np.array([best.weights[j], best.intercept])
        self.path = thetas[:, [1 + j, 0]]
        # A path that runs away may leave the view.
        self.reach = float(np.abs(self.path[0] - self.bottom).max()) or 1.0
        near = np.abs(self.path - self.bottom).max(axis=1) <= 2.5 * self.reach
        self.seen = np.vstack([self.path[near], self.bottom])
        self.ends = np.hstack([np.vstack([self.path[:1], self.path[:-1]]), self.path])

    def span(self, axis: int) -> Range:
        margin = 0.22 * self.reach
        return self.seen[:, axis].min() - margin, self.seen[:, axis].max() + margin

    def panel(self, name: str) -> Panel:
        return Panel(
            self.span(0),
            self.span(1),
            name,
            "intercept",
            "Contours of the loss",
            name="bowl",
            equal=True,
        )

    def contours(self) -> list[Mark]:
        """The loss above its least is (Δb + mean Δw)² + (deviation Δw)²: a sheared circle."""
        dw, db = (self.seen - self.bottom).T
        widest = float(np.hypot(db + self.mean * dw, self.deviation * dw).max()) or 1.0
        across = np.sin(ANGLES) / self.deviation
        ring = np.column_stack([across, np.cos(ANGLES) - self.mean * across])
        rings = [self.bottom + widest * (k / 6) ** 1.5 * ring for k in range(1, RINGS + 1)]
        edges = np.vstack([np.hstack([one[:-1], one[1:]]) for one in rings])
        return [
            marks.areas(rings, [4] * RINGS, opacity=0.09, panel="bowl"),
            marks.segments(edges, color=theme.colour(4), width=1, panel="bowl"),
            marks.points(self.bottom[:1], self.bottom[1:], [GOOD], radius=9, panel="bowl"),
        ]

    def trail(self, index: int) -> list[Mark]:
        span = (0, index + 1)
        return [
            marks.segments(self.ends, width=1.8, span=span, panel="bowl", uid="trail"),
            self.dots | {"span": span},
            marks.handles(self.path[index : index + 1], ["w"], "the weights", panel="bowl"),
        ]

    @cached_property
    def dots(self) -> Mark:
        return marks.points(*self.path.T.copy(), radius=2.6, color=theme.INK, panel="bowl")

    def arrow(self, index: int, move: Floats) -> Mark:
        """The step about to be taken, cut short far outside the view."""
        length = float(np.hypot(*move)) or 1.0
        start, along = self.path[index], move / length
        tip = start + along * min(length, 50 * self.reach)
        return shapes.arrows([start, tip], theme.colour(HELD_OUT), width=3, panel="bowl")
