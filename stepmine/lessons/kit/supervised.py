"""The base of every lesson that learns to predict: its rows, errors, regions and new case."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.core.arrays import Floats
from algos.parts.linear.posteriors import highest, softmax
from stepmine.data.dataset import at_most
from stepmine.data.roles import Needs
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.axes import measured
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.contours import boundaries
from stepmine.lessons.kit.regions import CELLS, Grid, cells_for, slice_note
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.row_table import RowTable
from stepmine.lessons.lesson import Lesson, Outcome
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Curve, Line, Series, Working
from viz.text import bold, num, percent

S = TypeVar("S")
R = TypeVar("R")
T = TypeVar("T", bound=Classes | Responses)

SMOOTH = 10  # with more classes than this, boundaries follow the cells


class Errors(NamedTuple):
    """Shares of rows that are wrong, or mean squared errors."""

    train: float
    test: float | None
    shares: bool = True

    def __str__(self) -> str:
        on = "of" if self.shares else "on"
        train, test = (bold(percent(e or 0) if self.shares else num(e or 0, 3)) for e in self[:2])
        return f"{train} {on} training{'' if self.test is None else f' and {test} {on} test'} rows"


class Supervised(Lesson[S, R], Generic[S, R, T]):
    """T is `Classes`, `Responses`, or either where `needs_for` chooses the task."""

    needs = Needs("classify", case=True)
    hint = "Click a point to follow it · drag or type the new case"
    max_rows: ClassVar[int] = 0  # above this many, a stated sample is taken
    cells: ClassVar[int] = CELLS  # along each side of the regions

    rows: T
    table: RowTable | None = None  # if set, it is shown in place of the plane

    def prepare(self) -> None:
        if self.max_rows:
            self.data = at_most(self.data, self.max_rows, self.sampler)
        self.regress, self.K = self.data.response is not None, len(self.data.classes)
        kind: Any = Responses if self.regress else Classes
        self.rows = kind(self.data, self.settings["axes"], self.sampler)
        self.plane = self.rows.plane

    @property
    def classes(self) -> Classes:
        assert isinstance(self.rows, Classes)
        return self.rows

    @property
    def new(self) -> Case:
        assert self.case
        return self.case

    @property
    def model(self) -> R:
        return self.recording.result

    def steps(self, rng: Generator) -> Steps[S, R]:
        steps: Steps[S, R] = self.functions[0](self.rows.X, self.rows.y, rng, **self.params)
        return steps

    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        """For each recorded step, X's scores (K, n) or predicted responses (n,).

        None before there is a model, and the same array again while it is unchanged.
        A lesson that has a quicker way to its `errors` gives those instead.
        """
        raise NotImplementedError

    @cached_property
    def errors(self) -> dict[int, Errors]:
        """By step number, for the steps that have a model."""
        found, last, rows = {}, None, self.rows
        for step, scores in zip(self.recording.steps, self.staged_scores(self.data.X), strict=True):
            if scores is None:
                continue
            if scores is not last:
                last, y = scores, rows.all_y
                loss = (scores - y) ** 2 if self.regress else highest(scores) != y
                test = float(loss[rows.test].mean()) if len(rows.test) else None
                errors = Errors(float(loss[rows.train].mean()), test, not self.regress)
            found[step.number] = errors
        return found

    def error_series(self) -> list[Series]:
        errors, shares = [self.errors.get(s.number) for s in self.recording.steps], not self.regress
        train, test = ([e and e[part] for e in errors] for part in (0, 1))
        series = Series("test", test, theme.colour(5), percent=shares)
        return [Series("training", train, percent=shares), *[series] * (len(self.rows.test) > 0)]

    def curve(self) -> Curve:
        return Curve("Mean squared error" if self.regress else "Error", self.error_series())

    @cached_property
    def grid(self) -> Grid:
        return self.sliced(self.cells)

    def sliced(self, cells: int) -> Grid:
        x, y = (
            np.linspace(*ends, cells_for(self.plane.d, cells) + 1) for ends in self.plane.ranges
        )
        return Grid(self.plane, x, y if self.plane.d > 1 else y[[0, -1]])

    def regions(self, scores: Floats, boundary: bool = True) -> list[Mark]:
        """The likeliest class of each cell of the grid, deeper where it is more certain."""
        K = len(scores)
        certainty = (softmax(scores).max(axis=0) * K - 1) / (K - 1)
        field = self.grid.field(highest(scores), K, certainty.clip(0, 1))
        if boundary and K > SMOOTH:
            return [field]
        lines = [marks.segments(boundaries(self.grid, scores), width=2.4)] if boundary else []
        return [field | {"outline": 0}, *lines]

    def title_of(self, what: str) -> str:
        return what if self.plane.d <= 2 else f"{what}: a slice through the new case"

    @cached_property
    def cloud(self) -> list[Mark]:
        """Test points, training points and their names."""
        return [self.rows.test_points(), self.rows.train_points(), *self.plane.row_labels()]

    @abstractmethod
    def working(self, x: Floats, i: int | None) -> Iterator[list[Line]]:
        """For each recorded step, the arithmetic of x (d,), which is row i or the new case."""

    def pointers(self, i: int) -> Iterable[list[Mark]]:
        """For each recorded step, the marks that point out row i."""
        return [[] if self.table else [self.plane.ring(i)]] * len(self.recording.steps)

    def explain(self, i: int) -> Iterator[Working]:
        steps = zip(self.working(self.data.X[i], i), self.pointers(i), strict=True)
        title = self.rows.title(i)
        return (Working(title, lines, pointer) for lines, pointer in steps)

    def explain_case(self, case: Case) -> Iterator[Working]:
        scaled = self.settings["scale"] != "none" and not self.table
        first = [remark(f"Scaled, it is at {self.plane.at(case.x)}.")] * scaled
        plain = len(measured(self.data)) == self.plane.d and not scaled
        title = f"new case at {self.plane.at(case.x)}" if plain else case.title
        return (Working(title, [*first, *lines][-6:]) for lines in self.working(case.x, None))

    def metrics(self) -> dict[str, float]:
        """Those beyond the scores that every classifier or regression has."""
        return {}

    def converged(self) -> bool:
        return True

    def outcome(self) -> Outcome:
        model: Any = self.model
        return self.rows.outcome(model, self.converged(), self.metrics())

    def notes(self) -> list[str]:
        if self.table:
            return self.table.notes()
        return self.rows.notes() + ([] if self.regress else slice_note(self.plane))
