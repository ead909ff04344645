"""Fuzzy c-means: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.fuzzy_cmeans import memberships
from algos.parts.numbers.distances import distances, nearest
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.lesson import Scene
from stepmine.lessons.mixtures.fuzzy_cmeans.text import SHARING
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panel, Panels, Row, Series
from viz.text import letter, percent

if TYPE_CHECKING:
    from stepmine.lessons.mixtures.fuzzy_cmeans.lesson import FuzzyCMeans


SECTION = "section"  # the panel of the cross-section
ALONG = np.linspace(-0.5, 1.5, 161)  # 0 is centre A and 1 centre B


def panels(lesson: "FuzzyCMeans") -> Panels:
    if lesson.k == 1:
        return lesson.plane.panel(equal=True)
    spans = (ALONG[0], ALONG[-1]), (-0.05, 1.05)
    title = "Membership along the dashes"
    section = Panel(*spans, title=title, name=SECTION, x_names={0: "at A", 0.5: "½", 1: "at B"})
    return Row(lesson.plane.panel(equal=True), section, shares=(2, 1))


def scenes(lesson: "FuzzyCMeans") -> Iterator[Scene]:
    plane, palette, row_labels = lesson.plane, theme.palette(lesson.k), lesson.plane.row_labels()
    grey = np.array(theme.rgb(theme.GREY))[:, None]
    names = [f"mostly {name}" for name in letters(lesson.k)]
    for before, step in lesson.pairs():
        now, then = step.state, before.state
        if now.memberships is None:
            drawn, legend = [plane.points()], [Key("no memberships yet")]
        elif now.memberships is not then.memberships:
            labels, negated = nearest(-now.memberships)
            # Fading to grey, because a mix of two clusters' colours looks like a third's.
            depth = lesson.depth(-negated[plane.shown])
            blend = (grey + depth * (palette.T[:, labels[plane.shown]] - grey)).astype(
                np.uint8, order="C"
            )
            drawn = [plane.points(labels, rgb=blend, names=names)]
            if step.label in SHARING:
                drawn = [*shading(lesson, now.centres), *drawn, *section(lesson, now.centres)]
            shares = enumerate(now.memberships.mean(axis=1).tolist())
            legend = [Key(f"{letter(j)} {percent(share)}", j) for j, share in shares]
            legend.append(Key("evenly shared"))
        centres = marks.centres(plane.project(now.centres), letters(lesson.k), drag="centre")
        stale = [Key("memberships from before the move", swatch="none")]
        yield [*drawn, *row_labels, centres], legend + stale * (step.label == "move")


def shading(lesson: "FuzzyCMeans", centres: Floats) -> list[Mark]:
    """Clear where memberships are equal, deepest where one is 1. Not with hidden features."""
    if lesson.plane.d > 2 or lesson.k == 1:
        return []
    grid, levels = lesson.grid, len(lesson.tints) // lesson.k
    labels, negated = nearest(-memberships(distances(centres, grid.points, "squared"), lesson.m))
    depth = lesson.depth(-negated)
    values = labels.astype(int) * levels + np.clip(depth * levels, 0, levels - 1).astype(int)
    return [marks.field(values.reshape(grid.shape), grid.x, grid.y, lesson.tints)]


def section(lesson: "FuzzyCMeans", centres: Floats) -> list[Mark]:
    if lesson.k == 1:
        return []
    path = centres[0] + ALONG[:, None] * (centres[1] - centres[0])
    u = memberships(distances(centres, path, "squared"), lesson.m)
    curves = [
        marks.line(
            ALONG, u[j], theme.colour(j), width=3 if j < 2 else 1.5, panel=SECTION, uid=f"u{j}"
        )
        for j in range(lesson.k)
    ]
    return [
        marks.segments(lesson.plane.project(path[[0, -1]]).ravel(), dashed=True, uid="section"),
        *curves,
    ]


def curve(lesson: "FuzzyCMeans") -> Curve:
    values = [None if s.label == "start" else s.state.objective for s in lesson.recording.steps]
    return Curve("Objective: weighted squared distances", [Series("", values)], from_zero=False)
