"""Ten updates on one row, unit by unit. No library is used for that; `mlp` times training."""

import numpy as np

from algos.backprop import backprop
from bench.contest import (
    Contest,
)

ROWS = (500,)


def contest(X, y):
    return Contest(lambda: backprop(X, y, np.random.default_rng(0), rounds=10))
