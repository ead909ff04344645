"""Array types, runs of rows, and a guarded division.

Shapes use n rows, d features, k clusters and K classes.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]


def runs(n: int, size: int) -> list[slice]:
    """n rows, `size` at a time."""
    return [slice(first, first + size) for first in range(0, n, size)]


def divided(top: Floats, bottom: Floats | Ints, otherwise: Floats | float) -> Floats:
    """top / bottom, in top's shape, but `otherwise` where the bottom, never negative, is 0."""
    shares = np.full(top.shape, otherwise, float)
    np.divide(top, bottom, out=shares, where=bottom > 0)
    return shares
