"""A table's rows as images with pixels from 0 to 1."""

import math
from typing import NamedTuple

import numpy as np

from algos.cnn import ConvNet
from algos.core.arrays import Floats, Ints
from stepmine.data.dataset import Dataset
from stepmine.data.remarks import described
from viz.text import num


class Pixels(NamedTuple):
    """How prepared rows become images. It is learnt from the training rows."""

    still: Floats  # (h, w): the pixels that no feature gives
    places: list[int]  # (d,): each feature's pixel
    low: Floats | float
    span: Floats | float
    note: str

    def __call__(self, X: Floats) -> Floats:
        """X (n, d) -> (n, h, w)"""
        pixels = np.tile(self.still.ravel(), (len(X), 1))
        pixels[:, self.places] = (X - self.low) / self.span
        return pixels.reshape(-1, *self.still.shape)


class RowReader(NamedTuple):
    """A network of images, as a model of prepared rows."""

    network: ConvNet
    pixels: Pixels

    def predict(self, X: Floats) -> Ints:
        return self.network.predict(self.pixels(X))

    def probabilities(self, X: Floats) -> Floats:
        return self.network.probabilities(self.pixels(X))


def pixels_of(data: Dataset) -> Pixels:
    assert data.encoding is not None
    train, side = data.X[data.train], math.isqrt(len(data.columns))
    low, high, d = train.min(axis=0), train.max(axis=0), len(data.names)
    if side < 2 or side**2 != len(data.columns) or any(data.encoding.levels):
        note = (
            f"The columns form no square of numbers, so a row is an image of 1 × {d}, each "
            "pixel scaled to 0 to 1 on its own. Neighbouring columns may have nothing in common."
        )
        return Pixels(np.zeros((1, d)), list(range(d)), low, high - low, note)

    places = [feature.column for feature in data.encoding.how.features]
    if np.median(high - low) < 0.1 * (high.max() - low.min()):
        note = (
            f"Each row is an image of {side} × {side}. Its columns' ranges are far apart, so each "
            "pixel is scaled to 0 to 1 on its own."
        )
        return Pixels(np.zeros((side, side)), places, low, high - low, note)

    still, constant = np.full(side**2, low.min()), sorted(set(range(side**2)) - set(places))
    if constant and data.scale == "none":
        cells = data.table.frame[[data.columns[c] for c in constant]].iloc[data.rows[data.train]]
        still[constant] = cells.min().fillna(low.min()).to_numpy(dtype=float)
    blank, full = still.min(), max(still.max(), high.max())
    note = (
        f"Each row is an image of {side} × {side}, with {num(blank)} to {num(full)} taken "
        "as 0 to 1."
    )
    still = (still.reshape(side, side) - blank) / (full - blank)
    return Pixels(still, places, blank, full - blank, note)


def constant_pixels_note(data: Dataset) -> list[str]:
    """What the preparation says of the columns that it left out, if it left out any."""
    assert data.encoding is not None
    notes = described(data.encoding.how, data.raw, data.columns, "none", own=False)
    return notes[: len(data.names) < len(data.columns)]
