"""Grids of numbers as coloured tiles, on a sheet whose units are about a pixel."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Key, Panel, Row
from viz.table import Cell, TableRow, table, table_panel
from viz.text import fixed

POSITIVE, NEGATIVE, RIGHT = 0, 5, 2  # colour groups
FOLLOWED = theme.colour(7)
SIGNS = [Key("positive", POSITIVE, "line"), Key("negative", NEGATIVE, "line")]
STRONG, PALE = (
    np.array(
        [
            (*theme.rgb(theme.colour(POSITIVE if v > 0 else NEGATIVE)), abs(v) * opacity)
            for v in range(-127, 129)
        ]
    ).astype(np.uint8)
    for opacity in (1.99, 1.1)
)


class Tile(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    shape: tuple[int, ...] = (1, 1)  # rows, from the top, and columns

    @classmethod
    def fitted(cls, left: float, top: float, side: float, shape: tuple[int, ...]) -> "Tile":
        """In the middle of a square. Its cells are square too, unless that makes it a sliver."""
        height = side * max(shape[0] / shape[1], 0.25)
        return cls(left, top - (side - height) / 2, side, height, shape)

    def part(self, row: int, column: int, rows: int = 1, columns: int = 1) -> "Tile":
        tall, wide = self.height / self.shape[0], self.width / self.shape[1]
        return Tile(self.left + column * wide, self.top - row * tall, columns * wide, rows * tall)

    def middles(self) -> tuple[Floats, Floats]:
        """The x and y of each cell, row by row."""
        down, across = (np.indices(self.shape).reshape(2, -1).T + 0.5).T
        return (
            self.left + across * self.width / self.shape[1],
            self.top - down * self.height / self.shape[0],
        )

    def paint(self, values: Floats, full: float, pale: bool = False) -> Mark:
        return Strip([self], pale).paint(values[None], full)[0]

    def numbers(self, values: Floats) -> Mark:
        return marks.labels(*self.middles(), [fixed(v, 2) for v in values.ravel()], size=12)


class Strip:
    """Tiles of one shape, painted together."""

    def __init__(self, tiles: Sequence[Tile], pale: bool = False) -> None:
        self.tiles, self.shape = tiles, (len(tiles), *tiles[0].shape)
        self.blank = [
            marks.field(
                np.full(t.shape, 127),
                (t.left, t.left + t.width),
                (t.top - t.height, t.top),
                PALE if pale else STRONG,
            )
            for t in tiles
        ]

    def paint(self, values: Floats, full: ArrayLike) -> list[Mark]:
        """`full` is the size that gets the strongest colour, in all tiles or in each."""
        sizes = np.reshape(np.where(full, full, 1), (-1, 1, 1))
        levels = (values.reshape(self.shape)[:, ::-1] / sizes).clip(-1, 1) * 127 + 127.5
        pictures = levels.astype(np.uint8)
        return [mark | {"values": p} for mark, p in zip(self.blank, pictures, strict=True)]


def outlines(tiles: Iterable[Tile], color: str = theme.GREY, width: float = 1) -> Mark:
    left, top, wide, tall = np.array([tile[:4] for tile in tiles]).T
    return shapes.frames((left, left + wide), (top - tall, top), color=color, width=width)


def sheet(equal: bool) -> Row:
    """The tiles, with the classes' probabilities beside them."""
    tiles = Panel((-4, 584), (0, 490), equal=equal, ticks="")
    return Row(tiles, table_panel("classes"), shares=(3, 1))


def captions(texts: Sequence[tuple[float, float, str]]) -> Mark:
    """Each text starts at its x and y."""
    x, y, words = zip(*texts, strict=True)
    return marks.labels(x, y, words, size=14, position="middle right", clip=False)


def targets(tiles: Sequence[Tile], ids: Sequence[int], tips: Sequence[str]) -> Mark:
    """Unseen points that make the tiles' cells clickable. Draw them before the tiles."""
    x, y = np.hstack([tile.middles() for tile in tiles])
    specks = np.ones(len(x), np.uint8)  # the radius then sets only how near a click must be
    numbers = np.array(ids, np.uint32)
    return marks.points(x, y, radius=21, size=specks, color=theme.PAPER, ids=numbers, tips=tips)


def probabilities(p: Floats, names: Sequence[str], truth: int) -> Mark:
    """A bar for each class, or for the true class and the nine others that are most probable."""
    rows = []
    for c in sorted(sorted(range(len(p)), key=lambda c: (c != truth, -p[c]))[:10]):
        bar = Cell(fixed(p[c], 2), bar=float(p[c]), tint=RIGHT if c == truth else -1, depth=0.8)
        rows.append(TableRow([names[c].replace(" ", "\xa0", 1), bar]))  # "class 3" on one line
    return table([], rows, caption="Probabilities", panel="classes")
