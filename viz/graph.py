"""Node-link diagrams: trees, networks and graphs.

A `Graph` holds where the nodes are and which are linked, and each frame asks it for the marks of
the part that it shows. The browser fits the texts, which cover no other node.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from viz import marks, shapes, theme
from viz.marks import MAIN, Array, Mark

BATCH = 16  # a step seldom changes more than one batch of nodes, and the others are sent once
ALL = slice(None)
Some = Sequence[int] | Array | slice


class Text(NamedTuple):
    words: str | tuple[str, ...]  # or their spellings, the longest first
    color: str = theme.INK
    plate: str = "none"  # the colour of a box behind it
    outline: str = ""


def tree_places(parents: Sequence[int]) -> tuple[Array, Array]:
    """Each node's place across, and its depth. Node 0 is the root, and parents come first.

    The leaves take the places 0, 1, 2, … and a parent lies midway between its outer children.
    """
    children: list[list[int]] = [[] for _ in parents]
    depth = np.zeros(len(parents), int)
    for node, parent in enumerate(parents[1:], 1):
        children[parent].append(node)
        depth[node] = depth[parent] + 1
    across, waiting, leaves = np.zeros(len(parents)), [0], 0
    while waiting:
        node = waiting.pop()
        waiting += reversed(children[node])
        across[node], leaves = leaves, leaves + (not children[node])
    for node in reversed(range(len(parents))):
        if own := children[node]:
            across[node] = (across[own[0]] + across[own[-1]]) / 2
    return across, depth


def layer_links(counts: Sequence[int]) -> Array:
    """(m, 2): from each node of a layer to each of the next, in the order of the weights."""
    layers = np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1])
    return np.array(
        [(a, b) for n, layer in enumerate(layers[1:]) for a in layers[n] for b in layer]
    )


class Graph:
    def __init__(self, x: ArrayLike, y: ArrayLike, links: ArrayLike, panel: str = MAIN) -> None:
        """`links` (m, 2) holds the nodes at each link's start and end."""
        self.x, self.y, self.panel = np.asarray(x, float), np.asarray(y, float), panel
        self.ends = np.column_stack([self.x, self.y])[np.asarray(links)].reshape(-1, 4)
        self._made: dict[Hashable, Mark] = {}

    @classmethod
    def tree(cls, x: ArrayLike, y: ArrayLike, parents: Sequence[int], panel: str) -> "Graph":
        """Link i leads down to node i; the root's has no length."""
        return cls(x, y, [(0, 0), *((parents[i], i) for i in range(1, len(parents)))], panel)

    def lines(self, links: Some = ALL, group: ArrayLike | None = None, **options: Any) -> Mark:
        return marks.segments(self.ends[links], group, panel=self.panel, **options)

    def dots(self, nodes: Some = ALL, group: ArrayLike | None = None, **options: Any) -> Mark:
        return marks.points(self.x[nodes], self.y[nodes], group, panel=self.panel, **options)

    def rings(self, nodes: Some, radius: float, color: str = theme.INK) -> Mark:
        return shapes.rings(
            self.x[nodes], self.y[nodes], radius=radius, color=color, panel=self.panel
        )

    def on_nodes(self, texts: Mapping[int, Text], **options: Any) -> list[Mark]:
        """Where room is short, the earlier nodes keep theirs. The options are `marks.labels`'s."""
        return self._written(self.x, self.y, texts, "nodes", options)

    def on_links(
        self, texts: Mapping[int, Text], along: ArrayLike = 0.5, **options: Any
    ) -> list[Mark]:
        """Each at this share of its link's length."""
        x0, y0, x1, y1 = self.ends.T
        along = np.asarray(along)
        return self._written(
            x0 + along * (x1 - x0), y0 + along * (y1 - y0), texts, along.tobytes(), options
        )

    def batched(
        self, values: Mapping[int, Hashable], kind: Hashable, draw: Callable[[list[int]], Mark]
    ) -> Iterator[Mark]:
        """A mark for each batch of nodes, drawn again only if their `values` have changed."""
        for _, batch in groupby(sorted(values), lambda node: node // BATCH):
            nodes = list(batch)
            key = (kind, *((node, values[node]) for node in nodes))
            if key not in self._made:
                self._made[key] = draw(nodes)
            yield self._made[key]

    def _written(
        self,
        x: Array,
        y: Array,
        texts: Mapping[int, Text],
        where: Hashable,
        options: dict[str, Any],
    ) -> list[Mark]:
        def draw(at: list[int]) -> Mark:
            words, colors, plates, outlines = zip(*(texts[i] for i in at), strict=True)
            plate = plates if set(plates) != {"none"} else None
            mark = marks.labels(
                x[at],
                y[at],
                words,
                color=colors,
                plate=plate,
                outline=outlines * any(outlines),
                panel=self.panel,
                **options,
            )
            mark["meta"]["nodes"] = {"x": self.x, "y": self.y}
            return mark

        # Of two marks, the later keeps its labels.
        return list(self.batched(texts, (where, *options.items()), draw))[::-1]
