"""Scores for predicted numbers, and the check on the numbers to be predicted."""

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import BadInput, in_range


def as_response(y: ArrayLike, n: int) -> Floats:
    """y as (n,) finite floats."""
    response = np.asarray(y, dtype=float)
    if response.shape != (n,) or not in_range(response):
        raise BadInput("The response must be one number within ±1e100 for each row.")
    return response


def mean_squared_error(truth: Floats, predicted: Floats | float) -> float:
    residuals = truth - predicted
    return float(residuals @ residuals) / len(truth)


def r_squared(truth: Floats, predicted: Floats | float) -> float:
    """1 − residual / total sum of squares, about these rows' own mean. It can be negative.

    If the truth does not vary there is no total; as in scikit-learn, the score is then 1 for
    predictions without error and 0 otherwise.
    """
    if truth.min() == truth.max():
        return float(np.allclose(predicted, truth, rtol=1e-12, atol=0))
    return 1 - mean_squared_error(truth, predicted) / float(truth.var())
