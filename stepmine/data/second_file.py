"""Finding the rows of a second file, which has the columns of a first."""

import contextlib
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from algos import BadInput
from stepmine.data.charsets import likely_encodings
from stepmine.data.files import File
from stepmine.data.formats import as_grid
from stepmine.data.grid import Cells, Grid, check_bytes, check_size
from stepmine.data.header import LOOK, find_table
from stepmine.data.numbers import Spellings, decimal_marks, looks_numeric
from stepmine.data.options import Options
from stepmine.data.table import Table, plain, quoted

UNICODE = ("ascii", "utf")


def read_second(file: File, first: Table, columns: Sequence[str], options: Options) -> Table:
    """A table of text that has these columns. The `options` are those of the first file.

    Its cells are not typed: a few rows are poor evidence, and the first file says what they mean.
    """
    check_bytes(len(file.data))
    fault = None
    for way in ways_to_read(file, first, options):
        try:
            table = as_text_table(with_names(file, first, columns, way))
            matching(columns, list(table.kinds))
        except BadInput as problem:
            fault = fault or problem
        else:
            return table
    raise BadInput(f"{quoted([file.name])} cannot be predicted. {fault}")


def matching(columns: Sequence[str], names: Sequence[str]) -> list[str]:
    """The one of `names` that stands for each column, whatever the order and letter case."""
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(plain(name), []).append(name)
    for column in columns:  # of two columns called x and X, neither stands for the other
        if column in (namesakes := alike.get(plain(column), [])):
            namesakes.remove(column)
    found = [[column] if column in names else alike.get(plain(column), []) for column in columns]
    if lacking := [column for column, one in zip(columns, found, strict=True) if len(one) != 1]:
        raise BadInput(
            f"The model needs {quoted(lacking, 8)}, but the new rows have only {quoted(names, 8)}."
        )
    return [one[0] for one in found]


def ways_to_read(file: File, first: Table, options: Options) -> Iterator[Options]:
    """By its own looks, then laid out as the first file was."""
    own = Options(totals=options.totals, cells=options.cells, layout="rows")
    encoding = first.guesses.get("encoding", "utf-8")
    if not encoding.startswith(UNICODE):  # a few accents do not tell one code page from another
        likely = likely_encodings(file.data)
        own = (
            own._replace(encoding=encoding) if likely and not likely[0].startswith(UNICODE) else own
        )
    yield own
    alike = own._replace(
        separator=first.guesses.get("separator", "auto"),
        header="none" if first.guesses.get("header") == "none" else "auto",
    )
    yield alike
    if first.sheets:
        yield alike._replace(sheet=first.guesses["sheet"])


def with_names(file: File, first: Table, columns: Sequence[str], options: Options) -> Grid:
    grid = as_grid(file.data, options)
    if grid.names is None and (line := header_line(grid, first, columns)):
        options = options._replace(header=str(line))
    find_table(grid, options)
    check_size(len(grid.lines), len(grid.columns))
    return grid


def header_line(grid: Grid, first: Table, columns: Sequence[str]) -> int | None:
    """The line that names the columns, if a case comes next and not, say, a row of units."""

    def is_known(column: str, cell: str) -> bool:
        return not cell or looks_numeric(cell) or cell in first.text(column).unique().to_pylist()

    top = [[c.strip() for c in row] for row in grid.rows(np.arange(min(LOOK, len(grid.lines))))]
    for line, names, below in zip(grid.lines.tolist(), top, top[1:], strict=False):
        with contextlib.suppress(BadInput):
            cells = [below[names.index(name)] for name in matching(columns, names)]
            known = sum(map(is_known, columns, cells))
            return int(line) if any(cells) and 2 * known >= len(cells) else None
    return None


def as_text_table(grid: Grid) -> Table:
    names = grid.names or []
    with contextlib.suppress(BadInput):  # only for writing the result as this file is written
        heads = [Spellings(pa.concat_arrays([cells[:LOOK]])) for cells in grid.columns]
        marks = decimal_marks(heads, names, grid.guesses.get("separator", "comma"))
        grid.guesses["decimal"] = "comma" if "comma" in marks else "point"
    written: dict[str, Cells] = {
        name: pd.arrays.ArrowExtensionArray(grid.written.get(c, grid.columns[c]))
        for c, name in enumerate(names)
    }
    cells = pd.DataFrame(written, copy=False)
    return Table(
        cells,
        dict.fromkeys(names, "text"),
        cells,
        notes=tuple(map(str, grid.notes)),  # without their buttons, which act on the first file
        guesses=grid.guesses,
        lines=grid.lines,
        mended={names[c]: grid.columns[c] for c in grid.written},
    )
