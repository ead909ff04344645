"""The plane for models made of trees, whose features may be category codes."""

from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from algos.tree import Node
from stepmine.data.dataset import Dataset
from stepmine.lessons.classes import Classes, most_telling
from stepmine.lessons.plane import Plane
from stepmine.lessons.regions import Grid
from viz.names import short

MAX_CODES = 4  # that an axis title spells out


def numeric(data: Dataset) -> list[int]:
    return [f for f in range(len(data.names)) if f not in data.levels]


def tree_classes(data: Dataset, axes: tuple[str, ...], rng: Generator) -> Classes:
    """Drawn on two numbers if there are two; a category's axis says what its codes mean."""
    assert data.y is not None
    numbers = numeric(data)
    if data.levels and not axes and len(numbers) >= 2:
        telling = most_telling(data.X[data.train][:, numbers], data.y[data.train])
        axes = tuple(data.names[numbers[j]] for j in telling)
    classes = Classes(data, axes, rng)
    for a, f in enumerate(classes.plane.features or ()):
        if levels := data.levels.get(f):
            codes = [
                f"{code} {short(name, 12, levels)}" for code, name in enumerate(levels[:MAX_CODES])
            ]
            classes.plane.titles[a] += f" ({', '.join(codes + ['…'] * (len(levels) > MAX_CODES))})"
    return classes


def tree_grid(plane: Plane, nodes: Iterable[Node]) -> Grid:
    """Cells that end at the nodes' thresholds, and between category codes."""
    cuts = [(node.feature, node.threshold) for node in nodes if node.children and not node.groups]
    for f, levels in plane.data.levels.items():
        cuts += [(f, edge) for edge in (np.arange(len(levels) + 1) - 0.5).tolist()]
    return Grid.over(plane, cuts)
