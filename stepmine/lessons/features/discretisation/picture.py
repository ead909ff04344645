"""Discretisation: its panels and each step's marks."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.discretisation import Binning
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Series

if TYPE_CHECKING:
    from stepmine.lessons.features.discretisation.lesson import Discretisation


def panels(lesson: "Discretisation") -> Panels:
    result = lesson.recording.result
    span = padded(np.r_[lesson.sorted[[0, -1]], result.cuts])
    values = Panel(span, (-0.33, 1.3), lesson.data.names[0], ticks="x")
    x = (0, len(result.sizes))
    bins = Panel(x, (-0.62, 1.3), title="Rows in each bin", name="bins", ticks="")
    return Column(values, bins, shares=(2, 1))


def scenes(lesson: "Discretisation") -> Iterator[Scene]:
    heights, edges = np.histogram(lesson.x, int(np.clip(2 * np.sqrt(len(lesson.x)), 20, 60)))
    shown = lesson.plane.shown
    for step in lesson.recording.steps:
        state = step.state
        closed = len(state.cuts) + lesson.is_whole(step)
        bins = state.cuts.searchsorted(lesson.x[shown])
        at = state.means[bins] if step.label == "replace" else lesson.plane.x
        groups = np.where(bins < closed, bins, -1)
        names = [f"bin {j + 1}" for j in range(closed)]
        scene = [
            *histogram(lesson, edges, heights / heights.max(), state.cuts, closed),
            marks.points(
                at, lesson.lift[shown], groups, ids=lesson.plane.ids, names=names, uid="values"
            ),
            *cut_lines(lesson, state.cuts),
            *tallies(lesson, state, closed),
            *slots(lesson, closed),
            *(means(lesson, state) if step.label == "replace" else ()),
        ]
        legend = [Key(f"histogram, and the {len(lesson.x):,} values below it", swatch="none")]
        legend += [Key("cut", swatch="line")] * bool(len(state.cuts))
        yield scene, legend


def histogram(
    lesson: "Discretisation", edges: Floats, heights: Floats, cuts: Floats, closed: int
) -> list[Mark]:
    ends = np.r_[edges[0], cuts, edges[-1]]
    return [
        shapes.histogram(
            edges.clip(low, max(low, high)),
            heights * ((edges[1:] > low) & (edges[:-1] < high)),
            j if j < closed else -1,
            opacity=0.55,
        )
        for j, (low, high) in enumerate(pairwise(ends))
    ]


def cut_lines(lesson: "Discretisation", cuts: Floats) -> list[Mark]:
    if not len(cuts):
        return []
    tops = np.where(np.arange(len(cuts)) % 2, 1.0, 1.09)  # so that close labels do not collide
    lines = np.column_stack([cuts, tops, cuts, np.full(len(cuts), -0.33)])
    texts = [lesson.value(cut) for cut in cuts]
    return [
        marks.segments(lines, width=2),
        marks.labels(cuts, tops, texts, size=15, position="top center", clip=False),
    ]


def slots(lesson: "Discretisation", closed: int) -> list[Mark]:
    """Where the bins still to be closed will stand."""
    waiting = np.arange(closed, len(lesson.recording.result.sizes))
    return [shapes.bars(waiting + 0.5, 1, opacity=0.12, panel="bins")]


def means(lesson: "Discretisation", state: Binning) -> list[Mark]:
    """Each bin's mean in writing under its bar, if there is room."""
    filled = np.flatnonzero(state.sizes)
    texts = [f"mean {lesson.value(mean)}" for mean in state.means[filled]]
    if len(state.sizes) * max(map(len, texts)) > 80:
        return []
    return [
        marks.labels(filled + 0.5, np.full(len(filled), -0.42), texts, clip=False, panel="bins")
    ]


def tallies(lesson: "Discretisation", state: Binning, closed: int) -> list[Mark]:
    if not closed:
        return []
    result, middles = lesson.recording.result, np.arange(closed) + 0.5
    sizes = state.sizes[:closed]
    heights = sizes / result.sizes.max()
    bars = [shapes.bars(middles, heights, range(closed), panel="bins")]
    names = lesson.ranges(state.cuts)[:closed]
    if len(result.sizes) * max(map(len, lesson.ranges(result.cuts))) > 80:
        names = [str(j + 1) for j in range(closed)]
    counts = [f"{size:,}" for size in sizes]
    return [
        *bars,
        marks.labels(middles, heights, counts, size=15, position="top center", panel="bins"),
        marks.labels(
            middles, np.full(closed, -0.15), names, color=theme.MUTED, clip=False, panel="bins"
        ),
    ]


def curve(lesson: "Discretisation") -> Curve:
    shares = [step.state.kept for step in lesson.recording.steps]
    return Curve("Variance kept by the bins' means", [Series("", shares, percent=True)])
