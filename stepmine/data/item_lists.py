"""Files whose lines are not rows of one table: baskets of any length, and a graph's links."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from algos import BadInput
from stepmine.data.grid import MAX_NONZEROS, SAMPLE_LINES, Grid, check_lines
from stepmine.data.numbers import looks_numeric
from stepmine.data.table import plain

Lines = dict[int, list[str]]  # each line's cells, by its number

ARROW = re.compile(r"\s*(?:-+>|=>|→)\s*")
BASKET_HEADING = re.compile(
    r"(?i)(tid|id|no|#|((transaction|basket|order|invoice|customer|receipt|item|product|article)"
    r"(s|\(s\))?([ _]?(id|no|number|name|list|ids|bought|purchased|\d+))?)|list of item[ _]?(id)?s)"
)
LINK_HEADING = re.compile(
    r"(?i)(from|to|source|target|src|dst|dest(ination)?|origin|head|tail|citing|cited|follower"
    r"|followed|node|page)([ _]?(node|page|id|url|[12ab]))*"
)
END_HEADING = re.compile(r"(?i)to|target|dst|dest|cited|followed")  # how such a heading begins


def lines_of(text: str, mark: str = "") -> Lines:
    """Without a `mark`, the first that a fifth of the lines have, or else white space."""
    check_lines(text, sparse=True)
    head = [line for line in text.split("\n", SAMPLE_LINES)[:-1] or [text] if line.strip()]
    unquoted = [re.sub('"[^"]*"', "", line) for line in head if not line.startswith("#")]
    usual = (m for m in "\t;|," if 5 * sum(m in line for line in unquoted) >= len(unquoted))
    mark = mark or next(usual, " ")
    reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)
    try:
        return trimmed(dict((reader.line_num, row) for row in reader))  # noqa: C402 - the key moves on
    except csv.Error:
        raise BadInput(f"A quotation mark before line {reader.line_num} is not closed.") from None


def cells_of(grid: Grid) -> Lines:
    rows = dict(zip(grid.lines.tolist(), grid.rows(np.arange(len(grid.lines))), strict=True))
    return trimmed(({0: grid.names} if grid.names else {}) | rows)


def trimmed(lines: Lines) -> Lines:
    """Without empty lines and comments, or blanks at a line's end."""
    found = {}
    for number, row in lines.items():
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not re.match(r"[#%](\s|$)|#\w+:|sep=.?$", " ".join(cells)):
            found[number] = cells
    return found


def after_heading(lines: Lines, heading: re.Pattern[str], notes: list[str]) -> Lines:
    """The lines below a line of column names, or below a title that an empty line sets apart."""
    first = list(lines)[:6]
    named = (
        n for n in first if 2 * sum(map(bool, map(heading.fullmatch, lines[n]))) > len(lines[n])
    )
    last = next(named, None)
    apart = len(first) > 2 and first[1] - first[0] > first[2] - first[1]
    if apart and last is None and not any(set(lines[first[0]]) & set(lines[n]) for n in first[1:]):
        last = first[0]
    if last is None or last == next(reversed(lines)):
        return lines
    if last != first[0] or apart:
        notes.append(f"Skipped the title or names on line {last} and above.")
    return {number: cells for number, cells in lines.items() if number > last}


def basket_grid(lines: Lines, asked: bool) -> Grid | None:
    """A column of each line's items. None for a table, where each column has its own meaning."""
    notes: list[str] = []
    below = after_heading(lines, BASKET_HEADING, notes)
    rows = list(below.values())
    named = has_names(rows)
    if not rows or not are_baskets([row[named:] for row in rows[:SAMPLE_LINES]], asked):
        return None
    if sum(map(len, rows)) > MAX_NONZEROS:
        raise BadInput(f"The baskets pass the limit of {MAX_NONZEROS:,} items in all.")
    if all(row[0] == str(len(row) - 1) for row in rows):  # each line begins with its length
        rows, named = [row[1:] for row in rows], False
    grid = Grid.of([[*row[:named], listed(row[named:])] for row in rows])
    grid.lines, grid.notes = np.array(list(below)), notes
    grid.names, grid.guesses = ["basket", "items"][not named :], {"layout": "baskets"}
    grid.kinds = dict(enumerate(["id", "text"][not named :]))
    return grid


def has_names(rows: Sequence[list[str]]) -> bool:
    """Whether each line begins with a number of its own, such as T100, that is no item."""
    firsts = {row[0] for row in rows}
    alike = len({re.sub(r"\d+", "0", first) for first in firsts}) == 1
    distinct = len(firsts) == len(rows) > 1
    return alike and distinct and not any(firsts.intersection(row[1:]) for row in rows)


