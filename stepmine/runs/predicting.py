"""A run's model on rows that it has not seen: those without a target, or a second table's."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algos import BadInput
from algos.core.arrays import Floats, Ints, Mask
from stepmine.data.dataset import Dataset
from stepmine.data.encoding import Encoding
from stepmine.data.files import File
from stepmine.data.new_cells import typed_like
from stepmine.data.options import Options
from stepmine.data.second_file import read_second
from stepmine.data.table import Table, counted, quoted
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.run import Run

BLOCK = 4096  # rows at a time: encoding can make a row a thousand times wider
Check = Callable[[], None]  # may raise to cancel


@dataclass(frozen=True, eq=False)
class NewRows:
    table: Table
    rows: Ints  # (m,): the table's rows that can be predicted
    typed: pd.DataFrame  # (m, c): their columns, as the training table would have them
    raw: Floats  # (m, c)
    notes: list[str]


def predicted(run: Run, table: Table | File) -> pd.DataFrame:
    """`prediction` or `cluster`, and any probabilities, for each row of a table or a file.

    `attrs["notes"]` says what was done to the rows.
    """
    new = new_rows(run, table)
    frame = predictions(run.lesson.data, run.outcome, new).reindex(range(len(new.table)))
    frame.attrs["notes"] = new.notes
    return frame


def can_predict(data: Dataset, outcome: Outcome) -> bool:
    return outcome.model is not None and data.encoding is not None


def new_rows(run: Run, source: Table | File) -> NewRows:
    data, settings = run.lesson.data, run.experiment.settings
    if not can_predict(data, run.outcome):
        raise BadInput(f"{run.lesson.id} gives no model that could label new rows.")
    given = {key: settings[f"data.{key}"] for key in Options._fields if f"data.{key}" in settings}
    options, needed = Options(**given), list(encoding_of(data).used().values())
    if isinstance(source, File):
        source = read_second(source, data.table, needed, options)
        notes = list(source.notes)
    else:
        notes = []
    typed = typed_like(source, data.table, needed, options, notes)
    return encoded(data, source, np.arange(len(source)), typed, notes)


def unlabelled_rows(data: Dataset, outcome: Outcome) -> NewRows | None:
    """The rows that could not be learnt from, because their target is blank."""
    if not can_predict(data, outcome) or outcome.clusters or not data.target:
        return None
    rows = np.flatnonzero(data.table.frame[data.target].isna())
    typed = data.table.frame[list(encoding_of(data).used().values())].iloc[rows]
    return encoded(data, data.table, rows, typed, []) if len(rows) else None


def encoding_of(data: Dataset) -> Encoding:
    assert data.encoding is not None
    return data.encoding


def encoded(
    data: Dataset, table: Table, rows: Ints, typed: pd.DataFrame, notes: list[str]
) -> NewRows:
    encoding, used = encoding_of(data), encoding_of(data).used()
    raw = encoding.raw(typed)
    gaps = np.isnan(raw[:, list(used)])
    if gaps.any() and encoding.fills:
        gappy = [name for name, some in zip(used.values(), gaps.T, strict=True) if some.any()]
        notes.append(
            f"Filled {counted(int(gaps.sum()), 'gap')} with the training rows' median or "
            f"commonest value: {quoted(gappy)}."
        )
    elif gaps.any():
        whole = ~gaps.any(axis=1)
        lost = counted(int((~whole).sum()), "row")
        notes.append(f"Rows with gaps are dropped, as in training, so {lost} got no prediction.")
        rows, typed, raw = rows[whole], typed.iloc[np.flatnonzero(whole)], raw[whole]
    for c, name in used.items():
        if name not in encoding.cuts and (strange := unseen(data, raw, c)).any():
            notes.append(
                f"No training row has {quoted(typed[name][strange].unique())} in {quoted([name])}, "
                f"so in {counted(int(strange.sum()), 'row')} it matches no known category."
            )
    return NewRows(table, rows, typed, raw, notes)


def unseen(data: Dataset, raw: Floats, c: int) -> Mask:
    """The raw rows whose category in column c no training row has."""
    if encoding_of(data).levels[c] is None:
        return np.zeros(len(raw), bool)
    return ~np.isin(raw[:, c], data.raw[data.train, c]) & ~np.isnan(raw[:, c])


def predictions(
    data: Dataset, outcome: Outcome, new: NewRows, check: Check = lambda: None
) -> pd.DataFrame:
    """Indexed by the rows of the new rows' table."""
    blocks = [outcome.model.predict(X) for X in inputs(data, outcome, new.raw, check)]
    labels: NDArray[Any] = np.concatenate(blocks) if blocks else np.empty(0, np.intp)
    if outcome.clusters:
        columns = {"cluster": np.array([*outcome.clusters, "noise"], object)[labels]}
    elif data.response is None:
        columns = {"prediction": np.array(data.classes, object)[labels]}
    else:
        columns = {"prediction": labels}
    return pd.DataFrame(columns | probabilities(data, outcome, new.raw, check), new.rows)


def probabilities(
    data: Dataset, outcome: Outcome, raw: Floats, check: Check = lambda: None
) -> dict[str, Floats]:
    """A column for each class or cluster; none if the model's scores are not probabilities."""
    model, names = outcome.model, outcome.clusters or data.classes
    if not (names and hasattr(model, "probabilities") and getattr(model, "calibrated", True)):
        return {}
    shares, done = np.zeros((len(raw), len(names))), 0
    for X in inputs(data, outcome, raw, check):
        block = model.probabilities(X)  # it may lack the last classes, if no training row has them
        shares[done : done + len(X), : block.shape[1]] = block
        done += len(X)
    return {f"probability_{name}": column for name, column in zip(names, shares.T, strict=True)}


def inputs(data: Dataset, outcome: Outcome, raw: Floats, check: Check) -> Iterator[Floats]:
    for first in range(0, len(raw), BLOCK):
        check()
        block = raw[first : first + BLOCK]
        yield block if outcome.takes_raw else encoding_of(data).how.apply(block)
