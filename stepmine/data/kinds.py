"""Deciding what each column of text is: numbers, categories, ids, free text or dates."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algos.core.arrays import Floats, Ints, Mask
from algos.core.params import spell
from stepmine.data.dates import elapsed
from stepmine.data.grid import Cells, Grid
from stepmine.data.notes import Offer
from stepmine.data.numbers import MARKS, Spellings, decimal_marks, looks_numeric, matches
from stepmine.data.options import Options, retyping
from stepmine.data.table import TEXT, Table, categorical, counted, find, quoted

GAPS = ["", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "\\n"]
# Among words these are values: "none" for a kind of damage, "-" for the negative class.
NUMERIC_GAPS = ["-", "--", "–", "—", ".", "..", "none", "nil", "missing", "unknown"]
# What a calculation leaves in a column of numbers when it fails.
FAILED = r"(?i)^(?:[-+]?inf(?:inity)?|#(?:div/0|value|ref|num|null)!|#name\?)$"

MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+]\d\d:?\d*))?"
DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d)|\d{4}[-/]\d\d|\d\d/\d{4}"
    rf"|\d\d?(?:st|nd|rd|th|\.)?[- /]?{MONTH}(?:,?[- /]?\d{{2,4}})?|\d{{4}}[- ]{MONTH}[- ]\d\d?"
    rf"|{MONTH}[- ]\d{{1,4}}(?:st|nd|rd|th)?(?:,? \d{{4}})?|\d{{4}}年\d\d?月(?:\d\d?日)?"
)
DATE = rf"(?i)^(?:(?:[a-z]{{3,9}},? )?(?:{DAY})(?:,?[ t]{CLOCK})?|{CLOCK})$"
DATE_NAME = r"(?i)(?:^|[\s_.])(?:date|datum|datetime|timestamp)(?:$|[\s_.])"
# These may name a number too, so its values must be a spreadsheet's days from 1927 to 2050.
EVENT_NAME = (
    r"(?i:(?:^|[\s_.])(?:day|dob|birthday|born|joined|hired|created|updated|modified|registered"
    r"|enrolled|start|started|end|ended|deadline|expires|expiry|when|fecha)$|ed[\s_.](?:at|on)$"
    r"|(?:birth|start|end|hire|order|ship|due)date$|datum$)|[a-z]Date|^[dD]ate[A-Z]"
)
SERIAL_DAYS = (10_000, 55_000)
ID_NAME = (
    r"(?i:(?:^|[\s_.-])(?:id|uuid)$|^id[\s_.-]|^(?:#|编号|序号|学号)$|^unnamed: ?0$)|[a-z]I[dD]$"
)
SERIAL_NAME = r"(?i)(?:^|[\s_.])(?:no|nr|index|idx|row|rownames?|obs|case|serial)\.?$|^\w{5,}id$"
MAX_LEVELS = 100


def typed_table(grid: Grid, options: Options) -> Table:
    names = grid.names or []
    forced = {names[c]: kind for c, kind in grid.kinds.items()}
    forced |= {find(name, names): kind for name, kind in options.kinds}
    spellings = [Spellings(cells) for cells in grid.columns]
    marks = [options.decimal] * len(names)
    if options.decimal == "auto":
        marks = decimal_marks(spellings, names, grid.guesses.get("separator", "comma"))
    grid.guesses["decimal"] = "comma" if "comma" in marks else "point"

    columns: dict[str, Any] = {}
    kinds: dict[str, str] = {}
    for c, (name, spelt, mark) in enumerate(zip(names, spellings, marks, strict=True)):
        column = Column(name, spelt, mark, grid, options, grid.levels.get(c, ()))
        kinds[name] = forced.get(name) or column.guess_kind(leads=c == 0 and len(names) > 2)
        columns[name] = column.read_as(kinds[name])
        if kinds[name] == "number" and options.decimal == "auto":
            column.note_thousands(spelt, mark)
    cells = {n: pd.arrays.ArrowExtensionArray(c) for n, c in zip(names, grid.columns, strict=True)}
    return Table(
        pd.DataFrame(columns, copy=False),
        kinds,
        pd.DataFrame(cells, copy=False),
        None if grid.target is None else names[grid.target],
        tuple(grid.notes),
        grid.guesses,
        grid.sheets,
        options.kinds,
        lines=grid.lines,
    )


def as_text(cells: Cells) -> "pd.Series[str]":
    return pd.Series(pd.array(cells, dtype=TEXT), copy=False)


def among(cells: Cells, words: list[str]) -> Mask:
    found: Mask = pc.is_in(pc.utf8_lower(cells), pa.array(words)).to_numpy(zero_copy_only=False)
    return found


def folded(words: "pd.Index[str]") -> "pd.Index[str]":
    """Without letter case, spacing and a closing full stop."""
    bare = words.str.normalize("NFKC").str.replace(r"\s+", " ", regex=True).str.casefold()
    return bare.str.replace(r"(\w)\.$", r"\1", regex=True)


def folded_cells(cells: "pd.Series[str]") -> "pd.Series[str]":
    """`folded`, worked out once for each spelling."""
    codes, spellings = pd.factorize(cells)
    return pd.Series(folded(spellings).take(codes), cells.index)


def listed_numbers(codes: Iterable[str]) -> Floats:
    """The numbers among the codes that a viewer listed."""
    numeric = [code for code in codes if looks_numeric(code)]
    return Spellings(pa.array(numeric, pa.string())).values("point") if numeric else np.zeros(0)


class Column:
    def __init__(
        self,
        name: str,
        spelt: Spellings,
        mark: str,
        grid: Grid,
        options: Options,
        listed: Sequence[str] = (),
    ) -> None:
        """The categories that the file has `listed` are neither gaps nor merged."""
        self.name, self.cells, self.unit = name, spelt.cells, spelt.unit
        self.listed, self.grid, self.options = listed, grid, options
        codes = [code.lower() for code in options.missing]
        meant = {value.lower() for value in (*listed, *options.present) if value != "?"}
        values = spelt.values(mark)
        coded = np.isin(values, listed_numbers(codes)) if codes else False
        self.values: Floats = np.where(np.isfinite(values) & ~np.asarray(coded), values, np.nan)
        self.numeric = ~np.isnan(self.values)

        self.gap: Mask = np.zeros(len(values), bool) | coded
        self.strays: Ints = np.flatnonzero(~self.numeric)
        if len(rest := self.strays):
            others = self.cells.take(rest)
            self.gap[rest] |= among(others, [gap for gap in GAPS if gap not in meant] + codes)
            self.strays = rest[~self.gap[rest] & ~among(others, NUMERIC_GAPS)]

    def guess_kind(self, leads: bool) -> str:
        if self.gap.all():
            return "text"
        if not self.is_numeric():
            return self.kind_of_words()
        known = self.values[self.numeric]
        if re.search(DATE_NAME, self.name):
            return "date"
        first, last = SERIAL_DAYS
        if re.search(EVENT_NAME, self.name) and first <= known.min() and known.max() <= last:
            text = f"{quoted([self.name])} is read as dates, which a spreadsheet wrote as days."
            undo = retyping(self.options.kinds, {self.name: "number"})
            self.grid.notes.append(Offer(text, "Read as numbers", undo))
            return "date"
        if (known[:1000] % 1 != 0).any():
            return "number"
        if re.search(ID_NAME, self.name) and len(np.unique(known)) * 2 > len(known):
            return "id"
        counts_rows = len(known) > 2 and known[0] in (0, 1) and (np.diff(known) == 1).all()
        if counts_rows and leads and len(known) >= 30:
            return "id"
        if re.search(SERIAL_NAME, self.name) and len(np.unique(known)) == len(known):
            return "id" if np.ptp(known) < 2 * len(known) else "number"
        if matches(self.cells[:1000], r"^0\d{3,}$").any():  # postcodes and account numbers
            return "category" if len(np.unique(known)) <= min(MAX_LEVELS, len(known) / 2) else "id"
        return "category" if re.search(ID_NAME, self.name) else "number"

    def is_numeric(self) -> bool:
        """A typo does not make measurements text, but 2, 3, 4, "more" are categories."""
        count = int(self.numeric.sum())
        words = len(self.strays) and int((~matches(self.cells.take(self.strays), FAILED)).sum())
        if not words:
            return count > 0
        varied = len(np.unique(self.values[self.numeric])) >= 5
        return count >= 3 * words and (varied or words == 1)

    def kind_of_words(self) -> str:
        known = self.cells.filter(~self.gap)
        if matches(known[:1000], DATE).mean() >= 0.8:
            return "date"
        distinct = len(pc.utf8_lower(known.unique()).unique())
        wordy = pc.mean(pc.count_substring(known[:1000], " ")).as_py() >= 3
        if distinct == len(known) > 3 or (distinct * 2 > len(known) and distinct > 12):
            return "id" if distinct >= 0.9 * len(known) and not wordy else "text"
        return "category" if distinct <= MAX_LEVELS else "text"

    def read_as(self, kind: str) -> Any:
        if kind == "number" and (time := self.as_time()) is not None:
            return time
        if kind == "number":
            self.note_unread()
            return self.values
        padded = matches(self.cells[:1000], r"^0\d").any()
        if kind == "category" and (self.numeric | self.gap).all() and not padded:
            return categorical(pd.Series(self.values))
        words = as_text(self.cells).mask(self.gap)
        return self.merged(categorical(words)) if kind == "category" else words

    def as_time(self) -> Floats | None:
        """Dates that are to be read as numbers."""
        if self.numeric.any() or not (time := elapsed(as_text(self.cells).mask(self.gap))):
            return None
        self.grid.notes.append(time.note(self.name))
        return time.values

    def note_thousands(self, spelt: Spellings, mark: str) -> None:
        """Only the other columns say that 52.123 is no latitude, and they may be no guide."""
        if any(spelt.evidence().values()):
            return
        if (row := spelt.two_faced("." if mark == "comma" else ",")) is not None:
            other = "point" if mark == "comma" else "comma"
            text = (
                f"In {quoted([self.name])}, {quoted([self.cells[row]])} is read as "
                f"{spell(spelt.values(mark)[row])}."
            )
            self.grid.notes.append(Offer(text, MARKS[other], {"data.decimal": other}))

    def note_unread(self) -> None:
        if self.unit:
            self.grid.notes.append(f"{quoted([self.name])} is read without its unit, {self.unit}.")
        if len(self.strays):
            row = self.strays[0]
            text = (
                f"{quoted([self.name])} has {counted(len(self.strays), 'cell')} without a usable "
                f"number, read as missing (line {self.grid.lines[row]}: "
                f"{quoted([self.cells[row]])})."
            )
            undo = retyping(self.options.kinds, {self.name: "category"})
            self.grid.tally(Offer(text, "Read as categories", undo))

    def merged(self, column: "pd.Categorical[Any]") -> "pd.Categorical[Any]":
        """Make Yes, yes. and YES one category, under its commonest spelling."""
        levels = column.categories
        keys = folded(levels)
        # In genotypes and letter codes, case is the whole point.
        codes = all(len(level) <= 2 for level in levels) and not set(keys) <= set("ynmftw")
        if keys.is_unique or codes or self.listed or self.options.case == "keep":
            return column
        counts = np.bincount(column.codes[column.codes >= 0], minlength=len(levels))
        spelling = {keys[i]: levels[i] for i in counts.argsort(kind="stable")}
        merging = {level: spelling[key] for level, key in zip(levels, keys, strict=True)}
        changed = next(level for level in levels if merging[level] != level)
        text = (
            f"In {quoted([self.name])}, spellings are merged: {quoted([changed])} counts as "
            f"{quoted([merging[changed]])}."
        )
        self.grid.notes.append(Offer(text, "Keep them apart", {"data.case": "keep"}))
        return categorical(pd.Series(column).astype(TEXT).map(merging))
