"""Recurrent network: what is said and asked at each step."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.rnn import (
    State,
)
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.kit.network_tables import layer_table, unit_names
from stepmine.lessons.kit.tables import in_parts, scaling
from stepmine.lessons.lesson import Rows
from stepmine.lessons.networks.unit_sums import term
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.networks.rnn.lesson import Rnn


def sentence(lesson: "Rnn", step: Step[State]) -> str:
    t, reading = step.state.t or 0, lesson.readings[lesson.epoch(step)]
    match step.label:
        case "start":
            return (
                f"The state h has {bold(counted(lesson.H, 'unit'))} and starts at 0. The same "
                f"random weights u and W will read {bold(counted(lesson.T, 'value'))}."
            )
        case "read":
            past = f"and the state from time {t} make" if t else "alone makes"
            return (
                f"At time {t + 1}, the value {bold(num(lesson.example[0, t], 3))} {past} the "
                "new state. The network keeps nothing else."
            )
        case "classify":
            return lesson.guess(reading.scores)
        case "back" if t == lesson.T - 1:
            length = bold(num(float(np.linalg.norm(reading.deltas[t])), 3))
            return f"The loss's gradient enters at the last state, with a length of {length}."
        case "back":
            return (
                f"Each step back multiplies by tanh's slope and by W. At time {t + 1} the "
                f"gradient is {bold(num(reading.reach[t], 2))} times as long as at time "
                f"{lesson.T}."
            )
    scored = f"It gets {lesson.scored(step)}."
    if lesson.T == 1 or not reading.reach[-1]:
        return scored
    return (
        f"{scored} This row's gradient is {bold(num(reading.reach[0], 2))} times as long at "
        f"time 1 as at time {lesson.T}."
    )


def question(lesson: "Rnn", before: Step[State], step: Step[State]) -> Question | None:
    t, reading = step.state.t, lesson.readings[0]
    if step.label == "read" and t == 0:
        j = int(np.abs(step.state.network.u).argmax())  # where tanh bends most
        x, u, h = lesson.example[0, 0], step.state.network.u[j], reading.states[0, j]
        return Question(
            "number",
            f"Unit {j + 1} has u = {num(u, 3)} and no bias yet. What is its state after "
            f"reading {num(x, 3)}?",
            [h],
            f"The state before was 0, so it is tanh(x u), {num(h, 3)}.",
            [worked("h", f"tanh({num(x, 3)} × {term(u, 3)})", h)],
            [0.02],
            wrong=[0, x, x * u],
        )
    if step.label == "back" and t == 0 and before.state.t:
        was, now = reading.reach[before.state.t], reading.reach[0]
        return Question(
            "choice",
            "The gradient goes on back to time 1. Will it be shorter there?",
            [int(now >= was)],
            f"Its length over the last state's goes from {num(was, 3)} to {num(now, 3)}.",
            options=["Yes", "No"],
        )
    return None


def fitted(lesson: "Rnn", step: Step[State]) -> Sequence[Rows]:
    net, (units,) = step.state.network, unit_names([lesson.H])
    sources = ["u: from x", *(f"W: from {unit}" for unit in units)]
    classes = lesson.class_names[: len(net.c)]
    return in_parts(
        layer_table("Next state: tanh", sources, units, np.vstack([net.u, net.W]), net.b),
        layer_table("V: last state to score", units, classes, net.V, net.c),
        *scaling(lesson.data),
    )
