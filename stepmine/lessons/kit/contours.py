"""Smooth lines through a grid of values."""

import numpy as np

from algos.core.arrays import Floats
from stepmine.lessons.kit.regions import Grid


def contour(grid: Grid, values: Floats, level: float = 0.0) -> Floats:
    """Segments (m, 4) along which `values`, one for each cell's middle, equal `level`."""
    from skimage.measure import find_contours  # slow to import, and few lessons need it

    x, y = ((edges[1:] + edges[:-1]) / 2 for edges in (grid.x, grid.y))
    z = values.reshape(grid.shape).clip(-1e100, 1e100)
    if len(y) == 1:  # a single feature: the lines run upward
        z, y = np.vstack([z, z]), grid.y
    ends = [np.empty((0, 4))]
    for rows, columns in map(np.transpose, find_contours(z, level)):  # type: ignore[no-untyped-call]
        path = np.column_stack(
            [np.interp(columns, range(len(x)), x), np.interp(rows, range(len(y)), y)]
        )
        ends.append(np.hstack([path[:-1], path[1:]]))
    return np.vstack(ends)


def boundaries(grid: Grid, scores: Floats) -> Floats:
    """Segments (m, 4) at which the highest of the scores (K, cells) changes."""
    scores = scores.clip(-1e100, 1e100)
    leads = (scores[c] - np.delete(scores, c, axis=0).max(axis=0) for c in range(1, len(scores)))
    return np.vstack([contour(grid, lead) for lead in leads])
