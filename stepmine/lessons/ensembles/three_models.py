"""What blending and stacking share: a panel of three of the catalogue's models."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.blending import Blend
from algos.core.arrays import Floats, Ints
from algos.core.params import Param, parameters
from algos.parts.evaluation.meta import opinions
from algos.parts.evaluation.metrics import accuracy
from algos.stacking import Stack
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from stepmine.lessons.kit.models import ModelLesson, learner, model_parameters, model_tables, offers
from stepmine.lessons.kit.supervised import Supervised
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.kit.unprepared import Unprepared
from stepmine.lessons.lesson import Rows
from viz.marks import MAIN, Mark
from viz.scene import Line, Working
from viz.text import num

S = TypeVar("S")
R = TypeVar("R", Blend, Stack)
MODELS = {"model": "logistic", "model2": "knn", "model3": "decision-tree"}
LETTERS = "ABC"


class PanelLesson(ModelLesson[S, R], Supervised[S, R, Unprepared]):
    needs = Needs("classify", categories="keep")
    defaults = {"data": "moons", "scale": "standard"}
    model_keys = tuple(MODELS)
    steering = {key: (f"{key}.",) for key in MODELS}
    hint = "Click a point to follow it"
    cells = 72
    printed = "result.predict(lesson.data.raw)"

    @classmethod
    def parameters_for(cls, link: Mapping[str, Any]) -> dict[str, Param]:
        params = parameters(cls.functions[0])
        for letter, (key, default) in zip(LETTERS, MODELS.items(), strict=True):
            params |= model_parameters("classify", link, default, key, f"Model {letter}")
        return params

    def prepare(self) -> None:
        self.data = self.sampled(self.settings, self.data, self.sampler)
        self.rows = Unprepared(self.data, self.settings["axes"], self.sampler)
        self.plane, self.regress, self.K = self.rows.plane, False, len(self.data.classes)
        self.learners = [learner(self.data, self.settings, key) for key in MODELS]
        self.titles = [offers("classify")[self.settings[key]].lesson.text.title for key in MODELS]

    def steps(self, rng: Generator) -> Steps[S, R]:
        c, learners = self.rows, list(map(self.noting, self.learners, MODELS))
        steps: Steps[S, R] = self.functions[0](c.raw, c.y, learners, rng, **self.params)
        return steps

    def listed(self, data: Dataset, models: Sequence[Any]) -> list[Sequence[Rows]]:
        """The tables of each of the final models, which learnt from `data`'s training rows."""
        return [
            model_tables(f"Model {letter}", self.final_lesson(data, model, key))
            for letter, key, model in zip(LETTERS, MODELS, models, strict=True)
        ]

    def named(self, m: int) -> str:
        return f"{LETTERS[m]} ({self.titles[m]})"

    @cached_property
    def raw_cells(self) -> Floats:
        return self.rows.as_raw(self.grid.points)

    @cached_property
    def P(self) -> Floats:
        """The final models' probabilities for every row; (3, n, K)."""
        return opinions(self.model.models, self.data.raw)

    @abstractmethod
    def role(self, i: int) -> str:
        """What row i is used for."""

    def explain(self, i: int) -> Iterator[Working]:
        title = f"{self.plane.row(i)}, {self.rows.name(self.rows.of(i))} ({self.role(i)})"
        return (replace(working, title=title) for working in super().explain(i))

    def field(self, p: Floats, panel: str = MAIN) -> Mark:
        """From the probabilities (cells, K)."""
        certainty = ((p.max(axis=1) - 1 / self.K) / (1 - 1 / self.K)).clip(0, 1)
        return self.grid.field(p.argmax(axis=1), self.K, certainty, panel)

    def about_class(self, i: int) -> int:
        """The class whose probability row i's arithmetic follows."""
        return 1 if self.K == 2 else self.rows.of(i)

    def told(self, p: Floats, c: int) -> Line:
        """What the models (m, K) say of one row."""
        said = ", ".join(f"{LETTERS[m]} {num(value, 3)}" for m, value in enumerate(p[:, c]))
        return remark(f"P({self.rows.name(c)}): {said}")

    def regressed(self, weights: Floats, z: Floats, c: int) -> list[Line]:
        """A logistic meta-model's arithmetic for one row's meta-features z."""
        scores = weights[:, 0] + weights[:, 1:] @ z
        row = 0 if len(weights) == 1 else c
        own = np.arange(len(LETTERS)) * (len(z) // len(LETTERS)) + row
        w = weights[row, 1:]
        rest = weights[row, 0] + np.delete(w * z, own).sum()
        lines = [
            worked("z", weighted_sum(w[own], z[own], rest), scores[row]),
            self.squashed(scores, c),
        ]
        return lines + [remark("z ends with the intercept and other classes' terms.")] * (
            self.K > 2
        )

    def squashed(self, scores: Floats, c: int) -> Line:
        """The sigmoid of a single score, or class c's share of the softmax."""
        if len(scores) == 1:
            text, p = f"1 / (1 + exp({num(-scores[0])}))", np.exp(-np.logaddexp(0, -scores[0]))
        else:
            odds = np.exp(scores)
            text, p = f"exp({num(scores[c])}) / {num(odds.sum())}", odds[c] / odds.sum()
        return worked("P", text, float(p), group=c, strong=True)

    def columns(self, what: str) -> list[str]:
        """The names of the meta-features, such as each model's logit of each class."""
        classes = range(self.K == 2, self.K)
        return [f"{letter}'s {what} of {self.rows.name(c)}" for letter in LETTERS for c in classes]

    def regression_table(self, weights: Floats, what: str) -> Rows:
        scored = [f"z of {self.rows.name(c)}" for c in range(self.K == 2, self.K)]
        return numbers_table("Weight", ["intercept", *self.columns(what)], scored, weights.T)


def weighted_sum(weights: Floats, values: Floats, rest: float) -> str:
    def write(digits: int) -> str:
        pairs = zip(weights, values, strict=True)
        terms = [f"{operand(num(w, digits))} × {operand(num(v, digits))}" for w, v in pairs]
        return " + ".join(terms + [operand(num(rest, digits + 1))] * bool(rest))

    return checkable(write, float(weights @ values) + rest, 3)


def right(p: Floats, y: Ints) -> float:
    """The accuracy of naming the likeliest class in p (n, K)."""
    return accuracy(y, p.argmax(axis=1))
