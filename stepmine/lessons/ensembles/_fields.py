"""The regions of models made of trees."""

import numpy as np

from viz.marks import Mark


def merged(field: Mark) -> Mark:
    """The same picture in fewer cells: equal neighbouring rows, and columns, become one."""
    values = field["values"]
    rows = np.flatnonzero(np.append(True, (values[1:] != values[:-1]).any(axis=1)))
    columns = np.flatnonzero(np.append(True, (values[:, 1:] != values[:, :-1]).any(axis=0)))
    values = values[np.ix_(rows, columns)]
    x, y = field["x"][np.append(columns, -1)], field["y"][np.append(rows, -1)]
    return field | {"values": values, "shape": values.shape, "x": x, "y": y}
