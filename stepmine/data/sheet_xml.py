"""What a workbook's XML says before the reader lays out every cell between a sheet's corners."""

import io
import re
import zipfile
from bisect import bisect_left
from collections.abc import Iterable
from xml.etree import ElementTree

from algos import BadInput
from stepmine.data.grid import SLACK, check_size

REFERENCE = rb"""\sr\s*=\s*["']([A-Za-z]{1,7})(\d{1,10})["']"""
FILLED = re.compile(REFERENCE + rb"(?![^<>/]{0,400}/>)")
UNPLACED = re.compile(rb"<(?:\w+:)?c(?=[\s>])(?![^<>]{0,400}\sr=)")
ROW = re.compile(rb"""(<(?:\w+:)?row\s[^<>]{0,400}?\br=["'])(\d{1,10})""")
FORMULA = re.compile(
    REFERENCE + rb"([^<>/]{0,400})>\s*<(?:\w+:)?f\b[^<>]*+(?:(?<=/)>|>[^<]*+</[\w:]+>)"
    rb"\s*(?:<(?:\w+:)?v>([^<]*))?"
)
ROOMY = 200_000  # cells that may be laid out however few of them are filled
SCATTERED = 5_000_000  # and the most, unless one in 20 is filled


class SheetXml:
    """One sheet of an xlsx workbook. Rows and columns are counted from 0."""

    def __init__(self, data: bytes, name: str) -> None:
        self.data = data
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            self.part, self.stale = sheet_part(archive, name)
            self.xml = archive.read(self.part)
        cells = FILLED.findall(self.xml)
        rows = {int(row) - 1 for row in {row for _, row in cells}}
        columns = set(map(column_number, {letters for letters, _ in cells}))
        self.filled = len(cells)
        if UNPLACED.search(self.xml):  # such a cell follows the one before it
            counts = [len(UNPLACED.findall(row)) for row in re.split(rb"<(?:\w+:)?row\b", self.xml)]
            rows |= {*range(len(counts)), *(int(row) - 1 for _, row in ROW.findall(self.xml))}
            columns |= set(range(max(counts) + min(max(columns, default=0), SLACK)))
            self.filled += sum(counts)
        height, width = max(rows, default=0) + 1, max(columns, default=0) + 1
        self.sprawls = height * width > max(ROOMY, 2 * self.filled) or width > SLACK
        # Those of the sheet that the reader is given, in their order.
        self.rows = closed_up(rows) if self.sprawls else range(height)
        self.columns = closed_up(columns) if self.sprawls else range(width)

    def workbook(self) -> bytes:
        """The workbook, with each run of empty rows or columns in this sheet cut to one."""
        check_spread(len(self.rows), len(self.columns), self.filled)
        if not self.sprawls:
            return self.data

        def moved(cell: re.Match[bytes]) -> bytes:
            column = bisect_left(self.columns, column_number(cell[1]))
            return b' r="%s%d"' % (
                column_letters(column),
                bisect_left(self.rows, int(cell[2]) - 1) + 1,
            )

        xml = re.sub(REFERENCE, moved, self.xml)
        xml = ROW.sub(
            lambda row: b"%s%d" % (row[1], bisect_left(self.rows, int(row[2]) - 1) + 1), xml
        )
        return with_part(self.data, self.part, xml)

    def uncalculated(self) -> list[tuple[int, int]]:
        """Formulas that a program wrote and no spreadsheet worked out: no value, or 0 in all."""
        if not re.search(rb"[<:]f[\s>/]", self.xml):
            return []
        formulas = FORMULA.findall(self.xml)
        zeros = self.stale and all(value == b"0" for *_, value in formulas)
        return [
            (int(row) - 1, column_number(letters))
            for letters, row, attributes, value in formulas
            if zeros or not (value or b"str" in attributes)  # a result may be empty text
        ]


def sheet_part(archive: zipfile.ZipFile, name: str) -> tuple[str, bool]:
    """The file that holds a sheet, and whether the workbook asks to be calculated on opening."""
    parts = {part.lower().replace("\\", "/"): part for part in archive.namelist()}
    main = workbook_part(parts)
    folder, _, file = main.rpartition("/")
    book = ElementTree.fromstring(archive.read(parts[main]))
    links = ElementTree.fromstring(archive.read(parts[f"{folder}/_rels/{file}.rels".lstrip("/")]))
    sheet = [sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name][0]  # noqa: RUF015
    keys = [value for key, value in sheet.items() if key.endswith("}id")]
    target = {link.get("Id"): link.get("Target", "") for link in links}[keys[0]].lower()
    stale = any(c.get("fullCalcOnLoad") in ("1", "true") for c in book.iterfind(".//{*}calcPr"))
    return parts.get(f"{folder}/{target}") or parts[target.lstrip("/")], stale


def workbook_part(parts: Iterable[str]) -> str:
    """Empty unless the archive is an xlsx workbook."""
    return next((part for part in parts if re.search(r"(?i)workbook\d*\.xml$", part)), "")


def column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[::-1])) - 1


def column_letters(number: int) -> bytes:
    return (column_letters(number // 26 - 1) if number >= 26 else b"") + bytes([65 + number % 26])


def closed_up(used: set[int]) -> list[int]:
    return sorted(used | {place - 1 for place in used if place > 0})


def check_spread(rows: int, columns: int, filled: int) -> None:
    check_size(rows - SLACK, columns)
    if rows * columns > max(SCATTERED, 20 * filled):
        raise BadInput(
            f"The sheet has only {filled:,} cells, scattered over {rows:,} rows and {columns:,} "
            "columns: delete those outside the table, or save it as CSV."
        )


def with_part(data: bytes, name: str, content: bytes) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        for part in dict.fromkeys(old.namelist()):
            new.writestr(part, content if part == name else old.read(part))
    return out.getvalue()


def closed_up_ods(data: bytes, xml: bytes) -> bytes:
    """An ods workbook, with its runs of empty rows cut short. All its sheets are laid out at once.

    Repeats count only up to the last value: programs pad a sheet with a million empty rows.
    """
    repeated = re.compile(rb'(?<=-repeated=")\d{1,12}')
    pieces = re.split(rb"(?=<table:table(?:-row)?[\s/>])", xml)
    row = rows = width = filled = area = 0
    for i, piece in enumerate(pieces):
        tag, *cells = re.split(rb"<table:(?:covered-)?table-cell", piece)
        if not tag.startswith(b"<table:table-row"):
            row, rows, width, area = 0, 0, 0, area + rows * width
            continue
        height = int(found[0]) if (found := repeated.search(tag)) else 1
        column = 0
        for cell in cells:
            column += int(found[0]) if (found := repeated.search(cell)) else 1
            if b"value-type" in cell:
                rows, width, filled = row + height, max(width, column), filled + 1
        if height > SLACK and rows <= row:
            pieces[i], height = repeated.sub(b"%d" % SLACK, piece, count=1), SLACK
        row += height
        check_spread(rows + area // max(width, 1) * bool(rows), width, filled)
    return with_part(data, "content.xml", b"".join(pieces))
