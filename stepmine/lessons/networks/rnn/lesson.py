"""A recurrent network unrolled: the state goes forward in time, and the gradient comes back."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import BadInput, Steps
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
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.notes import finding
from stepmine.data.sources import Settings
from stepmine.data.table import quoted
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.networks.one_example import (
    ExampleLesson,
)
from stepmine.lessons.networks.rnn import arithmetic, picture, words
from stepmine.lessons.networks.rnn.picture import DECADES, Reading, Unrolled
from stepmine.lessons.networks.rnn.text import TEXT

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

    panels = picture.panels
    scenes = picture.scenes
    sentence = words.sentence
    question = words.question
    fitted = words.fitted
    explain = arithmetic.explain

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

    def items(self) -> Ints:
        return np.arange(self.T * self.H) + 1

    def notes(self) -> list[str]:
        names = self.data.names
        order = f"from {quoted(names[:1])} to {quoted(names[-1:])}"
        order += f"; {SHOWN_TIMES} of its {self.T} times get a step" * (self.T > SHOWN_TIMES)
        notes = [*super().notes(), f"A row is read as a sequence, {order}."]
        if any((r.reach > 10.0**DECADES).any() for r in self.readings.values()):
            notes.append(f"The gradient's bars are cut off at 1e{DECADES}.")
        if self.readings[0].reach[0] > EXPLODING:
            chaos = (
                "Gradients that explode magnify rounding errors too, so on another computer this "
                "training may take another course."
            )
            notes.append(finding(chaos))
        return notes
