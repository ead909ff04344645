"""The density that mean shift climbs, drawn as a map with bands of height."""

import numpy as np

from algos.core.arrays import Floats
from stepmine.lessons.kit.plane import Plane
from viz import marks, theme

CELLS, BANDS = 256, 9


def profile(squared: Floats, h: float, kernel: str) -> Floats:
    """One point's hill. A flat window climbs the slope of the Epanechnikov kernel."""
    u = np.minimum(squared, 1400 * h * h) / (h * h)
    return np.maximum(1 - u, 0) if kernel == "flat" else np.exp(-u / 2)


def hills(plane: Plane, h: float, kernel: str) -> marks.Mark:
    """The points as drawn are counted on a grid, which is then blurred by the kernel."""
    box = plane.surroundings(1.4)
    counts = np.histogram2d(plane.xy[1], plane.xy[0], CELLS, box[::-1])[0]
    offsets = np.fft.fftfreq(2 * CELLS, 0.5) * (box[0][1] - box[0][0])
    squared = offsets**2 + offsets[:, None] ** 2
    if plane.d == 1:
        counts, squared = counts.sum(axis=0, keepdims=True), squared[:1]
    blur = np.fft.rfft2(counts, squared.shape) * np.fft.rfft2(profile(squared, h, kernel))
    height = np.fft.irfft2(blur, squared.shape)[:CELLS, :CELLS]
    band = np.clip(height / height.max() * BANDS + 0.6, 0, BANDS)
    colors = [(*theme.rgb(theme.GREY), round(150 * level / BANDS)) for level in range(BANDS + 1)]
    return marks.field(band, box[0], box[1], np.array(colors, np.uint8))
