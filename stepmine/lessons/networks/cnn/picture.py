"""The picture of a convolutional network: its first filter at work, above all its layers."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos.cnn import (
    ConvNet,
    Pass,
    State,
    forward,
)
from algos.core.arrays import Floats
from algos.parts.networks.neurons import softmax
from stepmine.lessons.lesson import Scene
from stepmine.lessons.networks.cnn.arithmetic import filter_at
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
from viz.scene import Panels

if TYPE_CHECKING:
    from stepmine.lessons.networks.cnn.lesson import Cnn


MOST_FILTERS = 8
STAGES = ("start", "slide", "maps", "pool", "classify", "epoch", "done")


class Layers:
    def __init__(
        self, network: ConvNet, image: Floats, title: str, names: Sequence[str], truth: int
    ) -> None:
        seen = forward(network, image)
        self.names, self.truth, self.window = names, truth, network.window
        self.H, self.W, F, _ = seen.sums.shape
        self.shown = min(F, MOST_FILTERS)
        self.image = Tile.fitted(0, 462, 132, network.shape)
        self.patch = Tile.fitted(146, 462, 132, network.window)
        self.filter = Tile.fitted(298, 462, 132, network.window)
        self.map = Tile.fitted(450, 462, 132, (self.H, self.W))

        (down, across), (a, b) = network.filters.shape[:2], network.window
        sizes = (down * a, across * b), (self.H, self.W), seen.pooled.shape[:2]
        self.filters, self.maps, self.pooled = (
            [Tile.fitted(58 * f, top, 52, shape) for f in range(self.shown)]
            for top, shape in zip((272, 172, 72), sizes, strict=True)
        )
        self.strips = [Strip(tiles) for tiles in (self.filters, self.maps, self.pooled)]
        self.painted: dict[int, list[list[Mark]]] = {}  # each strip, by epoch
        cells = list(np.ndindex(self.shown, self.H, self.W))
        numbers = [*range(len(cells)), *range(self.H * self.W)]
        tips = [self.cell_name(*cells[i]) for i in numbers]
        self.under = [
            targets([*self.maps, self.map], [i + 1 for i in numbers], tips),
            self.image.paint(image, 1),
        ]
        whose = "shared by all" if (down, across) == (1, 1) else "one set for each of the"
        everywhere = f": {whose} {self.H * self.W} positions" * (self.H * self.W > 1)
        self.over = [
            outlines([self.image, self.patch, self.filter, self.map]),
            outlines([*self.filters, *self.maps, *self.pooled]),
            shapes.arrows([432, 396, 448, 396]),
            marks.labels([288], [396], ["×"], size=20),
            captions(
                [
                    (0, 476, title),
                    (146, 476, "Its patch"),
                    (298, 476, "Filter 1"),
                    (450, 476, "Weighted sums"),
                    (0, 286, f"Filters{everywhere}"),
                    (0, 186, "Feature maps, after ReLU"),
                    (0, 86, "Pooled"),
                ]
            ),
        ]

    @staticmethod
    def cell_name(f: int, row: int, column: int) -> str:
        return f"filter {f + 1}, row {row + 1}, column {column + 1}"

    def rows(self, network: ConvNet, seen: Pass) -> list[list[Mark]]:
        """The filters, their feature maps, and those pooled."""
        filters, maps, pooled = (
            np.moveaxis(values[:, :, : self.shown], 2, 0)
            for values in (network.filters, seen.maps, seen.pooled)
        )
        copies = filters.reshape(*filters.shape[:3], *self.window).swapaxes(2, 3)
        return [
            self.strips[0].paint(copies, np.abs(filters).max(axis=(1, 2, 3))),
            self.strips[1].paint(maps, maps.max()),
            self.strips[2].paint(pooled, maps.max()),
        ]

    def draw(self, state: State, seen: Pass, label: str) -> list[Mark]:
        """Unless it is sliding, the window rests where the first filter's sum is largest."""
        network, position, epoch = state.network, state.position, len(state.progress.losses)
        stage, sums = STAGES.index(label), seen.sums[:, :, 0, 0].ravel()
        at = 0 if label == "start" else int(sums.argmax()) if position is None else position
        row, column = divmod(at, self.W)
        patch, (weights, _) = seen.patches[row, column, :, 0], filter_at(network, 0, row, column)
        known = np.arange(len(sums)) <= (-1 if stage == 0 else at if stage == 1 else len(sums))
        small = max(self.window) <= 3
        scene = [
            *self.under,
            self.patch.paint(patch, 1, pale=small),
            self.filter.paint(weights, np.abs(weights).max(), pale=small),
            self.map.paint(sums * known, np.abs(sums).max()),
        ]
        if small:
            scene += [self.patch.numbers(patch), self.filter.numbers(weights)]

        if epoch not in self.painted:
            self.painted[epoch] = self.rows(network, seen)
        for row_of_tiles in self.painted[epoch][: max(stage, 1)]:
            scene += row_of_tiles
        if label == "pool":
            (p, q), (down, across) = network.block, seen.pooled.shape[:2]
            scene.append(
                outlines(
                    tile.part(r * p, c * q, min(p, self.H - r * p), min(q, self.W - c * q))
                    for tile in (self.map, *self.maps)
                    for r, c in np.ndindex(down, across)
                )
            )
        if stage >= 4:
            scene.append(probabilities(softmax(seen.scores)[0], self.names, self.truth))
        lit = [self.image.part(row, column, *self.window), self.map.part(row, column), self.patch]
        return [*scene, *self.over, outlines(lit, theme.INK, 2.5) | {"uid": "window"}]

    def pointing(self, f: int, row: int, column: int) -> list[Mark]:
        """A cell, with the filter and the pixels that it comes from."""
        lit = [self.image.part(row, column, *self.window), self.maps[f].part(row, column)]
        lit += [self.filters[f]] + [self.map.part(row, column)] * (f == 0)
        return [outlines(lit, FOLLOWED, 3)]


def panels(lesson: "Cnn") -> Panels:
    return sheet(equal=True)


def scenes(lesson: "Cnn") -> Iterator[Scene]:
    for step in lesson.recording.steps:
        yield lesson.layers.draw(step.state, lesson.seen(step), step.label), LEGEND
