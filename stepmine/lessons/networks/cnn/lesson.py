"""A convolutional network: a filter slides over one image, then all the filters learn."""

from collections.abc import Iterator, Mapping, Sequence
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
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.kit.tables import in_parts
from stepmine.lessons.lesson import Rows
from stepmine.lessons.networks._tables import layer_table
from stepmine.lessons.networks._units import added, term
from stepmine.lessons.networks._watched import (
    ANSWER,
    LEGEND,
    LOSS,
    SOFTMAX,
    ExampleLesson,
    products,
    total,
)
from stepmine.lessons.networks.cnn._images import as_images, constant_pixels_note
from stepmine.lessons.networks.cnn._layers import MOST_FILTERS, Layers, filter_at
from stepmine.lessons.networks.cnn.text import TEXT
from viz.scene import Frame, Line, Question, Working
from viz.text import bold, num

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
    inputs = "lesson.images, lesson.classes.y, rng"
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

    @classmethod
    def parameters(cls) -> dict[str, Param]:
        return super().parameters() | {"images": IMAGES, "room": ROOM}

    @classmethod
    def most_rows(cls, settings: Settings, data: Dataset) -> int:
        return int(min(settings["images"], MAX_PIXELS // max(len(data.columns), len(data.names))))

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        longest = max(as_images(data, data.scale != "none")[0].shape[1:]) + settings["room"]
        if longest > settings["size"]:
            return {}
        return dict.fromkeys(("pooling", "shared"), "A filter covers the whole image at once.")

    def prepare(self) -> None:
        if (columns := max(len(self.data.columns), len(self.data.names))) > MAX_COLUMNS:
            raise BadInput(f"An image may have {MAX_COLUMNS:,} pixels (32 × 32), not {columns:,}.")
        # The scale is learnt before sampling, which could leave a column constant.
        images, self.reading = as_images(self.data, self.settings["scale"] != "none")
        if images.shape[1] > 1:  # a square keeps its constant pixels, so none is left out
            untrue = constant_pixels_note(self.data)
            notes = [note for note in self.data.notes if note not in untrue]
            self.data = replace(self.data, notes=notes)
        rows = self.data.rows
        self.data = at_most(self.data, self.most_rows(self.settings, self.data), self.sampler)
        images = placed(images[np.isin(rows, self.data.rows)], self.settings["room"], self.sampler)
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

    def frames(self) -> Iterator[Frame]:
        for step in self.recording.steps:
            seen = self.seen(step)
            scene = self.layers.draw(step.state, seen, step.label)
            yield Frame(self.heading(step), self.sentence(step, seen), scene, LEGEND)

    def sentence(self, step: Step[State], seen: Pass) -> str:
        network, (H, W, F, _) = step.state.network, seen.sums.shape
        (a, b), filters = network.window, counted(F, "filter")
        held = bold(counted(network.filters.size, "weight"))
        match step.label:
            case "start":
                use = "used again at" if self.params["shared"] else "a separate set for"
                return f"The start: {filters} of {a} × {b} random numbers. That is {held}" + (
                    f", {use} each of {H * W} positions." if H * W > 1 else "."
                )
            case "slide":
                row, column = divmod(step.state.position or 0, W)
                weights = "the same weights" if self.params["shared"] else "its own weights"
                bias = num(filter_at(network, 0, row, column)[1])
                return (
                    f"{'Sliding on to' if row + column else 'At'} row {row + 1}, column "
                    f"{column + 1}: the patch times "
                    f"{bold(weights) if row + column else 'the weights'}, plus the bias "
                    f"{bias}, gives "
                    f"{bold(num(seen.sums[row, column, 0, 0], 3))}."
                )
            case "maps":
                return (
                    f"Each filter gives a {H} × {W} feature map. ReLU sets negative sums to 0: "
                    f"{bold(f'{np.count_nonzero(seen.sums < 0):,}')} of the {seen.sums.size:,}."
                )
            case "pool" if network.block == (1, 1):
                return f"There is nothing to pool, so the maps go on as they are: {H} × {W} each."
            case "pool":
                return (
                    f"Each {network.block[0]} × {network.block[1]} block keeps only its largest "
                    f"value, wherever that is. {seen.maps.size:,} values become "
                    f"{bold(f'{seen.pooled.size:,}')}."
                )
            case "classify":
                return self.guess(seen.scores)
            case "epoch":
                return (
                    f"After {counted(self.epoch(step), 'pass', 'passes')} through the training "
                    f"images, the network gets {self.scored(step)}."
                )
        return (
            f"The network has {self.weight_count():,} weights and biases, with {held} in its "
            f"{filters}. It gets {self.scored(step)}."
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        shared = self.params["shared"]
        own = "" if shared else "^{(rc)}"
        return {
            "start": (r"w \sim N(0, 2 / m)", "He initialisation, for a filter of m weights."),
            "slide": (
                rf"z_{{rc}} = b{own} + \sum_{{i,j}} w_{{ij}}{own} \, x_{{r+i, c+j}}",
                "The weights do not depend on the position r, c: that is weight sharing."
                if shared
                else "Each position r, c has weights of its own.",
            ),
            "maps": (r"a_{rc} = \max(0, z_{rc})", "ReLU keeps a match and drops its opposite."),
            "pool": (r"v = \max_{(r, c) \in \text{block}} a_{rc}", "Pooling has no weights."),
            "classify": (r"s_c = b_c + \sum_j v_j \, w_{jc}", SOFTMAX, "v are the pooled values."),
            "epoch": (
                LOSS,
                rf"\frac{{\partial L}}{{\partial w_{{ij}}{own}}} = "
                + r"\sum_{r,c}" * shared
                + r"\frac{\partial L}{\partial z_{rc}} \, x_{r+i, c+j}",
                ("A weight learns from every position" if shared else "A weight sees one position")
                + ". Adam updates after each batch of up to 32 rows.",
            ),
            "done": ANSWER,
        }

    def items(self) -> Ints:
        return np.arange(self.layers.shown * self.layers.H * self.layers.W) + 1

    def sum_lines(self, step: Step[State], f: int, row: int, column: int) -> list[Line]:
        seen, (a, b) = self.seen(step), step.state.network.window
        patch = seen.patches[row, column, :, 0]
        weights, bias = filter_at(step.state.network, f, row, column)
        if max(a, b) <= 3:
            pairs = list(zip(patch.reshape(a, b), weights.reshape(a, b), strict=True))
        else:
            pairs = [(patch, weights)]
        lines = [products("", x, w, 3 if len(x) <= 3 else 2) for x, w in pairs]
        parts = [*(float(x @ w) for x, w in pairs), bias]
        return [*lines, replace(total("+ bias", parts), strong=True)]

    def explain(self, i: int) -> Iterator[Working]:
        f, place = divmod(i, self.layers.H * self.layers.W)
        row, column = divmod(place, self.layers.W)
        title, pointing = Layers.cell_name(f, row, column), self.layers.pointing(f, row, column)
        for step in self.recording.steps:
            network, seen = step.state.network, self.seen(step)
            lines, (p, q) = self.sum_lines(step, f, row, column), network.block
            if step.label not in ("start", "slide"):
                kept = seen.maps[row, column, f, 0]
                lines.append(worked("ReLU", f"max(0, {lines[-1].result})", kept))
            if step.label == "pool" and p * q > 1:
                block = seen.maps[row - row % p :, column - column % q :, f, 0][:p, :q].ravel()
                if len(block) > 1:
                    name, shown = "pool", block if len(block) <= 4 else np.sort(block)[-3:]
                    name += "" if len(block) <= 4 else f", top 3 of {len(block)}"
                    lines.append(worked(name, f"max({', '.join(map(num, shown))})", block.max()))
            if step.label == "classify":
                lines = self.output_lines(seen.flat[0], network.dense, network.offsets)
            yield Working(title, lines, pointing)

    def question(self, before: Step[State], step: Step[State]) -> Question | None:
        seen = self.seen(step)
        H, W, F, _ = seen.sums.shape
        if before.label == "start" and max(step.state.network.window) <= 3:
            return self.first_sum(step)
        if step.label == "pool":
            down, across = seen.pooled.shape[:2]
            p, q = step.state.network.block
            lines = [
                worked(f"blocks {way}", f"({n} + 1) / {m}" if n % m else f"{n} / {m}", count)
                for way, n, m, count in (("down", H, p, down), ("across", W, q, across))
            ]
            return Question(
                "number",
                f"Pooling takes {counted(F, 'map')} of {H} × {W} in blocks of {p} × {q}. How many "
                "values are left?",
                [seen.pooled.size],
                "One for each block, whole or not.",
                [*lines, worked("values", f"{F} × {down} × {across}", seen.pooled.size)],
                wrong=[seen.maps.size],
            )
        return None

    def first_sum(self, step: Step[State]) -> Question:
        seen, (weights, bias) = self.seen(step), filter_at(step.state.network, 0, 0, 0)
        patch, z = seen.patches[0, 0, :, 0], seen.sums[0, 0, 0, 0]
        terms = [f"{num(x)}×{term(w)}" for x, w in zip(patch, weights, strict=True) if x]
        return Question(
            "number",
            f"What is the patch times filter 1, added up, plus the bias of {num(bias)}?",
            [z],
            f"The sum is {num(z, 3)}.",
            [worked("sum", added([bias], terms), z)],
            [0.02],
            given=[
                remark(f"{name}, row by row: {', '.join(map(num, values))}")
                for name, values in (("Patch", patch), ("Filter", weights))
            ],
            wrong=[0, bias, z - bias],
        )

    def fitted(self, step: Step[State]) -> Sequence[Rows]:
        network, (down, across, F, _) = step.state.network, self.seen(step).pooled.shape
        pixels = [f"row {i + 1}, column {j + 1}" for i, j in np.ndindex(network.window)]
        filters = [f"filter {f + 1}" for f in range(F)]
        tables = [
            layer_table(
                "Filters" + f" at row {r + 1}, column {c + 1}" * (not self.params["shared"]),
                pixels,
                filters,
                network.filters[r, c].T,
                network.biases[r, c, :, 0],
            )
            for r, c in np.ndindex(network.filters.shape[:2])
        ]
        pooled = [Layers.cell_name(f, r, c) for r, c, f in np.ndindex(down, across, F)]
        title, classes = "Pooled value to score", self.class_names[: len(network.offsets)]
        return in_parts(
            *tables, layer_table(title, pooled, classes, network.dense, network.offsets)
        )

    def notes(self) -> list[str]:
        notes = [*super().notes(), self.reading]
        _, h, w = self.images.shape
        if self.settings["room"]:
            notes.append(f"Each image lies at a random place on a blank sheet of {h} × {w}.")
        if min(h, w) < (size := self.params["size"]):
            notes.append(f"Filters are cut to {min(h, size)} × {min(w, size)} to fit the image.")
        if (F := self.params["filters"]) > MOST_FILTERS:
            notes.append(f"The first {MOST_FILTERS} of the {F} filters are drawn.")
        return notes
