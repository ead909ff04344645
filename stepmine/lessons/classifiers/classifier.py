"""A lesson whose model gives each class a score: its slice or table of rows, and its questions."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar, TypeVar

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.parts.linear.posteriors import Scored, softmax
from stepmine.data.notes import Offer
from stepmine.data.table import counted
from stepmine.lessons.classifiers.scores import (
    SHOWN,
    WRITABLE,
    likeliest,
    normalised,
    product_terms,
)
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.axes import measured
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.row_table import table_for
from stepmine.lessons.kit.supervised import Supervised
from stepmine.lessons.lesson import Scene
from viz import shapes
from viz.marks import Mark
from viz.scene import Line, Panels, Question
from viz.table import table_panel
from viz.text import bold, num

S = TypeVar("S")
R = TypeVar("R", bound=Scored)


class ClassifierLesson(Supervised[S, R, Classes]):
    calibrated: ClassVar[bool] = True  # whether its scores stand for probabilities

    @classmethod
    def draws_lots(cls) -> bool:
        return False  # they take a generator only so that any model can stand in for another

    def prepare(self) -> None:
        super().prepare()
        self.K = int(self.rows.y.max()) + 1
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

    @abstractmethod
    def plots(self) -> Panels: ...

    @abstractmethod
    def plotted(self) -> Iterator[Scene]:
        """Each recorded step's marks, and what it adds to the legend."""

    @abstractmethod
    def sentence(self, step: Step[S]) -> tuple[str, str]:
        """The heading and the sentence."""

    def scores_from(self, labels: Iterable[str], X: Floats) -> Iterator[Floats | None]:
        """For a model that has scores only at the steps with these labels."""
        scores, wanted = self.model.scores(X), set(labels)
        return (scores if step.label in wanted else None for step in self.recording.steps)

    @cached_property
    def cloud(self) -> list[Mark]:
        return [*super().cloud, self.new.mark(self.plane)]

    def panels(self) -> Panels:
        return table_panel() if self.table else self.plots()

    def scenes(self) -> Iterator[Scene]:
        legend = self.classes.legend()
        if table := self.table:
            return ((table.scene(s, self.calibrated), legend) for s in self.staged_scores(table.X))
        return ((scene, legend + keys) for scene, keys in self.plotted())

    def sentences(self) -> Iterator[tuple[str, str]]:
        return map(self.sentence, self.recording.steps)

    def ellipse(self, mean: Floats, covariance: Floats, deviations: float) -> Floats:
        """The outline (2, corners) of a normal distribution, as it falls on the view."""
        seen = self.plane.basis @ covariance @ self.plane.basis.T
        seen[1, 1] += 0.36 * (self.plane.d == 1)  # a single feature's strip needs some height
        return shapes.ellipse(self.plane.project(mean), seen, deviations)

    def unfinished(self, key: str, unit: str, done: int, most: int, advice: str = "") -> str:
        """Says that `done` steps did not suffice. The setting `key` allows up to `most`."""
        said, more = f"Not converged in {counted(done, unit)}.", min(10 * done, most)
        if self.settings["scale"] == "none" and not self.table:
            return Offer(said, "Scale the features", {"scale": "standard"})
        if self.params[key] == done < more:
            return Offer(said, f"Allow {more:,} {unit}s", {key: str(more)})
        return f"{said} {advice}".strip()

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
