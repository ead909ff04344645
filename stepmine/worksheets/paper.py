"""What goes on a sheet."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from algos.core.arrays import Floats
from stepmine.data.dataset import Dataset
from stepmine.worksheets.answers import Answer
from viz.scene import Line
from viz.text import num

Cells = Sequence[Sequence[str]]  # a table whose first row is its header
Block = str | Line | Cells  # text and cells may hold `bold` parts


@dataclass(frozen=True)
class Part:
    heading: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Sheet:
    given: Sequence[Block]
    tasks: Sequence[str]
    solution: Sequence[Part]
    fair: bool  # no ties, and neither trivial nor too long; otherwise another is drawn
    answers: Mapping[str, Answer]  # what is handed in; a question must not give its answer away


def typed_link(header: Sequence[str], rows: Iterable[Iterable[object]]) -> dict[str, str]:
    """The link values of a typed table."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return {"data": "typed", "data.table": text.getvalue()}


def data_cells(data: Dataset) -> Cells:
    """The rows as the algorithm sees them, a row to a column so that they fit on the page."""
    cells = [["row", *(str(row + 1) for row in data.rows)]]
    for f, name in enumerate(data.names):
        levels = data.levels.get(f)
        cells.append([name, *(levels[int(v)] if levels else num(v, 6) for v in data.X[:, f])])
    if data.response is not None:
        cells.append([str(data.target), *(num(v, 6) for v in data.response)])
    return cells


def is_clear(values: Floats, margin: float = 1e-9) -> bool:
    """Whether, in each column, the least value is less than all others by this margin."""
    return len(values) < 2 or bool((np.diff(np.sort(values, axis=0)[:2], axis=0) > margin).all())
