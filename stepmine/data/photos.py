"""A photo. Its table has a row for each pixel: its place, and its red, green and blue."""

from typing import NamedTuple

import numpy as np

from algos import BadInput
from algos.core.arrays import Floats
from stepmine.data.contents import Held, Kind
from stepmine.data.table import Table

CHANNELS = ["red", "green", "blue"]


class Photo(NamedTuple):
    pixels: Floats  # (height, width, 3), from 0 to 255


def photo_in(table: Table, *_: object) -> Held[Photo]:
    if table.layout != "photo":
        raise BadInput(
            "This lesson needs a photo: choose one under Classic, or upload a PNG, JPEG or "
            "WebP file."
        )
    width = int(table.frame["x"].iloc[-1])
    pixels = np.ascontiguousarray(table.frame[CHANNELS].to_numpy()).reshape(-1, width, 3)
    return Held(Photo(pixels), len(table), [])


PHOTO = Kind("photo", ("photo",), photo_in)
