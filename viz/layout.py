"""A lesson's panels as Plotly's layout. viz/player/arrange.js then gives each its pixels."""

from collections.abc import Collection, Mapping
from typing import Any

from viz import theme
from viz.marks import MAIN
from viz.names import spellings
from viz.scene import Panel, Panels, Row
from viz.text import chart_text

Layout = dict[str, Any]


def named(panels: Panels) -> dict[str, Panel]:
    """Every panel by its name, the main one first."""
    found = _within(panels)
    by_name = {panel.name: panel for panel in sorted(found, key=lambda p: p.name != MAIN)}
    assert MAIN in by_name, "one panel must be the main one"
    assert len(by_name) == len(found), "two panels have one name"
    return by_name


def _within(panels: Panels) -> list[Panel]:
    if isinstance(panels, Panel):
        return [panels]
    return [panel for part in panels.parts for panel in _within(part)]


def _tree(panels: Panels) -> object:
    if isinstance(panels, Panel):
        return panels.name
    parts = [_tree(part) for part in panels.parts]
    return {"row": isinstance(panels, Row), "parts": parts, "shares": panels.shares}


def layout(panels: Panels) -> Layout:
    """`meta` holds the rows and columns, and for each panel what ends its axes' names."""
    by_name = named(panels)
    suffixes = {name: str(n) * (n > 1) for n, name in enumerate(by_name, 1)}
    about = {
        name: {"axes": suffixes[name], "title": panel.title, "tabular": panel.tabular}
        for name, panel in by_name.items()
    }
    result: Layout = {
        "font": {"color": theme.MUTED, "size": 13},
        "showlegend": False,
        "meta": {"tree": _tree(panels), "panels": about, "spellings": _spellings(by_name.values())},
    }
    for name, panel in by_name.items():
        n = suffixes[name]
        x = _axis(panel, "x", panel.x_title, panel.x_names) | {"anchor": "y" + n}
        y = _axis(panel, "y", panel.y_title, panel.y_names) | {"anchor": "x" + n}
        if panel.same_as:
            leader = suffixes[panel.same_as]
            x["matches"], y["matches"] = "x" + leader, "y" + leader
        if panel.equal:
            y["scaleanchor"] = "x" + n
        result |= {f"xaxis{n}": x, f"yaxis{n}": y}
    return result


def _spellings(panels: Collection[Panel]) -> list[tuple[str, ...]]:
    """Of every title and named tick, for the browser to choose from."""
    texts = {text for p in panels for text in (p.title, p.x_title, p.y_title)}
    texts |= {text for p in panels for text in (*p.x_names.values(), *p.y_names.values())}
    return [spellings(text, texts, least=5) for text in sorted(texts)]


def _axis(panel: Panel, which: str, title: str, names: Mapping[float, str]) -> Layout:
    axis = {
        "range": [float(end) for end in (panel.x if which == "x" else panel.y)],
        "title": {"text": chart_text(title), "standoff": 6, "font": {"size": 14}},
        "showticklabels": which in panel.ticks or bool(names),
        "showgrid": False,
        "zeroline": False,
        "showline": bool(panel.ticks or panel.same_as),
        "mirror": True,
        "linecolor": theme.FAINT,
        "exponentformat": "e",
        "minexponent": 4,
        "nticks": 8,
        "constrain": "domain" if panel.tight else "range",
    }
    if names:
        axis |= {"tickvals": list(names), "ticktext": [chart_text(n) for n in names.values()]}
    return axis
