"""Rectangles, bars, rings and arrows, made of the plain marks. Arguments broadcast as in NumPy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from viz import marks, theme
from viz.marks import MAIN, Array, Mark

Span = Sequence[ArrayLike] | Array  # two ends


def corners(x: Span, y: Span) -> Array:
    """Of upright rectangles: (…, 4, 2)."""
    left, right, bottom, top = np.broadcast_arrays(*x, *y)
    across, up = np.stack([left, right, right, left], -1), np.stack([bottom, bottom, top, top], -1)
    return np.stack([across, up], -1).astype(float)


def sides(polygons: ArrayLike) -> Array:
    """Polygons (…, corners, 2) as the ends of segments (m, 4)."""
    return np.concatenate([polygons, np.roll(polygons, -1, axis=-2)], axis=-1).reshape(-1, 4)


def loop(x: Span, y: Span) -> Array:
    """The x and y (2, 5) of a line round one rectangle."""
    return corners(x, y)[[0, 1, 2, 3, 0]].T


def circle(count: int) -> Array:
    """The unit circle (count + 1, 2), whose last corner is its first."""
    turn = np.linspace(0, 2 * np.pi, count + 1)
    return np.column_stack([np.cos(turn), np.sin(turn)])


def ellipse(centre: Array, covariance: Array, deviations: float) -> Array:
    """The outline (2, corners) at this many standard deviations.

    The symmetric square root keeps each corner's direction, so outlines glide without spinning.
    """
    variances, axes = np.linalg.eigh(covariance)
    root = axes * np.sqrt(np.maximum(variances, 0)) @ axes.T
    outline: Array = centre[:, None] + deviations * root @ circle(60).T
    return outline


def rectangles(x: Span, y: Span, group: ArrayLike = -1, **options: Any) -> Mark:
    """Filled in their group's colour. The options are those of `marks.areas`."""
    boxes = corners(x, y).reshape(-1, 4, 2)
    return marks.areas(list(boxes), np.broadcast_to(group, len(boxes)).tolist(), **options)


def frames(x: Span, y: Span, **options: Any) -> Mark:
    """The outlines of rectangles. The options are those of `marks.segments`."""
    return marks.segments(sides(corners(x, y)), **options)


def bars(
    at: ArrayLike,
    ends: ArrayLike,
    group: ArrayLike = -1,
    *,
    start: ArrayLike = 0,
    thickness: ArrayLike = 0.72,
    sideways: bool = False,
    opacity: float = 0.75,
    panel: str = MAIN,
) -> Mark:
    """A bar chart: upright bars whose middles are `at`, from `start` to their `ends`."""
    half = np.divide(thickness, 2)
    across, along = (np.subtract(at, half), np.add(at, half)), (start, ends)
    x, y = (along, across) if sideways else (across, along)
    return rectangles(x, y, group, opacity=opacity, panel=panel)


def histogram(
    edges: Array, heights: Array, group: int = -1, *, opacity: float = 0.4, panel: str = MAIN
) -> Mark:
    """Bars that touch, as one filled outline."""
    outline = np.column_stack([edges.repeat(2), [0, *heights.repeat(2), 0]])
    return marks.areas([outline], [group], opacity=opacity, panel=panel)


def rings(
    x: ArrayLike, y: ArrayLike, *, radius: float = 12, color: str = theme.INK, panel: str = MAIN
) -> Mark:
    """Circles that point out places. `radius` is in pixels."""
    across, up = map(np.ravel, np.broadcast_arrays(x, y))
    return marks.points(across, up, radius=radius, color=color, hollow=True, panel=panel)


def arrows(ends: ArrayLike, color: str = theme.MUTED, **options: Any) -> Mark:
    """Segments (n, 4) with heads, which keep their shape and size on any axes."""
    return marks.segments(np.reshape(ends, (-1, 4)), color=color, **options) | {"heads": True}
