"""The multilayer perceptron: its prediction beside the network, with a map in every unit."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from algos.core.arrays import Floats
from algos.gradient_descent import step as descend
from algos.mlp import PSEUDOCODE, Epoch, Perceptron, mlp, penalty_slope
from algos.parts.evaluation.fit_scores import r_squared
from algos.parts.networks.adam import adam
from algos.parts.networks.network import (
    backward,
    class_probabilities,
    class_targets,
    forward,
)
from algos.parts.networks.network_inputs import MAX_PRODUCTS, WHICH, Inputs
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
from stepmine.lessons.kit.axes import best_axes
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.network_tables import unit_names
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.supervised import Supervised
from stepmine.lessons.networks.mlp import arithmetic, picture, words
from stepmine.lessons.networks.mlp.picture import Detail, Diagram, affordable
from stepmine.lessons.networks.mlp.text import TEXT
from stepmine.lessons.networks.training_notes import NO_HIDDEN_LAYER
from stepmine.lessons.networks.unit_maps import Maps


class Score(NamedTuple):
    loss: float
    quality: float  # the share of rows that are wrong, or R²


class MLP(Supervised[Epoch, Perceptron, Classes | Responses]):
    id = "mlp"
    text = TEXT
    task_key = "task"
    defaults = {"data": "rings", "scale": "standard"}
    file_defaults = {
        "units": "32",
        "activation": "relu",
        "rate": "0.003",
        "batch_size": "64",
        "penalty": "l2",
    }
    functions = (
        mlp,
        forward,
        weighted_sum,
        activate,
        softmax,
        backward,
        output_delta,
        hidden_delta,
        slope,
        gradients,
        penalty_slope,
        adam,
        descend,
        squared_error,
        cross_entropy,
    )
    pseudocode = PSEUDOCODE
    hint = "Hover to enlarge a unit or read an edge · click a point to follow it"
    actions = {"start": "start", "epoch": "train an epoch", "diverged": "train an epoch"}
    length = "epochs"
    max_rows = 10_000

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    pointers = picture.pointers
    sentences = words.sentences
    formulas = words.formulas
    question = words.question
    fitted = words.fitted
    notes = words.notes
    working = arithmetic.working

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        return replace(cls.needs, task=settings["task"])

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        """The network keeps at least one input."""
        d, kinds = len(data.names), ("plain", "squares", "sines")
        fed = {kind for kind in kinds if settings[kind] != "none"}
        multiplies = 0 < d * (d - 1) // 2 <= MAX_PRODUCTS
        found: dict[str, Collection[Any]] = {
            "products": [False] * bool(fed or not multiplies) + [True] * multiplies
        }
        for kind in kinds:
            others = bool(fed - {kind}) or (settings["products"] and multiplies)
            barred = ["first", "second"] * (d < 2) + ["none"] * (not others)
            found[kind] = [which for which in WHICH if which not in barred]
        return found

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        found = {}
        if settings["widths"]:
            found = dict.fromkeys(("layers", "units"), "The units are typed layer by layer.")
        elif not settings["layers"]:
            found = dict.fromkeys(("units", "activation"), NO_HIDDEN_LAYER)
        if settings["penalty"] == "none":
            found["strength"] = "There is no regularisation."
        return found

    def prepare(self) -> None:
        super().prepare()
        if self.regress and self.plane.d > 1:  # the response is then a colour, not a height
            preferred = best_axes(self.data, 2)
            self.plane = Plane(self.data, self.settings["axes"], self.sampler, preferred)
        self.fed = Inputs(*(self.params[name] for name in Inputs._fields))
        self.maps = Maps(self.rows, self.plane, self.fed)

    @cached_property
    def targets(self) -> Floats:
        """(n, outputs), for test rows too."""
        model, y = self.model, self.rows.all_y
        if self.regress:
            return np.asarray((y[:, None] - model.mean) / model.spread)
        return class_targets(y.astype(np.intp), int(y.max()) + 1)

    @cached_property
    def scores(self) -> dict[int, list[Score]]:
        """For each kept step: on the training rows, then on the test rows if there are any."""
        parts = [
            (self.fed.of(self.data.X[rows]), self.targets[rows], self.rows.all_y[rows])
            for rows in (self.rows.train, self.rows.test)
            if len(rows)
        ]
        scores: dict[int, list[Score]] = {}
        for step in self.recording.steps:
            network = step.state.model.network
            for A, T, y in parts:
                values = forward(network, A)
                quality = (
                    r_squared(T[:, 0], values[-1][:, 0])
                    if self.regress
                    else float(np.mean(class_probabilities(values[-1]).argmax(axis=1) != y))
                )
                scores.setdefault(step.number, []).append(Score(network.loss(values, T), quality))
        return scores

    @cached_property
    def names(self) -> list[list[str]]:
        """Of the inputs, then of each layer's units."""
        sizes, classes = self.model.network.sizes, self.data.classes
        outputs = [str(self.data.target)] if self.regress else classes[: sizes[-1]]
        if not self.regress and sizes[-1] == 1:
            outputs = [f"p({self.data.target} {classes[1]})"]
        return [self.fed.names(self.data.names), *unit_names(sizes[1:-1]), outputs]

    @cached_property
    def diagram(self) -> Diagram:
        return Diagram(self.model.network.sizes, self.names[0], self.names[-1])

    @cached_property
    def detail(self) -> Detail:
        return affordable(self.diagram, len(self.recording.steps), self.data)

    def metrics(self) -> dict[str, float]:
        last = self.recording.steps[-1]
        losses = zip(("train_loss", "test_loss"), self.scores[last.number], strict=False)
        return {"epochs": last.state.number} | {name: score.loss for name, score in losses}

    def converged(self) -> bool:
        return not words.troubles(self)
