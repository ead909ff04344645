"""What k-nearest neighbours predicts beyond the new case: scores and regions, for each k."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos.core.arrays import Floats, Ints
from algos.knn import Model, compared
from algos.parts.evaluation.fit_scores import mean_squared_error, r_squared
from algos.parts.evaluation.metrics import accuracy
from algos.parts.evaluation.sampling import stratified
from algos.parts.neighbours.nearest_rows import is_indexed
from stepmine.data.dataset import Dataset
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.neighbours.measure import to_scale

WORK = 7e8  # for one batch of queries without an index, in the units of `affordable`
MAX_LISTED = 1_200_000  # queries × neighbours, for the chosen k
MAX_COMPARED = 5000  # rows scored for every k
CELLS = 110


def affordable(n: int, d: int, metric: str) -> int:
    """How many queries among n rows of d features keep the page responsive."""
    if is_indexed(d, metric):
        return MAX_LISTED
    pair = 8 + d / 8 if metric == "euclidean" else 10 + d * (0.6 if metric == "manhattan" else 1)
    return max(200, int(WORK / (n * pair)))


class Survey:
    """Neighbours are found once, for the largest k; a smaller k takes the first few."""

    def __init__(self, data: Dataset, model: Model, rng: Generator) -> None:
        self.data, self.model, n = data, model, len(data.X)
        self.most = max([model.k, *compared(model.k, len(model.X), model.weights)])
        truth = data.y if data.response is None else data.response
        assert truth is not None
        self.truth: NDArray[Any] = truth
        allowed = affordable(len(model.X), data.X.shape[1], model.distance)
        self.sample = np.arange(n)
        if n > (size := min(allowed, MAX_COMPARED)):
            self.sample = np.flatnonzero(stratified(data.train.astype(int), size, rng))
        self.complete = len(self.sample) == n or (n <= allowed and n * model.k <= MAX_LISTED)

    @cached_property
    def neighbours(self) -> tuple[Ints, Floats]:
        return self.model.nearest(self.data.X[self.sample], self.most)

    def predicted(self, k: int) -> NDArray[Any]:
        rows, lengths = self.neighbours
        return self.model.decide(rows[:, :k], lengths[:, :k])

    @cached_property
    def final(self) -> tuple[Ints, NDArray[Any]]:
        """The rows scored for the chosen k, and their predictions."""
        if self.complete and len(self.sample) < len(self.truth):
            return np.arange(len(self.truth)), self.model.predict(self.data.X)
        return self.sample, self.predicted(self.model.k)

    def scores(self, k: int | None = None) -> dict[str, float]:
        """Of the chosen k on as many rows as can be had, or of another k on the sample."""
        rows, predicted = self.final if k is None else (self.sample, self.predicted(k))
        scores, train = {}, self.data.train[rows]
        for name, part in (("train", train), ("test", ~train)):
            pair = self.truth[rows[part]], predicted[part]
            if part.any() and self.data.response is None:
                scores[f"{name}_accuracy"] = accuracy(*pair)
            elif part.any():
                scores |= {f"{name}_r2": r_squared(*pair), f"{name}_mse": mean_squared_error(*pair)}
        return scores

    def outcome(self, metrics: dict[str, float]) -> Outcome:
        rows, predicted = self.final
        if self.data.response is None:
            predicted = np.array(self.data.classes, dtype=object)[predicted]
        column = predicted
        if not self.complete:
            column = np.full(len(self.truth), None)
            column[rows] = predicted
        columns = {"prediction": column, "split": np.where(self.data.train, "train", "test")}
        labels = predicted if self.complete else None
        return Outcome(True, self.scores() | metrics, labels, columns, model=self.model)

    def notes(self) -> list[str]:
        n, notes = len(self.truth), ["A training row counts among its own neighbours."]
        some = f"a random {len(self.sample):,} of the {n:,} rows"
        if not self.complete:
            notes.append(
                f"All training rows can be neighbours, but the scores, and the predictions in the "
                f"download, are for {some}."
            )
        elif len(self.sample) < n:
            notes.append(f"Values of k are compared on {some}; the result scores them all.")
        return notes


def reduces(plane: Plane, metric: str) -> bool:
    return metric == "euclidean" and plane.d > 3


def grid_for(plane: Plane, n: int, metric: str, room: float = 1.16) -> Grid:
    """A slice that fills a panel with equal units, as finely as n rows allow."""
    allowed = affordable(n, 3 if reduces(plane, metric) else plane.d, metric)
    cells = min(CELLS, int(np.sqrt(allowed / 2))) if plane.d > 1 else min(400, allowed)
    x, y = plane.surroundings(room) if to_scale(plane) else plane.ranges
    up = np.linspace(*y, cells + 1 if plane.d > 1 else 2)
    grid = Grid(plane, np.linspace(*x, cells + 1), up)
    # Regions have slivers thinner than a cell, so the new case's cell is judged at the case itself.
    across, height = plane.project(plane.through)
    cell = np.searchsorted(grid.y[1:-1], height) * cells + np.searchsorted(grid.x[1:-1], across)
    grid.points[cell] = plane.through
    return grid


def reduced(plane: Plane, X: Floats, cells: Floats, metric: str) -> tuple[Floats, Floats]:
    """The rows, and cells that lie on one slice, in fewer features but as far from each other."""
    if not reduces(plane, metric):
        return X, cells
    # By Pythagoras, only a row's place over the slice and its height above it matter.
    flat = plane.project(X)
    heights = np.linalg.norm(X - plane.lift(flat, cells[0]), axis=1)
    return np.column_stack([flat, heights]), np.pad(plane.project(cells), ((0, 0), (0, 1)))
