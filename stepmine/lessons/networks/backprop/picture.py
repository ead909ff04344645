"""A tiny network from left to right, with its numbers written on it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from algos import Step
from algos.backprop import Pass
from algos.parts.networks.network import Network
from stepmine.lessons.lesson import Scene
from stepmine.lessons.networks.backprop.arithmetic import Writer, written
from stepmine.lessons.networks.backprop.text import STAGES
from stepmine.lessons.networks.weight_marks import (
    DECADES,
    edges,
    gradient_bars,
    gradient_sizes,
    signs,
)
from viz import marks, theme
from viz.graph import Graph, Text
from viz.marks import Mark
from viz.names import spellings
from viz.scene import Column, Curve, Key, Panel, Panels, Series
from viz.table import table, table_panel
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.networks.backprop.lesson import Backprop


MOST = 5  # units drawn in a layer
Unit = tuple[int, int]  # its layer, with -1 for the inputs, and its place there
Edge = tuple[int, int, int]  # layer, from, to


class Board:
    """Column c of units stands at x = c; heights run from 0 to 1."""

    def __init__(self, writer: Writer, inputs: list[str], outputs: list[str]) -> None:
        self.writer, self.depth = writer, len(writer.sizes) - 1
        self.counts = [min(size, MOST) for size in writer.sizes]
        self.units = [(c - 1, j) for c, n in enumerate(self.counts) for j in range(n)]
        self.place = {unit: at for at, unit in enumerate(self.units)}
        self.edges = [
            (layer, i, j)
            for layer, j in self.units[self.counts[0] :]
            for i in range(self.counts[layer])
        ]
        self.roomy = self.depth <= 3 and max(self.counts) <= 3
        self.readable = self.roomy and len(self.edges) <= 15  # every weight is always written
        self.radius, self.size = (25, 15) if self.roomy else (19 - (max(self.counts) > 4) * 2, 12)
        self.span = (-0.09 * self.depth, 1.12 * self.depth)
        x = [layer + 1 for layer, _ in self.units]
        y = [1 - (j + 0.5) / self.counts[layer + 1] for layer, j in self.units]
        links = [(self.place[layer - 1, i], self.place[layer, j]) for layer, i, j in self.edges]
        self.graph = Graph(x, y, links)
        ids = np.array([writer.number(*unit) for unit in self.units], np.uint32)
        self.discs = [
            *[self.circles(self.units, theme.PAPER)] * 2,  # twice, as points are translucent
            self.circles(self.units, theme.GREY, hollow=True)
            | {"ids": ids, "tips": [f"unit {number}" for number in ids]},
        ]
        self.inputs, self.outputs = inputs, outputs

    def circles(
        self, units: Sequence[Unit], color: str, grow: int = 0, hollow: bool = False
    ) -> Mark:
        at = [self.place[unit] for unit in units if unit in self.place]
        return self.graph.dots(at, radius=self.radius + grow, color=color, hollow=hollow)

    def written(self, texts: Mapping[Unit, Text], **options: Any) -> list[Mark]:
        shown = {self.place[unit]: text for unit, text in texts.items() if unit in self.place}
        return self.graph.on_nodes(shown, clip=False, **options)

    def wiring(self, network: Network, lit: Sequence[Edge], slopes: Network | None) -> list[Mark]:
        """The lit edges are coloured, and stand for their gradient if `slopes` is given."""
        weights, values = (
            np.array([source.weights[layer][i, j] for layer, i, j in self.edges])
            for source in (network, slopes or network)
        )
        on = np.array([edge in lit for edge in self.edges])
        widths = (1.8, 9) if self.roomy else (1.2, 4)
        scene = [
            self.graph.lines(color=theme.FAINT, reads=("weight", weights.astype(np.float32))),
            edges(self.graph.ends[on], values[on], "gradient" if slopes else "weight", widths),
        ]
        named = np.flatnonzero(on | self.readable)
        if self.depth > 3 or not (self.readable or 0 < len(named) <= MOST + 1):
            return scene
        texts = {
            e: Text(
                num(values[e] if on[e] else weights[e], 3),
                theme.INK if on[e] else theme.MUTED,
                theme.PAPER,
            )
            for e in named.tolist()
        }
        # Edges cross near their middles, so a label sits towards the end with more room.
        before, after = np.array([self.counts[layer : layer + 2] for layer, _, _ in self.edges]).T
        along = np.select([np.minimum(before, after) == 1, before < after], [0.5, 0.72], 0.28)
        return [*scene, *self.graph.on_links(texts, along, size=self.size, rank=1)]

    def numbers(
        self, now: Pass, network: Network, valued: set[Unit], blamed: set[Unit]
    ) -> list[Mark]:
        """A unit's name and bias above it, its value inside and its δ below."""
        name, digits = self.writer.name, 3 if self.roomy else 2
        above, gap = {}, self.radius + 3
        for c, j in self.units:
            if c < 0:
                ends = [f": {form}" for form in spellings(self.inputs[j], self.inputs, least=7)]
            else:
                ends = [f", bias {num(network.biases[c][j], 3)}"] * self.roomy
            forms = tuple(name("a", c, j) + end for end in [*ends, ""])
            above[c, j] = Text(forms, theme.MUTED, theme.PAPER)
        inside = {(c, j): Text(num(now.values[c + 1][0, j], digits)) for c, j in valued}
        notes = {
            (self.depth - 1, j): spellings(text, self.outputs)
            for j, text in enumerate(self.outputs)
        }
        notes |= {(c, j): (f"δ {num(now.deltas[c][0, j], digits)}",) for c, j in blamed}
        below = {unit: Text(text, theme.colour(5), theme.PAPER) for unit, text in notes.items()}
        room = (0.9, 0)
        return [
            *self.written(above, size=self.size - 1, position="top center", gap=gap, room=room),
            *self.written(
                below, size=self.size, position="bottom center", gap=gap, room=room, rank=1
            ),
            *self.written(inside, size=self.size + 1, rank=2),
        ]


