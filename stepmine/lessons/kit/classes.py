"""What the classification lessons share: training and test rows, drawn and scored."""

from typing import Any

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.core.model import Classifier
from algos.parts.evaluation.metrics import accuracy
from stepmine.data.dataset import Dataset
from stepmine.data.table import counted
from stepmine.lessons.kit.axes import best_axes, measured
from stepmine.lessons.kit.plane import Cuts, Plane
from stepmine.lessons.kit.split_rows import SplitRows
from stepmine.lessons.lesson import Outcome
from viz import marks
from viz.marks import Mark
from viz.scene import Key
from viz.text import percent


class Classes(SplitRows):
    """`X` and `y` are the training rows. Training points are filled, test points hollow."""

    def __init__(self, data: Dataset, axes: tuple[str, ...], rng: Generator) -> None:
        assert data.y is not None
        super().__init__(data, data.y)
        self.view(axes, rng, best_axes(data, 2))

    def view(self, axes: tuple[str, ...], rng: Generator, preferred: Ints) -> None:
        """Draw on `axes`, or else on the `preferred` features."""
        self.plane = Plane(self.data, axes, rng, preferred)
        self.draw_on(self.plane)
        self.spread()

    def spread(self, cuts: Cuts = ()) -> None:
        self.plane.spread(cuts)
        self.training = self.points(self.train[self.drawn], "")

    def name(self, c: int) -> str:
        name = self.data.classes[c]
        return f"class {name}" if len(name) < 2 or name.lstrip("+-")[:1].isdigit() else f"“{name}”"

    def of(self, i: int) -> int:
        return int(self.all_y[i])

    def title(self, i: int) -> str:
        numbers = len(measured(self.data)) == self.plane.d
        where = f"{self.plane.title(i)}," if numbers else f"{self.plane.row(i)} is"
        return f"{where} {self.name(self.of(i))}" + " (test)" * (not self.data.train[i])

    def labelled(self, places: Ints) -> list[str]:
        """Training rows by number and class, for a table."""
        numbers = self.data.rows[self.train[places]] + 1
        pairs = zip(numbers.tolist(), self.y[places].tolist(), strict=True)
        return [f"row {number}, {self.name(c)}" for number, c in pairs]

    def points(self, rows: Ints, suffix: str, **options: Any) -> Mark:
        x, y = self.plane.xy.take(rows, axis=1)
        names = [self.name(c) + suffix for c in range(len(self.data.classes))]
        ids = (self.data.rows[rows] + 1).astype(np.uint32)
        options = {"radius": self.radius} | options
        mark = marks.points(x, y, self.all_y[rows], ids=ids, names=names, **options)
        return mark | self.plane.true(rows)

    def train_points(self, weights: Floats | None = None, uid: str | None = None) -> Mark:
        """With `weights`, a point's area follows its weight, within what can be seen."""
        if weights is None:
            return self.training
        size = np.sqrt(weights.astype(np.float32) * (1024 * len(weights))).clip(9, 255)
        return self.training | {"size": size.astype(np.uint8)[self.drawn], "uid": uid}

    def small_points(self, panel: str) -> Mark:
        """Some training points, for a side panel."""
        rows = self.train[:: 1 + len(self.train) // 1500]
        return self.points(rows, "", panel=panel, radius=0.5 * marks.point_radius(len(rows)))

    def test_points(self) -> Mark:
        return self.points(self.drawn_test, ", test row", hollow=True)

    def legend(self) -> list[Key]:
        classes = [Key(name, c) for c, name in enumerate(self.data.classes)]
        return classes + [Key("test row", swatch="hollow")] * (len(self.test) > 0)

    def baseline(self) -> float:
        """The accuracy of always naming the commonest training class."""
        scored = self.test_y if len(self.test) else self.y
        return float(np.mean(scored == np.bincount(self.y).argmax()))

    def notes(self) -> list[str]:
        split = f"{len(self.train):,} training and {counted(len(self.test), 'test row')}"
        guess = f"always naming the commonest class gets {percent(1 - self.baseline())} wrong"
        return [f"{split if len(self.test) else 'No test rows'}; {guess}.", *self.plane.notes]

    def outcome(self, model: Classifier, converged: bool, metrics: dict[str, float]) -> Outcome:
        predicted = model.predict(self.data.X)
        scores = {"train_accuracy": accuracy(self.y, predicted[self.train])}
        if len(self.test):
            scores["test_accuracy"] = accuracy(self.test_y, predicted[self.test])
        named = np.array(self.data.classes, dtype=object)[predicted]
        columns = {"prediction": named, "split": np.where(self.data.train, "train", "test")}
        scores["baseline_accuracy"] = self.baseline()
        return Outcome(converged, scores | metrics, named, columns, model=model)
