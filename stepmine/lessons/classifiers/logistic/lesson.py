"""Logistic regression: the probability field, the sigmoid that makes it, and the weights."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

from algos.core.arrays import Floats
from algos.logistic import (
    MAX_NEWTON,
    PSEUDOCODE,
    Descent,
    Logistic,
    descend,
    gradient,
    hessian,
    log_likelihood,
    logistic,
    loss,
    scores,
    shrink,
    sigmoid,
)
from algos.parts.linear.posteriors import softmax
from algos.parts.linear.separable import separated
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer, warning
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.classifiers.classifier import ClassifierLesson
from stepmine.lessons.classifiers.logistic import arithmetic, picture, words
from stepmine.lessons.classifiers.logistic.picture import Curves, Sigmoid, Weights
from stepmine.lessons.classifiers.logistic.text import TEXT
from stepmine.lessons.classifiers.scores import Linear
from viz import marks


class LogisticLesson(ClassifierLesson[Descent, Logistic]):
    id = "logistic"
    text = TEXT
    needs = Needs("classify", case=True, words="weights")
    defaults = {"scale": "standard"}
    file_defaults = {"penalty": "light", "max_steps": "3000"}
    functions = (
        logistic,
        scores,
        sigmoid,
        softmax,
        log_likelihood,
        loss,
        gradient,
        hessian,
        descend,
        shrink,
    )
    pseudocode = PSEUDOCODE
    actions = {"start": "start", "step": "take a step", "done": "finish", "limit": "finish"}

    plots = picture.plots
    plotted = picture.plotted
    curve = picture.curve
    sentence = words.sentence
    formulas = words.formulas
    question = words.question
    fitted = words.fitted
    working = arithmetic.working

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        K = len(data.classes)
        weights = (K if K > 2 else 1) * (1 + len(data.names))
        corner = settings["penalty"] == "l1" and settings["strength"] > 0
        return {"method": ["gradient"]} if corner or weights > MAX_NEWTON else {}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        why = {"none": "There is no penalty.", "light": "This penalty sets λ itself."}
        return {"strength": why[settings["penalty"]]} if settings["penalty"] in why else {}

    def prepare(self) -> None:
        super().prepare()
        self.linear = Linear(self.plane)
        self.light = self.params["penalty"] == "light"
        self.penalised = self.light or (
            self.params["penalty"] != "none" and self.params["strength"] > 0
        )
        self.curves = Curves(self.classes, self.K) if self.plane.d == 1 else None
        self.sigmoid = Sigmoid(self.classes, self.K)
        if self.params["method"] == "newton":
            self.pseudocode = PSEUDOCODE.replace(
                "step against it, halving if the loss rose", "step against gradient / curvature"
            )

    def staged_scores(self, X: Floats) -> Iterator[Floats]:
        return (Logistic(step.state.weights).scores(X) for step in self.recording.steps)

    @cached_property
    def apart(self) -> list[int]:
        return [] if self.penalised else separated(self.model, self.classes.X, self.classes.y)

    @cached_property
    def bars(self) -> Weights:
        history = [step.state.weights for step in self.recording.steps]
        return Weights(history, self.data.names, least=float(self.settings["scale"] != "none"))

    def pointers(self, i: int) -> Iterator[list[marks.Mark]]:
        for step, ring in zip(self.recording.steps, super().pointers(i), strict=True):
            if self.table:
                yield ring
            elif self.curves:
                yield [self.curves.ring(i)]
            else:
                yield [*ring, self.sigmoid.ring(Logistic(step.state.weights), i)]

    def metrics(self) -> dict[str, float]:
        return {"log_likelihood": self.recording.steps[-1].state.log_likelihood}

    def converged(self) -> bool:
        return self.recording.steps[-1].label == "done" and not self.apart

    def notes(self) -> list[str]:
        if self.table:
            notes = super().notes()
        elif self.curves:
            notes = [self.classes.notes()[0], self.curves.note]
        else:
            notes = [*super().notes(), *self.sigmoid.notes(), *self.bars.notes()]
        light = Offer(
            f"An L2 penalty with λ = 1/{len(self.classes.y):,} keeps the weights finite.",
            "Remove the penalty",
            {"penalty": "none"},
        )
        return [*[light] * self.light, *notes, *map(warning, words.troubles(self))]
