"""Reading a delimited file of any length block by block, as its first block is understood."""

import io
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algos import BadInput
from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import LARGEST
from algos.parts.evaluation.prepare import Feature, Preparation, learn
from stepmine.data.arff import is_arff
from stepmine.data.charsets import likely_encodings, stated_guess
from stepmine.data.delimited import LONGEST_ROW, read_delimited
from stepmine.data.files import File
from stepmine.data.flags import drop_flags
from stepmine.data.formats import as_grid
from stepmine.data.grid import MAX_BYTES, MAX_ROWS, Cells, Grid
from stepmine.data.header import COMMENT, find_table, trimmed, without_footer
from stepmine.data.kinds import Column, typed_table
from stepmine.data.numbers import Spellings, decimal_marks, matches
from stepmine.data.options import Options
from stepmine.data.recognising import recognised
from stepmine.data.records import is_json
from stepmine.data.roles import Needs, choose_features, choose_target
from stepmine.data.scaling import automatic
from stepmine.data.sources import Settings
from stepmine.data.table import Table, counted, quoted
from stepmine.data.workbooks import OLE, ZIP

BLOCK = 2**20  # characters
ONLY_TEXT = "Only CSV and other delimited text can be streamed: save this large file as CSV."


def is_too_large(file: File) -> bool:
    """Whether it is past the limits of a file that is read whole."""
    if len(file.data) > MAX_BYTES:
        return True
    lines = max(file.data.count(b"\n"), file.data.count(b"\r"))
    return lines > MAX_ROWS + file.data.endswith((b"\n", b"\r"))


