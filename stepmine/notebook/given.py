"""The data that a caller gives: a DataFrame, an array, a path or a built-in name."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from algos import BadInput
from stepmine.data.files import File
from stepmine.data.frames import frame_file, name_of
from stepmine.data.sources import OWN, SOURCE
from stepmine.data.table import counted, quoted
from stepmine.notebook.keywords import suggestion

Data = pd.DataFrame | ArrayLike | str | os.PathLike[str] | File


class Given(NamedTuple):
    source: str  # the link's `data`
    file: File | None = None
    frame: pd.DataFrame | None = None  # a copy, which the caller's later changes leave alone
    path: Path | None = None


def given(data: Data) -> Given:
    if isinstance(data, File):
        return Given("upload", data)
    if isinstance(data, str) and data in SOURCE.options and data != "upload":
        return Given(data)
    if isinstance(data, str | os.PathLike):
        return at_path(data)
    frame = as_frame(data)
    return Given("upload", frame_file(frame), frame.copy())


def at_path(name: "str | os.PathLike[str]") -> Given:
    if not os.path.exists(path := os.path.expanduser(name)):
        near = suggestion(os.fspath(name), SOURCE.options.keys() - OWN.keys())
        raise BadInput(f"{quoted([path])} is neither a file nor a built-in data set.{near}")
    return Given("upload", File.at(Path(path)), path=Path(path).resolve())


def as_frame(data: Any) -> pd.DataFrame:
    """An array's columns are called x1, x2…, as those of generated data are."""
    if isinstance(data, pd.DataFrame):
        return data
    try:
        frame = pd.DataFrame(data).infer_objects()
    except (ValueError, TypeError):
        frame = None
    if frame is None or any(map(np.ndim, frame.head(1).to_numpy(object).flat)):
        raise BadInput(
            "The data must be a DataFrame, an array of rows and columns, a file's path or the "
            "name of a built-in data set."
        )
    if isinstance(frame.columns, pd.RangeIndex):
        frame.columns = pd.Index([f"x{c + 1}" for c in frame.columns])
    return frame


def with_target(data: Data | None, values: ArrayLike) -> tuple[pd.DataFrame, str]:
    """The rows with these values as their last column, and its name."""
    if data is None or isinstance(data, str | os.PathLike):
        raise BadInput("With a file or a built-in data set, target must be a column's name.")
    frame, target = as_frame(data), as_frame(values)
    if target.shape != (len(frame), 1):
        raise BadInput(f"target must name a column, or be one of {counted(len(frame), 'value')}.")
    column, name = target.iloc[:, 0], name_of(getattr(values, "name", None)) or "target"
    if isinstance(data, pd.DataFrame) and isinstance(values, pd.Series):
        if not column.index.equals(frame.index):
            raise BadInput("target must have the same index as the data, in the same order.")
        if name in frame and frame[name].equals(column):
            return frame, name
    if name in frame:
        raise BadInput(f"The data already has a column {quoted([name])} that is not this target.")
    return frame.assign(**{name: column.array}), name
