"""The grid of text cells that every file format is first read into, and the size limits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algos import BadInput
from algos.core.arrays import Ints, Mask

MAX_BYTES = 50 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_NONZEROS = 5_000_000
SLACK = 1_000  # titles, comments and empty rows do not count against the limits
SAMPLE_LINES = 200

Cells = Any  # a pyarrow array of strings; pyarrow has no type hints


@dataclass
class Grid:
    columns: list[Cells]
    lines: Ints  # each row's line in the file, counted from 1
    names: list[str] | None = None  # these three only if the format declares them
    kinds: dict[int, str] = field(default_factory=dict)
    target: int | None = None
    levels: dict[int, list[str]] = field(default_factory=dict)  # the categories that it lists
    notes: list[str] = field(default_factory=list)
    tallies: list[str] = field(default_factory=list)  # the notes that count rows or cells
    guesses: dict[str, str] = field(default_factory=dict)
    short: list[int] = field(default_factory=list)  # lines with fewer cells than most
    sheets: tuple[str, ...] = ()
    written: dict[int, Cells] = field(default_factory=dict)  # columns as they were, if rewritten
    places: list[int] = field(default_factory=list)  # of the named columns, among the file's
    padded: bool = True  # whether spaces around a cell's text belong to what was written
    uncalculated: dict[int, int] = field(default_factory=dict)  # column -> formulas with no value

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], width: int = 0) -> "Grid":
        check_size(len(rows) - SLACK, max(map(len, rows), default=0))
        columns = [pa.array(cells, pa.string()) for cells in zip_longest(*rows, fillvalue="")]
        columns += [pa.repeat("", len(rows))] * (width - len(columns))
        return cls(columns, np.arange(1, len(rows) + 1))

    def rows(self, which: Ints) -> list[list[str]]:
        return [
            list(row)
            for row in zip(*(c.take(which).to_pylist() for c in self.columns), strict=True)
        ]

    def tally(self, note: str) -> None:
        """A note that holds for these rows alone, so that a stream must count afresh."""
        self.notes.append(note)
        self.tallies.append(note)

    def has_text(self, column: int) -> Mask:
        found: Mask = pc.binary_length(self.columns[column]).to_numpy() > 0
        return found

    def filled(self) -> Ints:
        """How many cells of each row hold something."""
        counts = np.zeros(len(self.lines), np.int32)
        for c in range(len(self.columns)):
            counts += self.has_text(c)
        return counts.astype(np.intp)

    def rewrite(self, column: int, cells: Cells) -> None:
        """Read a column as other text; the download still has it as written."""
        self.written.setdefault(column, self.columns[column])
        self.columns[column] = cells

    def keep(self, which: Ints) -> None:
        def kept(cells: Cells) -> Cells:
            if len(which) and which[-1] - which[0] == len(which) - 1:  # a slice costs no copy
                return cells[which[0] : which[-1] + 1]
            return cells.take(which)

        self.columns = [kept(cells) for cells in self.columns]
        self.written = {c: kept(cells) for c, cells in self.written.items()}
        self.lines = self.lines[which]


def first_lines(text: str) -> str:
    """Enough of the text to tell its form by, counted from the end of any long quoted cell."""
    text = text[: 2**20]
    head = "\n".join(text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES])
    if head.count('"') % 2 and (closed := re.search(r'(?<!")"(?:"")*+(?!")', text[len(head) :])):
        end = len(head) + closed.end()
        return text[:end] + "\n".join(text[end:].split("\n", SAMPLE_LINES)[:SAMPLE_LINES])
    return head


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise BadInput(f"{what} is larger than the limit of {MAX_BYTES // 2**20} MB.")


def check_lines(text: str, columns: int = 1, sparse: bool = False) -> None:
    """Refuse plainly too many rows before any work on them. Every other line may be empty."""
    check_size(text.count("\n") // 2 - SLACK, columns, sparse)


def check_size(rows: int, columns: int, sparse: bool = False) -> None:
    """`sparse` is for (row, column, count) triplets, which may have more lines."""
    if columns > MAX_COLUMNS:
        raise BadInput(f"The table has more than the limit of {MAX_COLUMNS:,} columns.")
    if sparse and rows > MAX_NONZEROS:
        raise BadInput(
            f"The table has more than the limit of {MAX_ROWS:,} rows "
            f"({MAX_NONZEROS:,} non-zeros for a sparse table)."
        )
    if not sparse and rows > MAX_ROWS:
        raise BadInput(f"The table has more than the limit of {MAX_ROWS:,} rows.")
    if rows * columns > MAX_CELLS:
        raise BadInput(f"The table has more than the limit of {MAX_CELLS:,} cells.")
