"""What the lessons that search for one query's nearest rows share."""

from collections.abc import Collection, Mapping
from typing import Any, ClassVar

from algos.core.steps import R, S
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson


class QueryLesson(Lesson[S, R]):
    most_rows: ClassVar[int]
    needs = Needs("cluster", distances=True, case=True)
    printed = "lesson.data.rows[result.rows] + 1, result.distances"
    hint = "Drag the query · click a point to follow it"

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": range(1, len(data.X) + 1)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        unused = ["data.flip", *["data.classes"] * (settings["data"] == "uniform")]
        return dict.fromkeys(unused, "It only changes the classes, which a search does not use.")

    def prepare(self) -> None:
        assert self.case
        self.data = at_most(self.data, self.most_rows, self.sampler)
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.query, self.n, self.k = self.case.x, len(self.data.X), self.params["k"]
        self.plane.include(self.query[None])
        self.handle = self.case.mark(self.plane)