def are_baskets(rows: Sequence[list[str]], asked: bool) -> bool:
    """An item is in a basket once, and in any place; a table's values keep to their columns."""
    places: dict[str, set[int]] = defaultdict(set)
    for row in rows:
        for place, cell in enumerate(row):
            places[plain(cell)].add(place)
    cells = [plain(cell) for row in rows for cell in row]
    wandering = np.mean([len(places[cell]) > 1 for cell in cells if cell] or [False])
    once = np.mean([len(set(row)) == len(row) and all(row) for row in rows])
    width, usual = Counter(map(len, rows)).most_common(1)[0]
    ragged = usual < 0.8 * len(rows)
    if any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in cells):
        return False
    if not asked:
        worded = not any(map(looks_numeric, cells)) and max(map(len, cells), default=0) < 40
        return bool(worded and ragged and once > 0.95 and wandering > 0.5 and len(rows) > 3)
    headed = not any(set(rows[0]) & set(row) for row in rows[1:])
    if ragged:
        return bool(once > 0.7 and (wandering > 0.2 or not headed))
    return bool(once > 0.9 and width > 1 and wandering > 0.3 and not headed)


def listed(items: Sequence[str]) -> str:
    """As `stepmine/data/baskets.py` reads a cell of items. A lone one ends with a comma."""
    safe = [
        '"' + item.replace('"', '""') + '"' if re.search('[,"]', item) else item for item in items
    ]
    return ", ".join(filter(None, safe)) + "," * (len(safe) == 1)


def link_grid(lines: Lines) -> Grid | None:
    """Columns from, to and perhaps weight. None if the lines are a table of other things."""
    notes: list[str] = []
    rows, ends = matrix_links(list(lines.values())), ["from", "to"]
    if rows is None:
        rows = list(after_heading(lines, LINK_HEADING, notes).values())
        above = list(lines.values())[: len(lines) - len(rows)]
        if above and LINK_HEADING.fullmatch(above[-1][0]) and END_HEADING.match(above[-1][0]):
            ends.reverse()
        if len(rows) > 1 and has_own_names(rows):
            notes.append("The first line is taken as the columns' names.")
            rows = rows[1:]
        if not rows or any(len(row) > 3 or not all(map(looks_numeric, row[2:])) for row in rows):
            return None
    else:
        notes.append("Read as an adjacency matrix: each row links to its columns that are not 0.")
    grid = Grid.of(rows, 2)
    grid.names, grid.notes = [*ends, "weight"][: len(grid.columns)], notes
    grid.kinds = dict(enumerate(["text", "text", "number"][: len(grid.columns)]))
    grid.guesses = {"layout": "graph"}
    return grid


def has_own_names(rows: Sequence[list[str]]) -> bool:
    """Words above numbers, or two names that are never used again."""
    first, rest = rows[0], rows[1:]
    above = any(
        looks_numeric(b) and not looks_numeric(a) for a, b in zip(first, rest[0], strict=False)
    )
    unused = not {*first[:2]} & {cell for row in rest for cell in row[:2]}
    return (above and (unused or len(first) > 2)) or (
        unused and len(rest) > 3 and not any(map(looks_numeric, first))
    )


def matrix_links(rows: list[list[str]]) -> list[list[str]] | None:
    """A square of numbers, with or without its nodes' names. Each node gets a line of its own."""
    if len(rows) < 3:
        return None
    head, body, n = rows[0], rows[1:], len(rows) - 1
    if len(head) in (n, n + 1) and sorted({*map(plain, head[-n:])}) == sorted(
        plain(row[0]) for row in body
    ):
        sources, names, body = [row[0] for row in body], head[-n:], [row[1:] for row in body]
    elif len(head) == n and not any(map(looks_numeric, head)):
        sources = names = head
    elif len(head) == n + 1 and (n > 2 or {c for row in rows for c in row} <= {"0", "1"}):
        sources = names = [str(i + 1) for i in range(n + 1)]
        body = rows
    else:
        return None
    if any(len(row) > len(names) for row in body):
        return None
    if not all(looks_numeric(cell) for row in body for cell in row if cell):
        return None
    links = [
        [source, name, cell]
        for source, row in zip(sources, body, strict=True)
        for name, cell in zip(names, row, strict=False)
        if re.search("[1-9]", cell)
    ]
    weighted = any(link[2] != "1" for link in links)
    return [*([name] for name in names), *(link[: 2 + weighted] for link in links)]
