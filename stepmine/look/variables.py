"""A table's columns as numbers or as category codes, and the classes that split its rows."""

import contextlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algos import BadInput
from algos.core.arrays import Floats, Ints
from algos.core.checks import LARGEST
from algos.parts.evaluation.prepare import binned
from stepmine.data.bins import bin_counts, learn_bins
from stepmine.data.dates import elapsed, with_times
from stepmine.data.roles import MAX_CLASSES, guess_class, holds_classes, suggests_regression
from stepmine.data.sources import SAMPLE_STREAM, Settings
from stepmine.data.table import Table, categorical
from viz.charts import Group

USUAL_GROUPS = 10


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: Floats  # (n,): numbers, or codes of the levels; NaN is a gap
    levels: list[str] | None = None  # None for numbers
    unit: str = ""  # what the numbers count, if they are not as written

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @cached_property
    def known(self) -> Floats:
        """The values less the gaps, rising."""
        return np.sort(self.values[~np.isnan(self.values)])

    @property
    def varies(self) -> bool:
        return len(self.known) > 0 and self.known[0] < self.known[-1]

    @property
    def is_workable(self) -> bool:
        """It has values, and a float can hold their squares."""
        size = max(-self.known[0], self.known[-1]) if len(self.known) else np.inf
        return bool(size == 0 or 1 / LARGEST < size < LARGEST)

    def on(self, rows: Ints) -> "Variable":
        return self if len(rows) == len(self.values) else replace(self, values=self.values[rows])


class Split(NamedTuple):
    title: str  # empty if the rows are not split
    groups: list[Group]
    places: Ints  # (n,): each row's place among the groups

    def on(self, rows: Ints) -> "Split":
        return self._replace(places=self.places[rows])


def variable(table: Table, name: str) -> Variable:
    """Dates are numbers, as they are to a lesson. Ids and text are categories."""
    if table.kinds[name] == "number":
        return Variable(name, table.numbers[name])
    if table.kinds[name] == "date":
        if time := elapsed(table.frame[name]):
            return Variable(name, time.values, unit=f"{time.clock.unit} since {time.since}")
        with contextlib.suppress(BadInput):
            return Variable(name, with_times(table, [name]).numbers[name])
    return as_categories(table, name)


def as_categories(table: Table, name: str) -> Variable:
    column = categorical(table.frame[name])
    codes = np.where(column.codes < 0, np.nan, column.codes).astype(float)
    return Variable(name, codes, column.categories.tolist())


def class_columns(table: Table, settings: Settings) -> list[str]:
    """The columns that can split the rows: categories, a few whole numbers, or bins."""
    cut = cut_columns(table, settings)
    return [name for name in table.kinds if name in cut or holds_classes(table, name)]


def cut_columns(table: Table, settings: Settings) -> list[str]:
    with contextlib.suppress(BadInput):  # preparing the data says what is wrong
        return [name for name in bin_counts(table, settings) if name in table.numbers]
    return []


def target_of(table: Table, settings: Settings) -> str | None:
    with contextlib.suppress(BadInput):  # as above
        return table.find(settings["target"]) if settings["target"] else table.target
    return None


def usual_split(table: Table, options: list[str], target: str | None) -> str:
    """The target, or else the classes that a classifier would guess, if they are few."""
    if target:
        return target if target in options else ""
    guess = None if suggests_regression(table) else guess_class(table, options)
    return guess if guess and table.frame[guess].nunique() <= USUAL_GROUPS else ""


def split_by(table: Table, name: str, settings: Settings) -> Split:
    if not name:
        return Split("", [Group("All rows", 0)], np.zeros(len(table), np.intp))
    if name in cut_columns(table, settings):
        bins = learn_bins(table, name, table.numbers[name], settings)
        classes = Variable(name, binned(table.numbers[name], bins.tops), bins.names)
    else:
        classes = as_categories(table, name)
    groups = [Group(level, number) for number, level in enumerate(classes.levels or ())]
    places = np.nan_to_num(classes.values, nan=len(groups)).astype(np.intp)
    return Split(name, groups + [Group("(gap)", -1)] * (len(groups) in places), places)


def comparable(table: Table) -> list[str]:
    """The columns that can be set against each other."""
    return [
        name
        for name in table.of_kind("number", "date", "category")
        if table.kinds[name] != "category" or table.frame[name].nunique() <= MAX_CLASSES
    ]


def sample(n: int, most: int, seed: int) -> tuple[Ints, str]:
    """The rows, and a sentence if they are not all."""
    if n <= most:
        return np.arange(n), ""
    rows = np.sort(np.random.default_rng([seed, SAMPLE_STREAM]).choice(n, most, replace=False))
    return rows, f"This is from a random sample of {most:,} of the {n:,} rows."
