"""A new case for a model to predict: typed in the sidebar, or dragged in the picture."""

from functools import cached_property

import numpy as np

from algos.core.arrays import Floats
from stepmine.data.dataset import Dataset
from stepmine.data.encoding import number
from stepmine.data.options import PerColumn
from stepmine.data.table import plain, quoted
from stepmine.lessons.kit.plane import Plane
from viz import marks
from viz.marks import Mark
from viz.text import num

CASE = PerColumn(
    "New case",
    "Feature values to predict for; one left out takes its median or commonest value.",
    example="x1:2.5,outlook:sunny",
    default=(),
)


class Case:
    def __init__(self, data: Dataset, given: tuple[tuple[str, str], ...]) -> None:
        assert data.encoding is not None
        self.encoding, self.given = data.encoding, data.encoding.filled(given)
        self.x = self.encoding.encode(given)  # (d,)

    def values(self) -> dict[str, str]:
        """Every column's value, as given or as filled in."""
        given = {plain(name): text for name, text in self.given}
        return {k: given.get(plain(k), v) for k, v in self.encoding.decode(self.x).items()}

    @cached_property
    def title(self) -> str:
        numbers = self.encoding.number_columns()
        values = self.values()
        values |= {name: num(number(name, values[name])) for name in numbers if name in values}
        return "new case: " + ", ".join(
            f"{name} = {text}" for name, text in list(values.items())[:4]
        )

    def mark(self, plane: Plane, y: float | None = None) -> Mark:
        """`y` replaces its height, for a picture whose upward axis is not a feature."""
        across, up = plane.project(self.x)
        return marks.handles(np.array([[across, up if y is None else y]]), ["?"], "the new case")

    def dragged(self, plane: Plane, xy: Floats) -> str:
        """The link's `case` after a drag to `xy`."""
        return CASE.write(self.encoding.decode(plane.moved(self.x, xy)).items())

    def notes(self) -> list[str]:
        values = self.values()
        return [
            f"The new case's {quoted([values[name]])} does not occur in {quoted([name])}."
            for name, levels in zip(self.encoding.columns, self.encoding.levels, strict=True)
            if levels
            and name in values
            and name not in self.encoding.cuts
            and plain(values[name]) not in map(plain, levels)
        ]
