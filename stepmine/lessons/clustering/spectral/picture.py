"""Spectral clustering: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from stepmine.lessons.kit.cluster_keys import cluster_keys
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, TableRow, table
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.spectral.lesson import Spectral


MAX_LINKS, BLOCK = 6000, 5


def axes(lesson: "Spectral") -> list[int]:
    """The two eigenvectors that are drawn. A whole graph's first is the same for every row."""
    first = int(lesson.result.pieces == 1 and lesson.k > 2)
    return [min(first, lesson.k - 1), min(first + 1, lesson.k - 1)]


def panels(lesson: "Spectral") -> Panels:
    values, (a, b), z = lesson.result.eigenvalues, axes(lesson), lesson.result.embedded
    numbers = {float(j): str(j) for j in range(1, len(values) + 1)}
    bars = Panel(
        (0.4, len(values) + 0.6),
        (0, 1.1 * values.max() or 1),
        title="Eigenvalues",
        name="values",
        x_names=numbers,
    )
    spans = [(float(v.min()) - 0.3, float(v.max()) + 0.3) for v in (z[:, a], z[:, b])]
    new = Panel(
        spans[0],
        spans[1],
        f"eigenvector {a + 1}",
        f"eigenvector {b + 1}",
        name="new",
    )
    return Row(lesson.plane.panel(equal=True), Column(new, bars, shares=(3, 2)), shares=(3, 2))


def scenes(lesson: "Spectral") -> Iterator[Scene]:
    plane, result = lesson.plane, lesson.result
    start, end = result.W.nonzero()
    pairs = np.column_stack([start, end])[start < end]
    pairs = pairs[:: 1 + len(pairs) // MAX_LINKS]
    links = marks.segments(plane.xy.T[pairs].reshape(-1, 4), color=theme.GREY, width=0.7)
    values, z = result.eigenvalues, result.embedded[:, axes(lesson)].T
    places, used = np.arange(1, len(values) + 1), np.where(np.arange(len(values)) < lesson.k, 0, -1)
    bars = [
        shapes.bars(places, values, used, panel="values"),
        marks.points(places, values, used, radius=4, panel="values"),
    ]
    shade = (z[1] - z[1].min()) / (np.ptp(z[1]) or 1)
    rgb = (
        np.outer(theme.rgb(theme.colour(0)), 1 - shade)
        + np.outer(theme.rgb(theme.colour(1)), shade)
    ).astype(np.uint8)
    for step in lesson.recording.steps:
        drawn, keys = [plane.points()], [Key("link", swatch="line")]
        if step.label == "laplacian":
            drawn.append(block(lesson))
        elif step.label == "embed":
            drawn = [plane.points(rgb=rgb), marks.points(*z, rgb=rgb, ids=plane.ids, panel="new")]
            keys.append(Key(f"colour: eigenvector {axes(lesson)[1] + 1}", swatch="none"))
        elif step.label == "cluster":
            drawn = [
                plane.points(result.labels),
                marks.points(z[0], z[1], result.labels, ids=plane.ids, panel="new"),
            ]
            keys = cluster_keys(np.bincount(result.labels).tolist())
        yield (
            [
                links,
                *drawn,
                *plane.row_labels(),
                *bars * (step.label not in ("graph", "laplacian")),
            ],
            keys,
        )


def block(lesson: "Spectral") -> Mark:
    """The corner of L for the first row, some of its neighbours, and a row that is none."""
    W = lesson.result.W
    linked = W[[0]].toarray()[0] > 0
    rows = [
        0,
        *np.flatnonzero(linked)[: BLOCK - 2].tolist(),
        *np.flatnonzero(~linked)[1:2].tolist(),
    ]
    L = np.diag(lesson.result.degrees[rows]) - W[rows][:, rows].toarray()
    ids = lesson.items()[rows].tolist()
    body = [
        TableRow([str(i), *(Cell(num(v), tint=int(v < 0) if v else None) for v in row)], id=i)
        for i, row in zip(ids, L, strict=True)
    ]
    return table(["row", *map(str, ids)], body, caption="Part of L", align="lc", panel="new")


def curve(lesson: "Spectral") -> Curve:
    steps, values = lesson.recording.steps, lesson.result.eigenvalues
    series = [
        Series(
            f"λ{j + 1}",
            [None if s.label in ("graph", "laplacian") else float(values[j]) for s in steps],
            colour,
        )
        for j, colour in ((lesson.k - 1, theme.ACCENT), (lesson.k, theme.GREY))
        if j < len(values)
    ]
    return Curve("The last eigenvalue used, and the next", series)
