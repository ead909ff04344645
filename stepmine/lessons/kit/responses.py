"""What the regression lessons share: training and test rows, drawn and scored."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.core.model import Regressor
from algos.parts.evaluation.fit_scores import mean_squared_error, r_squared
from stepmine.data.dataset import Dataset
from stepmine.data.table import counted, find
from stepmine.lessons.kit.axes import best_axes
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.plane import PRINCIPAL, Cuts, Plane, decimals, padded
from stepmine.lessons.kit.split_rows import SplitRows
from stepmine.lessons.lesson import Outcome
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Key, Panel
from viz.text import fixed, num

TRAIN, TEST = 0, 7  # the groups that colour training and test rows; both are circles
SAMPLES = 241  # along a model's curve


class ResponsePlane(Plane):
    """One feature, or the first principal axis, across; the response upward.

    Height is no feature, so `project` gives 0 for it, and `lift` and `moved` ignore it.
    """

    def __init__(
        self, data: Dataset, axes: tuple[str, ...], rng: Generator, preferred: Ints
    ) -> None:
        assert data.response is not None
        super().__init__(data, axes, rng, preferred)
        self.basis[1], self.xy[1] = 0, data.response
        self.x, self.y = self.xy[:, self.shown]
        self.titles[1], self.ranges[1] = str(data.target), padded(data.response)
        self.notes = []
        if len(self.ids) < len(data.X):
            self.notes.append(f"All {len(data.X):,} rows are used; {len(self.ids):,} are drawn.")

    def chosen(self, axes: tuple[str, ...], preferred: Ints | None) -> list[int] | None:
        if self.d == 1 or not axes:
            return [0 if preferred is None else int(preferred[0])]
        names = self.data.names
        return None if axes == PRINCIPAL else [names.index(find(axes[0], names, "feature"))]

    def panel(self, equal: bool = False, **options: Any) -> Panel:
        x, y = self.ranges
        titles: dict[str, Any] = {"x_title": self.titles[0], "y_title": self.titles[1]}
        return Panel(x, y, equal=equal, **(titles | options))


class Responses(SplitRows):
    """`X` and `y` are the training rows. Training points are filled, test points hollow.

    The first of `axes` is drawn across; without one, the best for `y`.
    """

    def __init__(self, data: Dataset, axes: tuple[str, ...], rng: Generator) -> None:
        assert data.response is not None
        super().__init__(data, data.response)
        self.decimals = decimals(self.y)
        self.view(axes, rng, best_axes(data, 1))

    def view(self, axes: tuple[str, ...], rng: Generator, preferred: Ints) -> None:
        """Draw on `axes`, or else on the `preferred` feature."""
        self.plane = ResponsePlane(self.data, axes, rng, preferred)
        self.draw_on(self.plane)
        self.spread()

    def spread(self, cuts: Cuts = ()) -> None:
        self.plane.spread(cuts, "x")  # never upward, where a residual is read
        self.training = self.points(self.train[self.drawn], color=theme.colour(TRAIN))

    def of(self, i: int) -> float:
        return float(self.all_y[i])

    def value(self, response: float, more: int = 0) -> str:
        """With as many decimals as the response's spread needs."""
        return fixed(response, self.decimals + more)

    def title(self, i: int) -> str:
        test = " (test)" * (not self.data.train[i])
        return f"{self.plane.title(i)}, {self.data.target} {self.value(self.of(i))}{test}"

    def panel(self, **options: Any) -> Panel:
        return self.plane.panel(**options)

    def include(self, x: Floats, prediction: float) -> None:
        """Widen the view to hold a case x (d,) and its prediction."""
        for a, value in enumerate((self.plane.project(x)[0], prediction)):
            low, high = self.plane.ranges[a]
            if not low <= value <= high:
                self.plane.ranges[a] = padded(np.append(self.plane.xy[a], value))

    def points(self, rows: Ints, heights: Floats | None = None, **options: Any) -> Mark:
        """`heights`, one for each of `rows`, replace their responses."""
        x, y = self.plane.xy.take(rows, axis=1)
        ids = (self.data.rows[rows] + 1).astype(np.uint32)
        options = {"radius": self.radius} | options
        mark = marks.points(x, y if heights is None else heights, ids=ids, **options)
        return mark | self.plane.true(rows)

    def train_points(self) -> Mark:
        return self.training

    def test_points(self) -> Mark:
        return self.points(self.drawn_test, color=theme.colour(TEST), hollow=True)

    def ring(self, i: int) -> Mark:
        return self.plane.ring(i)

    def case_mark(self, case: Case, model: Regressor | None = None) -> Mark:
        """The draggable new case, at the model's prediction, or with no model at the mean."""
        height = self.y.mean() if model is None else model.predict(case.x[None])[0]
        return case.mark(self.plane, float(np.clip(height, *self.plane.ranges[1])))

    def along(self, across: Floats) -> Floats:
        """The points (m, d) of the slice at these places (m,) on the horizontal axis."""
        return self.plane.lift(np.column_stack([across, across]), self.plane.through)

    @cached_property
    def across(self) -> Floats:
        """Where curves are sampled; `include` must come first."""
        return np.linspace(*self.plane.ranges[0], SAMPLES)

    @cached_property
    def grid(self) -> Floats:
        """The points (SAMPLES, d) of the slice at `across`."""
        return self.along(self.across)

    def line(self, heights: Floats, color: str = theme.INK, **options: Any) -> Mark:
        """A curve from predictions for `grid`, cut off far outside the view."""
        low, high = self.plane.ranges[1]
        kept = heights.clip(low - 20 * (high - low), high + 20 * (high - low))
        options = {"width": 3} | options
        return marks.line(self.across, kept, color, **options)

    def curve(self, model: Regressor, color: str = theme.INK, **options: Any) -> Mark:
        return self.line(model.predict(self.grid), color, **options)

    def legend(self) -> list[Key]:
        test = [Key("test row", TEST, swatch="hollow")] * (len(self.test) > 0)
        return [Key("training row", TRAIN), *test]

    def baseline(self) -> float:
        """The mean squared error of always predicting the training mean."""
        return mean_squared_error(self.test_y if len(self.test) else self.y, float(self.y.mean()))

    def slice_note(self) -> list[str]:
        if self.plane.d == 1:
            return []
        held = "a typical row" if self.data.through is None else "the new case"
        return [f"All {self.plane.d} features are used. The curve is a slice through {held}."]

    def notes(self, sliced: bool = True) -> list[str]:
        """`sliced` says that a curve is drawn, which is a slice if there are several features."""
        split = f"{len(self.train):,} training and {counted(len(self.test), 'test row')}"
        scored = "test " * (len(self.test) > 0)
        guess = f"always predicting the mean has a {scored}mean squared error of"
        notes = [f"{split if len(self.test) else 'No test rows'}; {guess} {num(self.baseline())}."]
        for name, y in (("training", self.y), ("test", self.test_y)):
            if len(y) and y.min() == y.max():
                notes.append(f"The {name} responses do not vary, so their R² means nothing.")
        return notes + (self.slice_note() if sliced else []) + self.plane.notes

    def outcome(self, model: Regressor, converged: bool, metrics: dict[str, float]) -> Outcome:
        predicted, scores = model.predict(self.data.X), {}
        for name, rows in (("train", self.train), ("test", self.test)):
            if len(rows):
                scores[f"{name}_r2"] = r_squared(self.all_y[rows], predicted[rows])
                scores[f"{name}_mse"] = mean_squared_error(self.all_y[rows], predicted[rows])
        scores["baseline_mse"] = self.baseline()
        columns = {"prediction": predicted, "split": np.where(self.data.train, "train", "test")}
        return Outcome(converged, scores | metrics, predicted, columns, model=model)
