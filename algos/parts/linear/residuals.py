"""Three patterns that residuals should not have. The limits are rules of thumb, not tests."""

from typing import NamedTuple

import numpy as np

from algos.core.arrays import Floats


class Patterns(NamedTuple):
    rows: int
    bend: float  # the share of the residual squares that a parabola in the prediction removes
    likeness: float  # the correlation of residuals whose predictions are neighbours
    fan: float  # their typical size in the wider half of the predictions, over the other half

    @property
    def clearest(self) -> str | None:
        """Each limit is well beyond what chance gives with this many rows."""
        chance = self.rows**-0.5
        if self.bend > max(0.25, 9 * chance**2) and self.bend > self.likeness / 2:
            return "bend"
        if self.likeness > max(0.3, 3 * chance):
            return "likeness"
        return "fan" if np.log(self.fan) > max(0.4, 5 * chance) else None


def patterns(predicted: Floats, residuals: Floats) -> Patterns:
    """For a least-squares fit to at least four rows, whose residuals are not all zero."""
    order = predicted.argsort(kind="stable")
    r = residuals[order] / np.linalg.norm(residuals)
    u = (predicted[order] - predicted.mean()) / (predicted.std() or 1)
    powers = np.vander(u, 3)
    parabola = powers @ np.linalg.lstsq(powers, r, rcond=1e-9)[0]
    narrow, wide = sorted(float(np.mean(half**2)) for half in np.array_split(r, 2))
    fan = (wide / max(narrow, 1e-12 * wide)) ** 0.5
    return Patterns(len(r), float(parabola @ parabola), float(r[1:] @ r[:-1]), fan)
