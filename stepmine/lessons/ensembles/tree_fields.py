"""The regions of models made of trees."""

import numpy as np

from algos.core.arrays import Floats
from algos.tree import Tree
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.rules import Wording
from viz.marks import Mark
from viz.scene import Range


def tree_slice(rows: Classes | Responses, words: Wording, trees: list[Tree], side: int) -> Grid:
    """A slice through the new case. Cells end at the thresholds, if an even grid has more."""
    plane, features = rows.plane, rows.plane.features or ()
    cuts = [
        (f, threshold)
        for f in features
        for threshold in np.unique(
            np.concatenate([tree.thresholds[tree.features == f] for tree in trees])
        ).tolist()
    ]
    flagged = [f for f in features if f in words.flags]
    cuts += [(f, 0.5) for f in flagged]  # a tree may test only the column's other categories
    grid = Grid.over(plane, cuts if len(cuts) <= 2 * side else None)
    if len(cuts) > 2 * side or len(grid.points) > side**2 or not features:
        case = plane.project(plane.through).tolist()
        x, y = (centred(span, side, at) for span, at in zip(plane.ranges, case, strict=True))
        grid = Grid(plane, x, y if plane.d > 1 else grid.y)
    for f in flagged:
        one_category_each(rows, words, grid.points, f)
    return grid


def one_category_each(rows: Classes | Responses, words: Wording, points: Floats, f: int) -> None:
    """Along the axis of the 0/1 feature f, the column's other 0/1 features must give way."""
    flags, shown = words.flags, rows.plane.features or ()
    column = [j for j in flags if flags[j][0] == flags[f][0]]
    others = [j for j in column if j not in shown]
    if others and rows.plane.through[column].any():
        points[:, others] *= points[:, [f]] <= 0.5
        commonest = others[rows.X[:, others].sum(axis=0).argmax()]
        points[points[:, column].max(axis=1) <= 0.5, commonest] = 1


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
