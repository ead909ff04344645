"""What a table of cases shows only as a whole: tick boxes, missing-value codes, ids, postcodes."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from algos.core.params import spell
from stepmine.data import identifiers
from stepmine.data.gap_codes import gap_codes
from stepmine.data.grid import Grid
from stepmine.data.kinds import ID_NAME, MAX_LEVELS, listed_numbers
from stepmine.data.notes import Offer
from stepmine.data.options import Options, adding, retyping
from stepmine.data.table import TEXT, UNTICKED, Table, categorical, quoted

REGIONS = {"EMEA", "APAC", "LATAM"}


def recognised(table: Table, grid: Grid, options: Options) -> Table:
    """A matrix or a list of triplets is left alone: every number there is meant."""
    if table.layout != "rows":
        return table
    names = list(table.kinds)
    declared = {names[c] for c, kind in grid.kinds.items() if kind == "category"}
    measured = {names[c] for c, kind in grid.kinds.items() if kind == "number"}
    told = {table.find(name) for name, _ in options.kinds}
    table = with_na_as_a_code(table, declared, options)
    table = without_gap_codes(table, options)
    if options.ticks == "auto":
        table = with_ticks(table, measured, options)
    return with_identifiers(table, declared | told | {table.target or ""}, options)


def with_na_as_a_code(table: Table, declared: set[str], options: Options) -> Table:
    """Among EU and APAC, NA is North America, unless the file writes other gaps that way."""

    def says_na(name: str) -> "pd.Series[bool]":
        return (table.cells[name] == "NA").astype(bool) & table.frame[name].isna()

    def holds_codes(name: str) -> bool:
        levels = table.frame[name].cat.categories
        coded = len(levels) > 1 and all(re.fullmatch("[A-Z]{2,5}", level) for level in levels)
        return coded and any(x in REGIONS or (len(x) == 2 and x != "NO") for x in levels)

    if "na" in map(str.lower, options.missing):
        return table
    coded = [n for n in table.of_kind("category") if n not in declared and holds_codes(n)]
    coded = [name for name in coded if says_na(name).any()]
    if not coded or any(says_na(name).any() for name in table.kinds if name not in coded):
        return table
    columns = {n: categorical(table.frame[n].astype(TEXT).mask(says_na(n), "NA")) for n in coded}
    text = f"In {quoted(coded)}, “NA” is read as a code like the others."
    return table.rewritten(columns, Offer(text, "Read as gaps", adding(options, "missing", ["NA"])))


def without_gap_codes(table: Table, options: Options) -> Table:
    found = gap_codes(table.numbers, listed_numbers(options.present))
    if not found:
        return table
    columns = {
        name: np.where(np.isin(table.numbers[name], codes), np.nan, table.numbers[name])
        for name, codes in found.items()
    }
    spelt = [spell(code) for code in sorted(set().union(*found.values()))]
    text = f"Far from the other values, so read as gaps: {quoted(spelt)} in {quoted(found)}."
    return table.rewritten(
        columns, Offer(text, "Keep as numbers", adding(options, "present", spelt))
    )


def with_ticks(table: Table, measured: set[str], options: Options) -> Table:
    """A column of one value and blanks is ticked or not.

    The only number that ticks is 1, and not where the file declares that it is `measured`.
    """
    numbers = {name: v for name, v in table.numbers.items() if name not in measured}
    marks = {name: "1" for name, v in numbers.items() if np.fmin.reduce(v) == 1}
    marks = {name: "1" for name in marks if np.fmax.reduce(table.numbers[name]) == 1}
    for name in table.of_kind("category"):
        if len(levels := table.frame[name].cat.categories) == 1:
            marks[name] = levels[0]
    codes = [code.lower() for code in options.missing]  # the viewer's own gaps stay gaps
    blanks = {name: int(table.frame[name].isna().sum()) for name in marks}
    gappy = [n for n in marks if blanks[n] and not table.cells[n].str.lower().isin(codes).any()]
    # A constant with a stray gap is no tick box, nor is a lone remark, unless there are others.
    clear = [name for name in gappy if max(1, len(table) / 20) < blanks[name] < len(table) - 1]
    usual = {marks[name] for name in clear}
    boxes = [name for name in gappy if len(clear) > 2 or marks[name] in usual]
    if not boxes:
        return table
    columns: dict[str, Any] = {}
    for name in boxes:
        blank = table.frame[name].isna().to_numpy()
        if table.kinds[name] == "number":
            columns[name] = 1.0 - blank
        elif marks[name] != UNTICKED:
            levels = pd.Index([UNTICKED, marks[name]])
            columns[name] = pd.Categorical.from_codes(1 - blank, levels)
    text = f"Read as tick boxes, where a blank means not ticked: {quoted(boxes)}."
    return table.rewritten(columns, Offer(text, "Read blanks as gaps", {"data.ticks": "gaps"}))


def with_identifiers(table: Table, settled: set[str], options: Options) -> Table:
    """That an id is left out is said where the features are chosen."""
    guesses = {
        name: identifier_kind(table, name, leads=c == 0)
        for c, name in enumerate(table.kinds)
        if name not in settled
    }
    kinds = {name: kind for name, kind in guesses.items() if kind}
    if not kinds:
        return table
    columns: dict[str, Any] = {}
    for name, kind in kinds.items():
        written = table.cells[name].astype(TEXT).mask(table.frame[name].isna())
        columns[name] = written if kind == "id" else categorical(table.frame[name])
    notes = []
    if coded := [name for name, kind in kinds.items() if kind == "category"]:
        undo = retyping(options.kinds, dict.fromkeys(coded, "number"))
        notes.append(
            Offer(f"Codes, so read as categories: {quoted(coded)}.", "Read as numbers", undo)
        )
    return replace(table.rewritten(columns, *notes), kinds=table.kinds | kinds)


def identifier_kind(table: Table, name: str, leads: bool) -> str | None:
    """Whether a column names rows ("id") or groups of them by number ("category")."""
    named = re.search(ID_NAME, name) is not None
    if table.kinds[name] == "category":
        levels = table.frame[name].cat.categories
        numbered = leads and all(re.fullmatch(r"[^\W\d]{1,4}[-_]?\d{2,}", x) for x in levels)
        many = len(levels) > MAX_LEVELS or 5 <= len(levels) >= len(table) / identifiers.FEW_ROWS
        if (named or numbered) and many:
            return "id"
        return "category" if len(levels) > 1 and all(map(str.isdigit, levels)) else None
    if table.kinds[name] != "number":
        return None
    values = table.numbers[name]
    if not (leads or named or values[0] >= 100 or np.isnan(values[0])):
        return None
    known = values[~np.isnan(values)]
    if not identifiers.is_whole(known) or known.max() >= 1e20:
        return None
    if identifiers.is_postcode(name, known):
        return "category" if len(np.unique(known)) <= min(MAX_LEVELS, len(known) / 2) else "id"
    if (
        (named and len(known) > 3 and len(np.unique(known)) == len(known))
        or identifiers.is_serial(known, leads, wide=len(table.kinds) > 2)
        or identifiers.is_registration(name, known, leads, table)
    ):
        return "id"
    return None
