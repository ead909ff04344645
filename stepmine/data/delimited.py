"""Text with separators, as a grid."""

import csv
import io
import re
from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from algos import BadInput
from stepmine.data.grid import SLACK, Grid, check_lines, check_size, first_lines
from stepmine.data.numbers import looks_numeric

# In order of preference: a text cell holds a comma or a space more often than a tab.
MARKS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
LONGEST_ROW = 4 * 2**20
PADDING = 100  # empty columns at the end of every row, from which they are cut before parsing

csv.field_size_limit(LONGEST_ROW)  # by default it refuses a cell of over 128 kB


def read_delimited(text: str, separator: str) -> Grid:
    head = first_lines(text)
    if separator == "auto":
        separator = guess_separator(head)
    rows = split(*tidy(head, separator))
    width, _ = usual_width(rows)
    used = max((len(without_trailing_blanks(row)) for row in rows), default=0)
    if width - used > PADDING and separator in MARKS:
        padding = MARKS[separator] * (width - used)
        text, width = "\n".join(line.removesuffix(padding) for line in text.split("\n")), used
    check_lines(text, width - SLACK, sparse=width <= 3)
    text, mark = tidy(text, separator)
    try:
        grid = parse(text, mark, max(width, 1))
    except pa.ArrowInvalid:
        check_quotes(text, mark)
        raise BadInput(f"A row is longer than the limit of {LONGEST_ROW // 2**20} MB.") from None
    grid.guesses["separator"] = separator
    grid.padded = '"' in text
    return grid


def guess_separator(head: str) -> str:
    """The separator that gives most lines the same number of cells, and most cells a number."""
    lines = [line for line in head.split("\n") if line.strip() and not line.startswith("# ")]
    scores, shapes = {}, list[tuple[int, float]]()
    for name, mark in MARKS.items():
        if mark not in head and not (name == "space" and "\t" in head):
            continue
        rows = split(*tidy("\n".join(lines), name))
        width, share = usual_width(rows)
        if width < 2 or share < (0.6 if name == "space" else 0.3):
            continue
        # One column of numbers such as 1,5 under a name without a comma is not two columns.
        if name in ("comma", "space") and all(map(looks_numeric, lines[1:])):
            last_name = next((row for row in rows[::-1] if not all(map(looks_numeric, row))), None)
            if last_name is not None and len(last_name) == 1:
                continue
        # Cutting at a decimal comma leaves a number too, beside a cell full of the true separator.
        if name == "comma" and any(cut > width and even >= share for cut, even in shapes):
            continue
        shapes.append((width, share))
        cells = [cell.strip() for row in rows[-20:] for cell in row[:50]]
        clean = sum(not cell or looks_numeric(cell) for cell in cells) / len(cells)
        scores[name] = round(share + clean / 2, 6)
    return max(scores, key=lambda name: scores[name], default="none")


def tidy(text: str, separator: str) -> tuple[str, str]:
    """The text with one character between cells and no padding before a quote; that character."""
    if separator == "none":
        return text, "\x1f"
    if separator == "space":
        text = re.sub(r"(?m)^[ \t]+|(?<![ \t])[ \t]+$|(?<=^#)[ \t]+", "", text)
        pieces = re.split(r'("[^"\n]*")', text)
        pieces[::2] = [re.sub(r"[ \t]+", "\t", piece) for piece in pieces[::2]]
        return "".join(pieces), "\t"
    mark = MARKS[separator]
    if '"' in text and re.search(re.escape(mark) + ' +"', text):
        # Each quoted cell is passed over whole, so that the spaces inside it stay.
        text = re.sub(rf'(?<![^\n{re.escape(mark)}]) *+("[^"]*+(?:""[^"]*+)*+")', r"\1", text)
    return text, mark


def split(text: str, mark: str) -> list[list[str]]:
    try:
        return [row for row in csv.reader(io.StringIO(text), delimiter=mark) if row]
    except csv.Error:  # a cell past the limit: a wrong separator, or a quote left open
        return []


def usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """The commonest number of cells above one, and the share of rows that have it.

    A triangular matrix, each of whose rows is one longer than the last, counts as even.
    """
    growing = [len(b) - len(a) == 1 for a, b in pairwise(rows)]
    if len(growing) > 1 and all(growing[len(growing) > 2 :]):  # names may stand above it
        return len(rows[-1]), 1.0
    widths = Counter(len(row) for row in reversed(rows) if len(row) > 1)
    width, count = next(iter(widths.most_common(1)), (1, 0))
    return width, count / max(len(rows), 1)


def parse(text: str, mark: str, width: int) -> Grid:
    uneven: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number] = row.text
        return "skip"

    names = [str(i) for i in range(width)]
    data = text.encode(errors="replace")
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data if data.endswith(b"\n") else data + b"\n"),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=LONGEST_ROW),
        pyarrow.csv.ParseOptions(
            delimiter=mark,
            newlines_in_values='"' in text,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    n = len(table) + len(uneven)
    grid = Grid([cells.combine_chunks() for cells in table.columns], np.arange(1, n + 1))
    if '"' in text and n < data.count(b"\n"):
        check_quotes(text, mark)
    if uneven:
        check_size(n - SLACK, 1, sparse=width <= 3)
        rows = [next(iter(split(line, mark)), []) for line in uneven.values()]
        grid.short = [line for line, row in zip(uneven, rows, strict=True) if len(row) < width]
        extra = Grid.of([without_trailing_blanks(row) for row in rows], width)
        check_size(n - SLACK, len(extra.columns), sparse=width <= 3)
        even = grid.columns + [pa.repeat("", len(table))] * (len(extra.columns) - width)
        order = np.isin(grid.lines, list(uneven)).argsort(kind="stable").argsort()
        pairs = zip(even, extra.columns, strict=True)
        grid.columns = [pa.concat_arrays(pair).take(order) for pair in pairs]
    return grid


def without_trailing_blanks(row: list[str]) -> list[str]:
    while row and not row[-1].strip():
        row.pop()
    return row


def check_quotes(text: str, mark: str) -> None:
    """A cell spans lines. Refuse if that is because a stray quote swallowed the rows after it."""
    reader = csv.reader(io.StringIO(text), delimiter=mark, strict=True)
    line = 0
    try:
        for _ in reader:
            line = reader.line_num
    except csv.Error:
        if reader.line_num > line + 1:
            raise BadInput(f"A quotation mark opened on line {line + 1} is not closed.") from None
