"""Two rows compared term by term, the ball through one of them, and the ranking."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.core.arrays import Floats
from algos.similarity import PSEUDOCODE, Compared, Ranked, Ruler, similarity
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.features.similarity import arithmetic, picture, words
from stepmine.lessons.features.similarity.text import TEXT, formulas
from stepmine.lessons.kit.clusters import CLASSES_UNUSED, unsampled
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.wording import Formulas

MAX_CELLS = 5_000_000


class Similarity(Lesson[Compared, Ranked]):
    id = "similarity"
    text = TEXT
    needs = Needs("cluster", "skip", distances=True)
    functions = (similarity, Ruler.terms, Ruler.combine)
    printed = "result.distances, result.nearest[:5] + 1"
    pseudocode = PSEUDOCODE
    hint = "Click a point to compare it with x · drag x or y to another row"
    actions = {"pair": "start", "term": "next term", "combine": "combine", "rank": "rank the rows"}

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    notes = words.notes
    explain = arithmetic.explain

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        if settings["measure"] in ("matching", "gower"):
            return Needs("cluster", "keep")
        if settings["measure"] == "jaccard":
            return Needs("cluster", "encode")
        return replace(cls.needs, distances=settings["measure"] == "minkowski")

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return dict.fromkeys(("first", "second"), range(1, min(len(data.X), most_rows(data)) + 1))

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        found = {} if settings["measure"] == "minkowski" else {"p": "Only Minkowski has a power."}
        return found | unsampled(settings, data, most_rows(data)) | CLASSES_UNUSED

    def prepare(self) -> None:
        self.data = at_most(self.data, most_rows(self.data), self.sampler, by_class=False)
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.x, self.y = self.params["first"] - 1, self.params["second"] - 1
        self.measure: str = self.params["measure"]

    def steps(self, rng: Generator) -> Steps[Compared, Ranked]:
        return similarity(self.data.X, list(self.data.levels), **self.params)

    def set_by_drag(self, name: str, xy: Floats) -> Mapping[str, str]:
        gaps = (self.plane.xy.T - xy) / np.ptp(self.plane.ranges, axis=1)
        return {"first" if name == "x" else "second": str((gaps**2).sum(axis=1).argmin() + 1)}

    def formulas(self) -> Formulas:
        return formulas(self.measure)

    @cached_property
    def distances(self) -> Floats:
        """From x, less rounding noise."""
        found = self.recording.result.distances
        noise = 1e-12 * (1 if self.measure in ("cosine", "correlation") else found.max())
        return np.where(found > noise, found, 0)

    def outcome(self) -> Outcome:
        nearest = self.recording.result.nearest
        least, most = self.distances[nearest[[0, -1]]]
        metrics = {
            "distance": float(self.distances[self.y]),
            "nearest_row": int(self.items()[nearest[0]]),
            "contrast": float((most - least) / most) if most else 0.0,
        }
        return Outcome(True, metrics, columns={"distance": self.distances})


def most_rows(data: Dataset) -> int:
    return min(100_000, MAX_CELLS // max(data.X.shape[1], 1))
