"""The regions of models made of trees."""

import numpy as np

from algos.core.arrays import Floats
from viz.marks import Mark
from viz.scene import Range


def centred(span: Range, cells: int, at: float) -> Floats:
    """The edges of even cells over the span. A cell is coloured by its middle, so one is `at`."""
    low, high = span
    width = (high - low) / (cells - 1)
    return low + ((at - low) / width - 0.5) % 1 * width + width * np.arange(-1.0, cells)


def merged(field: Mark) -> Mark:
    """The same picture in fewer cells: equal neighbouring rows, and columns, become one."""
    values = field["values"]
    rows = np.flatnonzero(np.append(True, (values[1:] != values[:-1]).any(axis=1)))
    columns = np.flatnonzero(np.append(True, (values[:, 1:] != values[:, :-1]).any(axis=0)))
    values = values[np.ix_(rows, columns)]
    x, y = field["x"][np.append(columns, -1)], field["y"][np.append(rows, -1)]
    return field | {"values": values, "shape": values.shape, "x": x, "y": y}
