"""A linear model's weights, as tables for the Result tab."""

from collections.abc import Sequence

import numpy as np

from algos.core.arrays import Floats
from stepmine.data.dataset import Dataset
from stepmine.lessons.kit.digits import digits_for
from stepmine.lessons.lesson import Rows
from viz.text import num, settled


def without_noise(w: Floats, data: Dataset) -> Floats:
    """0 for each weight (…, d) that only rounding has moved: it shows in no score."""
    sizes = np.abs(data.X[:: 1 + len(data.X) // 200]).max(axis=0)
    return np.where(np.abs(w) * np.where(sizes > 0, sizes, 1) > 1e-12, w, 0.0)


def weight_tables(title: str, data: Dataset, columns: Sequence[str], weights: Floats) -> list[Rows]:
    """`weights` is (columns, 1 + d), each intercept first. Any scaling is undone in the first."""
    centres, units = data.scaling or (np.zeros(len(data.names)), np.ones(len(data.names)))
    weights = np.column_stack([weights[:, 0], without_noise(weights[:, 1:], data)])
    w = weights[:, 1:] / units
    # Years or timestamps give terms that all but cancel the intercept.
    terms = np.abs(w * centres + weights[:, 1:] * data.X[0]).max(axis=0).tolist()
    digits = [1 + digits_for(term, 1) for term in (max(terms), *terms)]

    def table(name: str, b: Floats, w: Floats, digits: list[int]) -> Rows:
        values = [[settled(v, 1) for v in b.tolist()], *w.T.tolist()]
        rows = zip(["intercept, b", *data.names], values, digits, strict=True)
        return [[name, *columns], *([key, *(num(v, d) for v in row)] for key, row, d in rows)]

    if data.scale == "none":
        return [table(title, weights[:, 0], w, digits)]
    return [
        table(f"{title}, in original units", weights[:, 0] - w @ centres, w, digits),
        table(f"{title}, scaled", weights[:, 0], weights[:, 1:], [5] * len(digits)),
    ]
