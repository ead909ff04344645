"""What the player is told about a run: its panels, frames, curve and arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from viz import theme
from viz.marks import Mark
from viz.text import chart_text

Range = tuple[float, float]
Layout = dict[str, Any]


@dataclass(frozen=True)
class Panel:
    """A pair of axes. They hold still across steps."""

    x: Range
    y: Range
    x_title: str = ""
    y_title: str = ""
    title: str = ""
    across: Range = (0, 1)  # the part of the picture that it takes
    up: Range = (0, 1)
    equal: bool = False  # a unit is as long on both axes
    tight: bool = False  # get that by shrinking the panel rather than by showing more
    ticks: Literal["xy", "x", "y", ""] = "xy"
    same_as: int = 0  # the panel whose zoom this one shares


def layout(*panels: Panel) -> Layout:
    """Plotly's layout. Marks name their panel by its place here, counting from 1."""
    result: Layout = {
        "margin": {"l": 54, "r": 10, "t": 24 if any(p.title for p in panels) else 6, "b": 42},
        "font": {"color": theme.MUTED, "size": 13},
        "showlegend": False,
        "annotations": [],
    }
    for number, panel in enumerate(panels, 1):
        n = "" if number == 1 else str(number)
        for name, other, span, title, domain in (
            ("x", "y", panel.x, panel.x_title, panel.across),
            ("y", "x", panel.y, panel.y_title, panel.up),
        ):
            axis = {
                "range": [float(end) for end in span],
                "domain": domain,
                "anchor": other + n,
                "title": {"text": chart_text(title), "standoff": 6, "font": {"size": 14}},
                "showticklabels": name in panel.ticks,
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
            if panel.same_as:
                axis["matches"] = name + ("" if panel.same_as == 1 else str(panel.same_as))
            result[f"{name}axis{n}"] = axis
        if panel.equal:
            result[f"yaxis{n}"]["scaleanchor"] = "x" + n
        if panel.title:
            place = {"x": 0, "y": 1, "xref": f"x{n} domain", "yref": f"y{n} domain"}
            style = {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
            result["annotations"].append({"text": chart_text(panel.title)} | place | style)
    return result


@dataclass(frozen=True)
class Key:
    """An entry of the legend: a group's marker, or another kind of swatch."""

    text: str
    group: int = -1
    swatch: Literal["point", "hollow", "ring", "line", "dashed", "shades", "none"] = "point"


@dataclass(frozen=True)
class Frame:
    heading: str
    sentence: str
    marks: Sequence[Mark]
    legend: Sequence[Key] = ()


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float | None]  # one per frame; None where there is none yet
    color: str = theme.ACCENT
    dashed: bool = False
    percent: bool = False  # its values are shares


@dataclass(frozen=True)
class Curve:
    title: str
    series: Sequence[Series]
    from_zero: bool = True


@dataclass(frozen=True)
class Line:
    """A line of arithmetic: `name  expression  sign result`. With no result, it is a remark."""

    name: str
    expression: str
    sign: str = ""
    result: str = ""
    group: int | None = None
    strong: bool = False


@dataclass(frozen=True)
class Working:
    """The followed item's arithmetic at one step, and the marks that point it out."""

    title: str
    lines: Sequence[Line]
    marks: Sequence[Mark] = ()


@dataclass(frozen=True)
class Question:
    """Asked before a step in Predict mode. The kind says what `answer` holds.

    place: x and y on the first panel. `tolerance` has an element for each coordinate that is asked
    for, so only one where y means nothing. pick: the ids of which any one is right;
    its one option, if it has one, is a button for saying that there is none.
    all: the ids that must all be picked. number: the value, to within `tolerance`.
    choice: the index of the right option.
    """

    kind: Literal["place", "pick", "all", "number", "choice"]
    prompt: str
    answer: Sequence[float]
    solution: str
    lines: Sequence[Line] = ()
    tolerance: Sequence[float] = (0,)
    options: Sequence[str] = field(default=())
    given: Sequence[Line] = ()  # what working it out takes, beyond what the screen shows
    wrong: Sequence[float] = ()  # numbers never to accept, such as the value before the step
    percent: bool = False  # the number is a percentage, so "60%" is 60 and not 0.6
