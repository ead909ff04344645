"""VAT: the two halves of a step of Prim's algorithm."""

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.vat import nearest_taken, next_row
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import n
from stepmine.lessons.kit.arithmetic import remark, worked
from viz.scene import Line
from viz.text import num


def nearer(spot: Spot, gap: Floats, via: Ints, j: int, to_j: Floats) -> list[Line]:
    (i,) = spot.at
    if np.isinf(gap[i]):
        return [remark(f"No row was taken before, so j = {j} is the nearest, at {num(to_j[i])}.")]
    least = worked("gap", f"min({n(gap[i])}, {n(to_j[i])})", min(gap[i], to_j[i]))
    which = f"j = {j} is nearer" if to_j[i] < gap[i] else f"via stays {via[i]}"
    return [least, remark(f"So {which}.")]


def either(spot: Spot, theirs: float, gap: Floats, via: Ints, j: int, to_j: Floats) -> bool:
    return spot.part == 1 and gap[spot.at] == to_j[spot.at] and theirs in (j, via[spot.at])


def least(spot: Spot, gap: Floats, waiting: Mask) -> list[Line]:
    rows = np.flatnonzero(waiting)
    nearest = rows[np.argsort(gap[rows], kind="stable")[:3]]
    gaps = ", ".join(f"gap[{i}] = {num(gap[i])}" for i in nearest)
    return [remark(f"The least gaps of rows that are waiting: {gaps}.")]


def tied(spot: Spot, theirs: float, gap: Floats, waiting: Mask) -> bool:
    return theirs in np.flatnonzero(waiting & (gap == gap[waiting].min()))


GAP = np.array([0.0, 5.0, 2.0])

EXERCISE = Exercise(
    [
        Task(
            nearest_taken,
            "Where to_j[i] < gap[i], the new gap[i] is to_j[i] and the new via[i] is j.\n"
            "Return new arrays, (gap, via), and leave the given ones as they are.",
            (GAP, np.array([0, 0, 0]), 2, np.array([2.0, 4.0, 0.0])),
            nearer,
            parts=("gap", "via"),
            row_axis=0,
            fair=either,
        ),
        Task(
            next_row,
            "the i, among those where waiting[i] is true, for which gap[i] is least",
            (GAP, np.array([False, True, True])),
            least,
            fair=tied,
        ),
    ],
    ["plain", "wide", "ties"],
)
