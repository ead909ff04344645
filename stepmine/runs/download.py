"""The rows of a run's data with its result beside them, as a CSV file."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from stepmine.data.dataset import Dataset
from stepmine.data.header import different
from stepmine.data.numbers import COMMA, POINT
from stepmine.data.table import TEXT, Table
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.results import Tabled
from stepmine.runs.predicting import Check, can_predict, predictions, probabilities, unlabelled_rows


def labelled_csv(data: Dataset, outcome: Outcome, check: Check = lambda: None) -> bytes:
    if outcome.listing:
        return tables_csv([outcome.listing()])
    return beside(data.table, results(data, outcome, check))


def results(data: Dataset, outcome: Outcome, check: Check = lambda: None) -> pd.DataFrame:
    """By the table's rows. One with a blank target is predicted; other unused ones are absent."""
    whole = isinstance(outcome, Tabled) and outcome.whole
    found = pd.DataFrame(outcome.columns, data.table.cells.index if whole else data.rows)
    if "prediction" not in found:
        return found
    known = found["prediction"].notna().to_numpy()
    if data.response is not None:
        found["residual"] = data.response - found["prediction"].to_numpy(float, na_value=np.nan)
    elif can_predict(data, outcome):
        shares = probabilities(data, outcome, data.raw[known], check)
        found = found.join(pd.DataFrame(shares, data.rows[known]))
    if new := unlabelled_rows(data, outcome):
        guessed = predictions(data, outcome, new, check)
        guessed = guessed.assign(**{name: "new" for name in ("split", "fold") if name in found})
        found = pd.concat([found, guessed]).sort_index()
    return found


def beside(rows: Table, added: pd.DataFrame) -> bytes:
    """Every original row and column, then the added ones, in the notation of the rows' file."""
    cells = rows.cells
    table = pd.concat([cells, added.convert_dtypes().reindex(cells.index)], axis=1)
    names = pd.Series(different([*cells.columns, *added.columns], []), dtype=TEXT)
    table.columns = pd.Index(defused(names))
    for name in table.columns[[dtype.kind not in "fiu" for dtype in table.dtypes]]:
        table[name] = defused(table[name].astype(TEXT))
    separator, decimal = notation(rows.guesses)
    text = table.to_csv(index=False, sep=separator, decimal=decimal, lineterminator="\r\n")
    return text.encode("utf-8-sig")  # the byte-order mark tells Excel that the file is UTF-8


def notation(guesses: Mapping[str, str]) -> tuple[str, str]:
    """The separator and decimal mark for a spreadsheet that opens the viewer's own file."""
    own = guesses.get("separator")
    decimal = "," if own and guesses.get("decimal") == "comma" else "."
    return ";" if own == "semicolon" or (decimal == "," and own != "comma") else ",", decimal


def tables_csv(tables: Iterable[list[list[str]]]) -> bytes:
    """One table after another, with an empty line between them."""
    rows = [row for table in tables for row in (*table, [])][:-1]
    cells = pd.DataFrame(rows, dtype=TEXT).replace(r"^−(?=\d)|(?<=\de)−", "-", regex=True)
    text = cells.apply(defused).to_csv(index=False, header=False, lineterminator="\r\n")
    return text.encode("utf-8-sig")


def defused(cells: "pd.Series[str]") -> "pd.Series[str]":
    """An apostrophe before whatever a spreadsheet would run as a formula; numbers stay numbers."""
    number = cells.str.strip(" ").str.match(f"{POINT}|{COMMA}", na=False)
    return cells.mask(cells.str.match(r" *[=+\-@\t\r]", na=False) & ~number, "'" + cells)
