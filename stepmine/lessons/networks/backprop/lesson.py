"""Back-propagation: one example through a tiny network, with every number on the board."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.backprop import PSEUDOCODE, Pass, backprop, one_example
from algos.core.arrays import Ints
from algos.gradient_descent import step as descend
from algos.mlp import Perceptron
from algos.parts.evaluation.metrics import accuracy
from algos.parts.networks.network import forward
from algos.parts.networks.neurons import (
    activate,
    cross_entropy,
    gradients,
    hidden_delta,
    output_delta,
    slope,
    softmax,
    squared_error,
    weighted_sum,
)
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.networks.backprop import arithmetic, picture, words
from stepmine.lessons.networks.backprop.arithmetic import Writer
from stepmine.lessons.networks.backprop.picture import Board, Unit
from stepmine.lessons.networks.backprop.text import STAGES, TEXT, formulas
from stepmine.lessons.networks.training_notes import NO_HIDDEN_LAYER
from stepmine.lessons.wording import Formulas
from viz.text import num


class Backprop(Lesson[Pass, Perceptron]):
    id = "backprop"
    text = TEXT
    needs = Needs("classify", plane=False)
    defaults = {"data": "moons", "scale": "standard", "test_share": "0"}
    functions = (
        backprop,
        weighted_sum,
        activate,
        softmax,
        squared_error,
        cross_entropy,
        output_delta,
        hidden_delta,
        slope,
        gradients,
        descend,
    )
    printed = "result.network.weights, result.network.biases"
    pseudocode = PSEUDOCODE
    hint = "Point at an edge to read it · click a unit to follow it"
    item = "unit"
    actions = {
        "start": "start again",
        "forward": "work out a unit",
        "loss": "find the loss",
        "output": "output's δ",
        "back": "pass δ back",
        "gradient": "gradients",
        "update": "move the weights",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    notes = words.notes
    explain = arithmetic.explain
    lines = arithmetic.lines

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"example": range(1, int(data.train.sum()) + 1)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if typed := settings["weights"]:
            found = dict.fromkeys(("layers", "units", "seed"), "The weights are typed by hand.")
            if len(typed) == (len(data.classes) if len(data.classes) > 2 else 1):
                found["activation"] = NO_HIDDEN_LAYER
            return found
        if not settings["layers"]:
            return dict.fromkeys(("units", "activation"), NO_HIDDEN_LAYER)
        return {}

    def prepare(self) -> None:
        assert self.data.y is not None
        self.X, self.y = self.data.X[self.data.train], self.data.y[self.data.train]
        self.target = one_example(self.X, self.y, self.params["example"])[1]
        self.row = int(self.data.rows[self.data.train][self.params["example"] - 1]) + 1

    def steps(self, rng: Generator) -> Steps[Pass, Perceptron]:
        return backprop(self.X, self.y, rng, **self.params)

    @cached_property
    def writer(self) -> Writer:
        return Writer(self.recording.result.network.sizes, self.target)

    @cached_property
    def board(self) -> Board:
        return Board(self.writer, self.data.names, [f"target {num(t)}" for t in self.target[0]])

    @cached_property
    def nodes(self) -> list[Unit]:
        return [(c - 1, j) for c, n in enumerate(self.writer.sizes) for j in range(n)]

    def items(self) -> Ints:
        return np.arange(1, len(self.nodes) + 1)

    def known(self, step: Step[Pass]) -> tuple[set[Unit], set[Unit]]:
        """The units whose value has been worked out, and those whose δ has."""
        here, stage = (step.state.layer, step.state.unit), STAGES.index(step.label)
        if stage < STAGES.index("loss"):
            return {u for u in self.nodes if u[0] < 0 or (stage and u <= here)}, set()
        first = {"loss": (self.board.depth, 0), "output": here, "back": here}.get(
            step.label, (0, 0)
        )
        return set(self.nodes), {unit for unit in self.nodes if unit >= first}

    def loss(self, step: Step[Pass]) -> float:
        network = step.state.moved or step.state.network
        return network.loss(forward(network, step.state.values[0]), self.target)

    def formulas(self) -> Formulas:
        return formulas(self.params["loss"] == "squared")

    def outcome(self) -> Outcome:
        assert self.data.y is not None
        steps, train = self.recording.steps, self.data.train
        predicted = self.recording.result.predict(self.data.X)
        metrics = {"loss_before": self.loss(steps[0]), "loss_after": steps[-1].state.loss}
        for name, rows in (("train_accuracy", train), ("test_accuracy", ~train)):
            if rows.any():
                metrics[name] = accuracy(self.data.y[rows], predicted[rows])
        named = np.array(self.data.classes, dtype=object)[predicted]
        return Outcome(True, metrics, named, {"prediction": named}, model=self.recording.result)
