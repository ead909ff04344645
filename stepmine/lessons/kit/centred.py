"""The base of the lessons whose clusters have centres, and their arithmetic and questions."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.parts.numbers.distances import distances
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.clusters import cluster_counts, letters, nearest_few
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.tables import by_feature
from stepmine.lessons.lesson import Lesson, R, Rows, S
from viz.scene import Line, Question, Working
from viz.text import letter


class Centred(Lesson[S, R]):
    needs = Needs("cluster", distances=True)
    metric = "squared"
    centres_title = "Centroids"

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": cluster_counts(data)} if "k" in settings else {}

    @property
    def k(self) -> int:
        return int(self.params["k"])

    @abstractmethod
    def centres(self, state: S) -> Floats:
        """(k, d)"""

    def prepare(self) -> None:
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)

    def joining(self, state: S, x: Floats) -> list[Line]:
        """Which cluster a new row x (d,) would join at this step."""
        centres = self.centres(state)
        own = int(distances(centres, x[None], self.metric).argmin())
        lines = to_centres(self.plane, x, centres, own, metric=self.metric)
        return [*lines, remark(f"It joins the nearest, {letter(own)}.")]

    def explain_case(self, case: Case) -> Iterator[Working]:
        for step in self.recording.steps:
            yield Working(case.title, self.joining(step.state, case.x), [])

    def fitted(self, step: Step[S]) -> Sequence[Rows]:
        centres = self.centres(step.state)
        return by_feature(self.centres_title, self.data, letters(len(centres)), centres)

    def notes(self) -> list[str]:
        return self.plane.notes


class Draggable(Centred[S, R]):
    """Its centres can be moved by hand."""

    def dragged(self, state: S, name: str, xy: Floats) -> Floats:
        return self.plane.moved(self.centres(state)[letters(self.k).index(name)], xy)

    @property
    def reach(self) -> list[float]:
        """How near a click must come, on each axis."""
        return [0.05 * (high - low) for low, high in self.plane.ranges]

    def mover(self, before: Step[S], step: Step[S]) -> int | None:
        """The centre that moves most on the screen, if that is beyond a click's reach."""
        old, new = (self.plane.project(self.centres(s.state)) for s in (before, step))
        moves = np.abs((new - old) / self.reach).max(axis=1)
        return int(moves.argmax()) if moves.max() > 1 else None

    def where_to(self, prompt: str, state: S, j: int, lines: list[Line], up: float = 0) -> Question:
        """Where centre j will be in `state`. It is drawn `up` above its place on the plane."""
        centre = self.centres(state)[j]
        x, y = self.plane.project(centre).tolist()
        solution = f"{letter(j)} moves to {self.plane.at(centre)}."
        return Question("place", prompt, [x, y + up], solution, lines, self.reach[: self.plane.d])


def to_centres(
    plane: Plane,
    x: Floats,
    centres: Floats,
    own: int = -1,
    most: int = 6,
    metric: str = "squared",
    prefix: str = "",
) -> list[Line]:
    """From x to the `most` nearest centres, with its `own` in bold."""
    costs, lines = distances(centres, x[None], metric)[:, 0], []
    for j in nearest_few(costs, most):
        terms = plane.difference(x, centres[j], metric == "manhattan")
        lines.append(worked(prefix + letter(j), terms, costs[j], group=j, strong=j == own))
    return lines + plane.footnote()
