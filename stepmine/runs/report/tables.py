"""Tables for paper, which cannot scroll."""

from collections.abc import Iterator, Sequence

from viz.markup import Html, grid, joined, note

WIDTH = 96  # characters across a page
WIDEST_CELL = 24  # a longer one wraps


def printed(rows: Sequence[Sequence[str]], style: str = "numbers") -> Html:
    """Numbers that are too wide for a page go on in a second table, with the same first column."""
    if len(rows[0]) == 1 == len(rows):
        return note(rows[0][0])
    if style != "numbers":
        return grid(rows, style)
    return joined(
        grid([[row[0], *row[start:stop]] for row in rows]) for start, stop in blocks(rows)
    )


def blocks(rows: Sequence[Sequence[str]]) -> Iterator[tuple[int, int]]:
    """The columns at which each table starts and stops."""
    first, *widths = (
        2 + min(max(len(row[c]) for row in rows if c < len(row)), WIDEST_CELL)
        for c in range(max(map(len, rows)))
    )
    start, taken = 1, first
    for c, width in enumerate(widths, 1):
        if taken + width > WIDTH:
            yield start, c
            start, taken = c, first
        taken += width
    yield start, len(widths) + 1
