"""One example forward and back through a 2-2-1 network."""

import numpy as np
from numpy.random import Generator

from algos.core.params import spell
from stepmine.lessons.networks.backprop.lesson import Backprop
from stepmine.worksheets.answers import results
from stepmine.worksheets.paper import Block, Part, Sheet, typed_link
from viz.text import num

FUNCTIONS = {
    "sigmoid": "the sigmoid 1 / (1 + exp(−z)), whose slope is a(1 − a)",
    "tanh": "tanh, whose slope is 1 − a²",
    "relu": "ReLU, max(0, z)",
    "linear": "no function: a = z",
    "softmax": "softmax, exp(z) over the sum of all the outputs' exp(z)",
}


def exercise(rng: Generator) -> dict[str, str]:
    x, y = rng.choice([-2, -1, 1, 2, 3], 2, replace=False), rng.integers(2)
    weights = rng.choice([*range(-6, 0), *range(1, 7)], (3, 3)) / 10
    return typed_link(["x1", "x2", "class"], [[*x, y], [0, 0, 1 - y]]) | {
        "target": "class",
        "scale": "none",
        "weights": ";".join(",".join(map(spell, row)) for row in weights),
        "loss": "squared",
        "rate": "0.5",
    }


def sheet(lesson: Backprop) -> Sheet:
    """The first update only."""
    firsts = {step.label: step.state for step in reversed(lesson.recording.steps)}
    now, write, rate = firsts["update"], lesson.writer, lesson.params["rate"]
    network, units = now.network, [unit for unit in lesson.nodes if unit[0] >= 0]
    weights = [(c, i, j) for c, j in units for i in [*range(write.sizes[c]), None]]
    given = [["unit", "weights in", "bias"]]
    for c, j in units:
        into = (
            f"{write.weight(c, i, j)} = {num(w)}" for i, w in enumerate(network.weights[c][:, j])
        )
        given.append([str(write.number(c, j)), ", ".join(into), num(network.biases[c][j])])
    inputs = (f"{write.name('a', -1, i)} = {num(x)}" for i, x in enumerate(now.values[0][0]))
    hidden = f"Hidden units use {FUNCTIONS[network.functions[0]]}. " * (len(network.weights) > 1)
    loss = "½ Σ (a − target)²" if network.squared else "−ln of the true class's probability"
    forward: list[Block] = [line for unit in units for line in write.forward(now, *unit)]
    return Sheet(
        [
            f"A {'-'.join(map(str, write.sizes))} network has the weights below; a weight is named "
            f"after the two units that it joins. {hidden}The output uses "
            f"{FUNCTIONS[network.functions[-1]]}. The loss L is {loss}.",
            given,
            f"The example has the inputs {', '.join(inputs)} and the target "
            f"{', '.join(map(num, lesson.target[0]))}. The learning rate is {num(rate)}.",
        ],
        [
            "Find each unit's sum z and value a, and then the loss.",
            "Find δ = ∂L/∂z for each unit, from the output back.",
            "Find the gradient of each weight and bias.",
            "Move each weight and bias once against its gradient.",
        ],
        [
            Part("Forward", [*forward, write.loss(firsts["loss"])]),
            Part("Back", [write.delta(now, *unit) for unit in reversed(units)]),
            Part("Gradients", [write.gradient(now, *weight) for weight in weights]),
            Part("New weights", [write.update(now, rate, *weight) for weight in weights]),
            Part("Check", [f"With the new weights, the example's loss is {num(now.loss)}."]),
        ],
        bool(np.abs(now.gradient.theta).min() > 0.003)
        and all(np.abs(network.sums(c, now.values[c])).min() > 0.05 for c, _ in units),
        {
            "loss": float(firsts["loss"].loss),
            **results(write.delta(now, *unit) for unit in units),
            **results(
                (write.update(now, rate, *weight) for weight in weights if weight[1] == 0),
                " after the step",
            ),
        },
    )
