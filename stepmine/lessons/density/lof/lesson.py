"""The local outlier factor, step by step as the size of a circle."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import Steps
from algos.core.arrays import Floats
from algos.lof import PSEUDOCODE, Factors, local_density, lof, outlier_factor, reachability
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.density.lof import arithmetic, picture, words
from stepmine.lessons.density.lof.text import TEXT
from stepmine.lessons.kit.clusters import CLASSES_UNUSED, unsampled
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson, Outcome


class Lof(Lesson[Factors, Factors]):
    id = "lof"
    text = TEXT
    needs = Needs("cluster", distances=True)
    functions = (lof, reachability, local_density, outlier_factor)
    printed = "result.lof"
    length = "threshold"
    pseudocode = PSEUDOCODE
    actions = {
        "neighbours": "find neighbours",
        "reach": "measure the reach",
        "density": "find the densities",
        "ratio": "compare them",
        "flag": "flag",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    notes = words.notes
    explain = arithmetic.explain

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": range(1, max(len(data.rows), 2))}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return unsampled(settings, data, most_rows(data)) | CLASSES_UNUSED

    def prepare(self) -> None:
        self.data = at_most(self.data, most_rows(self.data), self.sampler, by_class=False)
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)

    def steps(self, rng: Generator) -> Steps[Factors, Factors]:
        return lof(self.data.X, **self.params)

    @cached_property
    def scores(self) -> dict[str, Floats]:
        """By label, the number (n,) that each step gives every row."""
        _, far, reach, density, factor, _ = self.recording.result
        assert reach is not None
        assert density is not None
        assert factor is not None
        found = {"neighbours": far[:, -1], "reach": reach.mean(axis=1), "density": density}
        return found | {"ratio": factor, "flag": factor}

    def outcome(self) -> Outcome:
        factor = self.scores["ratio"]
        flagged = factor > self.params["threshold"]
        metrics = {"largest_lof": float(factor.max()), "outliers": int(flagged.sum())}
        columns: dict[str, NDArray[Any]] = {
            "lof": factor,
            "k_distance": self.scores["neighbours"],
            "outlier": flagged,
        }
        return Outcome(True, metrics, flagged.astype(np.intp), columns)


def most_rows(data: Dataset) -> int:
    """With many features, the search comes near to measuring every pair."""
    d = max(data.X.shape[1], 1)
    return 100_000 if d <= 4 else int((5e8 / d) ** 0.5)
