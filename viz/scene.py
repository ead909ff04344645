"""What the player is told about a run: its panels, frames, curve and arithmetic."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from viz import theme
from viz.marks import MAIN, Mark

Range = tuple[float, float]


@dataclass(frozen=True)
class Panel:
    """A pair of axes. They hold still across steps."""

    x: Range
    y: Range
    x_title: str = ""
    y_title: str = ""
    title: str = ""
    _: KW_ONLY
    name: str = MAIN  # what its marks give as `panel`
    equal: bool = False  # a unit is as long on both axes
    tight: bool = False  # get that by shrinking the panel rather than by showing more
    ticks: Literal["xy", "x", "y", ""] = "xy"
    x_names: Mapping[float, str] = field(default_factory=dict)  # ticks with these texts instead
    y_names: Mapping[float, str] = field(default_factory=dict)
    same_as: str = ""  # the panel whose zoom this one shares
    tabular: bool = False  # see `table_panel` in viz/table.py


class Split:
    """Parts that divide a space by their `shares`, or else equally.

    A share includes the part's ticks and titles, for which the browser leaves the room. Choose
    them for a laptop: in a small picture the panels stack, the main one first.
    """

    def __init__(self, *parts: "Panel | Split", shares: Sequence[float] = ()) -> None:
        self.parts, self.shares = parts, list(shares) or [1] * len(parts)
        assert len(self.shares) == len(parts)


class Row(Split):
    """From left to right."""


class Column(Split):
    """From top to bottom."""


Panels = Panel | Split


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

    place: x and y on the main panel. `tolerance` has an element for each coordinate that is asked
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
