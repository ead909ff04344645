"""A sheet of an xlsx, xls or ods workbook, as a grid."""

import io
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow.compute as pc
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from algos import BadInput
from stepmine.data.grid import SLACK, Grid, check_bytes, check_size
from stepmine.data.notes import Offer
from stepmine.data.numbers import THREE_DECIMALS, matches
from stepmine.data.options import Options
from stepmine.data.sheet_xml import SheetXml, closed_up_ods, workbook_part
from stepmine.data.sheets import chosen_sheet, name_sheet, offering_others
from stepmine.data.table import counted

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    RuntimeError,
    EOFError,
    LookupError,
    ValueError,
)


def read_workbook(data: bytes, options: Options) -> Grid:
    try:
        book = Workbook(data, fill=options.cells == "mend")
        if options.sheet:
            name = chosen_sheet(options.sheet, book.names)
            with offering_others(name, book.names):
                grid = book.grid(name)
        else:
            name, grid = book.first_table()
    except BadInput:
        raise
    except DAMAGE as error:
        raise BadInput(
            "The file is not a workbook that can be opened: it is damaged, has a password, or is "
            "another kind of archive."
        ) from error
    name_sheet(grid, name, book.names)
    return grid


class Workbook:
    def __init__(self, data: bytes, fill: bool) -> None:
        self.xlsx, self.fill = False, fill
        if data.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                size = sum(part.file_size for part in archive.infolist())
                check_bytes(size, "Unpacked, the workbook")
                self.xlsx = bool(workbook_part(archive.namelist()))
                if "content.xml" in archive.namelist():
                    # The reader does not give an ods workbook's merged cells.
                    data, self.fill = closed_up_ods(data, archive.read("content.xml")), False
        self.data, self.book = data, CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in self.book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.names = [sheet.name for sheet in sheets]
        if not sheets:
            raise BadInput("The workbook has no sheet with cells.")

    def first_table(self) -> tuple[str, Grid]:
        """Pass over empty sheets, cover notes and stray cells."""
        best: tuple[int, str, Grid] | None = None
        for name in self.names:
            with offering_others(name, self.names):
                grid = self.grid(name)
            filled = grid.filled()
            if (filled > 0).sum() > 2 and (filled > 1).sum() > 1:
                return name, grid
            if best is None or filled.sum() > best[0]:
                best = int(filled.sum()), name, grid
        assert best is not None
        return best[1:]

    def grid(self, name: str) -> Grid:
        xml = SheetXml(self.data, name) if self.xlsx else None
        book = self.book
        if xml and (data := xml.workbook()) is not self.data:
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = book.get_sheet_by_name(name, load_merged_cells=self.fill)
        if sheet.start is None:
            return Grid.of([])
        top, left = sheet.start
        check_size(sheet.height - SLACK, sheet.width)
        # The sheet's own row and column for each of the grid's.
        lines = (xml.rows if xml and xml.sprawls else range(top + sheet.height))[top:]
        places = (xml.columns if xml and xml.sprawls else range(left + sheet.width))[left:]
        empty = [""] * sheet.width  # shared, as an xls sheet may have 65,000 such rows
        rows = [
            row if row.count("") < len(row) else empty
            for i, row in enumerate(sheet.iter_rows())
            if i >= top
        ]
        unworked = Counter[int]()
        for line, place in xml.uncalculated() if xml else ():
            r, c = bisect_left(lines, line), bisect_left(places, place)
            if place >= places[0]:
                unworked[c] += 1
            if r < len(rows) and c < sheet.width and (lines[r], places[c]) == (line, place):
                rows[r][c] = ""
        merges = fill_merged(rows, sheet.merged_cell_ranges, lines, places) if self.fill else 0

        kept = [r for r, row in enumerate(rows) if row is not empty or rows[r - 1] is not empty]
        grid = Grid.of([[text(cell) for cell in rows[r]] for r in kept])
        grid.lines, grid.uncalculated = np.array([lines[r] + 1 for r in kept]), unworked
        for c, cells in enumerate(grid.columns):
            # A fourth decimal keeps the number 1.234 from being taken for a thousand and something.
            if (doubtful := matches(cells, THREE_DECIMALS)).any():
                doubtful = doubtful & [isinstance(rows[r][c], float) for r in kept]
                grid.rewrite(
                    c, pc.if_else(doubtful, pc.binary_join_element_wise(cells, "0", ""), cells)
                )
        if merges:
            said = f"The value of {counted(merges, 'merged cell')} is repeated in each of its rows."
            grid.notes.append(Offer(said, "Leave those rows empty", {"data.cells": "keep"}))
        return grid


def fill_merged(
    rows: list[list[Any]],
    ranges: Sequence[tuple[tuple[int, int], tuple[int, int]]],
    lines: Sequence[int],
    places: Sequence[int],
) -> int:
    """Copy each merged cell down into the rows that hold something else. Returns how many."""
    count, budget = 0, len(rows) * len(rows[0])  # ranges that overlap are damage
    used = [row.count("") < len(row) for row in rows]
    for (top, left), (bottom, _) in ranges:
        first, c = bisect_left(lines, top), bisect_left(places, left)
        last = min(bisect_right(lines, bottom), len(rows))
        if first < last and c < len(rows[0]) and (lines[first], places[c]) == (top, left):
            if (budget := budget - (last - first)) < 0:
                raise ValueError
            below = [r for r in range(first + 1, last) if used[r] and rows[r][c] == ""]
            for r in below:
                rows[r][c] = rows[first][c]
            count += bool(below) and rows[first][c] != ""
    return count


def text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
