"""A photo as a table with a row for each pixel: its place, and its red, green and blue."""

import numpy as np

from algos.core.arrays import Floats
from stepmine.data.table import Table

CHANNELS = ["red", "green", "blue"]


def pixels(table: Table) -> Floats:
    """A photo's table as (height, width, 3) numbers from 0 to 255."""
    width = int(table.frame["x"].iloc[-1])
    return np.ascontiguousarray(table.frame[CHANNELS].to_numpy()).reshape(-1, width, 3)
