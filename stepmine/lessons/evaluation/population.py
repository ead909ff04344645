"""A generator as the source of fresh samples, with its true function and its noise."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from algos.bias_variance import Sample
from algos.core.arrays import Floats
from stepmine.data.dataset import Dataset
from stepmine.data.generators import SHAPES
from stepmine.data.sources import Settings, load

NOISE_ROWS = 20_000


@dataclass(frozen=True)
class Population:
    shape: str
    options: dict[str, Any]
    size: int
    truth: Floats  # at each of the data's rows

    @classmethod
    def of(cls, data: Dataset, settings: Settings) -> "Population | None":
        """None unless the rows are a generator's, as it made them, with independent noise."""
        shape = SHAPES.get(settings["data"])
        if not shape or not shape.regression or settings["bins"]:
            return None
        if [*data.columns, data.target] != list(data.table.kinds):
            return None
        if settings.get("data.flaw") in ("drift", "lever"):
            return None
        options = {name: settings[f"data.{name}"] for name in shape.parameters}
        quiet = load({**settings, "data.noise": 0.0}, None).frame["y"].to_numpy()
        return cls(settings["data"], options, int(data.train.sum()), quiet[data.rows])

    def draw(self, size: int, rng: Generator, **changes: Any) -> Sample:
        X, y = SHAPES[self.shape].draw(size or self.size, rng, **(self.options | changes))
        return X, np.asarray(y, dtype=float)

    def noise(self) -> float:
        """The same seed gives the same rows with and without noise, so the difference is it."""
        noisy = self.draw(NOISE_ROWS, np.random.default_rng(0))[1]
        quiet = self.draw(NOISE_ROWS, np.random.default_rng(0), noise=0.0)[1]
        return float(np.mean((noisy - quiet) ** 2))
