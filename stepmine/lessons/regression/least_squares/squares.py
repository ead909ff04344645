"""The picture of least squares: a square on each residual, the residual plot and the sums."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.parts.linear.linear import Linear
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.kit.responses import TRAIN, Responses
from stepmine.lessons.regression.line_marks import (
    GOOD,
    RESIDUAL,
    level,
    observed,
    straight,
    unobserved,
)
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Panel, Row
from viz.table import Cell, TableRow, table, table_panel
from viz.text import num

MAX_SQUARES, SAMPLED, MAX_RESIDUALS = 40, 15, 1500
PINNED = 0.9  # of the residual plot's reach: past any residual of the fit, yet wholly in view
ASPECT = 0.44  # the main panel's height over its width on a laptop; any other keeps area ratios


def some(count: int, most: int, rng: Generator) -> Ints:
    return np.arange(count) if count <= most else np.sort(rng.choice(count, most, replace=False))


class Squares:
    def __init__(self, rows: Responses, rng: Generator) -> None:
        self.rows, self.single = rows, rows.plane.d == 1
        few = self.single and len(rows.y) <= MAX_SQUARES
        self.squared = rows.train[some(len(rows.y), MAX_SQUARES if few else SAMPLED, rng)]
        self.plotted = rows.train[some(len(rows.y), MAX_RESIDUALS, rng)]
        self.total = float(rows.y.var() * len(rows.y))
        low, high = observed(rows)
        half = (high - low) / 2 or 1.0
        self.grips = (low + high) / 2 + half * np.array([-0.8, 0.8])

    def explained(self, line: Linear) -> float:
        return float(np.sum((line.predict(self.rows.X) - self.rows.y.mean()) ** 2))

    def residuals(self, line: Linear, which: Ints) -> tuple[Floats, Floats]:
        """Where these rows lie in the residual plot."""
        fitted = line.predict(self.rows.data.X[which])
        across = self.rows.plane.xy[0, which] if self.single else fitted
        return across, self.rows.all_y[which] - fitted

    def pinned(self, line: Linear, which: Ints) -> tuple[Floats, Floats]:
        """The plot is scaled for the fit, so a poor line's residuals may sit on its edge."""
        across, up = self.residuals(line, which)
        return across.clip(*self.span), up.clip(-PINNED * self.reach, PINNED * self.reach)

    def panels(self, best: Linear, sums: Sequence[float]) -> Column:
        """`sums` are the lengths that the bars must have room for."""
        across, up = self.residuals(best, self.rows.train)
        reach = 1.15 * max(float(np.abs(up).max()), 1e-3 * float(np.ptp(self.rows.y))) or 1.0
        self.span, self.reach = padded(across), reach
        self.top = min(max(sums), 2.5 * self.total) or 1.0
        against = self.rows.plane.titles[0] if self.single else "prediction"
        residuals = Panel(self.span, (-reach, reach), against, "residual", name="residuals")
        below = Row(residuals, table_panel("sums", "Sums of squares"), shares=(5, 3))
        return Column(self.rows.panel(), below, shares=(5, 3))

    def backdrop(self) -> list[Mark]:
        return [unobserved(self.rows), level(self.span, 0, panel="residuals")]

    def means(self) -> Mark:
        """Cross-hairs, because the new case often covers the point itself."""
        x, y = self.rows.plane.exact[0, self.rows.train].mean(), self.rows.y.mean()
        (left, right), (bottom, top) = self.rows.plane.ranges
        ends = np.array([[left, y, right, y], [x, bottom, x, top]])
        return marks.segments(ends, color=theme.colour(GOOD), width=2, dashed=True)

    def fitted(self, line: Linear, residual: float) -> list[Mark]:
        """Everything that follows from the line."""
        rows, colour = self.rows, theme.colour(RESIDUAL)
        x, y = rows.plane.xy[:, self.squared]
        fit = line.predict(rows.data.X[self.squared])
        (left, right), (bottom, top) = rows.plane.ranges
        # Squares open toward the middle, so that they stay in view.
        side = np.abs(y - fit) * ASPECT * (right - left) / (top - bottom)
        far = x + np.where(x < (left + right) / 2, side, -side)
        low, high, gap = np.minimum(y, fit), np.maximum(y, fit), np.full(len(x), np.nan)
        corners = np.array([[x, far, far, x, x, gap], [low, low, high, high, low, gap]])
        outline_x, outline_y = corners.transpose(0, 2, 1).reshape(2, -1)
        beyond = np.abs(self.residuals(line, self.plotted)[1]) > PINNED * self.reach
        shades = np.array([theme.rgb(theme.colour(TRAIN)), theme.rgb(theme.GREY)], np.uint8)
        return [
            marks.areas(list(corners[:, :4].T), [RESIDUAL] * len(x), opacity=0.16),
            marks.line(outline_x, outline_y, colour, width=1, uid="squares"),
            marks.segments(np.column_stack([x, y, x, fit]), color=colour, width=2.5, uid="stems"),
            straight(rows, line),
            marks.handles(
                np.column_stack([self.grips, line.predict(rows.along(self.grips))]),
                ["L", "R"],
                "the line's end",
            ),
            marks.points(
                *self.pinned(line, self.plotted),
                radius=0.7 * marks.point_radius(len(self.plotted)),
                rgb=shades[beyond.astype(int)].T.copy(),
                ids=(rows.data.rows[self.plotted] + 1).astype(np.uint32),
                panel="residuals",
                uid="residuals",
            )
            | (rows.plane.true(self.plotted) if self.single else {}),
            *self.overflow(int(beyond.sum())),
            self.bars(self.explained(line), residual),
        ]

    def overflow(self, count: int) -> list[Mark]:
        text = f"grey: {count:,} too large for this scale"
        label = marks.labels(
            [self.span[0]],
            [self.reach],
            [text],
            color=theme.MUTED,
            position="bottom right",
            panel="residuals",
        )
        return [label] * bool(count)

    def bars(self, explained: float, residual: float) -> Mark:
        sums = (
            ("total", self.total, -1),
            ("explained", explained, GOOD),
            ("residual", residual, RESIDUAL),
        )
        rows = [
            TableRow([name, Cell(num(value), bar=value / self.top, tint=group, depth=0.7)])
            for name, value, group in sums
        ]
        return table([], rows, panel="sums")

    def ring(self, line: Linear, i: int) -> list[Mark]:
        below = self.pinned(line, np.array([i]))
        return [
            self.rows.ring(i),
            shapes.rings(*below, radius=9, panel="residuals"),
        ]

    def notes(self) -> list[str]:
        n = len(self.rows.y)
        plot = f", and the residual plot for {MAX_RESIDUALS:,}" * (n > MAX_RESIDUALS)
        note = f"Squares are drawn for {SAMPLED} random training rows{plot}; all {n:,} count."
        return [note] * (n > len(self.squared))
