"""Weights as edges, and the sizes of their gradients as bars."""

import numpy as np

from algos.core.arrays import Floats
from algos.parts.networks.network import Network
from viz import marks, shapes
from viz.marks import MAIN, Mark
from viz.scene import Key
from viz.text import num

DECADES = 7  # gradient bars start at 1e-6


def signs(name: str) -> list[Key]:
    return [Key(f"{name} ≥ 0", 1, "line"), Key("< 0", 0, "line")]


def edges(
    ends: Floats, values: Floats, name: str, widths: tuple[float, float], panel: str = MAIN
) -> Mark:
    """Colour gives the sign and width the size, on the same scale at every step."""
    thinnest, thickest = widths
    values = values.astype(np.float32)
    width = thinnest + (thickest - thinnest) * np.tanh(np.abs(values) / 3)
    return marks.segments(ends, values >= 0, width=width, reads=(name, values), panel=panel)


def gradient_sizes(gradient: Network) -> Floats:
    """Each layer's mean |∂loss/∂w|."""
    return np.array([np.abs(W).mean() for W in gradient.weights])


def gradient_bars(sizes: Floats, at: Floats, width: float, panel: str) -> list[Mark]:
    """On a logarithmic scale from 0 to DECADES, with each size written above its bar."""
    tops = (np.log10(np.maximum(sizes, 1e-300)) + DECADES - 1).clip(0.1, DECADES)
    texts = [num(size, 2) for size in sizes]
    return [
        shapes.bars(at, tops, 2, thickness=width, panel=panel),
        marks.labels(at, tops, texts, size=12, position="top center", clip=False, panel=panel),
    ]
