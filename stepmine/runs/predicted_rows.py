"""Predicted rows as the Result tab lists them, and the arithmetic of one (predictions.js)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algos.core.params import excerpt, spell
from stepmine.data.dataset import Dataset
from stepmine.data.table import quoted
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from stepmine.lessons.run import Run
from stepmine.runs.predicting import NewRows, encoding_of, predictions, unseen
from viz.scene import Line
from viz.text import num, percent

PAGE = 20  # rows; only those on view are predicted
COLUMNS = 8  # of the rows' own
STEPS = 8  # lines about how a row was prepared


def part(new: NewRows, first: int, count: int) -> NewRows:
    some = slice(first, first + count)
    return replace(new, rows=new.rows[some], typed=new.typed.iloc[some], raw=new.raw[some])


def page(run: Run, new: NewRows, first: int) -> dict[str, Any]:
    data, some = run.lesson.data, part(new, first, PAGE)
    found = predictions(data, run.outcome, some)
    labels = found.pop(found.columns[0])
    columns = {str(labels.name): [x if isinstance(x, str) else num(x, 5) for x in labels]}
    if len(found.columns):
        names = run.outcome.clusters or data.classes
        shares = found.to_numpy()[range(len(found)), list(map(names.index, labels))]
        columns["probability"] = list(map(percent, shares.tolist()))
    cells = new.table.cells.iloc[some.rows, :COLUMNS]
    rows = zip(
        (f"row {row + 1:,}" for row in some.rows),
        *columns.values(),
        *([x if isinstance(x, str) else num(x) for x in values] for _, values in cells.items()),
        strict=True,
    )
    table = [[excerpt(x, 40) for x in row] for row in (["", *columns, *cells.columns], *rows)]
    return {"rows": table, "first": first, "page": PAGE, "total": len(new.rows)}


def as_case(data: Dataset, new: NewRows, place: int) -> list[tuple[str, str]]:
    """The row as a viewer would type it; a gap is left out."""
    encoding, case = encoding_of(data), []
    for c, name in encoding_of(data).used().items():
        if not np.isnan(value := new.raw[place, c]):
            written, levels = new.typed[name].iloc[place], encoding.levels[c]
            if name in encoding.cuts and levels:
                written = levels[int(value)]
            case.append((name, written if isinstance(written, str) else spell(float(written))))
    return case


def working(run: Run, new: NewRows, place: int) -> list[Line]:
    """How the row is prepared, and what the model makes of it."""
    lines = list(preparation(run.lesson.data, new, place))
    if len(lines) > STEPS:
        lines[STEPS:] = [remark(f"And {len(lines) - STEPS:,} more like these.")]
    if run.lesson.case:
        said = "It is now the new case, “?” in the picture. The model's arithmetic is below."
        return [*lines, remark(said)]
    return [*lines, *verdict(run, part(new, place, 1))]


def preparation(data: Dataset, new: NewRows, place: int) -> Iterator[Line]:
    encoding, raw = encoding_of(data), new.raw[place : place + 1]
    x = encoding.how.apply(raw)[0]
    used = encoding.decode(x)
    for c, name in encoding_of(data).used().items():
        if np.isnan(raw[0, c]):
            yield remark(f"{quoted([name])} is blank, so it is taken to be {used[name]}.")
        elif name in encoding.cuts:
            yield remark(f"{quoted([name])} falls in the bin {quoted([used[name]])}.")
        elif unseen(data, raw, c)[0]:
            value = quoted([new.typed[name].iloc[place]])
            yield remark(f"No training row has {value} in {quoted([name])}.")
    for f, scaled in zip(encoding.how.features, x.tolist(), strict=True):
        if (f.centre, f.unit) != (0, 1):
            numbers = float(np.nan_to_num(raw[0, f.column], nan=f.fill)), f.centre, f.unit
            yield scaling(encoding.columns[f.column], *numbers, scaled)


def scaling(name: str, value: float, centre: float, unit: float, scaled: float) -> Line:
    def write(digits: int) -> str:
        return f"({num(value, digits)} − {operand(num(centre, digits))}) / {num(unit, digits)}"

    return worked(name, checkable(write, scaled), scaled)


def verdict(run: Run, row: NewRows) -> Iterator[Line]:
    """For a lesson that takes no new case."""
    data, outcome = run.lesson.data, run.outcome
    label, *shares = predictions(data, outcome, row).iloc[0]
    names = outcome.clusters or data.classes
    for c in sorted(np.argsort(shares)[::-1][:STEPS].tolist()):
        yield Line("", f"{names[c]}: probability {percent(shares[c])}", group=c)
    said = quoted([label]) if isinstance(label, str) else num(label, 5)
    yield Line("", f"So it gets {said}.", strong=True)
