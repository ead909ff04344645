"""What new cells mean, judged by what such cells meant in the table that a model learnt from."""

from collections.abc import Sequence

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
from stepmine.data.table import UNTICKED, Table, categorical, counted, quoted

TRUTHS = dict.fromkeys(("yes", "y", "true", "t", "1"), 1.0)
TRUTHS |= dict.fromkeys(("no", "n", "false", "f", "0"), 0.0)
SAMPLE = 2000  # of the first table's cells, to see how it writes numbers


def typed_like(
    new: Table, first: Table, columns: Sequence[str], options: Options, notes: list[str]
) -> pd.DataFrame:
    """These columns of `new`, with the names, kinds and spellings that they have in `first`."""
    names = dict(zip(columns, matching(columns, list(new.kinds)), strict=True))
    spelt = {c: Spellings(new.text(names[c])) for c in columns if first.kinds[c] == "number"}
    marks = {column: mark_of(first, column) for column in spelt}
    shown = {mark for one in spelt.values() for mark, count in one.evidence().items() if count}
    foreign = shown - set(marks.values())  # the file comes from a place with the other mark
    typed: dict[str, Floats | pd.Categorical] = {}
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
    return words.str.lower().map(TRUTHS).to_numpy(float)


def categories(cells: Cells, first: Table, column: str, options: Options) -> "pd.Categorical[str]":
    """The first table's categories. Any other value stays as it is written."""
    old, written = categorical(first.frame[column]), first.text(column).dictionary_encode()
    levels = list(old.categories)
    codes = np.empty(len(written.dictionary), np.intp)
    codes[written.indices.to_numpy()] = old.codes
    meanings = [levels[code] if code >= 0 else None for code in codes.tolist()]
    seen = dict(zip(levels, levels, strict=True))
    seen |= zip(written.dictionary.to_pylist(), meanings, strict=True)
    # Where blanks became "not ticked" or "missing", any gap does.
    kept = (seen[text] for text in written.dictionary.filter(blank(written.dictionary, options)).to_pylist())
    gap = next((level for level in kept if level in (UNTICKED, "missing")), None)

    encoded = cells.dictionary_encode()
    texts = encoded.dictionary.to_pylist()
    found: dict[str, str | None] = {text: seen[text] for text in texts if text in seen}
    gaps = encoded.dictionary.filter(blank(encoded.dictionary, options)).to_pylist()
    found = dict.fromkeys(gaps, gap) | found
    if others := [text for text in texts if text not in found]:
        found |= respelt(others, seen, options.case == "merge")
    words = pd.Categorical([found.get(text, text) for text in texts])
    return words[encoded.indices.to_numpy()]


def respelt(texts: list[str], seen: dict[str, str | None], fold: bool) -> dict[str, str | None]:
    """Those of the texts that are a known one in another case, as a number, or as yes or no."""

    def keys(words: list[str]) -> list[list[object]]:
        index = pd.Index(words, dtype="str")
        spelt = Spellings(pa.array(words, pa.string()))
        value = np.where(np.isnan(point := spelt.values("point")), spelt.values("comma"), point)
        return [list(folded(index) if fold else index), value.tolist(), truths(index.to_series()).tolist()]

    levels = {level for level in seen.values() if level is not None}
    answers = {text.lower() for text, level in seen.items() if level not in (None, UNTICKED, "missing")}
    found: dict[str, str | None] = {}
    ways = list(zip(keys(list(seen)), keys(texts), strict=True))
    for old, new in ways if answers <= TRUTHS.keys() else ways[:2]:
        meanings: dict[object, set[str | None]] = {}
        for key, level in zip(old, seen.values(), strict=True):
            meanings.setdefault(key, set()).add(level)
        if UNTICKED in levels and old is ways[2][0]:
            meanings[0.0] = {UNTICKED}
        for text, key in zip(texts, new, strict=True):
            if len(meant := meanings.get(key, set())) == 1:  # NaN equals nothing
                found.setdefault(text, *meant)
    return found
