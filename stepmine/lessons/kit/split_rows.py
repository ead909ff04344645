"""Training and test rows, and which of them are drawn: the same for classes and for a response."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from algos.core.arrays import Mask
from stepmine.data.dataset import Dataset
from stepmine.lessons.kit.plane import Plane
from viz import marks


class SplitRows:
    """`X` and `y` are the training rows."""

    def __init__(self, data: Dataset, target: NDArray[Any]) -> None:
        self.data, self.all_y = data, target
        self.train, self.test = np.flatnonzero(data.train), np.flatnonzero(~data.train)
        # Trees read one feature at a time, so each feature is kept together in memory.
        self.X, self.test_X = (data.X.T.take(rows, axis=1).T for rows in (self.train, self.test))
        self.y, self.test_y = target[self.train], target[self.test]

    def draw_on(self, plane: Plane) -> None:
        drawn = np.zeros(len(self.all_y), bool)
        drawn[plane.shown] = True
        self.drawn, self.drawn_test = drawn[self.train], self.test[drawn[self.test]]
        self.radius = marks.point_radius(len(plane.ids))

    def place(self, i: int) -> int | None:
        """Row i's place among the training rows."""
        return int(np.searchsorted(self.train, i)) if self.data.train[i] else None

    def among_drawn(self, which: Mask) -> marks.Array:
        """Training rows as indices into the mark of training points."""
        return np.flatnonzero(which[self.drawn]).astype(np.uint32)
