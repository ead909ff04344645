"""Mean shift: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from stepmine.lessons.density.discs import disc, rims
from stepmine.lessons.kit.cluster_keys import cluster_keys, hover_names
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panels, Series
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.density.mean_shift.lesson import MeanShift

CELLS, BANDS = 256, 9
MAX_WINDOWS, MAX_TRAILS, MAX_LETTERED = 1000, 300, 30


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


def panels(lesson: "MeanShift") -> Panels:
    return lesson.plane.panel(equal=True)


def scenes(lesson: "MeanShift") -> Iterator[Scene]:
    plane, result = lesson.plane, lesson.recording.result
    h, k, outlined = result.bandwidth, len(result.modes), lesson.outlined()
    ground, row_labels = hills(plane, h, lesson.kernel), plane.row_labels()
    grey = plane.points(radius=0.75 * marks.point_radius(len(plane.x)), color=theme.MUTED)
    places = [lesson.placed(step.state) for step in lesson.recording.steps]
    some = np.linspace(0, len(result.starts) - 1, min(len(result.starts), MAX_TRAILS))
    traced = np.union1d(some.astype(int), outlined)
    path = np.array([xy[traced] for xy in places])  # (steps, traced, 2)
    hops = np.concatenate([np.concatenate([path[:1], path[:-1]]), path], axis=2)
    moved = (hops[..., :2] != hops[..., 2:]).any(axis=2)
    ends = hops[moved]
    trails = marks.segments(ends, color=theme.colour(5), width=0.8, uid="trails")
    modes = plane.project(result.modes)
    peaks = (
        marks.centres(modes, letters(k)) if k <= MAX_LETTERED else shapes.rings(*modes.T, radius=6)
    )
    key = [Key("data"), Key("window centre and trail", 5, "line")]

    for step, xy, drawn in zip(
        lesson.recording.steps, places, moved.sum(axis=1).cumsum(), strict=True
    ):
        scene: list[Mark] = [ground, trails | {"span": (0, drawn)}, grey, *row_labels]
        legend = [*key, Key(f"shading: density at h = {num(h)}", swatch="none")]
        if step.label == "label":
            scene[1] = marks.segments(
                ends,
                marks.as_groups(result.labels[result.starts[traced]][moved.nonzero()[1]]),
                width=1,
            )
            scene[2] = plane.points(
                marks.as_groups(result.labels), names=hover_names(k, marks.STYLES)
            )
            legend = cluster_keys(np.bincount(result.labels).tolist())
        if step.label in ("start", "shift"):
            shown = xy[:: -(-len(xy) // MAX_WINDOWS)]
            scene += [
                marks.points(*shown.T, color=theme.colour(5), uid="windows"),
                rims([disc(plane, xy[w], h) for w in outlined], theme.INK, 2, "rims"),
                marks.points(*xy[outlined].T, radius=6, color=theme.INK, uid="outlined"),
            ]
        else:
            scene.append(peaks)
        yield scene, legend


def curve(lesson: "MeanShift") -> Curve:
    moves = [s.state.longest if s.label == "shift" else None for s in lesson.recording.steps]
    return Curve("Longest move of any window", [Series("", moves)])
