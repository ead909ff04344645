"""The perceptron from its inputs down to its output, each unit a small map of its own value."""

from itertools import chain, pairwise

import numpy as np

from algos.core.arrays import Floats
from algos.parts.networks.network import Network
from stepmine.lessons.networks._units import edges
from viz import marks, shapes, theme
from viz.graph import Graph, Text, layer_links
from viz.marks import Mark
from viz.scene import Panel
from viz.text import num

WIDTH, HEIGHT, PANEL = 260, 470, "network"
MOST, MOST_OUTPUTS = 8, 10  # units drawn in a layer


def diverging(opacities: Floats) -> marks.Array:
    """A colour table (256, 4): blue below the middle and orange above."""
    return np.column_stack([theme.palette(2).repeat(128, axis=0), 255 * opacities]).astype(np.uint8)


LEVELS = np.linspace(-1, 1, 256)
SHADES = diverging(0.55 * np.abs(LEVELS))


def as_bytes(signed: Floats) -> marks.Array:
    return np.asarray(signed.clip(-1, 1) * 127.49 + 128, dtype=np.uint8)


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
