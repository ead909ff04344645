"""Back-propagation's arithmetic, line by line, for the player and for worksheets."""

from itertools import accumulate

import numpy as np

from algos.backprop import Pass
from algos.core.arrays import Floats
from algos.parts.networks.network import class_probabilities
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from stepmine.lessons.networks._units import activated, added, surprise, term, weighted
from viz.scene import Line
from viz.text import num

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