MOVED = Key("new weights, old values and δ", swatch="none")


def lit(lesson: "Backprop", step: Step[Pass]) -> tuple[list[Unit], list[Edge]]:
    layer, j, edges = step.state.layer, step.state.unit, lesson.board.edges
    whole = [unit for unit in lesson.board.units if unit[0] == layer]
    match step.label:
        case "forward":
            return [(layer, j)], [e for e in edges if (e[0], e[2]) == (layer, j)]
        case "back":
            return [(layer, j)], [e for e in edges if e[:2] == (layer + 1, j)]
        case "gradient":
            return whole, [e for e in edges if e[0] == layer]
        case "loss" | "output":
            return whole, []
    return [], edges


def panels(lesson: "Backprop") -> Panels:
    span = lesson.board.span
    return Column(
        Panel(span, (-0.02, 1.04), ticks=""),
        table_panel("sums"),
        Panel(span, (-3, DECADES + 1), name="gradients", ticks=""),
        shares=(14, 2, 3),
    )


def scenes(lesson: "Backprop") -> Iterator[Scene]:
    board = lesson.board
    caption = marks.labels(
        [board.depth / 2],
        [-0.9],
        ["Each layer's mean gradient size, log scale"],
        color=theme.MUTED,
        position="bottom center",
        clip=False,
        panel="gradients",
    )
    for step in lesson.recording.steps:
        now, (valued, blamed) = step.state, lesson.known(step)
        network, (active, edges) = now.moved or now.network, lit(lesson, step)
        slopes = now.gradient if step.label == "gradient" else None
        sums = [[written(line)] for line in lesson.lines(step)]
        scene = [
            *board.wiring(network, edges, slopes),
            *board.numbers(now, network, valued, blamed),
            board.circles(active, theme.colour(4), grow=4),
            *board.discs,
            table([], sums, align="c", panel="sums"),
        ]
        if step.label in ("gradient", "update"):
            first = now.layer if slopes else 0
            sizes, at = gradient_sizes(now.gradient), np.arange(0.5, board.depth)
            scene += gradient_bars(sizes[first:], at[first:], 0.5, panel="gradients")
            scene.append(caption)
        legend = signs("gradient" if slopes else "weight")
        legend += [MOVED] * (step.label == "update")
        yield scene, legend


def curve(lesson: "Backprop") -> Curve:
    losses = [
        None if step.state.round == 1 and step.label in STAGES[:2] else lesson.loss(step)
        for step in lesson.recording.steps
    ]
    return Curve("Loss on this example", [Series("loss", losses)])
