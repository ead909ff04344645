"""Every row's nearest other rows."""

import numpy as np
from scipy.spatial import KDTree

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput


def nearest_others(X: Floats, k: int) -> tuple[Ints, Floats]:
    """For each row of X (n, d), its k nearest others and their distances; (n, k), nearest first."""
    if k >= len(X):
        raise BadInput(f"{k} neighbours take at least {k + 1} rows, but the data has {len(X)}.")
    lengths, rows = map(np.asarray, KDTree(X).query(X, k + 1))
    itself = rows == np.arange(len(X))[:, None]
    itself[~itself.any(axis=1), -1] = True  # among many equal rows it may not be listed
    return rows[~itself].reshape(-1, k), lengths[~itself].reshape(-1, k)
