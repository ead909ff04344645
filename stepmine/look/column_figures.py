"""Figures of one column at a time: its distribution, box plots, and before and after."""

from collections.abc import Sequence

from stepmine.data.dataset import Dataset
from stepmine.data.table import Table, counted, quoted
from stepmine.look import preparation
from stepmine.look.summary import (
    DEFINITIONS,
    STATISTICS,
    box,
    by_group,
    spread,
    spread_working,
    tally,
)
from stepmine.look.variables import Split, Variable, variable
from viz import charts
from viz.markup import Html, folded, grid, joined, note, tag, working
from viz.text import num

BARS = 20
BOX_KEY = (
    "A box runs from Q1 to Q3, with a bar at the median and ◇ at the mean. Whiskers reach the last "
    "values within 1.5 × (Q3 − Q1) of the box; ○ marks those beyond."
)


def undrawn(column: Variable) -> Html:
    why = "has numbers too large or small to work with" if len(column.known) else "has no values"
    return note(f"{quoted([column.name])} {why}.")


def distribution(column: Variable, split: Split, bars: int = BARS, shares: bool = False) -> Html:
    """A histogram or bar chart, with its counts behind a fold."""
    if not column.is_workable:
        return undrawn(column)
    names, counts, across = tally(column, split, bars)
    if across:
        chart = charts.histogram(across, names, counts, split.groups, column.title, shares)
    else:
        title = f"Rows with each value of {column.name}" + ", in shares" * shares
        chart = charts.bar_chart(names, counts, split.groups, title, shares)
    rows = [[name, *(f"{n:,}" for n in row)] for name, row in zip(names, counts, strict=True)]
    gaps = len(column.values) - len(column.known)
    return joined(
        [
            chart,
            note(f"Not drawn: {counted(gaps, 'gap')}." * bool(gaps)),
            folded("Counts", grid([[column.name, *(g.name for g in split.groups)], *rows])),
        ]
    )


def statistics(column: Variable, split: Split) -> Html:
    """Of all rows and of each class, with the arithmetic behind a fold."""
    parts = [("All rows", column.known)]
    if split.title:
        parts += zip((group.name for group in split.groups), by_group(column, split), strict=True)
    parts = [(name, x) for name, x in parts if len(x)]
    rows = [[name, f"{len(x):,}", *spread(x).written().values()] for name, x in parts]
    sums = (tag("section", tag("h3", name), working(spread_working(x))) for name, x in parts)
    arithmetic = folded("Arithmetic", note(DEFINITIONS), tag("div.ch-two", *sums))
    return joined([grid([["", "Values", *STATISTICS], *rows]), arithmetic])


def one_column(column: Variable, split: Split, bars: int = BARS, shares: bool = False) -> Html:
    parts = [charts.legend(split.title, split.groups), distribution(column, split, bars, shares)]
    if column.levels is None and column.is_workable:
        parts.append(statistics(column, split))
    return joined(parts)


def box_plots(columns: Sequence[Variable], split: Split) -> Html:
    if not columns:
        return note("Box plots need a column of numbers.")
    plots = (tag("section", tag("h3", c.title), boxes(c, split)) for c in columns)
    by = f"There is a box for each value of {quoted([split.title])}. " * bool(split.title)
    return joined([note(by + BOX_KEY), tag("div.ch-two", *plots)])


def boxes(column: Variable, split: Split) -> Html:
    if column.levels is not None:
        return note(f"The dates in {quoted([column.name])} cannot be read.")
    if not column.is_workable:
        return undrawn(column)
    across = charts.axis(column.known[0], column.known[-1], 5, margin=0.03)
    digits = charts.digits_for(across.low, across.high)
    drawn = [
        (group, box(x) if len(x) else None)
        for group, x in zip(split.groups, by_group(column, split), strict=True)
    ]
    rows = [
        [g.name, *(num(v, digits) for v in (b.whiskers[0], *b.quartiles, b.whiskers[1], b.mean)),
         f"{len(b.outliers):,}"]
        for g, b in drawn
        if b
    ]  # fmt: skip
    head = ["", "Whisker", "Q1", "Median", "Q3", "Whisker", "Mean", "Beyond"]
    return joined([charts.box_plot(across, drawn), folded("Numbers", grid([head, *rows]))])


def before_and_after(table: Table, data: Dataset, name: str, split: Split) -> Html:
    sides = {
        "Before": distribution(variable(table, name), split),
        "After": distribution(preparation.prepared(data, name), split.on(data.rows)),
    }
    lines = preparation.scaling_working(data, name, 3)
    return joined(
        [
            charts.legend(split.title, split.groups),
            tag("div.ch-two", *(tag("section", tag("h3", t), side) for t, side in sides.items())),
            folded("Arithmetic", working(lines)) if lines else "",
        ]
    )
