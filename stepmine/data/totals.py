"""Rows that sum up other rows: totals, subtotals, and the means and spreads that close a table."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow.compute as pc

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import LARGEST
from stepmine.data.grid import Cells, Grid
from stepmine.data.numbers import SAMPLE, matches
from stepmine.data.table import Table

SUM = r"(?:grand |sub-?)?tota(?:ls?|le|al)|sum(?:me|a)?|(?:ins)?gesamt|итого|[合总小][计計]"
MEAN = r"mean|average|avg\.?"
SPREAD = r"sd|st\.? ?d(?:ev)?|standard deviation"
NAMES_A_SUM = rf"(?i)(?:^|[\s(:_-])(?:{SUM})(?:$|[\s):_-])|^(?:over)?all(?: \pL+)?$"
STATISTICS: dict[str, Callable[[Floats], Any]] = {
    MEAN: np.mean,
    "median": np.median,
    r"min(?:imum)?": np.min,
    r"max(?:imum)?": np.max,
    SPREAD: lambda values: np.std(values, ddof=1),
    r"var(?:iance)?": lambda values: np.var(values, ddof=1),
    "count|n": len,
    SUM: np.sum,
}
LABELS = 3  # how many of the first columns of text may hold a row's label
MEASURES = 30  # how many of the first columns of numbers are added up
# Published totals are rounded apart from their terms. Of many terms, a near sum is no chance.
MANY, ROUNDING, MANY_ROUNDINGS = 5, 0.002, 0.03
LEVELS = 3  # of subtotals within subtotals


def summary_rows(grid: Grid, table: Table) -> Mask:
    """A label alone is not enough, as Total may be a category; nor is a sum of a few rows."""
    found = np.zeros(len(table), bool)
    if not table.numbers or len(table) < 3:
        return found
    V = np.array(list(table.numbers.values())[:MEASURES]).T  # (n, d), a column at a time in memory
    if max(np.fmax.reduce(V, axis=None), -np.fmin.reduce(V, axis=None)) >= LARGEST:
        return found  # their sums could overflow
    words = [c for c, kind in enumerate(table.kinds.values()) if kind != "number"]
    if 0 not in words and np.isnan(V[:, 0]).any():  # "Total" under the years
        words.insert(0, 0)
    labels = [grid.columns[c] for c in words[:LABELS]]
    if labels:
        opening = closing_statistics(V[::-1], labels[0][::-1])[::-1]
        found = closing_statistics(V, labels[0]) | opening

    named = np.zeros(len(V), bool)
    for cells in labels:
        named |= names_a_sum(cells)
    blanks = [pc.binary_length(cells).to_numpy() == 0 for cells in labels]
    for marked in filter(np.any, (named, *(blank for blank in blanks if blank.sum() > 1))):
        rows = np.flatnonzero(~found)
        at = rows[marked[rows]]
        if 0 < len(at) <= len(rows) / 2:
            sums = subtotals(V[rows], marked[rows])[marked[rows]]
            # Where the same label also stands on rows that are no sums, these are chance.
            same = codes(labels[0].take(at)) if marked is named else np.zeros_like(at)
            found[at] = sums & (np.bincount(same, sums) >= 0.8 * np.bincount(same))[same]
    # A total may count more rows than are listed.
    if (named & ~found).sum() == 1 and len(rest := V[~found & ~named]) >= MANY:
        sizes = np.nansum(np.abs(rest), axis=0)
        found |= named & (2 * (sizes < V).sum(axis=1) > V.shape[1])
    rest = np.where(found[:, None], np.nan, V) if found.any() else V
    return found | grand_total(rest, named, blanks[0] if blanks else named)


def codes(cells: Cells) -> Ints:
    found: Ints = cells.dictionary_encode().indices.to_numpy()
    return found


def names_a_sum(cells: Cells) -> Mask:
    if len(cells[:SAMPLE].unique()) > SAMPLE / 2:
        return matches(cells, NAMES_A_SUM)
    encoded = cells.dictionary_encode()
    found: Mask = matches(encoded.dictionary, NAMES_A_SUM)[encoded.indices.to_numpy()]
    return found


def closing_statistics(V: Floats, labels: Cells) -> Mask:
    """The last rows, if each is named after a statistic and holds it for every column."""
    asked = []
    for label in reversed(labels[max(len(V) - len(STATISTICS), 2) :].to_pylist()):
        names = [name for name in STATISTICS if re.fullmatch(f"(?:{name}):?", label, re.I)]
        if not names:
            break
        asked.append(STATISTICS[names[0]])
    end = len(V) - len(asked)
    if len(asked) < 2 and asked != [np.mean]:  # alone, Max is a name and SD a state
        return np.zeros(len(V), bool)
    # Among categories such as good, average and poor, only the very value will do.
    slack = 0.2 if len(labels[:end].unique()) == end else 0.02
    agree = [
        abs(value - statistic(known))
        <= (ROUNDING * abs(value) if statistic in (len, np.min, np.max) else slack * known.std())
        for statistic, row in zip(reversed(asked), V[end:], strict=True)
        for value, column in zip(row, V[:end].T, strict=True)
        if not np.isnan(value) and len(known := column[~np.isnan(column)]) > 1
    ]
    return (np.arange(len(V)) >= end) & (sum(agree) > 0.7 * len(agree))


def subtotals(V: Floats, marked: Mask) -> Mask:
    """Which `marked` rows are sums. A table has them all under their terms, or all over them."""
    return max(sums_under(V, marked), sums_under(V[::-1], marked[::-1])[::-1], key=np.sum)


def sums_under(V: Floats, marked: Mask) -> Mask:
    """Which `marked` rows add up the rows since the last of their level, or the whole table."""
    terms = np.where(marked[:, None], 0, np.nan_to_num(V))
    sums = np.vstack([np.zeros(V.shape[1]), terms.cumsum(axis=0)])  # of the rows before each
    counts = np.r_[0, np.cumsum(~marked)]
    found = np.zeros(len(V), bool)
    signed = (terms < 0).any(axis=0)  # their sum is no larger than a term, so may be near by chance
    for level in range(LEVELS + 1):
        if not len(at := np.flatnonzero(marked & ~found)):
            break
        start, stop = np.r_[0, at[:-1]], at
        if level == LEVELS:
            start, stop = np.zeros_like(at), np.full_like(at, len(V))
        size = counts[stop] - counts[start]
        slack = np.where((size < MANY)[:, None] | signed, ROUNDING, MANY_ROUNDINGS)
        agree = np.abs(V[at] - (sums[stop] - sums[start])) < slack * np.abs(V[at])
        # A rate or a year beside the counts is not added up.
        adds_up = 2 * agree.sum(axis=1) >= (np.nan_to_num(V[at]) != 0).sum(axis=1).clip(1)
        found[at] = adds_up & (size >= (1 if (adds_up & (size > 1)).any() else 2))
    return found


def grand_total(V: Floats, named: Mask, unnamed: Mask) -> Mask:
    """The row that is the sum of all others in most columns. Among few rows, as in 1, 2, 3, 4, 10,
    that may be chance, so it must then be `named` a sum, or be `unnamed`."""
    found = np.zeros(len(V), bool)
    largest, total = np.fmax.reduce(V), V.sum(axis=0, where=~np.isnan(V))
    halves = (largest > 0) & (np.fmin.reduce(V) >= 0) & np.isclose(2 * largest, total, 5e-7, 0)
    if halves.any():
        agree = V[:, halves] == largest[halves]
        row = agree.sum(axis=1).argmax()
        columns, terms = agree[row].sum(), (V[:, halves] > 0).sum(axis=0).max() - 1
        found[row] = (
            (named[row] or 2 * columns > (~np.isnan(V[row])).sum())
            and terms >= (3 if named[row] or unnamed[row] else 10)
            and (row in (0, len(V) - 1) or columns > 1)
        )
    return found
