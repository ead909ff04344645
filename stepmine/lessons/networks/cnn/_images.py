"""A table's rows as images with pixels from 0 to 1."""

import math

import numpy as np

from algos.core.arrays import Floats
from stepmine.data.dataset import Dataset
from stepmine.data.remarks import described
from viz.text import num


def as_images(data: Dataset, scaled: bool) -> tuple[Floats, str]:
    """Images (n, h, w), and a note on how they were made. `scaled` says whether data.X is."""
    assert data.encoding is not None
    train, side = data.X[data.train], math.isqrt(len(data.columns))
    low, high = train.min(axis=0), train.max(axis=0)
    if side < 2 or side**2 != len(data.columns) or any(data.encoding.levels):
        return ((data.X - low) / (high - low))[:, None], (
            f"The columns form no square of numbers, so a row is an image of 1 × {len(low)}, each "
            "pixel scaled to 0 to 1 on its own. Neighbouring columns may have nothing in common."
        )

    features = [feature.column for feature in data.encoding.how.features]
    if np.median(high - low) < 0.1 * (high.max() - low.min()):
        pixels = np.zeros((len(data.X), side**2))
        pixels[:, features] = (data.X - low) / (high - low)
        return pixels.reshape(-1, side, side), (
            f"Each row is an image of {side} × {side}. Its columns' ranges are far apart, so each "
            "pixel is scaled to 0 to 1 on its own."
        )

    pixels = np.full((len(data.X), side**2), low.min())
    pixels[:, features] = data.X
    constant = sorted(set(range(side**2)) - set(features))
    if constant and not scaled:
        cells = data.table.frame[[data.columns[c] for c in constant]].iloc[data.rows[data.train]]
        pixels[:, constant] = cells.min().fillna(low.min()).to_numpy(dtype=float)
    blank, full = pixels[data.train].min(), pixels[data.train].max()
    note = (
        f"Each row is an image of {side} × {side}, with {num(blank)} to {num(full)} taken "
        "as 0 to 1."
    )
    return ((pixels - blank) / (full - blank)).reshape(-1, side, side), note


def constant_pixels_note(data: Dataset) -> list[str]:
    """What the preparation says of the columns that it left out, if it left out any."""
    assert data.encoding is not None
    notes = described(data.encoding.how, data.raw, data.columns, "none", own=False)
    return notes[: len(data.names) < len(data.columns)]
