"""A search tree drawn on its side, with the nodes that a query entered and pruned."""

from typing import Any

import numpy as np

from algos.parts.neighbours.tree_nodes import Node
from viz import theme
from viz.graph import Graph, Text, tree_places
from viz.marks import Mark
from viz.scene import Panel

ENTERED, PRUNED = 0, 1  # groups, for their colours
MAX_COUNTED = 24  # so few leaves are labelled with their number of rows


class Diagram:
    """Depth runs to the right. Leaves are evenly spaced, and a parent is between its children."""

    def __init__(self, nodes: list[Node[Any]]) -> None:
        self.nodes, parents = nodes, [node.parent for node in nodes]
        up, self.depths = tree_places(parents)
        self.graph, self.leaves = Graph.tree(self.depths, up, parents, "tree"), int(up.max()) + 1
        self.radius = float(np.clip(170 / self.leaves, 1.5, 6))

    def panel(self) -> Panel:
        depth, pad = max(self.nodes[-1].depth, 1), 0.5 + 0.02 * self.leaves
        counted = self.leaves <= MAX_COUNTED
        return Panel(
            (-0.1 * depth, (1.3 if counted else 1.1) * depth),
            (-pad, self.leaves - 1 + pad),
            title="The tree" + ", rows per leaf" * counted,
            name="tree",
            ticks="",
        )

    def grown(self, depth: int) -> list[Mark]:
        span = (0, int(np.count_nonzero(self.depths <= depth)))
        sizes = {
            at: Text(str(len(node.rows)))
            for at, node in enumerate(self.nodes[: span[1]] if self.leaves <= MAX_COUNTED else [])
            if node.depth == depth or not node.children
        }
        return [
            self.graph.lines(color=theme.GREY, width=1, span=span),
            self.graph.dots(radius=0.7 * self.radius, span=span),
            *self.graph.on_nodes(sizes, position="middle right", gap=12, clip=False),
        ]

    def trail(self, trail: list[tuple[int, bool]]) -> list[Mark]:
        """The whole of a search; a `span` shows its first few nodes."""
        order = [at for at, _ in trail]
        groups = [ENTERED if entered else PRUNED for _, entered in trail]
        return [
            self.graph.lines(order, groups, width=min(2.5, self.radius)),
            self.graph.dots(order, groups, radius=self.radius),
        ]
