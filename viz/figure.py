"""Any frame as an ordinary Plotly figure, for notebooks and for validating marks in tests."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
import plotly.graph_objects as go

from viz import theme
from viz.layout import Layout, layout, named
from viz.marks import Mark
from viz.scene import Panel, Panels, Range, Row
from viz.table import cell_text
from viz.text import chart_text

WIDTH, HEIGHT = 900, 640
TICKS, TITLE, GAP = 44, 24, 8  # pixels; no browser is at hand to measure them

HEADS = {"symbol": "arrow", "angleref": "previous"}


def figure(panels: Panels, marks: Sequence[Mark]) -> Any:
    plan: Layout = layout(panels) | {"annotations": [], "plot_bgcolor": theme.PAPER}
    about = plan.pop("meta")["panels"]
    traces: list[Layout] = []
    plan |= {"width": WIDTH, "height": HEIGHT, "margin": dict.fromkeys("lrtb", GAP)}
    domains = dict(_domains(panels, (0, 1), (0, 1)))
    for name, panel in named(panels).items():
        n, own = about[name]["axes"], [mark for mark in marks if mark["panel"] == name]
        x, y = plan[f"xaxis{n}"], plan[f"yaxis{n}"]
        x["domain"], y["domain"] = domains[name]
        if panel.title:
            place = {"x": x["domain"][0], "y": y["domain"][1], "xref": "paper", "yref": "paper"}
            style = {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
            plan["annotations"].append({"text": chart_text(panel.title)} | place | style)
        if any(mark.get("mark") == "table" for mark in own):
            traces += _tables(own, x["domain"], y["domain"])
        else:
            traces += [t | {"xaxis": "x" + n, "yaxis": "y" + n} for m in own for t in _traces(m)]
    return go.Figure(traces, plan)


def _domains(panels: Any, across: Range, up: Range) -> Iterator[tuple[str, tuple[Range, Range]]]:
    """Each panel's part of the figure, less its ticks and titles."""
    if isinstance(panels, Panel):
        left = (
            GAP
            + TICKS * ("y" in panels.ticks or bool(panels.y_names))
            + TITLE * bool(panels.y_title)
        )
        below = GAP + TITLE * (("x" in panels.ticks or bool(panels.x_names)) + bool(panels.x_title))
        above = GAP + TITLE * bool(panels.title)
        x = min(across[0] + left / WIDTH, sum(across) / 2), across[1] - GAP / WIDTH
        y = min(up[0] + below / HEIGHT, sum(up) / 2), up[1] - above / HEIGHT
        yield panels.name, (x, y)
        return
    ends = np.cumsum([0, *panels.shares]) / sum(panels.shares)
    row = isinstance(panels, Row)
    edges = np.interp(ends, (0, 1), across if row else up[::-1]).tolist()
    for part, a, b in zip(panels.parts, edges, edges[1:], strict=False):
        yield from _domains(part, (a, b), up) if row else _domains(part, across, (b, a))


def _traces(mark: Mark) -> Iterator[Mark]:
    if mark.get("mark") in DENSE:
        yield from DENSE[mark["mark"]](mark)
    elif mark.get("mark") != "highlight":
        yield {key: value for key, value in mark.items() if key != "panel"}


def _tables(marks: Sequence[Mark], across: Range, up: Range) -> Iterator[Layout]:
    """Plotly's tables have no bars or markers, so a cell has only its text and its colour."""
    tables = [mark for mark in marks if mark.get("mark") == "table"]
    lights = [mark for mark in marks if mark.get("mark") == "highlight"]
    lit = {row for mark in lights for row in [*mark["rows"], *(r for r, _ in mark["cells"])]}
    edges, first = np.linspace(up[1], up[0], len(tables) + 1), 0
    for mark, top, bottom in zip(tables, edges, edges[1:], strict=False):
        rows = [_spread(row["cells"], row.get("tint")) for row in mark["rows"]]
        rows = [
            [(text, "#d6e7f1" if r in lit else fill) for text, fill in row]
            for r, row in enumerate(rows, first)
        ]
        first += len(rows)
        columns = list(zip_longest(_spread(mark["head"], None), *rows, fillvalue=("", theme.PAPER)))
        heads = [column[0][0] for column in columns]
        if mark["caption"] and heads:
            heads[0] = f"{chart_text(mark['caption'])}<br>{heads[0]}"
        texts, fills = ([[cell[i] for cell in column[1:]] for column in columns] for i in (0, 1))
        style = {"line": {"color": theme.FAINT}, "font": {"color": theme.INK}}
        yield {
            "type": "table",
            "domain": {"x": across, "y": (bottom, top)},
            "header": {"values": heads, "fill": {"color": theme.PAPER}} | style,
            "cells": {"values": texts, "fill": {"color": fills}, "height": 24} | style,
        }


