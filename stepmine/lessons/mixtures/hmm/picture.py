"""Hidden Markov model: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.clusters.emissions import Chain
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.lesson import Scene
from stepmine.lessons.mixtures.hmm import arithmetic
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, table, table_panel
from viz.text import fixed, letter, num, round_ticks

if TYPE_CHECKING:
    from stepmine.lessons.mixtures.hmm.lesson import HMM

MATRIX, PAIRS = "transitions", "pairs"  # the panels under the sequence
LEVELS = 32
MAX_JOINS, MAX_RINGS = 40, 150


class Sequence:
    def __init__(self, x: Floats, ids: Ints, name: str, k: int, shuffled: bool) -> None:
        self.x, self.ids, self.name, self.k = x, ids.astype(np.uint32), name, k
        self.shuffled = shuffled
        self.time = np.arange(1.0, len(x) + 1) if shuffled else ids.astype(float)
        self.edges = np.concatenate([self.time - 0.5, self.time[-1:] + 0.5])
        self.span = low, high = padded(x)
        self.lanes = high + (high - low) * np.linspace(0, min(0.13 * k, 0.45), k + 1)
        self.radius = min(6, 0.85 * marks.point_radius(len(x)))
        self.tints = theme.tints(k, tuple(np.linspace(0, 1, LEVELS)))
        self.thread = marks.segments(
            np.column_stack([self.time[:-1], x[:-1], self.time[1:], x[1:]]),
            color=theme.FAINT,
            width=1,
        )

    def panels(self) -> Panels:
        name = self.name
        across, up = (self.edges[0], self.edges[-1]), (self.span[0], self.lanes[-1])
        time = "place after shuffling" if self.shuffled else "row"
        title = f"Each state's probability, above the values of {name}"
        values = Panel(across, up, time, title=title, y_names=self.scale())
        matrix = table_panel(MATRIX, "Transitions, from row to column")
        titles = name, "the next value", "Each value and the next"
        pairs = Panel(self.span, self.span, *titles, name=PAIRS)
        return Column(values, Row(matrix, pairs), shares=(4, 3))

    def scale(self) -> dict[float, str]:
        """Ticks for the values and names for the lanes; an axis would number the lanes too."""
        middles = (self.lanes[1:] + self.lanes[:-1]) / 2
        lanes = {y: f"P({name})" for y, name in zip(middles, letters(self.k), strict=True)}
        return round_ticks(*self.span) | lanes

    def rings(self, times: Ints) -> Mark:
        x, y = self.time[times], self.x[times]
        return shapes.rings(x, y, radius=self.radius + 3)

    def beliefs(self, p: Floats) -> list[Mark]:
        """The points in blended colours, and a lane for each state's probability p (n, k)."""
        labels, rgb = p.argmax(axis=1), (p @ theme.palette(self.k)).T.astype(np.uint8, order="C")
        depth = (
            np.minimum(p.T * LEVELS, LEVELS - 1).astype(int) + LEVELS * np.arange(self.k)[:, None]
        )
        names = [f"most likely {name}" for name in letters(self.k)]
        x, r = self.x, self.radius
        return [
            marks.field(depth, self.edges, self.lanes, self.tints),
            marks.points(self.time, x, labels, rgb=rgb, ids=self.ids, names=names, radius=r),
            marks.points(
                x[:-1],
                x[1:],
                labels[:-1],
                ids=self.ids[:-1],
                names=names,
                radius=0.8 * r,
                panel=PAIRS,
            ),
        ]

    def model(self, chain: Chain) -> list[Mark]:
        """Each state's mean as a line, and the transition matrix."""
        k, names = self.k, letters(self.k)
        means = chain.emissions.means[:, 0]
        lines = np.column_stack(
            [np.full(k, self.edges[0]), means, np.full(k, self.edges[-1]), means]
        )
        head, rows = [Cell(name, group=j) for j, name in enumerate(names)], []
        for state, onward in zip(head, chain.transitions.tolist(), strict=True):
            cells = (Cell(fixed(p, 2), tint=j, depth=0.8 * p) for j, p in enumerate(onward))
            rows.append([state, *cells])
        return [
            marks.segments(lines, np.arange(k), width=2, uid="means"),
            table(["", *head], rows, align="lc", panel=MATRIX),
        ]

    def path(self, path: Ints, chain: Chain, marked: Ints) -> list[Mark]:
        """A bar at the state's mean for each time, joined faintly if there are many joins."""
        heights = chain.emissions.means[path, 0]
        bars = np.column_stack([self.edges[:-1], heights, self.edges[1:], heights])
        color = theme.INK if np.count_nonzero(np.diff(path)) <= MAX_JOINS else theme.FAINT
        joins = np.column_stack([self.edges[1:-1], heights[:-1], self.edges[1:-1], heights[1:]])
        rings = self.rings(marked)
        return [marks.segments(joins, color=color, width=1), marks.segments(bars, width=2.5), rings]

    def pointing(self, t: int) -> list[Mark]:
        time, x = self.time[t], self.x
        drawn = [
            marks.segments(
                np.array([time, self.span[0], time, self.lanes[-1]]), width=1, dashed=True
            ),
            shapes.rings([time], [x[t]], radius=10),
        ]
        if t + 1 < len(x):
            drawn.append(shapes.rings([x[t]], [x[t + 1]], radius=9, panel=PAIRS))
        return drawn


def panels(lesson: "HMM") -> Panels:
    return lesson.view.panels()


def scenes(lesson: "HMM") -> Iterator[Scene]:
    view, drawn = lesson.view, None
    for before, step in lesson.pairs():
        now = step.state
        p = now.alpha if now.posteriors is None else now.posteriors
        assert p is not None
        if p is not drawn:
            drawn, beliefs = p, view.beliefs(p)
        if step is before or now.chain.transitions is not before.state.chain.transitions:
            model, normals = view.model(now.chain), now.chain.emissions
            spreads = zip(normals.means[:, 0], np.sqrt(normals.covariances[:, 0, 0]), strict=True)
            legend = [
                Key(f"{letter(j)} {num(m)} ± {num(s, 2)}", j) for j, (m, s) in enumerate(spreads)
            ]
        scene, keys = [view.thread, *beliefs, *model], legend
        if step.label in ("forward", "backward"):
            ahead = step.label == "forward"
            times = arithmetic.unsure(now) if ahead else arithmetic.revised(now)
            if 0 < len(times) <= MAX_RINGS:
                scene.append(view.rings(times))
                text = "no state reaches 90%" if ahead else "likeliest state changed"
                keys = [*legend, Key(text, swatch="hollow")]
        if now.path is not None:
            joins, *path = view.path(now.path, now.chain, lesson.overruled(now.path))
            scene = [joins, *beliefs, *model, *path]
            keys = [
                *legend,
                Key("path", swatch="line"),
                Key("not the mixture's choice", swatch="hollow"),
            ]
        yield scene, keys


def curve(lesson: "HMM") -> Curve:
    values = [step.state.log_likelihood for step in lesson.recording.steps]
    mixture = Series("mixture", [lesson.mixed] * len(values), theme.colour(1), dashed=True)
    return Curve("Log-likelihood", [Series("with order", values), mixture], from_zero=False)
