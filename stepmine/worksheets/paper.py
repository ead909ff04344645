"""What goes on a sheet, and how it is printed."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from algos.core.arrays import Floats
from stepmine.data.dataset import Dataset
from viz.scene import Line
from viz.text import BOLD, PLAIN, num

MAX_COLUMNS = 11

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


STYLE = """
@page { margin: 16mm 18mm; }
:root { color: #000; background: #fff; }
body { max-width: 174mm; margin: 0 auto; font: 10.5pt/1.35 system-ui, sans-serif; }
article { break-before: page; }
article:first-of-type { break-before: auto; }
section, table { break-inside: avoid; }
h1 { font-size: 15pt; margin: 0 0 3mm; }
h2 { font-size: 11pt; margin: 4mm 0 1mm; }
p, li { margin: 1.2mm 0; }
header p { float: right; margin: 1.5mm 0; }
table { border-collapse: collapse; margin: 2mm 0; font-size: 9.5pt; }
th, td { border: 0.5pt solid #777; padding: 0.6mm 1.2mm; text-align: right; }
th { background: #eee; font-weight: 600; }
tr > :first-child { text-align: left; }
.room { height: 135mm; margin-top: 5mm; border: 0.5pt solid #bbb; print-color-adjust: exact;
  background: linear-gradient(#ddd 0.5pt, transparent 0) 0 0 / 5mm 5mm,
    linear-gradient(90deg, #ddd 0.5pt, transparent 0) 0 0 / 5mm 5mm; break-inside: avoid; }
@media screen { body { padding: 6mm; } article { margin-bottom: 14mm; } }
@media print { button { display: none; } }
button { margin-bottom: 4mm; padding: 1.5mm 5mm; font: inherit; }
"""


def printed(title: str, sheets: Sequence[tuple[str, Sheet]]) -> str:
    """All the exercises, a page each, then all the solutions, so that they can be kept back."""
    exercises = (
        f"<article><header><p>Name: {'_' * 26}</p><h1>{text(name)}</h1></header>"
        f"{''.join(map(block, sheet.given))}"
        f"<ol>{''.join(f'<li>{text(task)}</li>' for task in sheet.tasks)}</ol>"
        "<div class='room'></div></article>"
        for name, sheet in sheets
    )
    solutions = (
        f"<article><h1>Solution: {text(name)}</h1>{''.join(map(part, sheet.solution))}"
        "<p><small>≈ marks a result worked from unrounded numbers.</small></p></article>"
        for name, sheet in sheets
    )
    return (
        f"<!doctype html><html lang='en'><meta charset='utf-8'><title>{escape(title)}</title>"
        f"<link rel='icon' href='data:,'><style>{STYLE}</style><main>"
        f"<button onclick='print()'>Print</button>{''.join([*exercises, *solutions])}</main></html>"
    )


def part(one: Part) -> str:
    return f"<section><h2>{text(one.heading)}</h2>{''.join(map(block, one.blocks))}</section>"


def block(item: Block) -> str:
    if isinstance(item, str):
        return f"<p>{text(item)}</p>"
    if isinstance(item, Line):
        name = f"{item.name}: " * bool(item.name)
        return f"<p>{text(name + item.expression)} {item.sign} <b>{item.result}</b></p>"
    head, *rows = item
    if len(head) > MAX_COLUMNS:  # the rest goes below, under the same first column
        halves = (
            [row[:MAX_COLUMNS] for row in item],
            [[row[0], *row[MAX_COLUMNS:]] for row in item],
        )
        return block(halves[0]) + block(halves[1])
    body = "".join(f"<tr>{''.join(f'<td>{text(cell)}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{''.join(f'<th>{text(cell)}</th>' for cell in head)}</tr>{body}</table>"


def text(words: str) -> str:
    return escape(words).replace(BOLD, "<b>").replace(PLAIN, "</b>")