class Stream:
    """The features of a file, a block of rows at a time. `notes` is whole once it is read."""

    def __init__(self, path: Path, needs: Needs, settings: Settings) -> None:
        self.path, self.needs, self.settings = path, needs, settings
        self.options = Options(**{name: settings[f"data.{name}"] for name in Options._fields})
        self.remarks: list[str] = []
        self.counts = Counter[str]()
        self.first_stray = ""
        if settings["bins"]:
            raise BadInput("Bins cannot be used on a file that is streamed.")
        if self.options.layout not in ("auto", *needs.layouts):
            raise BadInput("A file that is streamed must have one row per case.")

    def blocks(self, progress: Callable[[float, int], None]) -> Iterator[Floats]:
        """`progress` is told the share of the file and the number of rows read so far."""
        try:
            with self.path.open("rb") as raw:
                size, encoding = self.path.stat().st_size, self.encoding(raw.read(BLOCK))
                raw.seek(0)
                rows = line = 0
                for text, last in pieces(io.TextIOWrapper(raw, encoding, errors="replace")):
                    first = self.understand(text) if line == 0 else 0
                    X = self.numbers(text, line, first, last)
                    rows, line = rows + len(X), line + text.count("\n")
                    progress(1.0 if last else min(raw.tell() / size, 0.99), rows)
                    if len(X):
                        yield X
        except OSError as error:
            raise BadInput(f"Cannot read {quoted([self.path])}: {error.strerror}.") from None

    def encoding(self, start: bytes) -> str:
        if start.startswith((ZIP, OLE)):
            raise BadInput(ONLY_TEXT)
        if self.options.encoding != "auto":
            return self.options.encoding
        if b"\0" not in start:  # half a letter at the end would mislead the guess
            start = start[: start.rfind(b"\n") + 1] or start
        if not (found := likely_encodings(start)):
            raise BadInput(ONLY_TEXT)
        self.remarks += stated_guess(start, found)
        return "utf-8" if found[0] == "ascii" else found[0]

    def understand(self, text: str) -> int:
        """Settle the columns from the first block. Returns the line of the first data row."""
        if is_arff(text) or is_json(text):
            raise BadInput(ONLY_TEXT)
        grid = as_grid(text.encode(), self.options._replace(encoding="utf-8"))
        written = Grid([trimmed(cells) for cells in grid.columns], grid.lines)
        find_table(grid, self.options)
        plain = typed_table(grid, self.options)
        table = recognised(plain, grid, self.options)
        self.remarks += [note for note in table.notes if note not in grid.tallies]
        self.separator, header = grid.guesses["separator"], grid.guesses["header"]
        self.header = [] if header == "none" else written.rows(np.array([int(header) - 1]))[0]
        places = grid.places
        self.width = places[-1] + 1
        names = list(table.kinds)
        marks = [self.options.decimal] * len(names)
        if self.options.decimal == "auto":
            marks = decimal_marks([Spellings(c) for c in grid.columns], names, self.separator)
        self.names = self.features(table)
        self.sources = [(places[names.index(n)], marks[names.index(n)]) for n in self.names]
        self.meanings = [meanings(plain.numbers[n], table.numbers[n]) for n in self.names]
        self.how = self.preparation(table)
        return int(grid.lines[0])

    def features(self, table: Table) -> list[str]:
        asked = list(dict.fromkeys(table.find(name) for name in self.settings["features"]))
        target = choose_target(table, self.needs, self.settings["target"], asked, self.remarks)
        names = choose_features(table, self.needs, asked, target, self.remarks)
        if words := [name for name in names if table.kinds[name] != "number"]:
            raise BadInput(
                f"Only numbers can be streamed, not the categories or dates of {quoted(words)}."
            )
        if target:
            self.remarks.append(f"{quoted([target])} is left out, and is not scored against.")
        self.remarks.append(f"The features are {quoted(names, 12)}.")
        return names

    def preparation(self, table: Table) -> Preparation:
        """A column that is constant at first may vary later on, so it is kept."""
        raw, scale = table.frame[self.names].to_numpy(dtype=float), self.settings["scale"]
        self.check_size(raw)
        reason = automatic(raw, [False] * len(self.names), self.names) if scale == "auto" else None
        if reason:
            self.remarks.append(reason)
        if scale == "auto":
            scale = "standard" if reason else "none"
        learnt = {f.column: f for f in learn(raw, [False] * len(self.names), scale).features}
        for c, name in enumerate(self.names):
            known = raw[~np.isnan(raw[:, c]), c]
            if c not in learnt and ((scale != "none" and not reason) or not len(known)):
                raise BadInput(
                    f"{quoted([name])} is constant or empty in the first {len(raw):,} rows, from "
                    "which a stream's scaling and gap fillers are learnt: leave it out."
                )
            learnt.setdefault(c, Feature(c, None, float(known[0])))
        self.learnt_from = f"the first {counted(len(raw), 'row')}"
        if scale != "none":
            self.remarks.append(f"The scaling ({scale}) is learnt from {self.learnt_from} alone.")
        return Preparation([learnt[c] for c in range(len(self.names))])

    def numbers(self, text: str, line: int, first: int, last: bool) -> Floats:
        """The features in a block that has `line` lines before it, from its own line `first`."""
        try:
            grid = read_delimited(text, self.separator)
        except BadInput as problem:
            raise BadInput(f"Counting from line {line + 1:,}: {problem}") from None
        grid.columns = [trimmed(cells) for cells in grid.columns]
        grid.columns += [pa.repeat("", len(grid.lines))] * (self.width - len(grid.columns))
        rows = self.data_rows(grid, first, last)
        if not len(rows):
            return np.empty((0, len(self.names)))
        grid.keep(rows)
        for c in range(self.width, len(grid.columns)):
            if (extra := grid.has_text(c)).any():
                raise BadInput(
                    f"Line {line + grid.lines[extra.argmax()]:,} has more cells than the table "
                    "has columns: put quotes around a value that holds the separator."
                )
        if self.options.cells == "mend":
            drop_flags(grid)
        raw = np.column_stack([self.column(grid, f, line) for f in range(len(self.names))])
        self.check_size(raw)
        gaps = np.isnan(raw)
        if self.settings["gaps"] == "drop":
            self.counts["dropped"] += int(gaps.any(axis=1).sum())
            raw = raw[~gaps.any(axis=1)]
        else:
            self.counts["filled"] += int(gaps.sum())
        return self.how.apply(raw)

    def data_rows(self, grid: Grid, first: int, last: bool) -> Ints:
        """All but empty rows, comments, repeats of the header and what closes the file."""
        filled = grid.filled()
        wanted = (filled > 0) & (grid.lines >= first)
        before, tidy = int((grid.lines >= first).sum()), self.options.totals == "skip"
        if tidy and (comments := matches(grid.columns[0], COMMENT)).mean() <= 0.5:
            wanted &= ~comments
        if self.header:
            same = [equal(cells, n) for cells, n in zip(grid.columns, self.header, strict=False)]
            wanted &= ~np.all(same, axis=0)
        rows = np.flatnonzero(wanted)
        if tidy and last and len(rows):
            rows = without_footer(grid, rows, filled)
        self.counts["skipped"] += before - len(rows)
        return rows

    def column(self, grid: Grid, f: int, line: int) -> Floats:
        (place, mark), name = self.sources[f], self.names[f]
        column = Column(name, Spellings(grid.columns[place]), mark, grid, self.options)
        if len(column.strays):
            row = column.strays[0]
            where = f"line {line + grid.lines[row]:,}: {quoted([column.cells[row]])}"
            if len(column.strays) > max(len(column.values) / 2, 20):
                raise BadInput(f"{quoted([name])} stops holding numbers ({where}).")
            self.counts["strays"] += len(column.strays)
            self.first_stray = self.first_stray or where
        codes, blank = self.meanings[f]
        return np.where(
            np.isin(column.values, codes), np.nan, np.nan_to_num(column.values, nan=blank)
        )

    def check_size(self, raw: Floats) -> None:
        if (huge := (np.abs(raw) >= LARGEST).any(axis=0)).any():
            name = self.names[huge.argmax()]
            raise BadInput(f"{quoted([name])} holds a number beyond ±1e100, too large to square.")

    def notes(self) -> list[str]:
        n = self.counts
        tallies = {
            "skipped": f"Skipped {counted(n['skipped'], 'row')} without data, such as comments.",
            "strays": f"Read {counted(n['strays'], 'cell')} without a usable number as missing "
            f"({self.first_stray}).",
            "filled": f"Filled {counted(n['filled'], 'gap')} with medians of {self.learnt_from}.",
            "dropped": f"Dropped {counted(n['dropped'], 'row')} with gaps.",
        }
        return self.remarks + [text for key, text in tallies.items() if n[key]]


