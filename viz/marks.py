"""The marks that make a scene: plain dicts, because building Plotly objects is 70 times slower.

Dense marks (points, segments, fields, areas) are drawn on a canvas under the Plotly chart, in
the order given. The rest are Plotly's scatter traces, of which viz/player/overlay.js draws the
styles made here. A mark glides from the previous frame's mark with the same `uid`. An array or
mark that frames share is sent once, so reuse the object.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from viz import theme
from viz.names import spellings
from viz.text import chart_text

Mark = dict[str, Any]
Array = NDArray[Any]

MAIN = "main"  # the name of the panel that a mark is on unless it names another
STYLES = len(theme.COLOURS) * len(theme.SHAPES)  # the pairs of colour and shape; fits in a byte


def _mark(kind: str, **fields: Any) -> Mark:
    return {"mark": kind} | {key: value for key, value in fields.items() if value is not None}


def _floats(values: ArrayLike) -> Array:
    return np.asarray(values, dtype=float)


def as_groups(labels: ArrayLike) -> Array:
    """Group numbers as bytes; -1, no group, becomes 255. Very high ones reuse lower looks."""
    groups = np.asarray(labels)
    if groups.itemsize > 1 and groups.size and groups.max() >= STYLES:
        groups = np.where(groups < 0, -1, groups % STYLES)
    return groups.astype(np.uint8, copy=False)


def point_radius(n: int) -> float:
    """In pixels, so that n points neither vanish nor merge."""
    return float(
        np.interp(np.log10(max(n, 1)), (1, 2, 2.7, 3.5, 4.3, 5), (8, 5.2, 3.9, 2.5, 1.4, 0.8))
    )


def points(
    x: ArrayLike,
    y: ArrayLike,
    group: ArrayLike | None = None,
    *,
    radius: float | None = None,
    size: Array | None = None,
    rgb: Array | None = None,
    color: str | None = None,
    ringed: Array | None = None,
    hollow: bool = False,
    ids: Array | None = None,
    names: Sequence[str] | None = None,
    tips: Sequence[str] | None = None,
    span: tuple[int, int] | None = None,
    panel: str = MAIN,
    uid: str | None = None,
) -> Mark:
    """`group` gives colour and shape, and `names` says what each group is called on hover.

    `size` (n,) bytes scale the radius, 32 meaning 1; `rgb` (3, n) bytes or `color` replace the
    group's colour; `ringed` lists indices to outline. With `ids` (n,), a click follows that item.
    `tips` (n,) replaces the hover text. `span` draws only that slice. Hovering reads a mark's
    `true_x` and `true_y` (n,), if it is given them, in place of where the points are drawn.
    """
    return _mark(
        "points",
        x=_floats(x),
        y=_floats(y),
        group=None if group is None else as_groups(group),
        radius=radius or point_radius(np.size(x)),
        size=size,
        rgb=rgb,
        color=color,
        ringed=None if ringed is None else ringed.astype(np.uint32, copy=False),
        hollow=hollow,
        ids=ids,
        names=names,
        tips=tips,
        span=span,
        panel=panel,
        uid=uid,
    )


def moved(mark: Mark, x: Array, y: Array) -> Mark:
    """The same points at other places, which are what hovering then reads."""
    return {k: v for k, v in mark.items() if k not in ("true_x", "true_y")} | {"x": x, "y": y}


def segments(
    ends: Array,
    group: ArrayLike | None = None,
    *,
    color: str = theme.INK,
    width: float | Array = 1.5,
    dashed: bool = False,
    span: tuple[int, int] | None = None,
    reads: tuple[str, Array] | None = None,
    panel: str = MAIN,
    uid: str | None = None,
) -> Mark:
    """`ends` is (n, 4): x0, y0, x1, y1. Those that a longer `span` adds grow from their start.

    `reads` is a name and a number for each segment (n,), which hovering over it shows.
    """
    return _mark(
        "segments",
        ends=_floats(ends),
        group=None if group is None else as_groups(group),
        color=color,
        width=width,
        dashed=dashed,
        span=span,
        reads=reads,
        panel=panel,
        uid=uid,
    )


def field(
    values: Array,
    x: ArrayLike,
    y: ArrayLike,
    colors: Array | None = None,
    *,
    rows: Array | None = None,
    columns: Array | None = None,
    outline: int | None = None,
    ids: Array | None = None,
    scale: tuple[float, float] | None = None,
    smooth: bool = False,
    enlarges: bool = False,
    panel: str = MAIN,
) -> Mark:
    """A grid of bytes (h, w) looked up in `colors` (entries, 4), or an image (h, w, 3).

    `x` and `y` are rising cell edges, or just the two ends of an even grid. `rows` and `columns`
    reorder the grid. `outline` draws a line where value // outline changes. With `ids` (h,), a
    click follows that row's item, and hover reads a cell on `scale`, the values of 0 and 255.
    `smooth` blends an even grid's values between cells. Hovering over a field that `enlarges`
    shows it in place of the main panel's first field.
    """
    return _mark(
        "field",
        values=values.astype(np.uint8, copy=False),
        shape=values.shape,
        x=_floats(x),
        y=_floats(y),
        colors=colors,
        rows=rows,
        columns=columns,
        outline=outline,
        ids=ids,
        scale=scale,
        smooth=smooth or None,
        enlarges=enlarges or None,
        panel=panel,
    )


def areas(
    polygons: Sequence[ArrayLike],
    groups: Sequence[int],
    *,
    opacity: float = 0.1,
    panel: str = MAIN,
) -> Mark:
    """Filled polygons, each (corners, 2)."""
    outlines = [_floats(polygon) for polygon in polygons]
    return _mark("areas", polygons=outlines, groups=list(groups), opacity=opacity, panel=panel)


def _trace(x: ArrayLike, y: ArrayLike, panel: str, uid: str | None, **fields: Any) -> Mark:
    trace = {"type": "scatter", "x": _floats(x), "y": _floats(y), "hoverinfo": "skip", **fields}
    return trace | {"panel": panel} | ({"uid": uid} if uid else {})


def centres(xy: Array, names: Sequence[str], *, drag: str | None = None, panel: str = MAIN) -> Mark:
    """A large lettered marker per group. With `drag`, a noun, the viewer can move them."""
    groups = range(len(xy))
    size = 27 if len(xy) <= 12 else 20
    marker = {
        "symbol": [theme.shape(g) for g in groups],
        "color": [theme.colour(g) for g in groups],
        "size": [size * (1.25 if theme.shape(g).startswith("tri") else 1) for g in groups],
        "opacity": 1,
        "line": {"color": theme.INK, "width": 2},
    }
    font = {"color": [theme.lettering(g) for g in groups], "size": size // 2 + 1, "weight": 700}
    trace = _trace(
        xy[:, 0], xy[:, 1], panel, "centres", mode="markers+text", marker=marker, textfont=font
    )
    return (
        trace
        | {"text": [chart_text(n) for n in names]}
        | ({"meta": {"drag": drag}} if drag else {})
    )


def handles(xy: Array, names: Sequence[str], drag: str, *, panel: str = MAIN) -> Mark:
    """Draggable markers that belong to no group, such as a query or the ends of a line."""
    marker = {
        "color": theme.INK,
        "size": 23,
        "opacity": 1,
        "line": {"color": theme.PAPER, "width": 2},
    }
    font = {"color": theme.PAPER, "size": 14, "weight": 700}
    trace = _trace(
        xy[:, 0], xy[:, 1], panel, "handles" + str(ord(names[0][0])), mode="markers+text"
    )
    texts = [chart_text(name) for name in names]
    return trace | {"marker": marker, "textfont": font, "text": texts, "meta": {"drag": drag}}


def line(
    x: ArrayLike,
    y: ArrayLike,
    color: str = theme.INK,
    *,
    width: float = 2,
    dashed: bool = False,
    fill: float = 0,
    panel: str = MAIN,
    uid: str | None = None,
) -> Mark:
    """NaN breaks the line. `fill` is the opacity of what it encloses."""
    style = {
        "color": color,
        "width": width,
        "dash": "dot" if dashed else "solid",
        "simplify": False,
    }
    trace = _trace(x, y, panel, uid, mode="lines", line=style)
    if fill:
        red, green, blue = theme.rgb(color)
        trace |= {"fill": "toself", "fillcolor": f"rgba({red},{green},{blue},{fill})"}
    return trace


def labels(
    x: ArrayLike,
    y: ArrayLike,
    texts: Sequence[str | Sequence[str]],
    *,
    color: str | Sequence[str] = theme.INK,
    size: int = 13,
    position: str = "middle center",
    gap: int = 0,
    room: tuple[float, float] | None = None,
    rank: int = 0,
    plate: str | Sequence[str] | None = None,
    outline: Sequence[str] | None = None,
    clip: bool = True,
    panel: str = MAIN,
    uid: str | None = None,
) -> Mark:
    """Text at points, given whole: the browser measures it. A newline starts another line.

    A text may come with shorter `spellings` of itself. `position` is Plotly's, or "around" for any
    free corner, `gap` pixels from the point. `room` is each label's width and height in the axes'
    units, 0 for any width or one line; text wraps in it, and stands upright if that fits more.
    Where labels would meet, the higher `rank` stays, then the later mark, then its earlier label;
    the other is read by hovering or zooming. `plate` and `outline` colour a box behind each.
    """
    if plate is None:
        # The first group's blue is too dim for text on a dark page, where the accent is lightened.
        legible = {theme.COLOURS[0]: theme.ACCENT}.get
        color = legible(color, color) if isinstance(color, str) else [legible(c, c) for c in color]
    spelt = [[text] if isinstance(text, str) else text for text in texts]
    meta = {
        "shorter": any(len(own) > 1 for own in spelt) and [own[1:] for own in spelt],
        "around": position == "around",
        "standoff": gap,
        "room": room,
        "rank": rank,
        "fillcolor": plate,
        "linecolor": outline,
    }
    return _trace(
        x,
        y,
        panel,
        uid,
        mode="text",
        text=[chart_text(own[0]).replace("\n", "<br>") for own in spelt],
        textposition=position.replace("around", "top right"),
        textfont={"color": color, "size": size},
        cliponaxis=clip,
        meta={key: value for key, value in meta.items() if value},
    )


def names(
    x: ArrayLike, y: ArrayLike, texts: Sequence[str], *, among: Sequence[str] = (), **options: Any
) -> Mark:
    """Labels that may be shortened, though never to read like each other or one `among`."""
    rivals = frozenset([*texts, *among])
    return labels(x, y, [spellings(text, rivals) for text in texts], **options)


def crosses(x: ArrayLike, y: ArrayLike, size: float, *, upright: bool = False) -> Mark:
    """× or + at each point, this many pixels across."""
    stroke = {"color": theme.INK, "width": 1 + size / 12}
    marker = {"symbol": "cross-thin" if upright else "x-thin", "size": size, "line": stroke}
    return _trace(x, y, MAIN, None, mode="markers", marker=marker | {"color": theme.INK})
