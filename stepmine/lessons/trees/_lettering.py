"""Finding room for text on a tree's diagram. Lengths are pixels on a laptop's screen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algos.arrays import Floats, Ints
from algos.tree import Node
from stepmine.lessons.rules import Wording
from viz import marks, theme
from viz.marks import Mark
from viz.names import short

PANEL = "tree"
WIDTH = 583
LETTER = 6.1  # the mean width of a character at size 13
PILL = 18  # the height of a node's box


def tally(mass: Sequence[float]) -> str:
    """Rows of each class in the legend's order, or for many classes or none just the rows."""
    return ":".join(f"{m:.0f}" for m in mass) if 1 < len(mass) <= 4 else f"n = {sum(mass):.0f}"


class Text(NamedTuple):
    x: float
    y: float
    text: str

    @property
    def half(self) -> float:
        return LETTER * len(self.text) / 2


class Lettering:
    """First come, first served. `edges` (nodes, 4) run from each node's parent to the node."""

    def __init__(self, nodes: list[Node], words: Wording, edges: Floats, radius: float) -> None:
        self.nodes, self.words, self.edges = nodes, words, edges
        self.places: list[list[float]] = edges[:, 2:].tolist()
        self.halves = [radius] * len(nodes)
        # What is taken: each box's left, bottom, −right and −top. The nodes' come first.
        self.boxes = np.vstack([edges[:, 2:].T, -edges[:, 2:].T]) - radius

    def on_nodes(self, order: list[int], least: float) -> tuple[dict[int, Text], dict[int, Text]]:
        """Each node's test, and if it has `least` rows, what it says while it is a leaf."""
        tests, verdicts = {}, {}
        for i in order:
            node = self.nodes[i]
            if node.children and (test := self.fitted(self.spellings(node), i)):
                tests[i] = test
            says, classes = self.words.says(node), self.words.data.classes
            brief = [short(says, most, classes) for most in (7, 4)] * (
                self.words.data.response is None
            )
            if sum(node.mass) >= least and (
                verdict := self.fitted([short(says, 16, classes), *brief], i)
            ):
                verdicts[i] = verdict
        return tests, verdicts

    def on_edges(self, order: list[int], parents: Ints) -> dict[int, Text]:
        """Each branch's categories; under a threshold at the root, yes and no."""
        branches = {}
        for i in filter(None, order):
            parent = self.nodes[parents[i]]
            b = i - parent.children[0]
            if parent.groups:
                name = self.words.categories(parent.feature, parent.groups[b])
                names = [
                    short(name, most, self.words.levels[parent.feature]) for most in (22, 12, 6)
                ]
            else:
                names = [("yes", "no")[b]] * (parent.depth == 0)
            top, bottom = self.edges[i].reshape(2, 2)
            # In a wide fan, a name halfway along its edge would seem to be another leaf's.
            x, y = (top + bottom) / 2 if len(parent.children) < 5 else (bottom[0], bottom[1] + PILL)
            if branch := self.beside(names, x, y):
                branches[i] = branch
        return branches

    def under(self, order: list[int], roomy: bool) -> dict[int, Text]:
        """Each node's counts. They show while it is a leaf, when its own edges are not there."""
        tallies = {}
        for i in order:
            x, y = self.places[i]
            text = Text(x, y - PILL - 2, tally(self.nodes[i].mass))
            if (roomy and self.nodes[i].children) or self.beside([text.text], text.x, text.y):
                tallies[i] = text
        return tallies

    def spellings(self, node: Node) -> list[str]:
        name = self.words.names[node.feature]
        end = "" if node.groups else f" ≤ {self.words.threshold(node.feature, node.threshold)}"
        return [short(name, most, self.words.names) + end for most in (24, 12, 8)]

    def fitted(self, texts: list[str], i: int) -> Text | None:
        """The first of these that fits on node i."""
        middle, y = self.places[i]
        for text in dict.fromkeys(texts):
            half = LETTER * len(text) / 2 + 5
            x = min(max(middle, half), WIDTH - half)
            if self.is_free(x, y, half, PILL / 2, i):
                if half > self.halves[i]:
                    self.halves[i], self.boxes[:, i] = half, box(x, y, half, PILL / 2)
                return Text(x, y, text)
        return None

    def beside(self, texts: list[str], x: float, y: float) -> Text | None:
        for text in (Text(x, y, text) for text in texts):
            if self.is_free(x, y, text.half, 7):
                self.boxes = np.column_stack([self.boxes, box(x, y, text.half, 7)])
                return text
        return None

    def is_free(self, x: float, y: float, across: float, up: float, own: int = -1) -> bool:
        reach = np.array([x + across + 1, y + up, across + 1 - x, up - y])
        near = np.logical_and.reduce(self.boxes < reach[:, None])
        return near.nonzero()[0].tolist() in ([], [own])


def box(x: float, y: float, across: float, up: float) -> list[float]:
    return [x - across, y - up, -x - across, -y - up]


def pills(
    texts: Sequence[Text], height: float, groups: Sequence[int] | None = None, color: str = ""
) -> Mark:
    """Rounded boxes to write on: short, thick lines."""
    reach = [max(text.half - 4, 0.01) for text in texts]
    ends = [(t.x - r, t.y, t.x + r, t.y) for t, r in zip(texts, reach, strict=True)]
    return marks.segments(
        np.reshape(ends, (-1, 4)), groups, color=color or theme.INK, width=height, panel=PANEL
    )


def lettered(texts: Sequence[Text], color: str | Sequence[str], size: int) -> Mark:
    x, y, words = ([text[part] for text in texts] for part in range(3))
    return marks.labels(
        np.array(x), np.array(y), list(map(str, words)), color=color, size=size, panel=PANEL
    )
