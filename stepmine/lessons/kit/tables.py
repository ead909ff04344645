"""A fitted model's numbers as tables for the Result tab."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from stepmine.data.dataset import Dataset
from stepmine.lessons.kit.digits import digits_for
from stepmine.lessons.lesson import Rows
from viz.text import num, settled

Numbers = tuple[str, Sequence[str], Sequence[str], Floats]  # a title, rows, columns and values
PART = 12_000  # cells


class OnDemand(Sequence[Rows]):
    """Tables that are written only when read, for a model of which a page shows just the start."""

    def __init__(self, count: int, write: Callable[[int], Rows]) -> None:
        self.places, self.write = range(count), write

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, at: Any) -> Any:
        found = self.places[at]
        return [*map(self.write, found)] if isinstance(found, range) else self.write(found)


def numbers_table(
    title: str,
    rows: Sequence[str],
    columns: Sequence[str],
    values: ArrayLike,
    among: float = 0,
    digits: int = 5,
) -> Rows:
    """`values` is (rows, columns). A row has the digits that it takes to tell its numbers apart.

    `among` is the size of the numbers that went into them, if a whole row may be rounding noise.
    """
    grid = np.reshape(values, (len(rows), len(columns)))
    table = [[title, *columns]]
    for name, row, largest in zip(
        rows, grid.tolist(), np.abs(grid).max(axis=1).tolist(), strict=True
    ):
        own = max(digits, digits_for(largest, settled(max(row) - min(row), largest)))
        table.append([name, *(num(settled(value, max(largest, among)), own) for value in row)])
    return table


def in_parts(*tables: Numbers) -> OnDemand:
    """Tables of any size. A large one is cut into several, each written only when read."""
    parts = [
        (title, rows[at : at + size], columns, values[at : at + size])
        for title, rows, columns, values in tables
        for size in [1 + PART // len(columns)]
        for at in range(0, len(rows), size)
    ]
    return OnDemand(len(parts), lambda at: numbers_table(*parts[at]))


def scaling(data: Dataset) -> list[Numbers]:
    """What it takes to bring a case to the model's scaled features, if they are scaled."""
    if data.scaling is None:
        return []
    values = np.column_stack(data.scaling)
    return [("Scaled = (value − centre) / unit", data.names, ["centre", "unit"], values)]


def by_feature(title: str, data: Dataset, names: Sequence[str], points: Floats) -> list[Rows]:
    """Named points (k, d), a feature to a row; if features are scaled, in their own units too."""
    if data.scaling is None:
        return [numbers_table(title, data.names, names, points.T)]
    centres, units = data.scaling
    return [
        numbers_table(
            f"{title}, in original units", data.names, names, (points * units + centres).T
        ),
        numbers_table(f"{title}, scaled", data.names, names, points.T, 1),
    ]


def covariance_table(title: str, data: Dataset, matrix: Floats, spreads: Floats) -> Rows:
    """`matrix` is (d, d). What is tiny beside the features' own `spreads` (d,) is rounding."""
    clean = np.where(np.abs(matrix) > 1e-12 * np.outer(spreads, spreads), matrix, 0)
    return numbers_table(title + ", scaled" * (data.scale != "none"), data.names, data.names, clean)


def scaling_table(data: Dataset) -> list[Rows]:
    return [numbers_table(*numbers) for numbers in scaling(data)]
