"""How finely the perceptron's maps can be drawn, so that a long run stays under 6 MB."""

import math
from typing import NamedTuple

import numpy as np

from stepmine.data.dataset import Dataset
from stepmine.lessons.networks.mlp._diagram import Diagram

TOTAL, PREDICTIONS, MAPS = 5_600_000, 1_300_000, 2_500_000  # bytes in all the frames
# The bytes that each takes in the message, besides a map's cells.
FRAME, TILE, EDGE, ROW, CLASS = 2_700, 205, 9, 30, 42
COARSEST, FINEST = 16, 32  # cells along the side of a unit's map


class Detail(NamedTuple):
    large: int  # cells along the side of the prediction
    side: int  # and of a unit's map
    redrawn: set[int]  # the frames that get their own units' maps; the others repeat them
    frames: int

    def notes(self) -> list[str]:
        note = f"The small maps are redrawn at {len(self.redrawn)} of these {self.frames} steps."
        return [note] * (len(self.redrawn) < self.frames)


def affordable(diagram: Diagram, frames: int, data: Dataset) -> Detail:
    tiles = sum(diagram.counts[1:])
    legend = sum(CLASS + len(name.encode()) for name in data.classes)
    each = FRAME + EDGE * (len(diagram.ends) + tiles) + legend
    room = TOTAL - frames * each - ROW * len(data.X)
    finest = 90 if len(data.classes) > 2 else 48
    large = min(finest, math.isqrt(max(min(PREDICTIONS, room * 3 // 5) // frames, COARSEST**2)))
    per_tile = (room - frames * large**2) // tiles
    cells = min(per_tile // frames - TILE, MAPS // (tiles * frames), FINEST**2)
    side = math.isqrt(max(cells, COARSEST**2))
    count = max(per_tile // (TILE + side**2), 2)
    if count >= frames:
        return Detail(large, side, set(range(frames)), frames)
    # The early ones lie closest together, because the maps then change fastest.
    late = np.linspace(0, 1, count) ** 2 * (frames - count)
    return Detail(large, side, {i + round(at) for i, at in enumerate(late.tolist())}, frames)
