"""A line among its rows, and the axes of its errors."""

import math

import numpy as np

from algos.parts.linear.linear import Linear
from stepmine.lessons.kit.responses import Responses
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Range
from viz.text import num

RESIDUAL, GOOD, HELD_OUT = 1, 2, 5  # colour groups


def widened(span: Range, times: float) -> Range:
    more = times * (span[1] - span[0])
    return span[0] - more, span[1] + more


def observed(rows: Responses) -> Range:
    across = rows.plane.exact[0, rows.train]
    return float(across.min()), float(across.max())


def unobserved(rows: Responses) -> Mark:
    """Grey on both sides of the training rows."""
    (left, right), up = (widened(span, 20) for span in rows.plane.ranges)
    drawn = rows.plane.xy[0, rows.train]
    low, high = drawn.min(), drawn.max()
    return shapes.rectangles(([left, high], [low, right]), up, opacity=0.14)


def straight(
    rows: Responses,
    line: Linear,
    color: str = theme.INK,
    uid: str | None = "line",
    width: float = 3,
    dashed: bool = False,
) -> Mark:
    across = np.array(rows.plane.ranges[0])
    heights = line.predict(rows.along(across))
    return marks.line(across, heights, color, width=width, dashed=dashed, uid=uid)


def level(span: Range, height: float, panel: str) -> Mark:
    ends = np.array([span[0], height, span[1], height])
    return marks.segments(ends, color=theme.MUTED, width=1, dashed=True, panel=panel)


def decades(span: Range, most: int) -> tuple[list[float], list[str]]:
    """Round numbers within a range of logarithms: where they lie, and how they are written."""
    first, last = math.ceil(span[0]), math.floor(span[1])
    powers = range(first - 1, last + 1) if last - first < 2 else range(first, last + 1)
    ticks = [(1, p) for p in powers[:: max(1, math.ceil(len(powers) / most))]]
    ticks += [(3, p) for p in powers if last - first < 2]
    ticks = [(m, p) for m, p in ticks if span[0] <= p + math.log10(m) <= span[1]]
    texts = [num(m * 10.0**p) if -4 < p < 4 else f"{m}e{p}".replace("-", "−") for m, p in ticks]
    return [p + math.log10(m) for m, p in ticks], texts
