"""Fits to many samples piling up, as one setting of any regression model changes."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import Step, Steps
from algos.bias_variance import (
    PSEUDOCODE,
    Bootstrap,
    Decomposition,
    Pile,
    Source,
    average_fit,
    bias_variance,
    squared_bias,
    variance,
)
from algos.core.params import Choice, Param, Real, Whole, parameters
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.evaluation.bias_variance import arithmetic, picture, words
from stepmine.lessons.evaluation.bias_variance.text import TEXT, formulas
from stepmine.lessons.evaluation.population import Population
from stepmine.lessons.evaluation.table_terms import is_drawable
from stepmine.lessons.kit.models import ModelLesson, learner, model_parameters, offers, only_rows
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.wording import Formulas
from viz.text import num

GRID = 120
MAX_LEVELS, MAX_DEGREES = 6, 8
USUAL = ("degree", "k", "rounds", "alpha", "units", "max_depth")  # what sets a model's complexity


class BiasVariance(ModelLesson[Pile, Decomposition]):
    id = "bias-variance"
    text = TEXT
    needs = Needs("regress", plane=False, tested=True)
    defaults = {
        "data": "wave",
        "scale": "standard",
        "model.k": "21",
        "model.keep": "last",
        "model.folds": "2",
    }
    steering = {"model": ("model.",)}
    functions = (bias_variance, average_fit, squared_bias, variance)
    printed = "result.bias2, result.variance"
    fitted_rows, refits = 1000, 50
    pseudocode = PSEUDOCODE
    actions = {"draw": "draw", "fit": "fit", "split": "split the error", "compare": "compare"}
    hint = "Click a test point to follow it"

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    explain = arithmetic.explain
    fitted = arithmetic.fitted

    @classmethod
    def parameters_for(cls, link: Mapping[str, Any]) -> dict[str, Param]:
        model = model_parameters("regress", link, "knn")
        options = {
            key.removeprefix("model."): param.label.removeprefix("Model: ")
            for key, param in model.items()
            if isinstance(param, Real) and param.stops
        } | {"nothing": "Nothing"}
        vary = Choice(
            "Vary",
            "The setting that rises, from its least value to the one chosen below.",
            options,
            default=next(name for name in (*USUAL, *options) if name in options),
        )
        return parameters(bias_variance) | {"model": model["model"], "model.vary": vary} | model

    @classmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        """Rows drawn with replacement also stand in for a generator's."""
        n = len(train.rows)
        return [only_rows(train, rng.integers(n, size=settings["size"] or n)) for _ in range(2)]

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        idle, vary = cls.idle(settings, data), cls.parameters_for(settings)["model.vary"]
        assert isinstance(vary, Choice)
        telling = [name for name in vary.options if f"model.{name}" not in idle]
        return {**super().allowed(settings, data), "model.vary": telling}

    def prepare(self) -> None:
        data = self.data = self.sampled(self.settings, self.data, self.sampler)
        assert data.response is not None
        self.test = np.flatnonzero(~data.train)
        self.y, self.population = data.response, Population.of(data, self.settings)
        resampled = Bootstrap(data.raw[data.train], self.y[data.train])
        self.source: Source = self.population.draw if self.population else resampled
        self.target = (self.population.truth if self.population else self.y)[self.test]
        self.noise = self.population.noise() if self.population else 0.0
        self.bias = "bias²" if self.population else "bias² + noise"
        self.X, self.grid = data.raw[self.test], None
        if is_drawable(data, 1) and not np.isnan(data.raw).any():
            self.grid = np.linspace(data.raw.min(), data.raw.max(), GRID)
            self.X = np.vstack([self.X, self.grid[:, None]])

        key, self.varied, self.names = self.settings["model.vary"], "", [""]
        self.learners = [learner(data, self.settings)]
        if key != "nothing":
            param = offers("regress")[self.settings["model"]].parameters[key]
            assert isinstance(param, Real)
            values = levels(key, param, self.settings[f"model.{key}"])
            self.varied, self.names = param.label, [num(value) for value in values]
            self.learners = [learner(data, self.settings, **{key: value}) for value in values]

    def steps(self, rng: Generator) -> Steps[Pile, Decomposition]:
        return bias_variance(self.learners, self.source, self.X, self.target, rng, **self.params)

    @property
    def result(self) -> Decomposition:
        return self.recording.result

    def items(self) -> NDArray[Any]:
        return self.data.rows[self.test] + 1

    @cached_property
    def board(self) -> picture.Board:
        return picture.Board(self)

    def formulas(self) -> Formulas:
        return formulas(self.population is not None)

    def setting(self, level: int) -> str:
        key = self.settings["model.vary"].replace("_", " ")
        return f"{key} = {self.names[level]}" if self.varied else "these settings"

    def finished(self, step: Step[Pile]) -> int:
        """How many settings have had their error split."""
        if step.label == "compare":
            return len(self.names)
        return step.state.level + (step.label == "split")

    def outcome(self) -> Outcome:
        result, best = self.result, self.result.best
        bias2, variance = float(result.bias2[best]), float(result.variance[best])
        metrics = {"squared_error": bias2 + variance + self.noise, "variance": variance}
        if self.population:
            metrics |= {"squared_bias": bias2, "noise": self.noise}
        else:
            metrics["squared_bias_and_noise"] = bias2
        if self.varied:
            key = self.settings["model.vary"]
            metrics[f"best_{key}"] = self.learners[best].params[key]
        fits = result.predictions[best, :, : len(self.test)]
        average, spread = np.full((2, len(self.y)), np.nan)
        average[self.test], spread[self.test] = fits.mean(axis=0), fits.var(axis=0)
        return Outcome(True, metrics, None, {"average prediction": average, "variance": spread})


def levels(key: str, param: Real, highest: float) -> list[Any]:
    """A few of the slider's stops. 0 is left out: but for a degree, it means automatic or none."""
    stops = [stop for stop in param.stops if stop > 0 or key == "degree"]
    if highest > 0 or key == "degree":
        stops = [*(stop for stop in stops if stop < highest), highest]
    picks = np.linspace(0, 1, min(MAX_DEGREES if key == "degree" else MAX_LEVELS, len(stops))) * (
        len(stops) - 1
    )
    kind = int if isinstance(param, Whole) else float
    return [kind(stops[int(at + 1e-9)]) for at in picks]