def meanings(written: Floats, meant: Floats) -> tuple[Floats, float]:
    """The codes for a gap in a column's first block, and a blank's value: 0 in a tick box."""
    unticked = (np.isnan(written) & ~np.isnan(meant)).any()
    return np.unique(written[np.isnan(meant)]), 0.0 if unticked else np.nan


def equal(cells: Cells, text: str) -> Mask:
    return np.asarray(pc.equal(cells, text).to_numpy(zero_copy_only=False))


def pieces(stream: io.TextIOWrapper) -> Iterator[tuple[str, bool]]:
    """Blocks of whole rows, each with whether it is the last."""
    text = stream.read(BLOCK).lstrip("\ufeff")
    # A short tail stays with the block before it, so that closing notes are seen in context.
    while len(more := stream.read(BLOCK)) == BLOCK:
        end = row_end(text)
        if end:
            yield text[:end], False
        elif len(text) > LONGEST_ROW:
            raise BadInput(
                ONLY_TEXT
                if is_json(text)
                else f"A row is longer than the limit of {LONGEST_ROW // 2**20} MB."
            )
        text = text[end:] + more
    yield (text + more).rstrip("\x1a\x00"), True


def row_end(text: str) -> int:
    """Just past the last line break outside quotes; a stray quote is not searched for far."""
    end = last = text.rfind("\n") + 1
    quotes = text.count('"', 0, end)
    for _ in range(1000):
        if quotes % 2 == 0:
            return end or last
        earlier = text.rfind("\n", 0, end - 1) + 1
        end, quotes = earlier, quotes - text.count('"', earlier, end)
    return last
