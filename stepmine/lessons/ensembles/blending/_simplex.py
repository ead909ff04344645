"""Three weights as a point in a triangle, or as bars when they need not add up to 1."""

import numpy as np

from algos.core.arrays import Floats
from stepmine.lessons.ensembles._panel import LETTERS
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.text import fixed

HEIGHT = 3**0.5 / 2
CORNERS = np.array([(0, 0), (0.5, HEIGHT), (1, 0)])
BANDS, PANEL = 9, "mixes"


def landscape(Q: Floats) -> list[Mark]:
    """The error w Q w of every mix, in bands that deepen towards the lowest."""
    x, y = np.meshgrid((np.arange(220) + 0.5) / 220, (np.arange(190) + 0.5) / 190)
    w = np.stack([1 - x - y / 2, y, x - y / 2], axis=-1)
    inside, errors = (w >= 0).all(axis=-1), ((w @ Q) * w).sum(axis=-1)
    low = errors[inside].min()
    # A band is at least this wide, so that a nearly flat landscape looks flat.
    span = max(errors[inside].max() - low, 0.05)
    band = (np.sqrt(((errors - low) / span).clip(0, 0.999)) * BANDS).astype(int)
    alphas = [*np.linspace(170, 12, BANDS).round(), 0]
    colors = np.array([(*theme.rgb(theme.COLOURS[2]), a) for a in alphas], np.uint8)
    return [marks.field(np.where(inside, band, BANDS), (0, 1), (0, HEIGHT), colors, panel=PANEL)]


def triangle(errors: Floats) -> list[Mark]:
    """Its corners, with the errors of the models fitted so far."""
    x, y = CORNERS[[0, 1, 2, 0]].T
    texts = [f"only {letter}" for letter in LETTERS]
    for m, error in enumerate(errors):
        texts[m] += f": {error:.3f}"
    return [
        marks.line(x, y, color=theme.MUTED, width=1.5, panel=PANEL),
        marks.labels(
            (0.1, 0.5, 0.9), (-0.08, HEIGHT + 0.08, -0.08), texts, size=14, clip=False, panel=PANEL
        ),
    ]


def walk(path: list[Floats]) -> list[Mark]:
    x, y = (np.array(path) @ CORNERS).T
    weights = "\u2003".join(f"{a}: {fixed(w, 2)}" for a, w in zip(LETTERS, path[-1], strict=True))
    return [
        marks.line(x, y, width=2.5, panel=PANEL),
        marks.points(x[-1:], y[-1:], radius=8, color=theme.INK, panel=PANEL, uid="mix"),
        marks.labels([0.5], [-0.23], [weights], size=18, clip=False, panel=PANEL),
    ]


def weight_bars(weights: Floats, reach: float) -> list[Mark]:
    """`reach` is the height of the panel's range."""
    texts = [f"{a}: {fixed(w, 2)}" for a, w in zip(LETTERS, weights, strict=True)]
    return [
        shapes.bars(range(3), weights, np.where(weights >= 0, 2, 5), thickness=0.6, panel=PANEL),
        marks.labels(range(3), np.maximum(weights, 0) + 0.05 * reach, texts, size=17, panel=PANEL),
    ]
