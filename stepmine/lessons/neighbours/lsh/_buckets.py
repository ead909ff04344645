"""The slots of random projections on the plane, and what they find for many queries."""

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.lsh import Hash
from algos.parts.neighbours.nearest_rows import k_nearest
from stepmine.lessons.kit.plane import Plane
from viz import marks, shapes, theme
from viz.marks import Mark

MAX_LINES = 150
MAX_SMALL = 600  # points in the small panel
CANDIDATE, BUCKET = 0, 1  # groups, for their colours
SLOTS = 3  # shown on each side of the query's own


def borders(plane: Plane, h: Hash) -> Floats:
    """The ends (m, 4) of the lines between slots, for a plane that is the whole space."""
    box = np.array(plane.surroundings(2))
    middle, reach = box.mean(axis=1), 50 if plane.d == 1 else np.ptp(box[0])
    normal = plane.basis @ h.direction
    here = float(h.place(plane.lift(middle[None], plane.origin))[0])
    count = min(int(np.ptp(box[0]) / h.width / 2) + 1, MAX_LINES)
    shifts = (np.floor(here) + np.arange(-count, count + 2) - here) * h.width
    feet, along = middle + np.outer(shifts, normal), reach * np.array([-normal[1], normal[0]])
    return np.column_stack([feet - along, feet + along])


def bucket_shape(plane: Plane, hashes: list[Hash], query: Floats) -> Floats:
    """The corners (m, 2) of what shares all the query's slots: a box, cut to each slot in turn."""
    (left, right), (bottom, top) = plane.surroundings(5)
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    for h in hashes:
        within = float(h.place(query[None])[0]) % 1
        for sign, room in ((1, 1 - within), (-1, within)):
            along = (corners - plane.project(query)) @ (plane.basis @ h.direction)
            corners = cut(corners, sign * along - room * h.width)
    return corners


def cut(corners: Floats, beyond: Floats) -> Floats:
    """The part of a convex polygon where `beyond`, given at its corners, is not above 0."""
    kept = []
    for i, corner in enumerate(corners):
        if (beyond[i - 1] > 0) != (beyond[i] > 0):
            kept.append(
                corner + beyond[i] / (beyond[i] - beyond[i - 1]) * (corners[i - 1] - corner)
            )
        if beyond[i] <= 0:
            kept.append(corner)
    return np.reshape(kept, (-1, 2))


def projected(h: Hash, X: Floats, query: Floats, heights: Floats, groups: Ints) -> list[Mark]:
    """The rows along the direction, spread upward to be seen, around the query's slot."""
    some, own = slice(None, None, 1 + len(X) // MAX_SMALL), float(h.place(query[None])[0])
    along = h.place(X[some]) - np.floor(own)
    walls = np.array([(x, 0, x, 1) for x in range(-SLOTS, SLOTS + 2)])
    return [
        shapes.rectangles((0, 1), (0, 1), BUCKET, opacity=0.22, panel="slots"),
        marks.segments(walls, color=theme.MUTED, width=1, panel="slots"),
        marks.points(along, heights[some], groups[some], radius=2, panel="slots"),
        marks.points([own % 1], [0.5], radius=6, color=theme.INK, panel="slots"),
    ]


def trade_off(X: Floats, asked: Ints, tables: list[list[Hash]], k: int) -> Floats:
    """After 0, 1, 2, … tables: the mean share of the other rows measured, and the mean recall.

    Each of the rows `asked` serves as a query. Shape (2, tables + 1).
    """
    n, k = len(X), min(k, len(X) - 1)
    rows = k_nearest(X, X[asked], k + 1)[0]
    truth = np.array([row[row != i][:k] for i, row in zip(asked, rows, strict=True)])
    found, shares = np.zeros((len(asked), n), bool), [(0.0, 0.0)]
    for hashes in tables:
        slots = [h.slots(X) for h in hashes]
        found |= np.logical_and.reduce([own == own[asked, None] for own in slots])
        work = (np.count_nonzero(found) / len(asked) - 1) / (n - 1)
        shares.append((work, float(np.take_along_axis(found, truth, axis=1).mean())))
    return np.array(shares).T
