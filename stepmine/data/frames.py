"""A DataFrame as a file's bytes and back, so that it is read, cached and saved as any file is.

After the mark comes a line of JSON with the names and what the types settle, then the cells as
text, column by column. The usual readers decide the rest, as they would for the same rows in a CSV.
"""

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algos import BadInput
from stepmine.data.files import File
from stepmine.data.grid import Cells, Grid, check_bytes, check_size
from stepmine.data.kinds import MAX_LEVELS
from stepmine.data.numbers import POINT, THREE_DECIMALS, matches
from stepmine.data.table import KINDS, TEXT

MARK = b"\x93Stepmine frame 1\n"
CELL, COLUMN = "\x1f", b"\x1e"
# pandas reads these as gaps, so one that is still among a frame's words is meant as a word.
MEANT = ["NA", "N/A", "NULL"]


def frame_file(frame: pd.DataFrame) -> File:
    """An index that does more than number the rows leads, as a column of ids."""
    check_size(*frame.shape)
    if frame.empty:
        raise BadInput(f"The data has no {'columns' if len(frame) else 'rows'}.")
    names = [name_of(label) or f"column_{c}" for c, label in enumerate(frame.columns, 1)]
    columns = [column for _, column in frame.items()]
    if named := not pd.api.types.is_integer_dtype(frame.index):
        name = name_of(tuple(frame.index.names)) or "index"
        names.insert(0, f"{name} (index)" if name in names else name)
        columns.insert(0, pd.Series([name_of(label) for label in frame.index]))

    described, parts, size = list[dict[str, Any]](), list[bytes](), 0
    for name, column in zip(names, columns, strict=True):
        cells = written(column)
        described.append({"name": name} | settled(column, cells))
        whole = pa.LargeListArray.from_arrays([0, len(cells)], cells)
        parts.append(pc.binary_join(whole, pa.scalar(CELL, cells.type))[0].as_buffer().to_pybytes())
        check_bytes(size := size + len(parts[-1]), "Written as text, the data")
    if named:
        described[0]["kind"] = "id"
    return File("DataFrame", COLUMN.join([MARK + json.dumps(described).encode(), *parts]))


def name_of(label: object) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return " ".join(str(part) for part in parts if part is not None).strip()


def written(column: "pd.Series[Any]") -> Cells:
    """A number gets the shortest text that reads back as itself, and a gap none."""
    if column.dtype.kind in "fiu":
        cells = pa.array(np.asarray(column, float) if is_odd(column) else column, from_pandas=True)
    else:
        words = pa.array(column.astype(TEXT))
        cells = pc.replace_substring_regex(words, r"[\x1e\x1f]", " ")
    cells = cells.cast(pa.large_string()).fill_null("")
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def is_odd(column: "pd.Series[Any]") -> bool:
    """Whether Arrow has no text for its numbers."""
    return isinstance(column.dtype, pd.SparseDtype) or column.dtype in (np.float16, np.longdouble)


def settled(column: "pd.Series[Any]", cells: Cells) -> dict[str, Any]:
    """What the column's type says that its text does not."""
    if column.dtype.kind in "fiu":
        return {"numbers": True}
    if column.dtype.kind == "M":
        return {"kind": "date"}
    levels = cells.unique()
    levels = levels.filter(pc.not_equal(levels, ""))
    if isinstance(column.dtype, pd.CategoricalDtype):
        return {"kind": "category", "levels": levels.to_pylist()}
    numeric = matches(levels, POINT)
    if len(levels) and numeric.all() and pd.api.types.infer_dtype(column) == "string":
        return {"kind": "category" if len(levels) <= MAX_LEVELS else "text"}
    if numeric.any():
        return {}
    return {"levels": levels.filter(pc.is_in(levels, pa.array(MEANT))).to_pylist()}


def read_frame(data: bytes) -> Grid:
    """A row's line is its place in the frame, counted from 1."""
    head, *parts = data.removeprefix(MARK).split(COLUMN)
    try:
        described = json.loads(head)
        rows = parts[0].count(CELL.encode()) + 1
        check_size(rows, len(parts))
        grid = Grid([], np.arange(1, rows + 1), [])
        for c, (column, part) in enumerate(zip(described, parts, strict=True)):
            cells = pc.split_pattern(pa.array([part]).cast(pa.string()), CELL).values
            if len(cells) != rows or column.get("kind", "id") not in KINDS:
                raise ValueError
            grid.columns.append(cells)
            if "kind" in column:
                grid.kinds[c] = column["kind"]
            grid.levels[c] = [str(level) for level in column.get("levels", ())]
        grid.names = [str(column["name"]).encode(errors="replace").decode() for column in described]
    except BadInput:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise BadInput("The saved DataFrame is damaged.") from None
    if any(b"," in part for part in parts):  # words such as 1,5 must not make 1.234 a thousand
        for c in (c for c, column in enumerate(described) if column.get("numbers")):
            grid.rewrite(c, pc.replace_substring_regex(grid.columns[c], THREE_DECIMALS, r"\00"))
    return grid
