"""Back-propagation's arithmetic, line by line, for the player and for worksheets."""

from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.backprop import Pass
from algos.core.arrays import Floats
from algos.parts.networks.network import class_probabilities
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from stepmine.lessons.networks.unit_sums import activated, added, surprise, term, weighted
from viz import theme
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.networks.backprop.lesson import Backprop


SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
TERMS = 6


class Writer:
    """Units are numbered from 1 through the inputs, then layer by layer."""

    def __init__(self, sizes: list[int], target: Floats) -> None:
        self.sizes, self.target = sizes, target
        self.firsts = list(accumulate(sizes, initial=1))

    def number(self, layer: int, unit: int) -> int:
        """The inputs are layer −1."""
        return self.firsts[layer + 1] + unit

    def name(self, symbol: str, layer: int, unit: int) -> str:
        return symbol + str(self.number(layer, unit)).translate(SUBSCRIPTS)

    def weight(self, layer: int, source: int | None, unit: int) -> str:
        """With no source, the bias."""
        if source is None:
            return self.name("b", layer, unit)
        comma = "," * (self.firsts[-1] > 10)
        return self.name("w", layer - 1, source) + self.name(comma, layer, unit)

    def forward(self, now: Pass, layer: int, j: int) -> list[Line]:
        network, inputs = now.network, now.values[layer]
        sums = network.sums(layer, inputs)[0]
        total = weighted(network.weights[layer][:, j], inputs[0], TERMS, network.biases[layer][j])
        value = now.values[layer + 1][0, j]
        return [
            worked(self.name("z", layer, j), total, sums[j]),
            activated(self.name("a", layer, j), network.functions[layer], sums, j, value),
        ]

    def loss(self, now: Pass) -> Line:
        outputs, wanted = now.values[-1][0], self.target[0]
        if not now.network.squared:
            own = np.vdot(class_probabilities(now.values[-1]), class_probabilities(self.target))
            return surprise(float(own), now.loss)
        rest = [float(np.square(outputs - wanted)[3:].sum())] * (len(outputs) > 3)

        def write(digits: int) -> str:
            pairs = zip(outputs[:3], wanted, strict=False)
            total = added(rest, [f"({num(a, digits)} − {num(t)})²" for a, t in pairs])
            return f"½ × {total}" if len(outputs) == 1 else f"½ × ({total})"

        return worked("loss", checkable(write, now.loss), now.loss)

    def delta(self, now: Pass, layer: int, j: int) -> Line:
        network, a = now.network, now.values[layer + 1][0, j]

        def write(digits: int) -> str:
            slope = {
                "sigmoid": f"{num(a, digits)} × (1 − {num(a, digits)})",
                "tanh": f"(1 − {term(a, digits)}²)",
                "relu": "1" if a > 0 else "0",
            }.get(network.functions[layer], "1")
            if layer < len(network.weights) - 1:
                blame = weighted(network.weights[layer + 1][j], now.deltas[layer + 1][0], TERMS)
                return f"{slope} × ({blame})"
            gap = f"{num(a, digits)} − {num(self.target[0, j])}"
            return f"{slope} × ({gap})" if network.squared else gap

        delta = now.deltas[layer][0, j]
        return worked(self.name("δ", layer, j), checkable(write, delta), delta)

    def operands(self, now: Pass, layer: int, j: int, back: bool) -> list[Line]:
        """What a unit's value or δ is worked out from, with more digits than the picture has."""
        weights, biases = now.network.weights, now.network.biases
        if back:
            own = {self.name("a", layer, j): now.values[layer + 1][0, j]}
            others = {
                self.name("δ", layer + 1, k): d for k, d in enumerate(now.deltas[layer + 1][0])
            }
            edges = {self.weight(layer + 1, j, k): w for k, w in enumerate(weights[layer + 1][j])}
        else:
            own = {self.name("b", layer, j): biases[layer][j]}
            others = {self.name("a", layer - 1, i): a for i, a in enumerate(now.values[layer][0])}
            edges = {self.weight(layer, i, j): w for i, w in enumerate(weights[layer][:, j])}
        return [
            remark(", ".join(f"{name} = {num(value)}" for name, value in numbers.items()))
            for numbers in (others | own, edges)
        ]

    def gradient(self, now: Pass, layer: int, i: int | None, j: int) -> Line:
        value = 1.0 if i is None else now.values[layer][0, i]
        slope = now.gradient.biases[layer][j] if i is None else now.gradient.weights[layer][i, j]
        text = f"{num(value)} × {term(now.deltas[layer][0, j])}"
        return worked(f"∂L/∂{self.weight(layer, i, j)}", text, slope)

    def update(self, now: Pass, rate: float, layer: int, i: int | None, j: int) -> Line:
        assert now.moved is not None
        old, slope, new = (
            network.biases[layer][j] if i is None else network.weights[layer][i, j]
            for network in (now.network, now.gradient, now.moved)
        )
        text = checkable(lambda d: f"{num(old, d)} − {num(rate, d)} × {term(slope, d)}", new)
        return worked(self.weight(layer, i, j), text, new)


def written(line: Line) -> str:
    if not line.result:
        return line.expression
    return f"{line.name} = {line.expression} {line.sign} {line.result}"


def largest(lesson: "Backprop", now: Pass, layer: int) -> tuple[int, int]:
    """The ends of the layer's weight with the largest gradient."""
    slopes = np.abs(now.gradient.weights[layer])
    return divmod(int(slopes.argmax()), len(slopes[0]))


def lines(lesson: "Backprop", step: Step[Pass]) -> list[Line]:
    """This step's own arithmetic, or an example of it."""
    now, write, layer = step.state, lesson.writer, step.state.layer
    i, j = largest(lesson, now, layer)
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
            return [write.update(now, lesson.params["rate"], layer, s, j) for s in (i, None)]
    return []


def explain(lesson: "Backprop", i: int) -> Iterator[Working]:
    unit, write, rate = lesson.nodes[i], lesson.writer, lesson.params["rate"]
    layer, j = unit
    ring = [lesson.board.circles([unit], theme.INK, grow=5, hollow=True)]
    if layer < 0:
        place, ends = (
            f"the input {lesson.data.names[j]}",
            [(0, j, k) for k in range(lesson.board.counts[1])],
        )
    else:
        place = "an output" if layer == lesson.board.depth - 1 else f"in hidden layer {layer + 1}"
    for step in lesson.recording.steps:
        now, (valued, blamed) = step.state, lesson.known(step)
        sources = [*range(lesson.board.counts[max(layer, 0)]), None]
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
