"""The picture of a recurrent network: one column per time, above the gradient that reaches it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from algos.core.arrays import Floats
from algos.parts.networks.minibatch import stops
from algos.parts.networks.neurons import softmax
from algos.rnn import (
    Pass,
)
from stepmine.lessons.lesson import Scene
from stepmine.lessons.networks.one_example import (
    LEGEND,
)
from stepmine.lessons.networks.tiles import (
    FOLLOWED,
    Strip,
    Tile,
    captions,
    outlines,
    probabilities,
    sheet,
    targets,
)
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Key, Panels
from viz.text import fixed, num

if TYPE_CHECKING:
    from stepmine.lessons.networks.rnn.lesson import Rnn


LEFT, WIDTH = 44, 416
FLOOR, CEILING = 28, 168  # of the gradient's bars
ROOMY = 12  # up to this many times, there is room for arrows and numbers
DECADES = 24  # the bars' scale reaches at most this far each way from 1
GRADIENT = 3  # its colour group


class Reading(NamedTuple):
    """One sequence's way through a network and back."""

    states: Floats  # (T, H)
    scores: Floats  # (1, K)
    deltas: Floats  # (T, H): ∂loss/∂h
    reach: Floats  # (T,): each delta's length over the last one's

    @classmethod
    def of(cls, seen: Pass) -> "Reading":
        deltas = seen.deltas[1:, 0]
        lengths = np.hypot.reduce(deltas, axis=1, initial=0)
        return cls(seen.states[1:, 0], seen.scores, deltas, lengths / (lengths[-1] or 1))


class Unrolled:
    def __init__(
        self, x: Floats, readings: Sequence[Reading], title: str, names: Sequence[str], truth: int
    ) -> None:
        self.names, self.truth = names, truth
        T, H = readings[0].states.shape
        pitch = WIDTH / T
        width = min(0.6 * pitch, 50) if T <= ROOMY else pitch
        self.middles = LEFT + pitch * (np.arange(T) + 0.5)
        self.inputs = [Tile(m - width / 2, 460, width, 30) for m in self.middles]
        self.states = [Tile(m - width / 2, 384, width, 156, (H, 1)) for m in self.middles]
        self.strip, self.block = Strip(self.states), Tile(LEFT, 384, WIDTH, 156, (H, T))
        self.links = np.array(
            [(m + width / 2 + 2, 306, m + pitch - width / 2 - 2, 306) for m in self.middles[:-1]]
        )

        reach = np.array([reading.reach for reading in readings])
        powers = np.log10(reach[reach > 0]).clip(-DECADES, DECADES)
        self.low = int(np.floor(powers.min(initial=-1) - 0.3))
        self.high = int(np.ceil(powers.max(initial=0)))
        stride = -(-(self.high - self.low) // 5)
        ticks = np.array([p for p in range(self.low, self.high + 1) if p % stride == 0])
        levels = self.height(10.0**ticks)

        tips = [self.cell_name(t, j) for t, j in np.ndindex(T, H)]
        times, full = np.array(stops(T, ROOMY if T <= ROOMY else 8)), np.abs(x).max()
        self.under = [
            targets(self.states, range(1, T * H + 1), tips),
            marks.segments(
                np.array([(LEFT, y, LEFT + WIDTH, y) for y in levels]), color=theme.FAINT, width=1
            ),
            *(tile.paint(x[:, t], full, T <= ROOMY) for t, tile in enumerate(self.inputs)),
        ]
        self.over = [
            outlines([*self.inputs, *self.states], theme.GREY if T <= ROOMY else theme.FAINT),
            marks.labels(self.middles[times], [14] * len(times), [str(t + 1) for t in times]),
            marks.labels(
                [LEFT - 4] * len(ticks),
                levels,
                [num(10.0**p) if abs(p) < 4 else f"1e{fixed(p, 0)}" for p in ticks],
                color=theme.MUTED,
                position="middle left",
                clip=False,
            ),
            marks.labels([24, 24], [445, 306], ["x", "h"], size=18),
            captions(
                [
                    (LEFT, 476, f"{title}, read from left to right"),
                    (LEFT, 190, "Gradient reaching each state, over the last one's (log scale)"),
                    (LEFT + WIDTH + 8, 14, "time t"),
                    (LEFT + WIDTH + 20, 306, "output"),
                ]
            ),
        ]
        if T <= ROOMY:
            self.over += [
                shapes.arrows([(m, 427, m, 387) for m in self.middles]),
                marks.labels(self.middles + 9, [408] * T, ["u"] * T, color=theme.MUTED),
                marks.labels(self.middles, [445] * T, [num(v, 2) for v in x[0]], size=12),
            ]
            across = self.middles[:-1] + pitch / 2
            self.over.append(marks.labels(across, [321] * (T - 1), ["W"] * (T - 1)))
            self.over += [shapes.arrows(self.links)] if T > 1 else []
        else:
            self.over.append(shapes.arrows([(LEFT, 407, LEFT + WIDTH, 407)]))
        self.over.append(shapes.arrows([(self.middles[-1] + width / 2 + 2, 306, 476, 306)]))

    @staticmethod
    def cell_name(t: int, j: int) -> str:
        return f"unit {j + 1} at time {t + 1}"

    def height(self, reach: Floats) -> Floats:
        powers = np.log10(reach.clip(10.0**self.low, 10.0**self.high))
        heights: Floats = FLOOR + (CEILING - FLOOR) * (powers - self.low) / (self.high - self.low)
        return heights

    def draw(self, reading: Reading, label: str, t: int | None) -> list[Mark]:
        T, now = len(self.states), t or 0
        known = {"start": 0, "read": now + 1}.get(label, T)
        reached = {"back": now, "epoch": 0, "done": 0}.get(label, T)
        if T <= ROOMY:
            scene = [*self.under, *self.strip.paint(reading.states, 1)[:known]]
        else:
            scene = [*self.under, self.block.paint(reading.states.T * (np.arange(T) < known), 1)]
        if label not in ("start", "read"):
            scene.append(probabilities(softmax(reading.scores)[0], self.names, self.truth))
        tops, wide = self.height(reading.reach)[reached:], 0.9 * self.states[0].width
        scene.append(
            shapes.bars(self.middles[reached:], tops, GRADIENT, start=FLOOR, thickness=wide)
        )
        scene += self.over
        if reached < T - 1:
            ends = (self.middles[-1], 214, self.middles[reached], 214)
            scene.append(shapes.arrows([ends], theme.colour(GRADIENT), width=3))
        if t is not None:
            lit = [self.states[t]] + [self.inputs[t]] * (label == "read")
            scene.append(outlines(lit, theme.INK, 2.5) | {"uid": label})
        return scene

    def pointing(self, t: int, j: int) -> list[Mark]:
        return [outlines([self.states[t].part(j, 0)], FOLLOWED, 3)]


def panels(lesson: "Rnn") -> Panels:
    return sheet(equal=False)


def scenes(lesson: "Rnn") -> Iterator[Scene]:
    legend = [*LEGEND, Key("gradient", GRADIENT, "line")]
    for step in lesson.recording.steps:
        reading = lesson.readings[lesson.epoch(step)]
        yield lesson.unrolled.draw(reading, step.label, step.state.t), legend
