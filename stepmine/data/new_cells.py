"""What new cells mean, judged by what such cells meant in the table that a model learnt from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algos import BadInput
from algos.core.arrays import Floats, Mask
from stepmine.data.dates import elapsed
from stepmine.data.flags import FLAGGED
from stepmine.data.gap_codes import gap_codes
from stepmine.data.grid import Cells
from stepmine.data.kinds import FAILED, GAPS, NUMERIC_GAPS, among, as_text, folded, listed_numbers
from stepmine.data.numbers import STYLES, Spellings, matches
from stepmine.data.options import Options
from stepmine.data.second_file import matching
from stepmine.data.table import TEXT, UNTICKED, Table, categorical, counted, quoted

TRUTHS = dict.fromkeys(("yes", "y", "true", "t", "1"), 1.0)
TRUTHS |= dict.fromkeys(("no", "n", "false", "f", "0"), 0.0)
KEPT_GAPS = (UNTICKED, "missing")  # the categories that gaps can become
SAMPLE = 2000  # of the first table's cells, to see how it writes numbers

Meanings = dict[str, str | None]  # each spelling's category, or None for a gap


def typed_like(
    new: Table, first: Table, columns: Sequence[str], options: Options, notes: list[str]
) -> pd.DataFrame:
    """These columns of `new`, with the names, kinds and spellings that they have in `first`."""
    names = dict(zip(columns, matching(columns, list(new.kinds)), strict=True))
    spelt = {c: Spellings(new.text(names[c])) for c in columns if first.kinds[c] == "number"}
    marks = {column: mark_of(first, column) for column in spelt}
    shown = {mark for one in spelt.values() for mark, count in one.evidence().items() if count}
    foreign = shown - set(marks.values())  # the file comes from a place with the other mark
    typed: dict[str, Floats | pd.Categorical[str]] = {}
    for column, name in names.items():
        if column not in spelt:
            typed[column] = categories(new.text(name), first, column, options)
        elif (usual := marks[column]) is None:
            typed[column] = times(new.text(name), first, column, options, notes)
        else:
            mark = next(iter(foreign)) if len(foreign) == 1 == len(shown) else usual
            typed[column] = numbers(spelt[column], mark, first, column, usual, options, notes)
    return pd.DataFrame(typed, copy=False)


def mark_of(first: Table, column: str) -> str | None:
    """The decimal mark that gives a column's numbers, or None if they were counted from dates."""
    values = first.numbers[column]
    known = np.flatnonzero(~np.isnan(values))
    rows = known[:: 1 + len(known) // SAMPLE]
    spelt = Spellings(first.text(column).take(rows))
    for mark in sorted(STYLES, key=lambda mark: mark != first.guesses.get("decimal", "point")):
        if np.array_equal(np.nan_to_num(spelt.values(mark)), values[rows]):  # a blank tick is 0
            return mark
    return None


def blank(cells: Cells, options: Options) -> Mask:
    meant = {value.lower() for value in options.present}
    return among(cells, [*set(GAPS) - meant, *map(str.lower, options.missing)])


def numbers(
    spelt: Spellings,
    mark: str,
    first: Table,
    column: str,
    usual: str,
    options: Options,
    notes: list[str],
) -> Floats:
    """`usual` is the first table's mark; `mark` is for new cells that do not show their own."""
    cells, old, written = spelt.cells, first.numbers[column], first.text(column)
    if options.cells == "mend" and matches(cells, FLAGGED).any():
        spelt = Spellings(cells := pc.replace_substring_regex(cells, FLAGGED, r"\1"))
    evidence = spelt.evidence()
    values = spelt.values(max(STYLES, key=lambda style: (evidence[style], style == mark)))
    values = np.where(np.isfinite(values), values, np.nan)
    unit = spelt.unit and Spellings(written.filter(~np.isnan(old))[:SAMPLE]).unit
    if unit and unit != spelt.unit:
        raise BadInput(f"{quoted([column])} was in {unit}, but the new rows have {spelt.unit}.")

    if not np.nan_to_num(old * (old - 1)).any():  # a column of 0 and 1
        values = np.where(np.isnan(values), truths(as_text(cells)), values)
        if (blank(written, options) & (old == 0)).any():  # a tick box
            values = np.nan_to_num(values)
    note_unread(cells, values, first, column, options, notes)

    refused = written.filter(np.isnan(old)).unique()
    codes = Spellings(refused).values(usual) if len(refused) else np.empty(0)
    codes = np.append(codes[np.isfinite(codes)], listed_numbers(options.missing))
    # A code that only the new rows use must stand out among all the rows.
    if ((values < np.nanmin(old)) | (values > np.nanmax(old))).any():
        found = gap_codes({column: np.append(old, values)}, listed_numbers(options.present))
        if more := [code for code in found.get(column, ()) if code not in old]:
            codes = np.append(codes, more)
            notes.append(
                f"Far from the other values, so read as gaps: {quoted(f'{c:g}' for c in more)} "
                f"in {quoted([column])}."
            )
    return np.where(np.isin(values, codes), np.nan, values)


def times(cells: Cells, first: Table, column: str, options: Options, notes: list[str]) -> Floats:
    """Counted from the first table's earliest date, in its unit."""
    written = first.text(column)
    time = elapsed(as_text(written).mask(blank(written, options)))
    assert time is not None
    values = time.clock.read(as_text(cells).mask(blank(cells, options)))
    note_unread(cells, values, first, column, options, notes)
    return values


def note_unread(
    cells: Cells, values: Floats, first: Table, column: str, options: Options, notes: list[str]
) -> None:
    """A slip is a gap, as it is in the first table. A column of slips is another column."""
    rest = cells.filter(np.isnan(values))
    strays = rest.filter(~blank(rest, options) & ~among(rest, NUMERIC_GAPS))
    if not len(strays):
        return
    familiar = np.asarray(pc.is_in(strays, first.text(column))) | matches(strays, FAILED)
    if (~familiar).sum() > len(cells) - len(rest):
        example = quoted([strays[int(familiar.argmin())]])
        raise BadInput(f"The new rows' {quoted([column])} cannot be read: it holds {example}.")
    notes.append(
        f"{quoted([column])} has {counted(len(strays), 'cell')} without a usable value, read as "
        f"missing, such as {quoted([strays[0]])}."
    )


def truths(words: "pd.Series[str]") -> Floats:
    """1 for any spelling of yes, 0 for no, and NaN for other words."""
    return np.asarray(words.str.lower().map(TRUTHS), np.float64)


def categories(cells: Cells, first: Table, column: str, options: Options) -> "pd.Categorical[str]":
    """The first table's categories. Any other value stays as it is written."""

    def blanks(texts: Cells) -> list[str]:
        return list(texts.filter(blank(texts, options)).to_pylist())

    old, written = categorical(first.frame[column]), first.text(column).dictionary_encode()
    codes = np.empty(len(written.dictionary), np.intp)
    codes[written.indices.to_numpy()] = old.codes
    levels = [*old.categories, None]  # a gap's code is -1
    seen: Meanings = {level: level for level in old.categories}
    seen |= zip(written.dictionary.to_pylist(), (levels[code] for code in codes), strict=True)
    gap = next((seen[text] for text in blanks(written.dictionary) if seen[text] in KEPT_GAPS), None)

    new = cells.dictionary_encode()
    texts, found = new.dictionary.to_pylist(), dict.fromkeys(blanks(new.dictionary), gap) | seen
    if others := [text for text in texts if text not in found]:
        found |= respelt(others, seen, options.case == "merge")
    named = pd.Categorical([found.get(text, text) for text in texts])
    taken: pd.Categorical[str] = named[new.indices.to_numpy()]
    return taken


def respelt(texts: list[str], seen: Meanings, any_case: bool) -> Meanings:
    """Those of the texts that are a known one in another case, as a number, or as yes or no."""
    ways = [as_folded] * any_case + [as_numbers]
    if all(text.lower() in TRUTHS for text in seen if seen[text] not in (None, *KEPT_GAPS)):
        ways.append(as_truths)
    found: Meanings = {}
    for way in ways:
        meanings: dict[object, set[str | None]] = {}
        if way is as_truths and UNTICKED in seen:
            meanings[0.0] = {UNTICKED}
        for key, level in zip(way(list(seen)), seen.values(), strict=True):
            meanings.setdefault(key, set()).add(level)
        for text, key in zip(texts, way(texts), strict=True):
            if len(meant := meanings.get(key, ())) == 1:  # NaN is like nothing
                found.setdefault(text, *meant)
    return found


def as_folded(texts: list[str]) -> list[Any]:
    return list(folded(pd.Index(texts, dtype=TEXT)))


def as_numbers(texts: list[str]) -> list[Any]:
    point, comma = map(Spellings(pa.array(texts, pa.string())).values, STYLES)
    return list(np.where(np.isnan(point), comma, point))


def as_truths(texts: list[str]) -> list[Any]:
    return list(truths(pd.Series(texts, dtype=TEXT)))
