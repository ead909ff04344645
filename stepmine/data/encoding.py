"""Cases in the table's own words and units, to features and back."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from algos import BadInput
from algos.core.arrays import Floats
from algos.core.checks import LARGEST
from algos.core.params import spell
from algos.parts.evaluation.prepare import Preparation, binned
from stepmine.data.table import categorical, find, plain, quoted


@dataclass(frozen=True)
class Encoding:
    columns: list[str]
    levels: list[list[str] | None]  # for each column: its categories or bins, None for numbers
    cuts: dict[str, Floats]  # of the binned columns
    how: Preparation
    fills: bool = True  # or else a row with a gap is dropped

    def names(self) -> list[str]:
        """What each feature is called."""
        return [
            self.columns[f.column]
            + ("" if f.level is None else f" = {(self.levels[f.column] or [])[f.level]}")
            for f in self.how.features
        ]

    def coded(self) -> dict[int, list[str]]:
        """The features that hold category codes, and their categories."""
        features = enumerate(self.how.features)
        return {
            j: found for j, f in features if f.level is None and (found := self.levels[f.column])
        }

    def used(self) -> dict[int, str]:
        """The columns by their places in a raw row, less any that was constant in training."""
        return {f.column: self.columns[f.column] for f in self.how.features}

    def number_columns(self) -> list[str]:
        return [name for name, levels in zip(self.columns, self.levels, strict=True) if not levels]

    def filled(self, case: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
        """A link's case, with whatever must be there when it is left out."""
        return tuple(self.named(case))

    def named(self, case: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """A link's pair is cut at its last colon, which may belong to the value: time:10:30."""
        known = set(map(plain, self.columns))
        for pair in case:
            name, text = pair
            while plain(name) not in known and ":" in name:
                name, _, more = name.rpartition(":")
                text = f"{more}:{text}"
            yield (name, text) if plain(name) in known else pair

    def encode(self, case: Iterable[tuple[str, str]]) -> Floats:
        """Features (d,). A column left out is a gap; an unknown category gets a code of its own."""
        raw = np.full(len(self.columns), np.nan)
        for asked, text in self.named(case):
            c = self.columns.index(name := find(asked, self.columns, "feature"))
            known = [plain(level) for level in self.levels[c] or ()]
            if text in (levels := self.levels[c] or []):  # Aa may differ from AA
                raw[c] = levels.index(text)
            elif plain(text) in known:
                raw[c] = known.index(plain(text))
            elif name in self.cuts:
                raw[c] = binned(np.array(number(name, text)), self.cuts[name])
            else:
                raw[c] = len(known) if known else number(name, text)
        x: Floats = self.how.apply(raw[None])[0]
        return x

    def raw(self, frame: pd.DataFrame) -> Floats:
        """Typed rows as `how` takes them, (m, c). An unknown category gets a code of its own."""
        raw = np.full((len(self.columns), len(frame)), np.nan)
        for name in frame.columns:
            levels = self.levels[c := self.columns.index(name)]
            if levels is None or name in self.cuts:
                values = frame[name].to_numpy(float)
                if (np.abs(values) >= LARGEST).any():
                    raise BadInput(f"{quoted([name])} holds a number beyond ±1e100.")
                raw[c] = values if levels is None else binned(values, self.cuts[name])
            else:
                column = categorical(frame[name])
                codes = pd.Index(levels).get_indexer(column.categories)
                raw[c] = np.append(np.where(codes < 0, len(levels), codes), np.nan)[column.codes]
        return raw.T

    def decode(self, x: Floats) -> dict[str, str]:
        """The case nearest to the features x (d,)."""
        case, strongest = {}, dict[int, float]()
        for value, f in zip(x.tolist(), self.how.features, strict=True):
            name, levels = self.columns[f.column], self.levels[f.column]
            if levels is None:
                # Undoing the scaling leaves rounding noise, far below the column's own unit.
                places = 15 if f.unit == 1 else 3 - math.floor(math.log10(f.unit))
                case[name] = spell(float(f"{round(value * f.unit + f.centre, places):.15g}"))
            elif f.level is None:
                case[name] = levels[min(max(round(value), 0), len(levels) - 1)]
            elif value > strongest.get(f.column, -np.inf):
                case[name], strongest[f.column] = levels[f.level], value
        return case


def number(name: str, text: str) -> float:
    try:
        if abs(value := float(text.replace("−", "-"))) < LARGEST:
            return value
    except ValueError:
        pass
    raise BadInput(f"The new case needs a number for {quoted([name])}, not {quoted([text])}.")
