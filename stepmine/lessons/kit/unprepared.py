"""Classified rows for models that take the columns as they are, and prepare them themselves."""

from copy import copy
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats
from algos.core.model import Classifier
from stepmine.data.dataset import Dataset
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.lesson import Outcome


class Unprepared(Classes):
    """For data whose categories are kept as codes, so that a feature is a column."""

    def __init__(self, data: Dataset, axes: tuple[str, ...], rng: Generator) -> None:
        super().__init__(data, axes, rng)
        assert data.encoding is not None
        self.features = data.encoding.how.features
        self.raw, self.test_raw = data.raw[self.train], data.raw[self.test]

    def as_raw(self, points: Floats) -> Floats:
        """Points (m, d) of the picture, in the columns' own units; (m, c)."""
        raw = np.full((len(points), self.raw.shape[1]), np.nan)
        for j, f in enumerate(self.features):
            values = points[:, j] * f.unit + f.centre
            if j in self.data.levels:
                values = values.round().clip(0, len(self.data.levels[j]) - 1)
            raw[:, f.column] = values
        return raw

    def outcome(self, model: Classifier, converged: bool, metrics: dict[str, float]) -> Outcome:
        twin = copy(self)
        twin.data = replace(self.data, X=self.data.raw)
        return replace(Classes.outcome(twin, model, converged, metrics), takes_raw=True)
