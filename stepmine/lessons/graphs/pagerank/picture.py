"""PageRank: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.pagerank import Ranks
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, TableRow, table, table_panel
from viz.text import fixed, num

if TYPE_CHECKING:
    from stepmine.lessons.graphs.pagerank.lesson import PageRank


MATRIX = 6  # so few nodes have their matrix written out
REACH = 1.42


def panels(lesson: "PageRank") -> Panels:
    graph = Panel((-REACH, REACH), (-REACH, REACH), equal=True, ticks="")
    return Row(graph, table_panel("scores"), shares=(1, 1))


def places(lesson: "PageRank") -> Floats:
    """The drawn nodes round a circle, (m, 2), clockwise from the top."""
    turns = np.linspace(0, 2 * np.pi, len(lesson.shown), endpoint=False)
    return np.column_stack([np.sin(turns), np.cos(turns)])


def loop(at: Floats) -> Mark:
    """A link from the node at this place to itself. It lies aside, to leave room for the name."""
    x, y = (at + 0.13 * at[::-1] * (1, -1) + 0.13 * shapes.circle(30)).T
    return marks.line(x, y, theme.MUTED)


def scenes(lesson: "PageRank") -> Iterator[Scene]:
    shown, xy = lesson.shown, places(lesson)
    W = lesson.weights[shown][:, shown].toarray()
    shares = W / np.where(lesson.out > 0, lesson.out, 1)[shown, None]
    source, target = np.nonzero(W * (1 - np.eye(len(W))))
    along = xy[target] - xy[source]
    unit = along / np.linalg.norm(along, axis=1, keepdims=True)
    # Each arrow keeps to its right, so that two between the same nodes lie apart.
    clear, aside = min(0.17, 2 / len(W)) * unit, 0.025 * unit[:, ::-1] * (1, -1)
    ends = np.hstack([xy[source] + clear + aside, xy[target] - clear + aside])
    loops = [loop(at) for at in xy[W.diagonal() > 0]]
    names = marks.names(
        1.32 * xy[:, 0], 1.32 * xy[:, 1], [lesson.names[j] for j in shown], size=15, clip=False
    )
    most = max(float(step.state.r.max()) for step in lesson.recording.steps)
    noun = "authority" if lesson.hits else "rank"
    for step in lesson.recording.steps:
        now = step.state
        carried = now.before[shown][source] * shares[source, target] / most
        flowing = step.label == "flow"
        colour, width = (
            (theme.colour(1), 1 + 7 * carried.clip(0, 1)) if flowing else (theme.MUTED, 1.5)
        )
        size = (6 + 58 * np.sqrt(now.r[shown] / most)).astype(np.uint8)
        nodes = marks.points(
            *xy.T,
            color=theme.ACCENT,
            radius=11 if len(W) < 12 else 7,
            size=size,
            ids=(shown + 1).astype(np.uint32),
            tips=[lesson.names[j] for j in shown],
        )
        keys = [Key(f"size: {noun}", 0), *[Key("width: the rank carried", 1, "line")] * flowing]
        yield (
            [
                shapes.arrows(ends, colour, width=width),
                *loops,
                nodes,
                names,
                scores(lesson, now, W if lesson.hits else shares, most),
            ],
            keys,
        )


def scores(lesson: "PageRank", now: Ranks, matrix: Floats, most: float) -> Mark:
    """Each node's row has what it gets from each other node, if there are few."""
    small, rows = len(lesson.names) <= MATRIX, []
    listed = list(enumerate(lesson.shown.tolist()))
    for at, j in listed if small else sorted(listed, key=lambda pair: -round(now.r[pair[1]], 12)):
        cells = [Cell(num(now.r[j], 3), bar=now.r[j] / most, tint=0)]
        cells += [] if now.hubs is None else [Cell(fixed(now.hubs[j], 3), bar=now.hubs[j], tint=2)]
        links = [
            Cell(num(v, 2), tint=1, depth=0.4 * min(v, 1)) if v else Cell("·", muted=True)
            for v in matrix[:, at]
        ]
        rows.append(TableRow([lesson.names[j], *cells, *links * small], id=j + 1))
    head = ["to" if small else "node", *(["authority", "hub"] if lesson.hits else ["rank"])]
    return table(
        [*head, *[Cell(name, above="from") for name in lesson.names[:MATRIX]] * small],
        rows,
        align="lc",
        panel="scores",
    )


def curve(lesson: "PageRank") -> Curve:
    steps = lesson.recording.steps
    series = [
        Series(lesson.name(j), [round(float(s.state.r[j]), 9) for s in steps], theme.colour(c))
        for c, j in enumerate(np.sort(lesson.order[:3]).tolist())
    ]
    return Curve("Authority" if lesson.hits else "Rank", series)
