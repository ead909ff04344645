"""Neural network: the diagram, each unit a small map of its own value, and each step's marks."""

import math
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from algos.core.arrays import Floats
from algos.parts.networks.network import (
    Network,
    as_theta,
    backward,
    forward,
)
from algos.parts.networks.neurons import (
    gradients,
)
from stepmine.data.dataset import Dataset
from stepmine.lessons.kit.regions import cells_for
from stepmine.lessons.lesson import Scene
from stepmine.lessons.networks.unit_maps import SHADES
from stepmine.lessons.networks.weight_marks import (
    DECADES,
    edges,
    gradient_bars,
    gradient_sizes,
    signs,
)
from viz import marks, shapes, theme
from viz.graph import Graph, Text, layer_links
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.networks.mlp.lesson import MLP


WIDTH, HEIGHT, PANEL = 260, 470, "network"
MOST, MOST_OUTPUTS = 8, 10  # units drawn in a layer


class Diagram:
    def __init__(self, sizes: list[int], inputs: list[str], outputs: list[str]) -> None:
        self.sizes = sizes
        self.counts = [*(min(size, MOST) for size in sizes[:-1]), min(sizes[-1], MOST_OUTPUTS)]
        halves = [min(30, 0.44 * WIDTH / n, 125 / len(sizes)) for n in self.counts]
        above = 34 if self.counts[0] < 4 else 110  # for the inputs' names
        heights = np.linspace(HEIGHT - above - 2 - halves[0], 14 + halves[-1], len(sizes))
        x = np.concatenate([(np.arange(n) + 0.5) * WIDTH / n for n in self.counts])
        y, half = np.repeat([heights, halves], self.counts, axis=1)
        self.graph, self.firsts = (
            Graph(x, y, links := layer_links(self.counts), PANEL),
            np.cumsum([0, *self.counts]),
        )
        self.ends = self.graph.ends + half[links].repeat(2, axis=1) * (0, -1, 0, 1)
        self.across, self.up = np.array([x - half, x + half]), np.array([y - half, y + half])
        tops = np.column_stack([x - half, y + half])[self.counts[0] :]
        self.corners = np.hstack([tops, tops + 0.1])  # a canvas skips a segment of no length
        self.under = self.names(inputs, outputs)
        self.fixed = [
            shapes.frames(self.across, self.up, color=theme.MUTED, width=1, panel=PANEL),
            self.captions(0, inputs, "top", above),
            self.captions(len(sizes) - 1, outputs, "bottom", 38),
        ]

    def captions(self, layer: int, names: list[str], side: str, height: float) -> Mark:
        n, at = self.counts[layer], slice(*self.firsts[layer : layer + 2])
        x, y = self.graph.x[at], self.up[int(side == "top"), at]
        look = {"position": f"{side} center", "gap": 3, "room": (WIDTH / n, height), "clip": False}
        return marks.names(x, y, names[:n], among=names, panel=PANEL, **look)

    def panel(self) -> Panel:
        title = "Network " + "-".join(map(str, self.sizes))
        return Panel(
            (0, WIDTH), (-24, HEIGHT), title=title, name=PANEL, equal=True, tight=True, ticks=""
        )

    def edges(self, network: Network) -> Mark:
        shown = zip(network.weights, pairwise(self.counts), strict=True)
        weights = np.concatenate([W[:a, :b].ravel() for W, (a, b) in shown])
        return edges(self.ends, weights, "weight", (0.15, 7 if len(weights) < 60 else 4), PANEL)

    def biases(self, network: Network) -> Mark:
        """A dot on each unit's corner."""
        shown = zip(network.biases, self.counts[1:], strict=True)
        biases = np.concatenate([b[:n] for b, n in shown])
        return edges(
            self.corners, biases, "bias", (6, 13) if max(self.counts) < 6 else (4, 9), PANEL
        )

    def names(self, inputs: list[str], outputs: list[str]) -> Mark:
        """Unseen points that give a unit's whole name on hover. Draw them before the tiles."""
        hidden = [
            [f"unit {j + 1} of hidden layer {layer}" for j in range(n)]
            for layer, n in enumerate(self.counts[1:-1], 1)
        ]
        tips = list(chain(inputs[: self.counts[0]], *hidden, outputs[: self.counts[-1]]))
        specks = np.ones(len(tips), np.uint8)
        return self.graph.dots(radius=12, size=specks, color=theme.PAPER, tips=tips)

    def tiles(self, layer: int, pictures: marks.Array) -> list[Mark]:
        """`pictures` is (units, rows, columns)."""
        return [
            marks.field(
                picture,
                self.across[:, i],
                self.up[:, i],
                SHADES,
                smooth=True,
                enlarges=True,
                panel=PANEL,
            )
            for i, picture in enumerate(pictures, self.firsts[layer])
        ]

    def numbers(self, values: list[Floats]) -> list[Mark]:
        """One row's value on every unit."""
        shown = [v for layer, n in zip(values, self.counts, strict=True) for v in layer[0, :n]]
        texts = {i: Text(num(round(v, 2), 2)) for i, v in enumerate(shown)}
        return self.graph.on_nodes(texts, size=14 if max(self.counts) < 6 else 11)

    def notes(self) -> list[str]:
        if self.counts == self.sizes:
            return []
        return [f"All units are used; {sum(self.counts)} of {sum(self.sizes)} are drawn."]


