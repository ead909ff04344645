"""Tables in a picture. The browser sizes, wraps and scrolls them, so never shorten a name for one.

A lesson gives the table a place, `table_panel("gains")`, and puts a `table(…, panel="gains")` among
each frame's marks. Tables of one panel follow each other down it. A table may also go on a panel
with axes, which it covers in the frames that hold it.

As with any mark, an object that frames share is sent once. So where only the emphasis moves, keep
one `table` and add a `highlight` to each frame:

    rows = [TableRow([Cell(name, group=c), Cell(percent(p), bar=p, tint=c)], id=row) for …]
    scores = table(["class", "share"], rows, panel="scores")
    Frame(…, [scores, highlight(rows=[best], panel="scores")])

Every cell is sent, so list at most a few hundred rows, and say in a note what is left out.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from viz.marks import MAIN, Mark
from viz.scene import Panel


class Cell(NamedTuple):
    """A plain string will do for a cell with only text. A newline starts another line."""

    text: str = ""
    group: int | None = None  # its marker goes before the text; -1 is grey
    hollow: bool = False  # that marker is an outline, as for a test row
    tint: int | None = None  # the group whose colour fills the cell, or its bar; -1 is grey
    depth: float = 0.4  # how strong that colour is, from 0 to 1
    bar: float | None = None  # only this share of the cell's width is filled, from 0 to 1
    parts: Sequence[float] = ()  # a bar in pieces: group g fills the share parts[g]
    above: str = ""  # small lines over and under the text
    below: str = ""
    strong: bool = False
    muted: bool = False
    span: int = 1  # how many columns it takes
    tip: str = ""  # shown on hover


class TableRow(NamedTuple):
    """A plain list of cells will do for a row with nothing else.

    A row with an `id`, an `option` or a `move` can be clicked, or chosen with the keys.
    """

    cells: Sequence[Cell | str]
    id: int | None = None  # the item to follow, or to give as Predict's pick; lit while followed
    option: int | None = None  # the option that it stands for in a "choice" question
    move: tuple[str, float, float] | None = None  # acts as dragging the handle of this name to x, y
    tint: int | None = None  # the group whose colour lies faintly behind it
    rule: bool = False  # a line above it, to start a section
    strong: bool = False
    tip: str = ""  # shown on hover, and under the table when the keys reach the row


def table_panel(name: str = MAIN, title: str = "") -> Panel:
    """A panel that only ever holds tables."""
    return Panel((0, 1), (0, 1), title=title, name=name, ticks="", tabular=True)


def table(
    head: Sequence[Cell | str],
    rows: Iterable[TableRow | Sequence[Cell | str]],
    *,
    caption: str = "",
    align: str = "lr",
    panel: str = MAIN,
) -> Mark:
    """`head`, which may be empty, and the first column stay in view. `caption` goes above.

    `align` has l, c or r for each column; its last letter serves for the remaining columns.
    """
    listed = (row if isinstance(row, TableRow) else TableRow(row) for row in rows)
    return {
        "mark": "table",
        "head": _cells(head),
        "rows": [_given(row) | {"cells": _cells(row.cells)} for row in listed],
        "caption": caption,
        "align": align,
        "panel": panel,
    }


def highlight(
    rows: Iterable[int] = (), cells: Iterable[tuple[int, int]] = (), *, panel: str = MAIN
) -> Mark:
    """Lights rows and outlines cells (row, cell), and scrolls to the first of them.

    Rows count from 0, without the head, and run on through all of the panel's tables. In a
    `Working`'s marks it points out what the arithmetic reads.
    """
    places = [[int(row), int(cell)] for row, cell in cells]
    return {"mark": "highlight", "rows": list(map(int, rows)), "cells": places, "panel": panel}


def _cells(cells: Sequence[Cell | str]) -> list[dict[str, Any] | str]:
    return [cell if isinstance(cell, str) else _given(cell) for cell in cells]


def _given(part: Cell | TableRow) -> dict[str, Any]:
    """Without the defaults, which would be most of the message."""
    defaults, given = part._field_defaults, part._asdict()
    return {
        name: list(value) if name == "parts" else value
        for name, value in given.items()
        if (len(value) if name in ("cells", "parts") else value != defaults[name])
    }


def cell_text(cell: dict[str, Any] | str) -> str:
    """All that can be read in a cell of a table mark."""
    if isinstance(cell, str):
        return cell
    return "\n".join(cell[part] for part in ("above", "text", "below") if part in cell)
