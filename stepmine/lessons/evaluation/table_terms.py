"""Rows, classes and features as the viewer's table has them."""

from algos.core.arrays import Floats
from stepmine.data.dataset import Dataset
from stepmine.data.table import quoted


def unscaled(data: Dataset, j: int) -> Floats:
    """Feature j (n,) in the table's own units."""
    assert data.encoding
    feature = data.encoding.how.features[j]
    return data.X[:, j] * feature.unit + feature.centre


def is_drawable(data: Dataset, features: int) -> bool:
    """Whether the columns are just so many numbers, so that the model can be drawn exactly."""
    assert data.encoding
    return data.raw.shape[1] == data.X.shape[1] == features and not any(data.encoding.levels)


def row_name(data: Dataset, i: int) -> str:
    return f"row {data.rows[i] + 1}"


def class_name(data: Dataset, c: int) -> str:
    name = data.classes[c]
    return f"class {name}" if len(name) < 3 or name[0].isdigit() else quoted([name])
