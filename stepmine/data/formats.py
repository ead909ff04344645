"""Telling a file's format, and taking its bytes through that reader to a typed table."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from algos import BadInput
from stepmine.data.arff import is_arff, read_arff
from stepmine.data.charsets import likely_encodings, stated_guess
from stepmine.data.delimited import MARKS, read_delimited
from stepmine.data.documents import holds_documents, read_lines
from stepmine.data.frames import MARK, read_frame
from stepmine.data.grid import MAX_ROWS, Grid, check_size, first_lines
from stepmine.data.header import find_table, skip
from stepmine.data.item_lists import ARROW, Lines, basket_grid, cells_of, lines_of, link_grid
from stepmine.data.kinds import typed_table
from stepmine.data.matrices import SQUARE, with_layout
from stepmine.data.options import Options
from stepmine.data.photo_files import is_photo, read_photo
from stepmine.data.recognising import recognised
from stepmine.data.records import is_json, read_records
from stepmine.data.sheets import offering_others
from stepmine.data.table import Table
from stepmine.data.totals import summary_rows
from stepmine.data.workbooks import OLE, ZIP, read_workbook

LISTS = ("baskets", "graph")
PACKED = (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a")


def read_bytes(data: bytes, options: Options) -> Table:
    """The format is told by the content, since names are often wrong and a paste has none."""
    if is_photo(data):
        return read_photo(data)
    grid = as_grid(data, options)
    with offering_others(grid.guesses.get("sheet", ""), grid.sheets):
        return as_table(grid, options)


def as_table(grid: Grid, options: Options) -> Table:
    if options.layout in LISTS and grid.guesses.get("layout") not in LISTS:
        listed = None if grid.guesses.get("separator") else as_list(cells_of(grid), options.layout)
        grid = listed or grid
    if (found := grid.guesses.get("layout")) in LISTS:
        options = options._replace(totals="keep")
    elif options.layout in LISTS:
        options = options._replace(layout="auto")  # it is a table, and the lesson looks there
    if found not in (*LISTS, "documents"):
        find_table(grid, options)
    check_size(len(grid.lines), len(grid.columns), sparse=len(grid.columns) == 3)
    notes, table = grid.notes.copy(), typed_table(grid, options)
    if options.totals == "skip" and options.layout not in SQUARE:
        summaries = summary_rows(grid, table)
        if summaries.any():
            grid.notes, rows = notes, np.flatnonzero(summaries)
            why = "rows that sum up others" if len(rows) > 1 else "a row that sums up the others"
            skip(grid, rows, why)
            grid.keep(np.flatnonzero(~summaries))
            table = typed_table(grid, options)
    if grid.written:
        cells = dict(table.cells.items())
        for c, written in grid.written.items():
            cells[table.cells.columns[c]] = pd.Series(pd.arrays.ArrowExtensionArray(written))
        mended = {table.cells.columns[c]: grid.columns[c] for c in grid.written}
        table = replace(table, cells=pd.DataFrame(cells, copy=False), mended=mended)
    table = with_layout(table, options.layout)
    if len(table) > MAX_ROWS and table.guesses["layout"] != "triplets":
        check_size(len(table), len(table.kinds))
    return recognised(table, grid, options)


def as_grid(data: bytes, options: Options) -> Grid:
    if data.startswith(MARK):
        return read_frame(data)
    if data.startswith((ZIP, OLE)):
        return read_workbook(data, options)
    if data.startswith(PACKED):
        raise BadInput("The file is compressed: unpack it first.")
    encodings = likely_encodings(data) if options.encoding == "auto" else [options.encoding]
    if not encodings:
        raise BadInput("The file is not text or a workbook. Save it as CSV, xlsx, ARFF or JSON.")
    encoding = encodings[0]
    text = data.decode(encoding, errors="replace").lstrip("\ufeff").rstrip("\x1a\x00")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if fence := re.match(r"(\s*)```\w*", text):  # copied from a chat or a README
        text = fence[1] + text[fence.end() :].rstrip().removesuffix("```")
    if not text or text.isspace():
        raise BadInput("The file is empty.")
    if text[:200].lstrip().lower().startswith(("<!doctype", "<html", "<?xml", "%pdf", "{\\rtf")):
        raise BadInput("The file is a web page or a document, not a table. Save it as CSV or xlsx.")

    unsettled = options.separator == "auto" and options.layout in ("auto", "documents")
    if is_arff(text):
        grid = read_arff(text)
    elif is_json(text):
        grid = read_records(text, options)
    elif listed := lines_as_list(text, options):
        grid = listed
    elif unsettled and holds_documents(text, asked=options.layout == "documents"):
        grid = read_lines(text)
    else:
        grid = read_delimited(text, options.separator)
    grid.guesses["encoding"] = encoding
    if options.encoding == "auto":
        grid.notes += stated_guess(data, encodings)
    if "\ufffd" in text:
        grid.notes.append(
            f"Some bytes are not {encoding} and show as \ufffd; try another encoding."
        )
    return grid


def lines_as_list(text: str, options: Options) -> Grid | None:
    """Unless they are asked for, only lines that are plainly baskets."""
    mark = MARKS.get(options.separator, "")
    if options.layout == "graph" and ARROW.search(first_lines(text)):
        text, mark = ARROW.sub("\t", text.replace('"', "")), "\t"
    if options.layout in LISTS:
        return as_list(lines_of(text, mark), options.layout)
    head = first_lines(text)
    if options.layout == "auto" == options.header and '"' not in head and re.search("[,;\t]", head):
        return basket_grid(lines_of(head, mark), False) and basket_grid(lines_of(text, mark), False)
    return None


def as_list(lines: Lines, layout: str) -> Grid | None:
    return link_grid(lines) if layout == "graph" else basket_grid(lines, asked=True)
