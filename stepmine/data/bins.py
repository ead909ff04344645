"""Turning a column of numbers into a few named ranges."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from algos import BadInput
from algos.core.arrays import Floats
from algos.core.params import Choice, Param
from algos.parts.evaluation.prepare import cut_points
from stepmine.data.options import PerColumn
from stepmine.data.sources import Settings
from stepmine.data.table import Table, counted, plain, quoted


@dataclass(frozen=True)
class BinNames(PerColumn):
    """No name is a number, or a new case's 2 could mean either the value or the bin."""

    @property
    def expects(self) -> str:
        return f"pairs such as {self.example}, with names that differ and are not numbers"

    def allows(self, value: Any) -> bool:
        def are_names(names: list[str]) -> bool:
            return len({plain(n) for n in names if n and not is_number(n)}) == len(names)

        return super().allows(value) and all(are_names(split(names)) for _, names in value)


BINNING: dict[str, Param] = {
    "bins": PerColumn(
        "Bins",
        "Numeric columns to turn into 2 to 20 ranges.",
        tuple(map(str, range(2, 21))),
        "age:4",
        default=(),
    ),
    "bin_by": Choice(
        "Bin by",
        "Where the cuts between bins go. Learnt from the training rows alone.",
        {"frequency": "Equal frequency", "width": "Equal width"},
        default="frequency",
    ),
    "bin_closed": Choice(
        "Bins closed on",
        "Which bin takes a value that lies exactly on a cut: the lower if bins are closed on the "
        "right, the upper if on the left.",
        {"right": "The right: a < x ≤ b", "left": "The left: a ≤ x < b"},
        default="right",
    ),
    "bin_names": BinNames(
        "Bin names",
        "What a binned column's ranges are called, from the lowest up, with a bar between them.",
        example="age:young|middle|old",
        default=(),
    ),
}


class Bins(NamedTuple):
    tops: Floats  # (k − 1,): the largest number that each bin but the last can hold
    names: list[str]  # (k,)
    note: str


def bin_counts(table: Table, settings: Settings) -> dict[str, int]:
    """How many bins are asked for, by column."""
    counts = {table.find(name): int(count) for name, count in settings["bins"]}
    for name, _ in settings["bin_names"]:
        if table.find(name) not in counts:
            raise BadInput(f"{quoted([name])} has bin names but no bins: add it under Bins.")
    return counts


def learn_bins(table: Table, name: str, train: Floats, settings: Settings) -> Bins:
    closed = settings["bin_closed"]
    cuts = cut_points(train, bin_counts(table, settings)[name], settings["bin_by"], closed)
    ends = [f"{cut:.6g}" for cut in cuts]
    if len(set(ends)) < len(ends):
        ends = list(map(repr, cuts.tolist()))
    names = spans = ranges(ends, closed)
    note = f"{quoted([name])} is cut at {', '.join(ends) or 'no point'}."
    if given := {table.find(column): text for column, text in settings["bin_names"]}.get(name):
        names = split(given)
        if len(names) != len(spans):
            raise BadInput(
                f"{quoted([name])} is cut into {counted(len(spans), 'bin')} but has "
                f"{counted(len(names), 'bin name')}: give one name for each bin."
            )
        meanings = (f"{quoted([n])} ({span})" for n, span in zip(names, spans, strict=True))
        note = f"{quoted([name])} is cut into {', '.join(meanings)}."
    return Bins(cuts if closed == "right" else np.nextafter(cuts, -np.inf), names, note)


def ranges(ends: Sequence[str], closed: str) -> list[str]:
    if not ends:
        return ["all"]
    first, between, last = ("≤", "to", ">") if closed == "right" else ("<", "to under", "≥")
    middle = (f"{low} {between} {high}" for low, high in pairwise(ends))
    return [f"{first} {ends[0]}", *middle, f"{last} {ends[-1]}"]


def split(names: str) -> list[str]:
    return [name.strip() for name in names.split("|")]


def is_number(text: str) -> bool:
    try:
        return bool(np.isfinite(float(text.replace("−", "-"))))
    except ValueError:
        return False
