"""The arithmetic of one row's way through the perceptron."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.mlp import Perceptron
from algos.parts.networks.network import (
    class_probabilities,
)
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from stepmine.lessons.networks.unit_sums import activated, surprise, term, weighted
from viz.names import short
from viz.scene import Line
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.networks.mlp.lesson import MLP


TERMS = 3


def example(
    model: Perceptron, values: list[Floats], target: Floats | None, classes: list[str]
) -> list[Line]:
    """The first hidden unit, the output, and the loss if the row's `target` (1, K) is known."""
    network = model.network

    def total(name: str, layer: int, unit: int) -> Line:
        inputs, bias = values[:-1][layer], network.biases[layer][unit]
        expression = weighted(network.weights[layer][:, unit], inputs[0], TERMS, bias)
        return worked(name, expression, network.sums(layer, inputs)[0, unit])

    lines = []
    if len(network.weights) > 1:
        sums = network.sums(0, values[0])[0]
        lines += [
            total("unit 1", 0, 0),
            activated("its value", network.functions[0], sums, 0, values[1][0, 0]),
        ]
    sums, outputs = network.sums(-1, values[-2])[0], values[-1][0]
    unit = int((outputs if target is None else target[0]).argmax())
    lines.append(total("output", -1, unit))
    if network.squared:
        value = model.mean + model.spread * sums[0]
        scaled = checkable(
            lambda d: f"{num(model.mean, d)} + {num(model.spread, d)}×{term(sums[0], d)}", value
        )
        lines.append(worked("prediction", scaled, value, strong=True))
        if target is not None:
            loss, aim = network.loss(values, target), target[0, 0]
            gap = checkable(lambda d: f"½ × ({num(sums[0], d)} − {term(aim, d)})²", loss)
            lines.append(worked("loss", gap, loss))
    else:
        name = f"p({short(classes[unit if len(outputs) > 1 else 1], 12, classes)})"
        lines.append(activated(name, network.functions[-1], sums, unit, outputs[unit]))
        given = int(class_probabilities(values[-1]).argmax())
        verdict = f"The likeliest class is “{short(classes[given], 40, classes)}”."
        lines.append(Line("", verdict, group=given, strong=True))
        if target is not None:
            own = float(np.vdot(class_probabilities(values[-1]), class_probabilities(target)))
            lines.append(surprise(own, network.loss(values, target)))
    if max(len(network.weights[0]), len(network.weights[-1])) > TERMS:
        lines.append(remark("A long sum: its two largest terms, the rest, the bias."))
    return lines


def working(lesson: "MLP", x: Floats, i: int | None) -> Iterator[list[Line]]:
    target = None if i is None else lesson.targets[[i]]
    for step in lesson.recording.steps:
        model = step.state.model
        yield example(model, model.values(x[None]), target, lesson.data.classes)
