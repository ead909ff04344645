"""A recurrent network unrolled: the state goes forward in time, and the gradient comes back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import BadInput, Step, Steps
from algos.core.arrays import Ints
from algos.parts.networks.adam import adam
from algos.parts.networks.minibatch import cross_entropy, most_probable, output_error
from algos.parts.networks.neurons import softmax, weighted_sum
from algos.rnn import (
    PSEUDOCODE,
    SHOWN_TIMES,
    Recurrent,
    State,
    clip,
    earlier_delta,
    gradients,
    last_delta,
    next_state,
    rnn,
    unroll,
)
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.kit.tables import in_parts, scaling
from stepmine.lessons.lesson import Rows
from stepmine.lessons.networks._tables import layer_table, unit_names
from stepmine.lessons.networks._tiles import sheet
from stepmine.lessons.networks._units import term
from stepmine.lessons.networks._watched import (
    ANSWER,
    LEGEND,
    LOSS,
    SOFTMAX,
    ExampleLesson,
    products,
    total,
)
from stepmine.lessons.networks.rnn._unrolled import DECADES, GRADIENT, Reading, Unrolled
from stepmine.lessons.networks.rnn.text import TEXT
from viz.scene import Frame, Key, Line, Panels, Question, Working
from viz.text import bold, num

MAX_LENGTH, MAX_ROWS, MAX_VALUES = 100, 10_000, 200_000
EXPLODING = 100  # times the gradient's length at the last state


class Rnn(ExampleLesson[State, Recurrent]):
    id = "rnn"
    text = TEXT
    defaults = {"data": "recall", "scale": "standard"}
    functions = (
        rnn,
        next_state,
        weighted_sum,
        softmax,
        output_error,
        last_delta,
        earlier_delta,
        unroll,
        gradients,
        clip,
        adam,
        cross_entropy,
        most_probable,
    )
    inputs = "lesson.classes.X, lesson.classes.y, rng"
    pseudocode = PSEUDOCODE
    hint = "Click a cell of a hidden state to follow it"
    actions = {
        "start": "start",
        "read": "read on",
        "classify": "classify",
        "back": "go back in time",
        "epoch": "train an epoch",
        "done": "finish",
    }

    @classmethod
    def most_rows(cls, settings: Settings, data: Dataset) -> int:
        return min(MAX_ROWS, MAX_VALUES // len(data.names))

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return {"gain": "A sequence of one value has no past."} if len(data.names) == 1 else {}

    def prepare(self) -> None:
        self.T, self.H = len(self.data.names), self.params["units"]
        if self.T > MAX_LENGTH:
            raise BadInput(
                f"A sequence may have {MAX_LENGTH} values, not {self.T:,}: choose fewer features."
            )
        self.data = at_most(self.data, self.most_rows(self.settings, self.data), self.sampler)
        self.classes = Classes(self.data, (), self.sampler)
        self.choose_example()

    def steps(self, rng: Generator) -> Steps[State, Recurrent]:
        example = self.example, np.array([self.truth])
        return rnn(self.classes.X, self.classes.y, rng, example, **self.params)

    @cached_property
    def readings(self) -> dict[int, Reading]:
        """The example's, after each epoch that is shown."""
        x, y = self.example, np.array([self.truth])
        return {e: Reading.of(s.seen or unroll(s.network, x, y)) for e, s in self.epochs.items()}

    @cached_property
    def unrolled(self) -> Unrolled:
        readings = list(self.readings.values())
        return Unrolled(self.example, readings, self.example_name, self.class_names, self.truth)

    def panels(self) -> Panels:
        return sheet(equal=False)

    def frames(self) -> Iterator[Frame]:
        legend = [*LEGEND, Key("gradient", GRADIENT, "line")]
        for step in self.recording.steps:
            reading = self.readings[self.epoch(step)]
            scene = self.unrolled.draw(reading, step.label, step.state.t)
            yield Frame(self.heading(step), self.sentence(step, reading), scene, legend)

    def sentence(self, step: Step[State], reading: Reading) -> str:
        t = step.state.t or 0
        match step.label:
            case "start":
                return (
                    f"The state h has {bold(counted(self.H, 'unit'))} and starts at 0. The same "
                    f"random weights u and W will read {bold(counted(self.T, 'value'))}."
                )
            case "read":
                past = f"and the state from time {t} make" if t else "alone makes"
                return (
                    f"At time {t + 1}, the value {bold(num(self.example[0, t], 3))} {past} the "
                    "new state. The network keeps nothing else."
                )
            case "classify":
                return self.guess(reading.scores)
            case "back" if t == self.T - 1:
                length = bold(num(float(np.linalg.norm(reading.deltas[t])), 3))
                return f"The loss's gradient enters at the last state, with a length of {length}."
            case "back":
                return (
                    f"Each step back multiplies by tanh's slope and by W. At time {t + 1} the "
                    f"gradient is {bold(num(reading.reach[t], 2))} times as long as at time "
                    f"{self.T}."
                )
        scored = f"It gets {self.scored(step)}."
        if self.T == 1 or not reading.reach[-1]:
            return scored
        return (
            f"{scored} This row's gradient is {bold(num(reading.reach[0], 2))} times as long at "
            f"time 1 as at time {self.T}."
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return {
            "start": (r"h_0 = 0, \quad W = g \, Q", "Q is random and orthogonal; g is the gain."),
            "read": (
                r"h_t = \tanh(x_t \, u + h_{t-1} W + b)",
                "u, W and b are the same at every time.",
            ),
            "classify": (r"s = h_T V + c", SOFTMAX, "Only the last state is consulted."),
            "back": (
                r"\delta_T = (p - y) \, V^\top",
                r"\delta_{t-1} = (\delta_t \odot (1 - h_t^2)) \, W^\top",
                "δ is the loss's gradient with respect to h, and y is 1 for the true class, else "
                "0. Many such factors in a row tend to vanish or explode.",
            ),
            "epoch": (
                LOSS,
                r"\frac{\partial L}{\partial W} = \sum_t h_{t-1}^\top (\delta_t \odot (1 - h_t^2))",
                "Adam updates after each batch of up to 32 rows. A gradient longer than 1 is "
                "first cut to that length.",
            ),
            "done": ANSWER,
        }

    def items(self) -> Ints:
        return np.arange(self.T * self.H) + 1

    def forward_lines(self, step: Step[State], t: int, j: int) -> list[Line]:
        network, states = step.state.network, self.readings[self.epoch(step)].states
        x, u = self.example[0, t : t + 1], network.u[j : j + 1]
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

    def backward_lines(self, step: Step[State], t: int, j: int) -> list[Line]:
        network, reading = step.state.network, self.readings[self.epoch(step)]
        if t == self.T - 1:
            source = "Each class's error, p − y, times its weight in V:"
            coming, weights = (
                output_error(softmax(reading.scores), np.array([self.truth]))[0],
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
            line
            if abs(h) < 1 - 1e-6
            else remark("Its tanh is flat here: next to nothing passes on."),
        ]

    def explain(self, i: int) -> Iterator[Working]:
        t, j = divmod(i, self.H)
        title, pointing = Unrolled.cell_name(t, j), self.unrolled.pointing(t, j)
        for step in self.recording.steps:
            network, now = step.state.network, step.state.t or 0
            if step.label == "start" or (step.label == "read" and now < t):
                lines = [remark(f"Value {t + 1} has not been read yet.")]
            elif step.label == "classify":
                lines = self.output_lines(self.readings[0].states[-1], network.V, network.c)
            elif step.label == "back" and now <= t:
                lines = self.backward_lines(step, t, j)
            else:
                lines = self.forward_lines(step, t, j)
            yield Working(title, lines, pointing)

    def question(self, before: Step[State], step: Step[State]) -> Question | None:
        t, reading = step.state.t, self.readings[0]
        if step.label == "read" and t == 0:
            j = int(np.abs(step.state.network.u).argmax())  # where tanh bends most
            x, u, h = self.example[0, 0], step.state.network.u[j], reading.states[0, j]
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

    def fitted(self, step: Step[State]) -> Sequence[Rows]:
        net, (units,) = step.state.network, unit_names([self.H])
        sources = ["u: from x", *(f"W: from {unit}" for unit in units)]
        classes = self.class_names[: len(net.c)]
        return in_parts(
            layer_table("Next state: tanh", sources, units, np.vstack([net.u, net.W]), net.b),
            layer_table("V: last state to score", units, classes, net.V, net.c),
            *scaling(self.data),
        )

    def findings(self) -> list[str]:
        chaos = (
            "Gradients that explode magnify rounding errors too, so on another computer this "
            "training may take another course."
        )
        return [chaos] * bool(self.readings[0].reach[0] > EXPLODING)

    def notes(self) -> list[str]:
        names = self.data.names
        order = f"from {quoted(names[:1])} to {quoted(names[-1:])}"
        order += f"; {SHOWN_TIMES} of its {self.T} times get a step" * (self.T > SHOWN_TIMES)
        notes = [*super().notes(), f"A row is read as a sequence, {order}."]
        if any((r.reach > 10.0**DECADES).any() for r in self.readings.values()):
            notes.append(f"The gradient's bars are cut off at 1e{DECADES}.")
        return notes
