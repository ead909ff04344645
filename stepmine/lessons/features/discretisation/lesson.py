"""Discretisation: cuts falling on a histogram, and the bins that they fill."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algos import BadInput, Step, Steps
from algos import discretisation as algorithm
from algos.core.arrays import Floats, Ints
from algos.discretisation import PSEUDOCODE, Binning, discretise
from stepmine.data.dataset import Dataset
from stepmine.data.notes import warning
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.features.columns import (
    first_columns,
    idle_for_columns,
    numeric_columns,
    ranges,
)
from stepmine.lessons.features.discretisation import arithmetic, picture, words
from stepmine.lessons.features.discretisation.text import TEXT
from stepmine.lessons.kit.plane import MAX_DRAWN, Plane, decimals
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.results import Tabled
from viz.text import fixed

STRIP = -0.17  # the middle of the band of points; the histogram's peak is at 1


class Bins(NamedTuple):
    cuts: Floats

    def predict(self, X: Floats) -> Ints:
        """Each row's bin. X (n, 1) -> (n,)"""
        return self.cuts.searchsorted(X[:, 0])


class Discretisation(Lesson[Binning, Binning]):
    id = "discretisation"
    text = TEXT
    needs = Needs("cluster", "skip", plane=False)
    defaults = {"gaps": "drop"}
    functions = (
        discretise,
        algorithm.each_cut,
        algorithm.equal_width,
        algorithm.equal_frequency,
        algorithm.mean_and_error,
        algorithm.variance_kept,
    )
    pseudocode = PSEUDOCODE
    actions = {"sort": "sort", "cut": "place a cut", "replace": "replace the values"}

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    formulas = words.formulas
    question = words.question
    fitted = words.fitted
    explain = arithmetic.explain
    explain_case = arithmetic.explain_case

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        typed = ("count", "method") if settings["cuts"] else ()
        return idle_for_columns(settings, data) | dict.fromkeys(
            typed, "The cuts are typed by hand."
        )

    def prepare(self) -> None:
        if not (names := numeric_columns(self.data, self.settings, 1)):
            raise BadInput("This lesson needs a column of numbers that vary and are not binned.")
        self.data = first_columns(self.data, self.needs, self.settings, names, 1)
        self.plane = Plane(self.data, (), self.sampler)
        self.x = self.data.X[:, 0]
        self.sorted = np.sort(self.x)
        self.method = "typed" if self.params["cuts"] else self.params["method"]
        self.places = decimals(self.x) + 1
        # Equal values would hide each other, so the points are spread upward.
        self.lift = STRIP + 0.1 * (2 * (np.arange(len(self.x)) * 0.618034 % 1) - 1)

    def steps(self, rng: Generator) -> Steps[Binning, Binning]:
        return discretise(self.x, **self.params)

    def value(self, value: float) -> str:
        return fixed(value, self.places)

    def ranges(self, cuts: Floats) -> list[str]:
        return ranges([self.value(cut) for cut in cuts])

    def is_whole(self, step: Step[Binning]) -> bool:
        """Whether the last cut has been made, which closes the last bin too."""
        return step.label != "sort" and len(step.state.cuts) == len(self.recording.result.cuts)

    def outcome(self) -> Outcome:
        result = self.recording.result
        model = Bins(result.cuts)
        labels = model.predict(self.data.X)
        metrics = {"bins": len(result.sizes), "variance_kept": result.kept}
        columns = {"bin": labels + 1, "bin mean": result.means[labels]}
        return Tabled(True, metrics, labels, columns, self.ranges(result.cuts), model=model)

    def notes(self) -> list[str]:
        notes = self.plane.notes[-1:] if len(self.x) > MAX_DRAWN else []
        made, asked = len(self.recording.result.sizes), self.params["count"]
        fewer = f"Equal values cannot be parted, which leaves {counted(made, 'bin')}, not {asked}."
        return notes + [warning(fewer)] * (self.method != "typed" and made != asked)
