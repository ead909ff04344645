"""What the lessons of this page share: the slice, the scores, the new case and following a row."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.core.arrays import Floats
from algos.parts.linear.posteriors import Scored, highest, softmax
from stepmine.data.roles import Needs
from stepmine.lessons.classifiers._sums import SHOWN, WRITABLE, likeliest, normalised, product_terms
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.axes import measured
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.contours import boundaries
from stepmine.lessons.kit.regions import CELLS, Grid, slice_note
from stepmine.lessons.kit.row_table import table_for
from stepmine.lessons.lesson import Lesson
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Frame, Key, Line, Panels, Question, Series, Working
from viz.table import table_panel
from viz.text import bold, num, percent

S = TypeVar("S")
R = TypeVar("R", bound=Scored)

SMOOTH = 10  # with more classes than this, boundaries follow the cells
Scene = tuple[list[Mark], list[Key]]


class Errors(NamedTuple):
    train: float
    test: float | None

    def __str__(self) -> str:
        test = "" if self.test is None else f" and {bold(percent(self.test))} of test"
        return f"{bold(percent(self.train))} of training{test} rows"


class ClassifierLesson(Lesson[S, R]):
    needs = Needs("classify", case=True)
    inputs = "lesson.classes.X, lesson.classes.y, rng"
    printed = "np.mean(result.predict(lesson.classes.X) == lesson.classes.y)"
    hint = "Click a point to follow it · drag or type the new case"
    cells: ClassVar[int] = CELLS
    calibrated: ClassVar[bool] = True  # whether its scores stand for probabilities

    @classmethod
    def draws_lots(cls) -> bool:
        return False  # they take a generator only so that any model can stand in for another

    def prepare(self) -> None:
        assert self.case
        self.new = self.case
        self.classes = Classes(self.data, self.settings["axes"], self.sampler)
        self.plane, self.K = self.classes.plane, int(self.classes.y.max()) + 1
        self.plane.include(self.new.x[None])
        self.all_numbers = len(measured(self.data)) == self.plane.d
        self.table = table_for(self.classes, self.new)

    def square_up(self, aspect: float) -> None:
        """Widen the view so that a panel of this shape shows right angles, if units allow."""
        (left, right), (bottom, top) = self.plane.ranges
        wider = aspect * (top - bottom) / (right - left)
        if self.plane.d == 2 and 1 / 3 < wider < 3:
            x, y = (
                max(wider - 1, 0) * (right - left) / 2,
                max(1 / wider - 1, 0) * (top - bottom) / 2,
            )
            self.plane.ranges = [(left - x, right + x), (bottom - y, top + y)]

    def steps(self, rng: Generator) -> Steps[S, R]:
        steps: Steps[S, R] = self.functions[0](self.classes.X, self.classes.y, rng, **self.params)
        return steps

    @property
    def model(self) -> R:
        return self.recording.result

    @abstractmethod
    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        """For each recorded step the scores (K, n) of X, if any; the same array if unchanged."""

    @abstractmethod
    def plots(self) -> Panels: ...

    @abstractmethod
    def scenes(self) -> Iterator[Scene]:
        """Each recorded step's marks, and what it adds to the legend."""

    @abstractmethod
    def words(self, step: Step[S]) -> tuple[str, str]:
        """The heading and the sentence."""

    @abstractmethod
    def arithmetic(self, x: Floats, i: int | None) -> Iterator[list[Line]]:
        """For each recorded step, of the point x (d,), which is row i or the new case."""

    def scores_from(self, labels: Iterable[str], X: Floats) -> Iterator[Floats | None]:
        """For a model that has scores only at the steps with these labels."""
        scores, wanted = self.model.scores(X), set(labels)
        return (scores if step.label in wanted else None for step in self.recording.steps)

    @cached_property
    def errors(self) -> dict[int, Errors]:
        """By step number, for the steps that have scores."""
        found, last, c = {}, None, self.classes
        for step, scores in zip(self.recording.steps, self.staged_scores(self.data.X), strict=True):
            if scores is None:
                continue
            if scores is not last:
                last, wrong = scores, highest(scores) != c.all_y
                test = float(wrong[c.test].mean()) if len(c.test) else None
                errors = Errors(float(wrong[c.train].mean()), test)
            found[step.number] = errors
        return found

    def error_series(self) -> list[Series]:
        errors = [self.errors.get(step.number) for step in self.recording.steps]
        train = Series("training", [e.train if e else None for e in errors], percent=True)
        test = Series(
            "test", [e.test if e else None for e in errors], theme.colour(5), percent=True
        )
        return [train, test] if len(self.classes.test) else [train]

    @cached_property
    def grid(self) -> Grid:
        return self.sliced(self.cells)

    def sliced(self, cells: int) -> Grid:
        x, y = (np.linspace(*ends, cells + 1) for ends in self.plane.ranges)
        return Grid(self.plane, x, y if self.plane.d > 1 else y[[0, -1]])

    def regions(self, scores: Floats, boundary: bool = True) -> list[Mark]:
        """The likeliest class of each cell of the grid, deeper where it is more certain."""
        certainty = (softmax(scores).max(axis=0) * self.K - 1) / (self.K - 1)
        field = self.grid.field(highest(scores), self.K, certainty.clip(0, 1))
        if boundary and self.K > SMOOTH:
            return [field]
        lines = [marks.segments(boundaries(self.grid, scores), width=2.4)] if boundary else []
        return [field | {"outline": 0}, *lines]

    def title_of(self, what: str) -> str:
        return what if self.plane.d <= 2 else f"{what}: a slice through the new case"

    @cached_property
    def cloud(self) -> list[Mark]:
        """Test points, training points, their names and the new case."""
        c = self.classes
        return [c.test_points(), c.training, *self.plane.row_labels(), self.new.mark(self.plane)]

    def panels(self) -> Panels:
        return table_panel() if self.table else self.plots()

    def frames(self) -> Iterator[Frame]:
        scenes, legend = self.scenes(), self.classes.legend()
        if table := self.table:
            scenes = ((table.scene(s, self.calibrated), []) for s in self.staged_scores(table.X))
        for step, (scene, keys) in zip(self.recording.steps, scenes, strict=True):
            yield Frame(*self.words(step), scene, legend + keys)

    def pointers(self, i: int) -> Iterable[list[Mark]]:
        """For each recorded step, the marks that point out row i."""
        return [[] if self.table else [self.plane.ring(i)]] * len(self.recording.steps)

    def explain(self, i: int) -> Iterator[Working]:
        where = f"{self.plane.title(i)}," if self.all_numbers else f"{self.plane.row(i)} is"
        title = f"{where} {self.classes.name(self.classes.of(i))}"
        title += "" if self.data.train[i] else " (test)"
        for lines, pointer in zip(
            self.arithmetic(self.data.X[i], i), self.pointers(i), strict=True
        ):
            yield Working(title, lines, pointer)

    def explain_case(self, case: Case) -> Iterator[Working]:
        scaled = self.settings["scale"] != "none" and not self.table
        first = [remark(f"Scaled, it is at {self.plane.at(case.x)}.")] * scaled
        plain = self.all_numbers and not scaled
        title = f"new case at {self.plane.at(case.x)}" if plain else case.title
        for lines in self.arithmetic(case.x, None):
            yield Working(title, [*first, *lines][-6:])

    def verdict(self, c: int) -> Line:
        return Line("", f"So it is called {self.classes.name(c)}.", group=c, strong=True)

    def which_class(self, lines: list[Line], given: Sequence[Line]) -> Question:
        scores = self.model.scores(self.new.x[None])[:, 0]
        offered, best = likeliest(scores, SHOWN), int(scores.argmax())
        return Question(
            "choice",
            f"Which class will the {bold('new case')} get?",
            [offered.index(best)],
            f"It gets {self.classes.name(best)}.",
            lines,
            options=[self.data.classes[c] for c in offered],
            given=given,
        )

    def which_posterior(self, logs: Floats) -> Question | None:
        """From the logarithms (K,) of the new case's products, if those can be written out."""
        if abs(logs[c := int(logs.argmax())]) >= WRITABLE:
            return None
        share, terms = float(softmax(logs)[c]), product_terms(logs)
        names = [*map(self.classes.name, likeliest(logs, 2)), "any other class"]
        return Question(
            "number",
            f"What is the {bold('posterior')} of {self.classes.name(c)} at the new case, from 0 "
            "to 1?",
            [share],
            f"It is {num(share, 3)}.",
            [normalised(logs, self.data.classes)],
            [0.02],
            given=[remark(f"Product for {n}: {t}") for n, t in zip(names, terms, strict=False)],
            wrong=[float(np.exp(logs[c]))],
        )

    def notes(self) -> list[str]:
        if self.table:
            return self.table.notes()
        return self.classes.notes() + slice_note(self.plane)
