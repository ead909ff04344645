"""What the density lessons draw alike: discs and their rims."""

import numpy as np

from algos.core.arrays import Floats
from stepmine.lessons.kit.plane import Plane
from viz import marks, shapes

CIRCLE = shapes.circle(48)
BAND = np.array([[-1, -9], [1, -9], [1, 9], [-1, 9], [-1, -9]])


def disc(plane: Plane, xy: Floats, radius: float) -> Floats:
    """The outline (corners, 2) of all within `radius` of `xy`: a band if there is one feature."""
    radius = min(radius, 100 * max(high - low for low, high in plane.ranges[: plane.d]))
    outline: Floats = xy + (radius * CIRCLE if plane.d > 1 else BAND * [radius, 1])
    return outline


def rims(outlines: list[Floats], color: str, width: float, uid: str | None = None) -> marks.Mark:
    broken = np.concatenate([part for one in outlines for part in (one, [[np.nan, np.nan]])])
    return marks.line(broken[:, 0], broken[:, 1], color, width=width, uid=uid)
