"""The guesses about a file that a user can override, and kinds of setting that name columns."""

import csv
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from algos.core.params import Choice, Param, Text
from stepmine.data.table import KINDS, plain


@dataclass(frozen=True)
class Header(Text):
    @property
    def expects(self) -> str:
        return "auto, none or a line number"

    def allows(self, value: Any) -> bool:
        return value in ("auto", "none") or (value.isdecimal() and len(value) < 8)

    def read(self, text: str) -> str:
        return text.lower() or "auto"


@dataclass(frozen=True)
class Names(Param):
    """Column names with commas between them; one that holds a comma goes in double quotes."""

    @property
    def expects(self) -> str:
        return "names separated by commas"

    def allows(self, value: Any) -> bool:
        return True

    def read(self, text: str) -> tuple[Any, ...]:
        try:
            names = next(csv.reader([text], skipinitialspace=True), [])
        except csv.Error as error:
            raise ValueError from error
        return tuple(dict.fromkeys(" ".join(name.split()) for name in names if name.strip()))

    def write(self, value: Any) -> str:
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(value)
        return line.getvalue()


@dataclass(frozen=True)
class Several(Names):
    options: Mapping[str, str] = field(default_factory=dict)  # stable id -> label

    @property
    def expects(self) -> str:
        return f"any of {', '.join(self.options)}, separated by commas"

    def allows(self, value: Any) -> bool:
        return set(value) <= self.options.keys()

    def read(self, text: str) -> tuple[Any, ...]:
        return super().read(text.lower())


@dataclass(frozen=True)
class PerColumn(Names):
    """`column:value` pairs. Without `values`, any is allowed."""

    values: tuple[str, ...] = ()
    example: str = ""

    @property
    def expects(self) -> str:
        allowed = (
            ", ".join(self.values)
            if len(self.values) < 9
            else " to ".join(self.values[:: len(self.values) - 1])
        )
        return f"column:value pairs such as {self.example}" + f" ({allowed})" * bool(allowed)

    def allows(self, value: Any) -> bool:
        return all(name and (item in self.values or not self.values) for name, item in value)

    def read(self, text: str) -> tuple[Any, ...]:
        return tuple(pair.rpartition(":")[::2] for pair in super().read(text))

    def write(self, value: Any) -> str:
        return super().write([":".join(pair) for pair in value])


class Options(NamedTuple):
    encoding: str = "auto"
    separator: str = "auto"
    decimal: str = "auto"
    sheet: str = ""
    header: str = "auto"
    missing: tuple[str, ...] = ()
    kinds: tuple[tuple[str, str], ...] = ()
    case: str = "merge"
    totals: str = "skip"
    layout: str = "auto"
    cells: str = "mend"
    present: tuple[str, ...] = ()
    ticks: str = "auto"


AUTO = {"auto": "Guess"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp850": "DOS Western",
    "mac_roman": "Mac Roman",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
SEPARATORS = {
    "comma": "Comma",
    "semicolon": "Semicolon",
    "tab": "Tab",
    "bar": "Vertical bar",
    "space": "Runs of spaces or tabs",
    "none": "None: one column",
}
LAYOUTS = {
    "rows": "One row per case",
    "counts": "Count table",
    "triplets": "Row, column, count triplets",
    "distances": "Distance matrix",
    "similarities": "Similarity matrix",
    "documents": "Documents",
    "baskets": "Baskets",
    "graph": "A graph's links",
}

OPTIONS: dict[str, Param] = {
    "encoding": Choice("Encoding", "How the file stores letters.", AUTO | ENCODINGS),
    "separator": Choice("Separator", "What stands between the cells.", AUTO | SEPARATORS),
    "decimal": Choice(
        "Decimal mark",
        "The other mark is then read as a thousands separator.",
        AUTO | {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"},
    ),
    "sheet": Text("Sheet", "The workbook's sheet; by default the first that holds a table."),
    "header": Header("Header line", "The line with the column names: auto, none or its number."),
    "missing": Names("Missing-value codes", "More values that mean a gap, such as -999."),
    "present": Names("Not missing", "Values that only look like a gap, such as NA or 999."),
    "ticks": Choice(
        "Tick boxes",
        "What a blank means in a column that has only one other value.",
        {"auto": "A blank is not ticked", "gaps": "A blank is a gap"},
    ),
    "kinds": PerColumn(
        "Kinds", f"Columns to read as another kind: {', '.join(KINDS)}.", KINDS, "zip:category"
    ),
    "case": Choice(
        "Letter case",
        "Whether categories that differ only in letter case are the same.",
        {"merge": "Yes and YES are one category", "keep": "Keep them apart"},
    ),
    "totals": Choice(
        "Comments and totals",
        "Whether comment rows, notes around the table, totals and subtotals are left out.",
        {"skip": "Leave them out", "keep": "Read them as data"},
    ),
    "cells": Choice(
        "Flags and merged cells",
        "Whether 44 b is 44, a merged cell fills its rows, and JSON's milliseconds are dates.",
        {"mend": "Read what they stand for", "keep": "Read them as they are"},
    ),
    "layout": Choice("Layout", "What the rows and columns stand for.", AUTO | LAYOUTS),
}


def adding(options: Options, option: str, values: Iterable[str]) -> dict[str, str]:
    """The link value that adds to a list of the viewer's."""
    return {f"data.{option}": OPTIONS[option].write([*getattr(options, option), *values])}


def retyping(told: Iterable[tuple[str, str]], kinds: Mapping[str, str]) -> dict[str, str]:
    """The link value that sets these kinds, and keeps the others that the viewer has `told`."""
    new = set(map(plain, kinds))
    kept = [(name, kind) for name, kind in told if name not in kinds and plain(name) not in new]
    return {"data.kinds": OPTIONS["kinds"].write([*kept, *kinds.items()])}


def using(features: Iterable[str]) -> dict[str, str]:
    """The link value that chooses these features."""
    return {"features": Names("", "").write(features)}
