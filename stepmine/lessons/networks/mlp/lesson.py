"""The multilayer perceptron: its prediction beside the network, with a map in every unit."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.core.arrays import Floats
from algos.gradient_descent import step as descend
from algos.mlp import MAX_EPOCHS, PSEUDOCODE, Epoch, Perceptron, mlp, penalty_slope
from algos.parts.evaluation.fit_scores import r_squared
from algos.parts.networks.adam import adam
from algos.parts.networks.network import (
    as_theta,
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
from stepmine.data.notes import Offer
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.kit.tables import in_parts, scaling
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.networks import _units as units
from stepmine.lessons.networks._tables import network_tables, unit_names
from stepmine.lessons.networks.mlp._budget import Detail, affordable
from stepmine.lessons.networks.mlp._diagram import Diagram
from stepmine.lessons.networks.mlp._example import example
from stepmine.lessons.networks.mlp._maps import Maps
from stepmine.lessons.networks.mlp.text import TEXT
from viz import theme
from viz.marks import Mark
from viz.scene import Column, Curve, Frame, Key, Panel, Panels, Question, Row, Series, Working
from viz.text import bold, fixed, num, percent

MAX_ROWS = 10_000
BIAS = Key("corner dots: biases", swatch="none")


class Score(NamedTuple):
    loss: float
    quality: float  # the share of rows that are wrong, or R²


class MLP(Lesson[Epoch, Perceptron]):
    id = "mlp"
    text = TEXT
    needs = Needs("classify", case=True)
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
    inputs = "lesson.rows.X, lesson.rows.y, rng"
    printed = "result.predict(lesson.rows.X)"
    pseudocode = PSEUDOCODE
    hint = "Hover to enlarge a unit or read an edge · click a point to follow it"
    actions = {"start": "start", "epoch": "train an epoch", "diverged": "train an epoch"}
    length = "epochs"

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
            found = dict.fromkeys(("units", "activation"), units.NO_HIDDEN_LAYER)
        if settings["penalty"] == "none":
            found["strength"] = "There is no regularisation."
        return found

    def prepare(self) -> None:
        self.data = at_most(self.data, MAX_ROWS, self.sampler)
        self.fed = Inputs(*(self.params[name] for name in Inputs._fields))
        self.maps = Maps(self.data, self.settings["axes"], self.sampler, self.fed)
        self.rows, self.plane = self.maps.rows, self.maps.plane
        self.regress = self.params["task"] == "regress"

    def steps(self, rng: Generator) -> Steps[Epoch, Perceptron]:
        return mlp(self.rows.X, self.rows.y, rng, **self.params)

    @cached_property
    def targets(self) -> Floats:
        """(n, outputs), for test rows too."""
        model, y = self.recording.result, self.rows.all_y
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
        sizes, classes = self.recording.result.network.sizes, self.data.classes
        outputs = [str(self.data.target)] if self.regress else classes[: sizes[-1]]
        if not self.regress and sizes[-1] == 1:
            outputs = [f"p({self.data.target} {classes[1]})"]
        return [self.fed.names(self.data.names), *unit_names(sizes[1:-1]), outputs]

    @cached_property
    def diagram(self) -> Diagram:
        return Diagram(self.recording.result.network.sizes, self.names[0], self.names[-1])

    @cached_property
    def detail(self) -> Detail:
        return affordable(self.diagram, len(self.recording.steps), self.data)

    def panels(self) -> Panels:
        layers = len(self.diagram.sizes) - 1
        x, y = (0.4, layers + 0.6), (0, units.DECADES + 1)
        title = "Mean gradient by layer, first → last (log scale)"
        gradients = Panel(x, y, title, name="gradients", ticks="")
        left = Column(self.plane.panel(equal=False, title="Prediction"), gradients, shares=(7, 2))
        return Row(left, self.diagram.panel(), shares=(4, 3))

    def frames(self) -> Iterator[Frame]:
        assert self.case
        maps, diagram, side = self.maps, self.diagram, self.detail.side
        cells, large = maps.over(side)[1], maps.over(self.detail.large)

        def tiles(layer: int, values: Floats, function: str) -> list[Mark]:
            shown = values[:, : diagram.counts[layer]]
            return diagram.tiles(layer, maps.pictures(shown, function, side))

        points = maps.points(self.recording.result)
        still = [*tiles(0, cells, "linear"), *diagram.fixed, *points]
        legend = [*maps.legend(self.recording.result), *units.signs("weight"), BIAS]
        A, T = self.fed.of(self.rows.X), self.targets[self.rows.train]
        at = np.arange(1.0, len(diagram.sizes))
        small: list[Mark] = []
        for i, (before, step) in enumerate(self.pairs()):
            model = step.state.model
            network = model.network
            if i in self.detail.redrawn:
                layers = enumerate(
                    zip(forward(network, cells)[1:], network.functions, strict=True), 1
                )
                small = [tile for layer, shown in layers for tile in tiles(layer, *shown)]
            a = forward(network, A)
            gradient = network.holding(as_theta(map(gradients, a, backward(network, a, T))))
            scene = [*maps.prediction(model, *large), diagram.under, *small, diagram.edges(network)]
            scene += [*still, diagram.biases(network), maps.case_mark(self.case, model)]
            scene += units.gradient_bars(units.gradient_sizes(gradient), at, 0.6, panel="gradients")
            heading = f"Epoch {step.state.number:,} of {self.params['epochs']:,}"
            start = step.label == "start"
            yield Frame("Start" if start else heading, self.sentence(before, step), scene, legend)

    def sentence(self, before: Step[Epoch], step: Step[Epoch]) -> str:
        now, scores = step.state, self.scores[step.number]
        named = list(zip(scores, ("training", "test"), strict=False))
        if self.regress:
            parts = " and ".join(f"{bold(fixed(s.quality, 3))} on {name}" for s, name in named)
            result = f"R² is {parts} rows."
        else:
            parts = " and ".join(f"{bold(percent(s.quality))} of {name}" for s, name in named)
            result = f"It gets {parts} rows wrong."
        if step.label == "start":
            return (
                f"{bold(f'{len(now.model.network.theta):,} weights and biases')} start at "
                f"random. {result}"
            )
        if step.label == "diverged":
            return (
                f"The steps overshoot and {bold('training runs away')}, so this epoch is "
                f"undone. {result}"
            )
        old, new = num(before.state.loss), num(now.loss)
        moves = "falls to" if now.loss < before.state.loss else "rises to"
        return f"The training loss {'stays at' if old == new else moves} {bold(new)}. {result}"

    def curve(self) -> Curve:
        columns = zip(*self.scores.values(), strict=True)
        styles = (("training", theme.ACCENT), ("test", theme.colour(5)))
        return Curve(
            "Loss: " + ("½ squared error, standardised" if self.regress else "cross-entropy"),
            [
                Series(name, [score.loss for score in column], colour)
                for column, (name, colour) in zip(columns, styles, strict=False)
            ],
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        unit = r"a_j = f(z_j), \quad z_j = \sum_i w_{ij} a_i + b_j"
        loss = r"\frac{1}{2} (\hat{y} - y)^2" if self.regress else r"-\ln p_y"
        cost = {"none": "", "l1": r" + \lambda \sum |w|", "l2": r" + \frac{\lambda}{2} \sum w^2"}
        objective = rf"J = \text{{mean}} ({loss})" + cost[self.params["penalty"]]
        move = (
            r"w \leftarrow w - \eta \, \partial J / \partial w",
            "After each batch, every weight steps against its gradient; η is the learning rate.",
        )
        if self.params["optimiser"] == "adam":
            move = (
                r"w \leftarrow w - \eta \, m / \sqrt{v}",
                "Adam: m and v are running means of the gradient ∂J/∂w and of its square.",
            )
        return {
            "start": (unit, "A unit weighs the values above it, adds its bias and applies f."),
            "epoch": (objective, *move),
            "diverged": (objective, *move),
        }

    def followed(
        self, title: str, x: Floats, target: Floats | None, pointer: list[Mark]
    ) -> Iterator[Working]:
        for step in self.recording.steps:
            values = step.state.model.values(x[None])
            lines = example(step.state.model, values, target, self.data.classes)
            yield Working(
                title, lines, [*pointer, *self.diagram.numbers(values)] if pointer else []
            )

    def explain(self, i: int) -> Iterator[Working]:
        y = self.rows.all_y[i]
        truth = f"{self.data.target} {num(y) if self.regress else self.data.classes[int(y)]}"
        title = f"{self.plane.title(i)}, {truth}" + " (test)" * (not self.data.train[i])
        return self.followed(title, self.data.X[i], self.targets[[i]], [self.plane.ring(i)])

    def explain_case(self, case: Case) -> Iterator[Working]:
        return self.followed(case.title, case.x, None, [])

    def question(self, before: Step[Epoch], step: Step[Epoch]) -> Question | None:
        if step.label != "epoch" or step.state.number not in (1, 2, 5, 10, 20, 50, 100):
            return None
        old, new = before.state.loss, step.state.loss
        if num(old) == num(new):  # on the screen it neither falls nor rises
            return None
        return Question(
            "choice",
            f"The training loss is {bold(num(old))}. What will epoch {step.state.number} do to it?",
            [0 if new < 0.95 * old else 1 if new < old else 2],
            f"It went from {num(old)} to {num(new)}.",
            options=["Cut it by over 5%", "Cut it by less", "Not cut it"],
        )

    def outcome(self) -> Outcome:
        last = self.recording.steps[-1]
        losses = zip(("train_loss", "test_loss"), self.scores[last.number], strict=False)
        metrics = {"epochs": last.state.number} | {name: score.loss for name, score in losses}
        return self.rows.outcome(self.recording.result, not self.warnings(), metrics)

    def fitted(self, step: Step[Epoch]) -> Sequence[Rows]:
        model = step.state.model
        tables = network_tables(model.network, self.names)
        if self.regress:
            title, numbers = "Prediction = mean + deviation × output", [model.mean, model.spread]
            tables.append((title, ["mean", "deviation"], self.names[-1], np.c_[numbers]))
        return in_parts(*tables, *scaling(self.data))

    def offers(self) -> list[str]:
        done = self.params["epochs"]
        offers = units.scaling_offer(self.data, self.settings["scale"])
        if self.recording.steps[-1].label != "diverged":
            text = f"Training stops after {counted(done, 'epoch')}."
            offers.append(units.further(text, done, MAX_EPOCHS))
        if self.params["widths"]:
            text = "The typed units set the layers."
            offers.append(Offer(text, "Use the sliders", {"widths": ""}))
        return offers

    def notes(self) -> list[str]:
        return self.offers() + self.maps.notes() + self.diagram.notes() + self.detail.notes()

    def warnings(self) -> list[str]:
        last = self.recording.steps[-1]
        if last.label == "diverged":
            return [f"Training ran away in epoch {last.state.number}: lower the learning rate."]
        falling = ["The training loss was still falling at the end."] * last.state.improving
        return units.raised(self.recording.steps[0].state.loss, last.state.loss) or falling
