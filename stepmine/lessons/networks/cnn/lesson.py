"""A convolutional network: a filter slides over one image, then all the filters learn."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import BadInput, Step, Steps
from algos.cnn import (
    PSEUDOCODE,
    ConvNet,
    Pass,
    State,
    cnn,
    convolve,
    filter_gradients,
    forward,
    gradients,
    max_pool,
    relu,
    unpool,
)
from algos.core.arrays import Ints
from algos.core.params import Param, Whole, evenly
from algos.parts.networks.adam import adam
from algos.parts.networks.image_cells import placed
from algos.parts.networks.minibatch import cross_entropy, most_probable, output_error
from algos.parts.networks.neurons import softmax, weighted_sum
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.sources import Settings
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.networks.cnn import arithmetic, picture, words
from stepmine.lessons.networks.cnn.picture import MOST_FILTERS, Layers
from stepmine.lessons.networks.cnn.text import TEXT
from stepmine.lessons.networks.one_example import (
    ExampleLesson,
)
from stepmine.lessons.networks.pixels import RowReader, constant_pixels_note, pixels_of

MAX_COLUMNS, MAX_ROWS, MAX_PIXELS = 32 * 32, 10_000, 1_000_000
ROOM = Whole(
    "Room to move",
    "Puts each image at a random place on a sheet that is this many pixels larger.",
    0,
    8,
    evenly(0, 6),
    default=0,
)
IMAGES = Whole(
    "Images",
    "The most to use, for training and test together.",
    10,
    MAX_ROWS,
    (100, 200, 300, 500, 1000, 2000, 5000, MAX_ROWS),
    default=MAX_ROWS,
)


class Cnn(ExampleLesson[State, ConvNet]):
    id = "cnn"
    text = TEXT
    defaults = {"data": "digits"}
    functions = (
        cnn,
        convolve,
        relu,
        max_pool,
        weighted_sum,
        softmax,
        forward,
        gradients,
        output_error,
        unpool,
        filter_gradients,
        adam,
        cross_entropy,
        most_probable,
    )
    pseudocode = PSEUDOCODE
    hint = "Click a cell of a feature map to follow it"
    actions = {
        "start": "start",
        "slide": "slide the filter",
        "maps": "apply all filters",
        "pool": "pool",
        "classify": "classify",
        "epoch": "train an epoch",
        "done": "finish",
    }

    panels = picture.panels
    scenes = picture.scenes
    sentence = words.sentence
    formulas = words.formulas
    question = words.question
    fitted = words.fitted
    explain = arithmetic.explain

    @classmethod
    def parameters(cls) -> dict[str, Param]:
        return super().parameters() | {"images": IMAGES, "room": ROOM}

    @classmethod
    def most_rows(cls, settings: Settings, data: Dataset) -> int:
        return int(min(settings["images"], MAX_PIXELS // max(len(data.columns), len(data.names))))

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        longest = max(pixels_of(data).still.shape) + settings["room"]
        if longest > settings["size"]:
            return {}
        return dict.fromkeys(("pooling", "shared"), "A filter covers the whole image at once.")

    def prepare(self) -> None:
        if (columns := max(len(self.data.columns), len(self.data.names))) > MAX_COLUMNS:
            raise BadInput(f"An image may have {MAX_COLUMNS:,} pixels (32 × 32), not {columns:,}.")
        # The scale is learnt before sampling, which could leave a column constant.
        self.pixels = pixels_of(self.data)
        if len(self.pixels.still) > 1:  # a square keeps its constant pixels, so none is left out
            untrue = constant_pixels_note(self.data)
            notes = [note for note in self.data.notes if note not in untrue]
            self.data = replace(self.data, notes=notes)
        self.data = at_most(self.data, self.most_rows(self.settings, self.data), self.sampler)
        images = placed(self.pixels(self.data.X), self.settings["room"], self.sampler)
        self.images, X = images[self.data.train], images.reshape(len(images), -1)
        names = [f"pixel {j + 1}" for j in range(X.shape[1])]
        self.classes = Classes(
            replace(self.data, X=X, names=names, encoding=None), (), self.sampler
        )
        self.choose_example()

    def steps(self, rng: Generator) -> Steps[State, ConvNet]:
        return cnn(self.images, self.classes.y, rng, self.example, **self.params)

    @cached_property
    def layers(self) -> Layers:
        network = self.recording.result
        return Layers(network, self.example, self.example_name, self.class_names, self.truth)

    @cached_property
    def passes(self) -> dict[int, Pass]:
        """The example's, after each epoch that is shown."""
        return {e: s.seen or forward(s.network, self.example) for e, s in self.epochs.items()}

    def seen(self, step: Step[State]) -> Pass:
        return self.passes[self.epoch(step)]

    def items(self) -> Ints:
        return np.arange(self.layers.shown * self.layers.H * self.layers.W) + 1

    def outcome(self) -> Outcome:
        """A new row has no place on the sheet, so with room to move it gets no prediction."""
        model = None if self.settings["room"] else RowReader(self.recording.result, self.pixels)
        return replace(super().outcome(), model=model)

    def notes(self) -> list[str]:
        notes = [*super().notes(), self.pixels.note]
        _, h, w = self.images.shape
        if self.settings["room"]:
            notes.append(f"Each image lies at a random place on a blank sheet of {h} × {w}.")
        if min(h, w) < (size := self.params["size"]):
            notes.append(f"Filters are cut to {min(h, size)} × {min(w, size)} to fit the image.")
        if (F := self.params["filters"]) > MOST_FILTERS:
            notes.append(f"The first {MOST_FILTERS} of the {F} filters are drawn.")
        return notes
