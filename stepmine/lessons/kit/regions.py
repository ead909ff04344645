"""Regions of the plane: which centre is nearest, and which class a model predicts."""

from collections.abc import Sequence
from math import isqrt

import numpy as np

from algos.core.arrays import Floats
from algos.parts.numbers.distances import distances, nearest
from stepmine.lessons.kit.plane import Plane
from viz import marks, shapes, theme
from viz.marks import MAIN, Mark

CELLS = 120
NUMBERS = 1_500_000  # in all the points of a grid


def cells_for(d: int, wanted: int = CELLS) -> int:
    """Along a side: fewer with over about a hundred features, as each cell is a whole row."""
    return min(wanted, isqrt(NUMBERS // d))


def nearest_regions(plane: Plane, centres: Floats, metric: str) -> list[Mark]:
    """None with more than two features, where a point's region on screen would mislead."""
    if plane.d > 2:
        return []
    bordered = len(centres) > theme.PLAIN_HUES
    if metric == "manhattan" and plane.d == 2:
        x, y = plane.surroundings(1.5)
        grid = Grid(plane, np.linspace(*x, 2 * CELLS + 1), np.linspace(*y, 2 * CELLS + 1))
        labels, _ = nearest(distances(centres, grid.points, metric))
        tints, outline = theme.tints(len(centres), (0.1,)), 1 if bordered else None
        return [marks.field(labels.reshape(grid.shape), x, y, tints, outline=outline)]
    box = shapes.corners(*plane.surroundings(20)).tolist()
    sites = plane.project(centres).tolist()
    cells = [voronoi_cell(j, sites, box) for j in range(len(sites))]
    regions = [marks.areas(cells, range(len(sites)))]
    if bordered:
        borders = np.vstack([shapes.sides(cell) for cell in cells if cell])
        regions.append(marks.segments(borders, color=theme.GREY, width=0.7))
    return regions


def voronoi_cell(
    j: int, sites: list[list[float]], box: list[tuple[float, float]]
) -> list[tuple[float, float]]:
    """The part of the box nearest to site j: cut off what is nearer to each other site in turn."""
    (x, y), polygon = sites[j], box
    for other, (u, v) in enumerate(sites):
        if (u, v) == (x, y):
            polygon = polygon if other >= j else []  # a tie goes to the first
            continue
        beyond = [(a - (x + u) / 2) * (u - x) + (b - (y + v) / 2) * (v - y) for a, b in polygon]
        kept = []
        for i, (a, b) in enumerate(polygon):
            if (beyond[i - 1] > 0) != (beyond[i] > 0):
                share = beyond[i] / (beyond[i] - beyond[i - 1])
                kept.append(
                    (a + share * (polygon[i - 1][0] - a), b + share * (polygon[i - 1][1] - b))
                )
            if beyond[i] <= 0:
                kept.append((a, b))
        polygon = kept
    return polygon


class Grid:
    """Cells over a slice through the new case, and the point at the middle of each."""

    def __init__(self, plane: Plane, x: Floats, y: Floats) -> None:
        self.x, self.y, self.shape = x, y, (len(y) - 1, len(x) - 1)
        across, up = np.meshgrid((x[1:] + x[:-1]) / 2, (y[1:] + y[:-1]) / 2)
        self.points = plane.lift(np.column_stack([across.ravel(), up.ravel()]), plane.through)
        self.tints: dict[tuple[int, int], marks.Array] = {}

    @classmethod
    def over(cls, plane: Plane, cuts: Sequence[tuple[int, float]] | None = None) -> "Grid":
        """Cells over the plane's view.

        A model that only compares features with `cuts` (feature, threshold) is constant between
        them, so cells that end at the cuts draw it exactly, at any zoom, with few cells.
        """
        edges = []
        for a, (low, high) in enumerate(plane.ranges):
            inner = np.linspace(low, high, cells_for(plane.d) + 1 if a < plane.d else 2)
            if cuts is not None and plane.features is not None and a < plane.d:
                exact = np.unique([low, high, *(t for f, t in cuts if f == plane.features[a])])
                inner = exact if len(exact) <= 2 * cells_for(plane.d) else inner
                if inner is exact:
                    inner[[0, -1]] += 20 * (high - low) * np.array([-1, 1])
            edges.append(inner)
        return cls(plane, edges[0], edges[1])

    def field(
        self, classes: marks.Array, count: int, certainty: Floats | None = None, panel: str = MAIN
    ) -> Mark:
        """Each cell in its class's colour, deeper where `certainty` (0 to 1) is higher."""
        levels = 1 if certainty is None else min(8, 256 // count)
        if (count, levels) not in self.tints:
            opacities = (0.2,) if certainty is None else tuple(np.linspace(0.06, 0.24, levels))
            self.tints[count, levels] = theme.tints(count, opacities)
        values = classes * levels
        if certainty is not None:
            values = values + np.minimum(certainty * levels, levels - 1).astype(np.uint8)
        colors = self.tints[count, levels]
        return marks.field(
            values.reshape(self.shape), self.x, self.y, colors, outline=levels, panel=panel
        )


def slice_note(plane: Plane) -> list[str]:
    if plane.d <= 2:
        return []
    where = "a typical row" if plane.data.through is None else "the new case"
    return [f"The regions are a slice through {where}, so a point's own prediction may differ."]
