"""JSON records, as a grid: a list of objects, one object a line, or such a list under a key."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algos import BadInput
from stepmine.data.grid import MAX_ROWS, Cells, Grid, check_size
from stepmine.data.notes import Offer
from stepmine.data.numbers import looks_numeric, matches
from stepmine.data.options import Options
from stepmine.data.sheets import chosen_sheet, name_sheet
from stepmine.data.table import quoted

MAX_PARTS = 2 * MAX_ROWS  # counted before parsing, which takes many times the file's size in memory
DAY = 86_400_000  # milliseconds
TIME_NAME = r"(?i)(^|[_ .])(date|time|datetime|timestamp|modified|at)$|^(date|timestamp)"

Tables = dict[str, Callable[[], list[Any]]]  # each way to read a document, the likeliest first


def is_json(text: str) -> bool:
    return re.match(r'\s*(//.*\n\s*)?(\[\s*[{\[\]]|\{\s*["}])', text) is not None


def read_records(text: str, options: Options) -> Grid:
    if text.count("{") + text.count("[") > MAX_PARTS:
        raise BadInput(f"The JSON has more than the limit of {MAX_PARTS:,} records and lists.")
    try:
        found = list(documents(text))
        tables = tables_in(found if len(found) > 1 else found[0])
        names = list(tables)
        name = chosen_sheet(options.sheet, names) if options.sheet and names[1:] else names[0]
        grid = as_grid(tables[name]())
    except json.JSONDecodeError as error:
        cause = re.sub(r"( starting)? at$", "", error.msg)
        raise BadInput(f"The JSON is broken on line {error.lineno}: {cause}.") from None
    except RecursionError:
        raise BadInput("The JSON is nested too deeply to be a table.") from None
    if len(names) > 1:
        name_sheet(grid, name, names, "Read the JSON's table {name}, one of {count}.")
    if options.cells == "mend":
        spell_dates(grid)
    return grid


def as_grid(records: list[Any]) -> Grid:
    check_size(len(records), 1)
    if records and all(isinstance(record, list) for record in records):
        return Grid.of([[cell(value) for value in record] for record in records])
    if not records or not all(isinstance(record, dict) for record in records):
        raise BadInput('The JSON holds no list of records such as [{"x": 1}, {"x": 2}].')
    rows = [dict(flattened(record)) for record in records]
    names = list(dict.fromkeys(name for row in rows for name in row))
    check_size(len(rows), len(names))
    grid = Grid.of([[row.get(name, "") for name in names] for row in rows])
    grid.names = names
    return grid


def documents(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
    visible, at = re.compile(r"\S"), 0
    while start := visible.search(text, at):
        value, at = decoder.raw_decode(text, start.start())
        yield value


def tables_in(document: Any) -> Tables:
    if isinstance(document, list):
        return {"": lambda: document}
    match document:  # pandas' split form
        case {"columns": list(names), "data": list(rows)} if all(
            isinstance(row, list) and len(row) == len(names) for row in rows
        ):
            if len(set(map(cell, names))) < len(names):
                return {"": lambda: [names, *rows]}
            records = [dict(zip(map(cell, names), row, strict=True)) for row in rows]
            return {"": lambda: with_names(document.get("index"), records)}
    if document and all(isinstance(inner, dict) and inner for inner in document.values()):
        return keyed_tables(document)
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    keys = [key for key, value in lists.items() if isinstance(value[0], dict)]
    if not keys and len({len(value) for value in lists.values()}) == 1:  # a list per column
        columns = zip(*lists.values(), strict=True)
        return {"": lambda: [dict(zip(lists, row, strict=True)) for row in columns]}
    keys.sort(key=lambda key: -len(lists[key]))
    return {cell(key) or "unnamed": lists[key].copy for key in keys} or {"": list}


def keyed_tables(document: dict[str, dict[str, Any]]) -> Tables:
    """Objects in an object: pandas writes one for each column, most programs one for each row."""
    inner = list(dict.fromkeys(key for values in document.values() for key in values))

    def by_column() -> list[Any]:
        check_size(len(inner), len(document))
        rows = [{name: column.get(row) for name, column in document.items()} for row in inner]
        return with_names(inner, rows)

    def by_row() -> list[Any]:
        return with_names(list(document), list(document.values()))

    nested = [v for v in document.values() if any(isinstance(x, dict | list) for x in v.values())]
    if nested and len(inner) == sum(map(len, document.values())):  # no key is shared: a wrapper
        return tables_in(nested[-1])
    if all(map(str.isdigit, inner)):
        return {"": by_column}
    # A column's values are all numbers or all words, and most tables are longer than wide.
    across = any(is_mixed(values.values()) for values in document.values())
    down = any(is_mixed(values.get(key) for values in document.values()) for key in inner[:50])
    ways: Tables = {"an object per column": by_column, "an object per row": by_row}
    rows_outside = across if across != down else len(document) > len(inner)
    return dict(reversed(ways.items())) if rows_outside else ways


def is_mixed(values: Iterable[Any]) -> bool:
    known = (cell(value) for value in islice(values, 50) if value is not None)
    return len(set(map(looks_numeric, known))) > 1


def with_names(index: Any, rows: list[Any]) -> list[Any]:
    """The rows, led by their names or dates unless those only number them."""
    if not isinstance(index, list) or len(index) != len(rows):
        return rows
    if all(re.fullmatch(r"\d{1,9}", cell(name)) for name in index):
        return rows
    return [{"": name} | row for name, row in zip(index, rows, strict=True)]


def spell_dates(grid: Grid) -> None:
    """pandas writes a date as the milliseconds since 1970."""
    for c, name in enumerate(grid.names or ()):
        if (dates := as_dates(grid.columns[c], name)) is not None:
            row = int(grid.has_text(c).argmax())
            said = (
                f"{quoted([name or 'column_1'])} is read as dates: {grid.columns[c][row]} "
                f"milliseconds since 1970 is {dates[row]}."
            )
            grid.notes.append(Offer(said, "Read as numbers", {"data.cells": "keep"}))
            grid.rewrite(c, dates)
            grid.kinds[c] = "date"


def as_dates(cells: Cells, name: str) -> Cells | None:
    if not all(matches(part, r"^(-?\d{1,13})?$").all() for part in (cells[:20], cells)):
        return None
    stamps = pc.if_else(pc.equal(cells, ""), None, cells).cast(pa.int64())
    known = stamps.drop_null().to_numpy()
    if not len(known) or np.abs(known).max() < 1e11:
        return None
    midnights = not (known % DAY).any()
    # Sums of money are as large, but rounder or less round, and seldom all so close together.
    seconds = not (known % 1000).any() and ((known % 10**6).any() or not (known % 60_000).any())
    recent = known.min() > 0.6e12 and known.max() < 2.5e12  # from 1989 to 2049
    if not (midnights or (recent and (seconds or re.search(TIME_NAME, name)))):
        return None
    times = stamps.cast(pa.timestamp("ms"))
    spelt = (times.cast(pa.date32()) if midnights else times).cast(pa.string())
    return pc.replace_substring_regex(spelt, r"\.000$", "").fill_null("")


def flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key.encode(errors="replace").decode(), cell(value)


def cell(value: Any) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can spell half a character
    return "" if value is None else json.dumps(value)
