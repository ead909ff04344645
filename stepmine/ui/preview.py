"""What was understood of a table, as HTML: a line for each column, and its top rows."""

from collections.abc import Sequence

from stepmine.data.table import Table
from stepmine.look.summary import OVERVIEW, summary_row, tally
from stepmine.look.variables import Split, variable
from viz.charts import miniature
from viz.markup import Html, grid, joined, note, tag
from viz.text import num

MAX_COLUMNS = 100
ROWS = 8
BARS = 16


def overview(table: Table, target: str | None, split: Split, reveal: str) -> Html:
    """A name's `data-pick` is its column's place, and `reveal` selects what the click changes."""
    rows = [[*OVERVIEW[:3], "Spread", *OVERVIEW[3:]]]
    for place, name in enumerate(list(table.kinds)[:MAX_COLUMNS]):
        column = variable(table, name)
        _, kind, gaps, *rest = summary_row(table, column, target)
        drawn = column.is_workable and table.kinds[name] not in ("id", "text")
        bars = ""
        if drawn:  # the bar for all the rarer categories would dwarf the rest
            counts = tally(column, split, BARS).counts
            rare = len(column.levels or ()) > len(counts)
            bars = miniature(counts[:-1] if rare else counts, split.groups)
        button = tag("button", name, data_pick=place, data_reveal=reveal)
        rows.append([button, kind, gaps, bars, *rest])
    return joined(
        [
            tag("h3", "All columns"),
            note("Click a name for its chart and the arithmetic of its numbers."),
            tag("div.app-table", grid(rows, "overview")),
            note(f"The first {MAX_COLUMNS} columns are listed." * (len(table.kinds) > MAX_COLUMNS)),
            first_rows(table, range(min(ROWS, len(table))), "First rows, as written"),
        ]
    )


def first_rows(table: Table, rows: Sequence[int], title: str) -> Html:
    top = table.cells.iloc[list(rows), :MAX_COLUMNS].to_numpy(dtype=object)
    lines = (
        [str(row + 1), *(cell[:60] if isinstance(cell, str) else num(cell) for cell in cells)]
        for row, cells in zip(rows, top, strict=True)
    )
    head = ["Row", *list(table.kinds)[:MAX_COLUMNS]]
    return joined([tag("h3", title), tag("div.app-table", grid([head, *lines], "rows"))])
