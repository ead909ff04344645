"""The check on a target that may be either classes or a response."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algos.core.checks import as_classes
from algos.parts.evaluation.fit_scores import as_response


def as_target(y: ArrayLike, n: int) -> NDArray[Any]:
    """Whole numbers from 0 are classes, floats a response; (n,)."""
    return as_response(y, n) if np.asarray(y).dtype.kind == "f" else as_classes(y, n)
