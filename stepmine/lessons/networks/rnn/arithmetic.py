"""Recurrent network: the sums, as a student would write them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.parts.networks.minibatch import output_error
from algos.parts.networks.neurons import softmax
from algos.rnn import (
    State,
)
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from stepmine.lessons.networks.rnn.picture import Unrolled
from stepmine.lessons.networks.unit_sums import products, term, total
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.networks.rnn.lesson import Rnn


def forward_lines(lesson: "Rnn", step: Step[State], t: int, j: int) -> list[Line]:
    network, states = step.state.network, lesson.readings[lesson.epoch(step)].states
    x, u = lesson.example[0, t : t + 1], network.u[j : j + 1]
    parts = [float(x @ u), float(network.b[j])]
    lines = [products("x u", x, u)]
    if t:
        parts.insert(1, float(states[t - 1] @ network.W[:, j]))
        lines.append(products("h W", states[t - 1], network.W[:, j], 2))
    return [
        *lines,
        total("with bias", parts),
        worked("h", f"tanh({num(sum(parts))})", states[t, j], strong=True),
    ]


def backward_lines(lesson: "Rnn", step: Step[State], t: int, j: int) -> list[Line]:
    network, reading = step.state.network, lesson.readings[lesson.epoch(step)]
    if t == lesson.T - 1:
        source = "Each class's error, p − y, times its weight in V:"
        coming, weights = (
            output_error(softmax(reading.scores), np.array([lesson.truth]))[0],
            network.V[j],
        )
    else:
        source = f"What each unit passes on from time {t + 2}, times W:"
        coming, weights = reading.deltas[t + 1] * (1 - reading.states[t + 1] ** 2), network.W[j]
    h, delta = reading.states[t, j], reading.deltas[t, j]
    passed = delta * (1 - h**2)
    line = worked(
        "passes on", checkable(lambda d: f"{num(delta)} × (1 − {term(h, d)}²)", passed), passed
    )
    return [
        remark(source),
        replace(products("δ", coming, weights, 2), strong=True),
        line if abs(h) < 1 - 1e-6 else remark("Its tanh is flat here: next to nothing passes on."),
    ]


def explain(lesson: "Rnn", i: int) -> Iterator[Working]:
    t, j = divmod(i, lesson.H)
    title, pointing = Unrolled.cell_name(t, j), lesson.unrolled.pointing(t, j)
    for step in lesson.recording.steps:
        network, now = step.state.network, step.state.t or 0
        if step.label == "start" or (step.label == "read" and now < t):
            lines = [remark(f"Value {t + 1} has not been read yet.")]
        elif step.label == "classify":
            lines = lesson.output_lines(lesson.readings[0].states[-1], network.V, network.c)
        elif step.label == "back" and now <= t:
            lines = backward_lines(lesson, step, t, j)
        else:
            lines = forward_lines(lesson, step, t, j)
        yield Working(title, lines, pointing)
