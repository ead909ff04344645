"""What `stepmine.run` returns."""

import io
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from algos import BadInput
from algos.core.arrays import Ints
from stepmine.data.header import different
from stepmine.data.matrices import Counts
from stepmine.data.sources import load
from stepmine.data.table import TEXT, Table, categorical, counted, quoted
from stepmine.lessons.links import STEP
from stepmine.lessons.results import metric_name, metric_text
from stepmine.lessons.run import Run
from stepmine.notebook.given import Data, Given, as_frame, at_path, given
from stepmine.notebook.refusals import plainly
from stepmine.runs import saved, show
from stepmine.runs.download import labelled_csv, results
from stepmine.runs.predicting import new_rows, predictions
from stepmine.runs.writing import write_file
from viz.export import framed

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Result:
    """A finished run. A notebook shows it as a player."""

    def __init__(self, run: Run, source: Given, step: int = 1) -> None:
        self._run, self._source, self._step = run, source, step
        self._data = run.lesson.data

    @property
    def metrics(self) -> dict[str, float]:
        """The scores at the last step."""
        return {name: np.asarray(value).item() for name, value in self._run.outcome.metrics.items()}

    @property
    def converged(self) -> bool:
        return bool(self._run.outcome.converged)

    @property
    def steps(self) -> int:
        return self._run.lesson.recording.total

    @property
    def notes(self) -> list[str]:
        """What was done to the data, such as scaling or filling gaps, and any warning."""
        return [str(note) for note in self._run.summary()["notes"]]

    @property
    def labels(self) -> "pd.Series[Any] | None":
        """For each row that was used, its prediction, or its cluster from 0 (-1 is noise).

        None if the lesson labels no rows.
        """
        data, labels = self._data, self._run.outcome.labels
        if labels is None:
            return None
        if data.content and data.table.layout == "triplets":
            return pd.Series(labels, pd.Index(data.held(Counts).rows), name="label", copy=True)
        index = self._rows.index[self._places[data.rows]]
        return self._as_target(pd.Series(labels, index, name="label", copy=True))

    @property
    def table(self) -> pd.DataFrame:
        """The rows as they were given, then their results. A row that was left out has gaps.

        For baskets it lists the itemsets and rules instead, and for a graph the nodes.
        """
        if self._run.outcome.listing:
            return pd.read_csv(io.BytesIO(labelled_csv(self._data, self._run.outcome)))
        rows = self._rows
        added = self._lined_up(results(self._data, self._run.outcome), self._places, rows.index)
        names = different([*map(str, rows.columns), *added.columns], [])
        return pd.concat([rows, added.set_axis(names[rows.shape[1] :], axis=1)], axis=1)

    @plainly()
    def predict(self, new: Data) -> pd.DataFrame:
        """`prediction` or `cluster`, and any probabilities, under the index of the new rows.

        They are prepared as the training rows were; `attrs["notes"]` says what that took.
        """
        source = at_path(new) if isinstance(new, str | os.PathLike) else given(self._named(new))
        assert source.file is not None
        rows = new_rows(self._run, source.file)
        index = pd.RangeIndex(len(rows.table)) if source.frame is None else source.frame.index
        found = predictions(self._data, self._run.outcome, rows)
        found = self._lined_up(found, places(rows.table, source), index)
        found.attrs["notes"] = [str(note) for note in rows.notes]
        return found

    @plainly()
    def figure(self, step: int | None = None) -> "Figure":
        """A step's picture as a Plotly figure. Steps count from 1; the last is the default."""
        number = self.steps if step is None else STEP.parse("step", str(step))
        show.check_step([self._run], number)
        run = self._run if self._run.has(number) else Run.of(self._run.experiment, [number])
        return run.figure(number)

    @plainly()
    def save(self, path: "str | os.PathLike[str]") -> None:
        """Write the player (.html), the table (.csv), or the experiment for the app (.json)."""
        makers = {
            ".html": lambda: self._page().encode(),
            ".csv": lambda: labelled_csv(self._data, self._run.outcome),
            ".json": lambda: saved.save(self._run.experiment, self._step),
        }
        file = Path(path).expanduser()
        if (make := makers.get(file.suffix.lower())) is None:
            raise BadInput(f"{quoted([file.name])} must end in .html, .csv or .json.")
        write_file(file, make(), filter(None, [self._source.path]))

    def __repr__(self) -> str:
        outcome = self._run.outcome
        facts = [counted(len(self._data.rows), "row"), counted(self.steps, "step")]
        facts += ["not converged"] * (not self.converged)
        facts += [f"{metric_name(k)} {metric_text(k, outcome)}" for k in list(outcome.metrics)[:3]]
        return f"<{self._run.lesson.id}: {', '.join(facts)}>"

    def _repr_html_(self) -> str:
        return framed(self._run.lesson.text.title, self._page())

    def _page(self) -> str:
        return show.standalone(self._run.experiment, [self._run], self._step)

    @cached_property
    def _rows(self) -> pd.DataFrame:
        experiment, frame = self._run.experiment, self._source.frame
        return load(experiment.settings, experiment.file).frame if frame is None else frame

    @property
    def _places(self) -> Ints:
        return places(self._data.table, self._source)

    def _named(self, new: Any) -> pd.DataFrame:
        """New rows without names have the features' columns, in their order."""
        if isinstance(new, pd.Series) and not pd.api.types.is_integer_dtype(new.index):
            return new.to_frame().T.infer_objects()  # one row of a DataFrame
        frame, columns = as_frame(new), self._data.columns
        if isinstance(new, pd.DataFrame) or frame.columns[:1].tolist() != ["x1"]:
            return frame
        if frame.shape[1] == len(columns):
            return frame.set_axis(columns, axis=1)
        if not set(columns) <= set(frame.columns):
            raise BadInput(
                f"Each new row needs {counted(len(columns), 'value')}, for {quoted(columns, 8)}. "
                "A single row is written [[…]]."
            )
        return frame

    def _lined_up(self, found: pd.DataFrame, at: Ints, index: "pd.Index[Any]") -> pd.DataFrame:
        """From the rows that were read, to their places among those that were given."""
        if "prediction" in found:
            found = found.assign(prediction=self._as_target(found["prediction"]))
        if len(found) < len(index):  # whole numbers and truth values must be able to hold a gap
            exact = [name for name in found if found[name].dtype.kind in "biu"]
            found = found.astype(found[exact].convert_dtypes().dtypes.to_dict())
        return found.set_axis(at[found.index]).reindex(range(len(index))).set_axis(index)

    def _as_target(self, labels: "pd.Series[Any]") -> "pd.Series[Any]":
        """Classes' names as the values that they have in the caller's own target column."""
        data = self._data
        if not data.target or not data.classes or labels.dtype.kind in "fiu":
            return labels
        names = pd.Series(categorical(data.table.frame[data.target])).astype(TEXT)
        # Where spellings were merged, a row that has the class's own comes first.
        respelt = (names != data.table.cells[data.target].astype(TEXT)).fillna(True)
        first = names.iloc[np.argsort(respelt, kind="stable")].dropna().drop_duplicates()
        if not labels.dropna().isin(first).all():  # they name bins, or sides of a threshold
            return labels
        values = self._rows.iloc[self._places[first.index], self._column(data.target)]
        if labels.isna().any() and values.dtype.kind in "biu":
            values = values.convert_dtypes()
        found = values.set_axis(first.tolist()).reindex(labels)
        return pd.Series(found.array, labels.index, name=labels.name)

    def _column(self, name: str) -> int:
        """The caller's column that was read under this name. An index may have come before it."""
        names = list(self._data.table.kinds)
        return names.index(name) - (len(names) - self._rows.shape[1])


def places(table: Table, source: Given) -> Ints:
    """Where the rows that were read lie among those given; a total or an empty row is not read."""
    return np.arange(len(table)) if source.frame is None else table.lines - 1
