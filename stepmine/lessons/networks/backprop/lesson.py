"""Back-propagation: one example through a tiny network, with every number on the board."""

from collections.abc import Collection, Iterator, Mapping, Sequence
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
from stepmine.data.notes import Offer
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.tables import in_parts, scaling
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.networks import _units as units
from stepmine.lessons.networks._tables import network_tables
from stepmine.lessons.networks.backprop._board import MOST, Board, Edge, Unit
from stepmine.lessons.networks.backprop._words import formulas, sentence
from stepmine.lessons.networks.backprop._working import TERMS, Writer, written
from stepmine.lessons.networks.backprop.text import TEXT
from viz import marks, theme
from viz.scene import Column, Curve, Frame, Key, Line, Panel, Panels, Question, Series, Working
from viz.table import table, table_panel
from viz.text import bold, num

STAGES = ("start", "forward", "loss", "output", "back", "gradient", "update")
MOVED = Key("new weights, old values and δ", swatch="none")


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
    inputs = "lesson.X, lesson.y, rng"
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

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"example": range(1, int(data.train.sum()) + 1)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if typed := settings["weights"]:
            found = dict.fromkeys(("layers", "units", "seed"), "The weights are typed by hand.")
            if len(typed) == (len(data.classes) if len(data.classes) > 2 else 1):
                found["activation"] = units.NO_HIDDEN_LAYER
            return found
        if not settings["layers"]:
            return dict.fromkeys(("units", "activation"), units.NO_HIDDEN_LAYER)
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

    def lit(self, step: Step[Pass]) -> tuple[list[Unit], list[Edge]]:
        layer, j, edges = step.state.layer, step.state.unit, self.board.edges
        whole = [unit for unit in self.board.units if unit[0] == layer]
        match step.label:
            case "forward":
                return [(layer, j)], [e for e in edges if (e[0], e[2]) == (layer, j)]
            case "back":
                return [(layer, j)], [e for e in edges if e[:2] == (layer + 1, j)]
            case "gradient":
                return whole, [e for e in edges if e[0] == layer]
            case "loss" | "output":
                return whole, []
        return [], edges

    def largest(self, now: Pass, layer: int) -> tuple[int, int]:
        """The ends of the layer's weight with the largest gradient."""
        slopes = np.abs(now.gradient.weights[layer])
        return divmod(int(slopes.argmax()), len(slopes[0]))

    def lines(self, step: Step[Pass]) -> list[Line]:
        """This step's own arithmetic, or an example of it."""
        now, write, layer = step.state, self.writer, step.state.layer
        i, j = self.largest(now, layer)
        match step.label:
            case "forward":
                return write.forward(now, layer, now.unit)
            case "loss":
                return [write.loss(now)]
            case "output":
                telling = np.argsort(-np.abs(now.deltas[layer][0]))[:2]
                return [write.delta(now, layer, k) for k in sorted(telling.tolist())]
            case "back":
                return [write.delta(now, layer, now.unit)]
            case "gradient":
                return [write.gradient(now, layer, source, j) for source in (i, None)]
            case "update":
                return [write.update(now, self.params["rate"], layer, s, j) for s in (i, None)]
        return []

    def panels(self) -> Panels:
        span = self.board.span
        return Column(
            Panel(span, (-0.02, 1.04), ticks=""),
            table_panel("sums"),
            Panel(span, (-3, units.DECADES + 1), name="gradients", ticks=""),
            shares=(14, 2, 3),
        )

    def frames(self) -> Iterator[Frame]:
        board, name = self.board, self.data.classes[self.y[self.params["example"] - 1]]
        caption = marks.labels(
            [board.depth / 2],
            [-0.9],
            ["Each layer's mean gradient size, log scale"],
            color=theme.MUTED,
            position="bottom center",
            clip=False,
            panel="gradients",
        )
        for step in self.recording.steps:
            now, (valued, blamed) = step.state, self.known(step)
            network, (active, edges) = now.moved or now.network, self.lit(step)
            slopes = now.gradient if step.label == "gradient" else None
            sums = [[written(line)] for line in self.lines(step)]
            scene = [
                *board.wiring(network, edges, slopes),
                *board.numbers(now, network, valued, blamed),
                board.circles(active, theme.colour(4), grow=4),
                *board.discs,
                table([], sums, align="c", panel="sums"),
            ]
            if step.label in ("gradient", "update"):
                first = now.layer if slopes else 0
                sizes, at = (
                    units.gradient_sizes(now.gradient),
                    np.arange(board.depth, dtype=float) + 0.5,
                )
                scene += units.gradient_bars(sizes[first:], at[first:], 0.5, panel="gradients")
                scene.append(caption)
            legend = units.signs("gradient" if slopes else "weight")
            legend += [MOVED] * (step.label == "update")
            title = {"output": "back", "gradient": "gradients"}.get(step.label, step.label)
            words = sentence(step, self.writer, self.params["rate"], self.row, name)
            heading = f"Pass {now.round} · {title}"
            yield Frame(heading, words, scene, legend)

    def curve(self) -> Curve:
        losses = [
            None if step.state.round == 1 and step.label in STAGES[:2] else self.loss(step)
            for step in self.recording.steps
        ]
        return Curve("Loss on this example", [Series("loss", losses)])

    def loss(self, step: Step[Pass]) -> float:
        network = step.state.moved or step.state.network
        return network.loss(forward(network, step.state.values[0]), self.target)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas(self.params["loss"] == "squared")

    def explain(self, i: int) -> Iterator[Working]:
        unit, write, rate = self.nodes[i], self.writer, self.params["rate"]
        layer, j = unit
        ring = [self.board.circles([unit], theme.INK, grow=5, hollow=True)]
        if layer < 0:
            place, ends = (
                f"the input {self.data.names[j]}",
                [(0, j, k) for k in range(min(MOST, write.sizes[1]))],
            )
        else:
            place = "an output" if layer == self.board.depth - 1 else f"in hidden layer {layer + 1}"
        for step in self.recording.steps:
            now, (valued, blamed) = step.state, self.known(step)
            sources = [*range(min(MOST, write.sizes[max(layer, 0)])), None]
            weights = ends if layer < 0 else [(layer, source, j) for source in sources]
            if step.label == "update":
                lines = [write.update(now, rate, *weight) for weight in weights]
            elif step.label == "gradient" and now.layer <= max(layer, 0):
                lines = [write.gradient(now, *weight) for weight in weights]
            elif layer < 0:
                lines = [remark(f"It passes on the example's value, {num(now.values[0][0, j])}.")]
            elif unit in valued:
                lines = write.forward(now, layer, j)
                lines += [write.delta(now, layer, j)] if unit in blamed else []
            else:
                lines = [remark("The example has not reached it yet.")]
            yield Working(f"unit {i + 1}, {place}", lines, ring)

    def question(self, before: Step[Pass], step: Step[Pass]) -> Question | None:
        now, layer, j = step.state, step.state.layer, step.state.unit
        if step.label == "update":
            i, j = self.largest(now, layer)
            slope, name = now.gradient.weights[layer][i, j], self.writer.weight(layer, i, j)
            way = int(np.sign(slope * self.params["rate"])) + 1
            options = ["Go up", "Stay as it is", "Go down"]
            prompt = f"The gradient of {bold(name)} is {num(slope)}. What will the weight do?"
            solution = "A weight moves against its gradient."
            return Question("choice", prompt, [way], solution, self.lines(step), options=options)
        if step.label not in ("forward", "back") or not self.board.readable:
            return None
        back, z = step.label == "back", now.network.sums(layer, now.values[layer])[0, j]
        what, value = (
            ("δ", now.deltas[layer][0, j]) if back else ("value", now.values[layer + 1][0, j])
        )
        if not back and now.network.functions[layer] == "softmax":
            return None  # it takes the sums of the outputs that are still to come
        return Question(
            "number",
            f"What is the {bold(what)} of unit {self.writer.number(layer, j)}?",
            [value],
            f"It is {num(value)}.",
            self.lines(step),
            [0.03 * abs(value)],
            given=self.writer.operands(now, layer, j, back),
            wrong=[z] * bool(not back and z != value),
        )

    def outcome(self) -> Outcome:
        assert self.data.y is not None
        steps, train = self.recording.steps, self.data.train
        predicted = self.recording.result.probabilities(self.data.X).argmax(axis=1)
        metrics = {"loss_before": self.loss(steps[0]), "loss_after": steps[-1].state.loss}
        for name, rows in (("train_accuracy", train), ("test_accuracy", ~train)):
            if rows.any():
                metrics[name] = accuracy(self.data.y[rows], predicted[rows])
        named = np.array(self.data.classes, dtype=object)[predicted]
        return Outcome(True, metrics, named, {"prediction": named})

    def fitted(self, step: Step[Pass]) -> Sequence[Rows]:
        names = [
            [f"unit {self.writer.number(c, j)}" for j in range(n)]
            for c, n in enumerate(self.writer.sizes, -1)
        ]
        names[0] = [f"{unit}: {x}" for unit, x in zip(names[0], self.data.names, strict=True)]
        network = step.state.moved or step.state.network
        return in_parts(*network_tables(network, names), *scaling(self.data))

    def offers(self) -> list[str]:
        offers = units.scaling_offer(self.data, self.settings["scale"])
        if self.params["weights"] is not None:
            text = "The typed weights set the layers and units."
            offers.append(Offer(text, "Use the sliders and random weights", {"weights": ""}))
        return offers

    def notes(self) -> list[str]:
        notes = self.offers()
        notes.append(
            f"Only row {self.row} of {counted(len(self.data.table), 'row')} is learnt from."
        )
        if len(self.board.units) < len(self.nodes):
            notes.append(f"All units are used; at most {MOST} in a layer are drawn.")
        if max(self.writer.sizes) > TERMS:
            notes.append("A long sum gives its smaller products as one number.")
        return notes
