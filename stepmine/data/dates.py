"""Dates as numbers: how long after the earliest each one is."""

import warnings
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from algos import BadInput
from algos.core.arrays import Floats
from stepmine.data.table import Table, quoted

# What pandas does not guess: years of two digits, months without days, and times alone.
SHORT_FORMS = (
    *(f"%{a}{mark}%{b}{mark}%y" for mark in "/.-" for a, b in ("md", "dm")),
    *("%b-%y", "%b %y", "%d-%b-%y", "%d %b %y", "%m/%Y", "%H:%M", "%H:%M:%S", "%I:%M %p"),
    *("%Y年%m月", "%Y年%m月%d日"),
)


class Clock(NamedTuple):
    form: str  # in which the dates are written
    first: pd.Timestamp
    unit: str

    def since(self, when: pd.DatetimeIndex) -> Floats:
        first = self.first
        if self.unit in ("days", "hours"):
            return np.asarray((when - first) / pd.Timedelta(f"1 {self.unit}"), float)
        months = np.asarray(12 * (when.year - first.year) + when.month - first.month, float)
        return months / 12 if self.unit == "years" else months

    def read(self, cells: "pd.Series[str]") -> Floats:
        """Other dates. They are taken to be in the same form, unless another reads more."""
        index, spelt = pd.factorize(cells)
        if not len(spelt):
            return np.full(len(cells), np.nan)
        each = (in_form(spelt, form) for form in (self.form, best_form(spelt)))
        when = min(each, key=lambda dates: np.count_nonzero(dates.isna()))
        return np.where(index < 0, np.nan, self.since(when)[index])


class Elapsed(NamedTuple):
    values: Floats  # NaN where a cell is not a date
    clock: Clock
    since: str  # the earliest date, as it was written

    def note(self, name: str) -> str:
        return f"{quoted([name])} is read as {self.clock.unit} since {self.since}."


def with_times(table: Table, names: list[str]) -> Table:
    """The table with the dates among these columns as numbers."""
    for name in (name for name in names if table.kinds[name] == "date"):
        if time := elapsed(table.frame[name]):
            table = table.rewritten({name: time.values}, time.note(name))
        else:  # such as years, in a column called date
            plain = pd.to_numeric(table.frame[name], errors="coerce").astype(float)
            if plain.count() <= table.frame[name].count() / 2:
                raise BadInput(
                    f"Cannot read the dates in {quoted([name])}: write them as 2023-01-31."
                )
            table = table.rewritten({name: plain})
        table = replace(table, kinds=table.kinds | {name: "number"})
    return table


def elapsed(cells: "pd.Series[str]") -> Elapsed | None:
    """In the largest of years, months, days and hours that the dates differ by."""
    index, spelt = pd.factorize(cells)
    numbers = pd.to_numeric(pd.Series(spelt[:200]), errors="coerce")
    if (numbers < 10**7).any() or (numbers >= 10**8).any():  # of plain numbers, only 20230131
        return None
    if not len(spelt) or np.mean((when := in_form(spelt, form := best_form(spelt))).isna()) > 0.2:
        return None
    known = when.dropna()
    first, unit = known.min(), "days"
    if (known != known.normalize()).any():
        unit = "hours" if known.max() - first < pd.Timedelta(days=7) else "days"
    elif (known.day == first.day).all() or known.is_month_end.all():
        unit = "years" if (known.month == first.month).all() else "months"
    values = (clock := Clock(form, first, unit)).since(when)
    return Elapsed(
        np.where(index < 0, np.nan, values[index]), clock, spelt[int(np.nanargmin(values))]
    )


def in_form(cells: "pd.Index[str]", form: str) -> pd.DatetimeIndex:
    return pd.to_datetime(cells, format=form, errors="coerce", utc=True)


def best_form(spelt: "pd.Index[str]") -> str:
    """The form that reads most cells; of day first and month first, the one that is in order."""
    sample = spelt[np.unique(np.linspace(0, len(spelt) - 1, 200).astype(int))]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # "dayfirst" is only a preference
        orders = (True, False) if "." in sample[0][:3] else (False, True)
        guesses = [guess_datetime_format(x, dayfirst=day) for x in sample[:3] for day in orders]

    def fit(form: str) -> tuple[int, bool]:
        known = in_form(sample, form).dropna()
        return len(known), known.is_monotonic_increasing or known.is_monotonic_decreasing

    forms = ["ISO8601", *(form for form in guesses if form and not form.startswith("%Y-%d"))]
    return max(dict.fromkeys([*forms, *SHORT_FORMS]), key=fit)
