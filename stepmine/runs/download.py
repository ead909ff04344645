"""The rows of a run's data with its result beside them, as a CSV file."""

from collections.abc import Iterable, Mapping

import pandas as pd

from stepmine.data.dataset import Dataset
from stepmine.data.header import different
from stepmine.data.numbers import COMMA, POINT
from stepmine.data.table import TEXT
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.results import Tabled


def labelled_csv(data: Dataset, outcome: Outcome) -> bytes:
    """Every original row and column, then the result; a row that was not used has none."""
    cells = data.table.cells
    rows = cells.index if isinstance(outcome, Tabled) and outcome.whole else data.rows
    added = [pd.Series(values, rows).convert_dtypes() for values in outcome.columns.values()]
    table = pd.concat([cells, *(column.reindex(cells.index) for column in added)], axis=1)
    names = pd.Series(different([*cells.columns, *outcome.columns], []), dtype=TEXT)
    table.columns = pd.Index(defused(names))
    for name in table.columns[[dtype.kind not in "fiu" for dtype in table.dtypes]]:
        table[name] = defused(table[name].astype(TEXT))
    separator, decimal = notation(data.table.guesses)
    text = table.to_csv(index=False, sep=separator, decimal=decimal, lineterminator="\r\n")
    return text.encode("utf-8-sig")  # the byte-order mark tells Excel that the file is UTF-8


def notation(guesses: Mapping[str, str]) -> tuple[str, str]:
    """The separator and decimal mark for a spreadsheet that opens the viewer's own file."""
    own = guesses.get("separator")
    decimal = "," if own and guesses.get("decimal") == "comma" else "."
    return ";" if own == "semicolon" or (decimal == "," and own != "comma") else ",", decimal


def tables_csv(tables: Iterable[list[list[str]]]) -> bytes:
    """One table after another, with an empty line between them."""
    rows = [row for table in tables for row in (*table, [])]
    cells = pd.DataFrame(rows, dtype=TEXT).replace(r"^−(?=\d)|(?<=\de)−", "-", regex=True)
    text = cells.apply(defused).to_csv(index=False, header=False, lineterminator="\r\n")
    return text.encode("utf-8-sig")


def defused(cells: "pd.Series[str]") -> "pd.Series[str]":
    """An apostrophe before whatever a spreadsheet would run as a formula; numbers stay numbers."""
    number = cells.str.strip(" ").str.match(f"{POINT}|{COMMA}", na=False)
    return cells.mask(cells.str.match(r" *[=+\-@\t\r]", na=False) & ~number, "'" + cells)