TOTAL, PREDICTIONS, MAPS = 5_600_000, 1_300_000, 2_500_000  # bytes in all the frames
# The bytes that each takes in the message, besides a map's cells.
FRAME, TILE, EDGE, ROW, CLASS = 2_700, 205, 9, 30, 42
COARSEST, FINEST = 16, 32  # cells along the side of a unit's map


class Detail(NamedTuple):
    large: int  # cells along the side of the prediction
    side: int  # and of a unit's map
    redrawn: set[int]  # the frames that get their own units' maps; the others repeat them
    frames: int

    def notes(self) -> list[str]:
        note = f"The small maps are redrawn at {len(self.redrawn)} of these {self.frames} steps."
        return [note] * (len(self.redrawn) < self.frames)


def affordable(diagram: Diagram, frames: int, data: Dataset) -> Detail:
    """How finely the maps can be drawn, so that a long run stays under 6 MB."""
    tiles = sum(diagram.counts[1:])
    legend = sum(CLASS + len(name.encode()) for name in data.classes)
    each = FRAME + EDGE * (len(diagram.ends) + tiles) + legend
    room = TOTAL - frames * each - ROW * len(data.X)
    finest = cells_for(data.X.shape[1], 90 if len(data.classes) > 2 else 48)
    large = min(finest, math.isqrt(max(min(PREDICTIONS, room * 3 // 5) // frames, COARSEST**2)))
    per_tile = (room - frames * large**2) // tiles
    cells = min(per_tile // frames - TILE, MAPS // (tiles * frames), FINEST**2)
    side = math.isqrt(max(cells, COARSEST**2))
    count = max(per_tile // (TILE + side**2), 2)
    if count >= frames:
        return Detail(large, side, set(range(frames)), frames)
    # The early ones lie closest together, because the maps then change fastest.
    late = np.linspace(0, 1, count) ** 2 * (frames - count)
    return Detail(large, side, {i + round(at) for i, at in enumerate(late.tolist())}, frames)


BIAS = Key("corner dots: biases", swatch="none")


def panels(lesson: "MLP") -> Panels:
    layers = len(lesson.diagram.sizes) - 1
    x, y = (0.4, layers + 0.6), (0, DECADES + 1)
    title = "Mean gradient by layer, first → last (log scale)"
    bars = Panel(x, y, title, name="gradients", ticks="")
    left = Column(lesson.plane.panel(equal=False, title="Prediction"), bars, shares=(7, 2))
    return Row(left, lesson.diagram.panel(), shares=(4, 3))


def scenes(lesson: "MLP") -> Iterator[Scene]:
    maps, diagram, side = lesson.maps, lesson.diagram, lesson.detail.side
    cells, large = maps.over(side)[1], maps.over(lesson.detail.large)

    def tiles(layer: int, values: Floats, function: str) -> list[Mark]:
        shown = values[:, : diagram.counts[layer]]
        return diagram.tiles(layer, maps.pictures(shown, function, side))

    points = maps.points(lesson.model)
    still = [*tiles(0, cells, "linear"), *diagram.fixed, *points]
    legend = [*maps.legend(lesson.model), *signs("weight"), BIAS]
    A, T = lesson.fed.of(lesson.rows.X), lesson.targets[lesson.rows.train]
    at = np.arange(1.0, len(diagram.sizes))
    small: list[Mark] = []
    for i, step in enumerate(lesson.recording.steps):
        model = step.state.model
        network = model.network
        if i in lesson.detail.redrawn:
            layers = enumerate(zip(forward(network, cells)[1:], network.functions, strict=True), 1)
            small = [tile for layer, shown in layers for tile in tiles(layer, *shown)]
        a = forward(network, A)
        gradient = network.holding(as_theta(map(gradients, a, backward(network, a, T))))
        scene = [*maps.prediction(model, *large), diagram.under, *small, diagram.edges(network)]
        scene += [*still, diagram.biases(network), maps.case_mark(lesson.new, model)]
        scene += gradient_bars(gradient_sizes(gradient), at, 0.6, panel="gradients")
        yield scene, legend


def curve(lesson: "MLP") -> Curve:
    columns = zip(*lesson.scores.values(), strict=True)
    styles = (("training", theme.ACCENT), ("test", theme.colour(5)))
    return Curve(
        "Loss: " + ("½ squared error, standardised" if lesson.regress else "cross-entropy"),
        [
            Series(name, [score.loss for score in column], colour)
            for column, (name, colour) in zip(columns, styles, strict=False)
        ],
    )


def pointers(lesson: "MLP", i: int) -> Iterator[list[Mark]]:
    ring, x = lesson.plane.ring(i), lesson.data.X[[i]]
    for step in lesson.recording.steps:
        yield [ring, *lesson.diagram.numbers(step.state.model.values(x))]