def _spread(cells: Sequence[Any], tint: int | None) -> list[tuple[str, str]]:
    """A text and a colour for each column."""
    spread = []
    for cell in cells:
        style = {} if isinstance(cell, str) else cell
        group = style.get("tint", style.get("group", tint))
        fill = "rgba({},{},{},0.25)".format(*theme.rgb(theme.colour(group or 0)))
        texts = [chart_text(cell_text(cell)).replace("\n", "<br>")]
        texts += [""] * (style.get("span", 1) - 1)
        spread += [(text, theme.PAPER if group is None else fill) for text in texts]
    return spread


def _groups(mark: Mark, n: int) -> Any:
    return (
        np.where(mark["group"] == 255, -1, mark["group"].astype(int))
        if "group" in mark
        else np.full(n, -1)
    )


def _points(mark: Mark) -> Iterator[Mark]:
    index = np.arange(len(mark["x"]))[slice(*mark.get("span", (None,)))]
    groups = _groups(mark, len(mark["x"]))
    for group in np.unique(groups[index]).tolist():
        own = index[groups[index] == group]
        color: Any = mark.get("color", theme.colour(group))
        if "rgb" in mark:
            color = ["#" + bytes(rgb).hex() for rgb in mark["rgb"][:, own].T.tolist()]
        marker = {
            "color": color,
            "symbol": theme.shape(group) + "-open" * mark["hollow"],
            "size": 2 * mark["radius"] * (mark["size"][own] / 32 if "size" in mark else 1),
            "line": {
                "color": theme.INK,
                "width": 1.5 * (np.isin(own, mark.get("ringed", ())) | mark["hollow"]),
            },
        }
        x, y = mark["x"][own], mark["y"][own]
        yield {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker}


def _segments(mark: Mark) -> Iterator[Mark]:
    span = slice(*mark.get("span", (None,)))
    ends, groups = mark["ends"].reshape(-1, 4)[span], _groups(mark, mark["ends"].size // 4)[span]
    widths = np.broadcast_to(mark["width"], mark["ends"].size // 4)[span].round(1)
    for group, width in sorted(set(zip(groups.tolist(), widths.tolist(), strict=True))):
        own = ends[(groups == group) & (widths == width)]
        x, y = (np.column_stack([own[:, a::2], np.full(len(own), np.nan)]).ravel() for a in (0, 1))
        color = theme.colour(group) if "group" in mark else mark["color"]
        line = {"color": color, "width": width, "dash": "dot" if mark["dashed"] else "solid"}
        yield {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line} | (
            {"mode": "lines+markers", "marker": HEADS | {"size": [0, 10, 0] * len(own)}}
            if "heads" in mark
            else {}
        )


def _field(mark: Mark) -> Iterator[Mark]:
    values = mark["values"][mark.get("rows", slice(None))][:, mark.get("columns", slice(None))]
    if "colors" not in mark:
        (left, right), (first, last) = mark["x"][[0, -1]], mark["y"][[0, -1]]
        dx, dy = (right - left) / values.shape[1], (last - first) / len(values)
        yield {
            "type": "image",
            "z": values,
            "x0": left + dx / 2,
            "y0": first + dy / 2,
            "dx": dx,
            "dy": dy,
        }
        return
    colors = mark["colors"]
    css = [f"rgba({r},{g},{b},{a / 255:.3f})" for r, g, b, a in colors.tolist()]
    x, y = (
        np.linspace(edges[0], edges[1], cells + 1) if len(edges) == 2 else edges
        for edges, cells in ((mark["x"], values.shape[1]), (mark["y"], values.shape[0]))
    )
    scale = [[i / len(css), color] for i, color in enumerate([*css, css[-1]])]
    shading = {"colorscale": scale, "zmin": 0, "zmax": len(css), "showscale": False}
    yield {"type": "heatmap", "z": values, "x": x, "y": y} | shading


def _areas(mark: Mark) -> Iterator[Mark]:
    for polygon, group in zip(mark["polygons"], mark["groups"], strict=True):
        x, y = polygon.reshape(-1, 2).T
        fill = {"fill": "toself", "fillcolor": theme.colour(group), "opacity": mark["opacity"]}
        yield {"type": "scatter", "mode": "none", "x": x, "y": y} | fill


DENSE = {"points": _points, "segments": _segments, "field": _field, "areas": _areas}
