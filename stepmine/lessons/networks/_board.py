"""A tiny network from left to right, with its numbers written on it."""

from collections.abc import Sequence

import numpy as np

from algos.arrays import Floats
from algos.backprop import Pass
from algos.network import Network
from stepmine.lessons.networks._units import edges
from stepmine.lessons.networks._working import Writer
from viz import marks, theme
from viz.marks import Mark
from viz.names import short
from viz.text import num

MOST = 5  # units drawn in a layer
Unit = tuple[int, int]  # its layer, with -1 for the inputs, and its place there
Edge = tuple[int, int, int]  # layer, from, to


class Board:
    """Column c of units stands at x = c; heights run from 0 to 1."""

    def __init__(self, writer: Writer, inputs: list[str], outputs: list[str]) -> None:
        self.writer, self.depth = writer, len(writer.sizes) - 1
        self.counts = [min(size, MOST) for size in writer.sizes]
        self.units = [(c - 1, j) for c, n in enumerate(self.counts) for j in range(n)]
        self.edges = [
            (layer, i, j)
            for layer, j in self.units[self.counts[0] :]
            for i in range(self.counts[layer])
        ]
        self.roomy = self.depth <= 3 and max(self.counts) <= 3
        self.readable = self.roomy and len(self.edges) <= 15  # every weight is always written
        self.radius, self.size = (25, 15) if self.roomy else (19 - (max(self.counts) > 4) * 2, 12)
        self.offset = (self.radius + self.size * 0.9) / (
            260 if self.roomy else 300
        )  # to the text above or below a unit
        self.span = (-0.06 * self.depth, 1.11 * self.depth)
        self.ends = np.array(
            [(*self.at((layer - 1, i)), *self.at((layer, j))) for layer, i, j in self.edges]
        )
        ids = np.array([writer.number(*unit) for unit in self.units], np.uint32)
        self.discs = [
            *[self.circles(self.units, theme.PAPER)] * 2,  # twice, as points are translucent
            self.circles(self.units, theme.GREY, hollow=True)
            | {"ids": ids, "tips": [f"unit {number}" for number in ids]},
        ]
        self.captions = {(-1, i): short(name, 14, inputs) for i, name in enumerate(inputs[:MOST])}
        self.outputs = outputs

    def at(self, unit: Unit) -> tuple[float, float]:
        layer, j = unit
        return layer + 1, 1 - (j + 0.5) / self.counts[layer + 1]

    def circles(
        self, units: Sequence[Unit], color: str, grow: int = 0, hollow: bool = False
    ) -> Mark:
        x, y = np.reshape([self.at(unit) for unit in units if unit in self.units], (-1, 2)).T
        return marks.points(x, y, radius=self.radius + grow, color=color, hollow=hollow)

    def written(
        self, x: Floats, y: Floats, texts: list[str], color: str | list[str], size: int
    ) -> list[Mark]:
        """Text on patches of paper, which hide the edges behind it."""
        half = (
            np.array([len(text) - 1.5 for text in texts]).clip(0) * size * np.ptp(self.span) / 2400
        )
        patches = np.column_stack([x - half, y, x + half, y])
        return [
            marks.segments(patches, color=theme.PAPER, width=size + 1),
            marks.labels(x, y, texts, color=color, size=size, clip=False),
        ]

    def texts(self, texts: dict[Unit, str], rise: float, color: str, size: int) -> list[Mark]:
        shown = [unit for unit in self.units if unit in texts]
        x, y = np.reshape([self.at(unit) for unit in shown], (-1, 2)).T
        return self.written(x, y + rise, [texts[unit] for unit in shown], color, size)

    def wiring(self, network: Network, lit: Sequence[Edge], slopes: Network | None) -> list[Mark]:
        """The lit edges are coloured, and stand for their gradient if `slopes` is given."""
        weights, values = (
            np.array([source.weights[layer][i, j] for layer, i, j in self.edges])
            for source in (network, slopes or network)
        )
        on = np.array([edge in lit for edge in self.edges])
        widths = (1.8, 9) if self.roomy else (1.2, 4)
        scene = [
            marks.segments(
                self.ends, color=theme.FAINT, reads=("weight", weights.astype(np.float32))
            ),
            edges(self.ends[on], values[on], "gradient" if slopes else "weight", widths),
        ]
        named = np.flatnonzero(on | self.readable)
        if self.depth > 3 or not (self.readable or 0 < len(named) <= MOST + 1):
            return scene
        texts, shares = [], []
        for e in named:
            layer = self.edges[e][0]
            texts.append(num(values[e] if on[e] else weights[e], 3))
            # Edges cross near their middles, so a label sits towards the end with more room.
            before, after = self.counts[layer : layer + 2]
            shares.append(0.5 if 1 in (before, after) else 0.72 if before < after else 0.28)
        start, end = self.ends[named, :2], self.ends[named, 2:]
        x, y = (start + np.array(shares)[:, None] * (end - start)).T
        colours = [theme.INK if on[e] else theme.MUTED for e in named]
        return [*scene, *self.written(x, y, texts, colours, self.size)]

    def numbers(
        self, now: Pass, network: Network, valued: set[Unit], blamed: set[Unit]
    ) -> list[Mark]:
        """A unit's name and bias above it, its value inside and its δ below."""
        name, digits = self.writer.name, 3 if self.roomy else 2
        above = {(c, j): name("a", c, j) for c, j in self.units}
        for (c, j), text in above.items():
            if c < 0:
                above[c, j] = f"{text}: {self.captions[c, j]}"
            elif self.roomy:
                above[c, j] = f"{text}, bias {num(network.biases[c][j], 3)}"
        inside = {(c, j): num(now.values[c + 1][0, j], digits) for c, j in valued}
        below = {(c, j): f"δ {num(now.deltas[c][0, j], digits)}" for c, j in blamed}
        for j, text in enumerate(self.outputs):
            below.setdefault((self.depth - 1, j), text)
        return [
            *self.texts(above, self.offset, theme.MUTED, self.size - self.roomy),
            *self.texts(below, -self.offset, theme.colour(5), self.size),
            *self.texts(inside, 0, theme.INK, self.size + 1)[1:],
        ]
