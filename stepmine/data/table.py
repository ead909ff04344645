"""The typed table that every source of data gives."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from algos import BadInput
from algos.core.arrays import Floats, Ints
from algos.core.params import excerpt, spell

KINDS = ("number", "category", "id", "text", "date")
TEXT = pd.StringDtype("pyarrow")  # pandas 2 takes "str" to mean that a gap becomes the word "nan"
UNTICKED = "not ticked"  # the first of a tick box's two categories


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame  # numbers as floats, categories as categoricals, the rest as text
    kinds: dict[str, str]
    cells: pd.DataFrame  # the same rows as they were written
    target: str | None = None  # only if the source declares one
    notes: tuple[str, ...] = ()  # whatever was skipped or reinterpreted
    guesses: dict[str, str] = field(default_factory=dict)  # reading option -> the value used
    sheets: tuple[str, ...] = ()
    told: tuple[tuple[str, str], ...] = ()  # the kinds that were set, not guessed
    mended: dict[str, Any] = field(default_factory=dict)  # columns not read quite as written
    lines: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # each row's, in its file

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def layout(self) -> str:
        """What its rows and columns stand for: one of `LAYOUTS`, or a photo."""
        return self.guesses.get("layout", "rows")

    @cached_property
    def numbers(self) -> dict[str, Floats]:
        """The columns of numbers, which pandas is slow to hand out one by one."""
        return {name: self.frame[name].to_numpy(dtype=float) for name in self.of_kind("number")}

    @property
    def nbytes(self) -> int:
        frames = [self.frame] if self.cells is self.frame else [self.frame, self.cells]
        arrays = (column.array for frame in frames for _, column in frame.items())
        return sum(array.nbytes for array in (*arrays, *self.mended.values()))

    def text(self, name: str) -> Any:
        """The cells that a column was read from, as a pyarrow array of strings."""
        cells = self.mended[name] if name in self.mended else pa.array(self.cells[name])
        whole = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
        return whole.cast(pa.string()).fill_null("")

    def rewritten(self, columns: dict[str, Any], *notes: str) -> "Table":
        frame = pd.DataFrame(dict(self.frame.items()) | columns, copy=False)
        return replace(self, frame=frame, notes=(*self.notes, *notes))

    def of_kind(self, *kinds: str) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    def find(self, name: str) -> str:
        return find(name, list(self.kinds))

    def summary(self) -> dict[str, Any]:
        columns = []
        for name, kind in self.kinds.items():
            known = self.frame[name].dropna()
            mean = float((known / len(known)).sum()) if kind == "number" and len(known) else None
            columns.append(
                {"name": name, "kind": kind, "missing": len(self) - len(known), "mean": mean}
            )
        return {"rows": len(self), "columns": columns, "notes": list(self.notes)}

    @property
    def label(self) -> str | None:
        """The column that names the rows, preferring words to serial numbers."""
        ids = self.of_kind("id")
        words = [name for name in ids if not str(self.cells[name].iloc[0]).isdigit()]
        return next(iter(words + ids), None)


def find(name: str, names: Sequence[str], what: str = "column") -> str:
    """The one of `names` that a user means, whatever the letter case."""
    if name in names:
        return name
    alike = [known for known in names if plain(known) == plain(name)]
    if len(alike) != 1:
        raise BadInput(f"There is no {what} {quoted([name])}; the data has {quoted(names, 8)}.")
    return alike[0]


def plain(name: str) -> str:
    return re.sub(r"[\s_]+", " ", name.strip()).casefold()


def categorical(column: "pd.Series[Any]") -> "pd.Categorical[Any]":
    """Any column as categories: numbers in rising order, words in alphabetical order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return pd.Categorical(column)
    codes, levels = pd.factorize(column, sort=True)
    if column.dtype.kind == "f":
        return pd.Categorical.from_codes(codes, pd.Index([spell(x + 0.0) for x in levels]))
    order = np.argsort(levels.str.casefold(), kind="stable")
    return pd.Categorical.from_codes(codes, levels).reorder_categories(levels[order])


def quoted(names: Iterable[object], most: int = 4) -> str:
    """“a”, “b” and 3 more"""
    every = list(names)
    shown = [f"“{excerpt(name, 60)}”" for name in every[:most]]
    if len(every) > most:
        shown.append(f"{len(every) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(n: int, thing: str, things: str = "") -> str:
    return f"{n:,} {thing if n == 1 else things or thing + 's'}"
