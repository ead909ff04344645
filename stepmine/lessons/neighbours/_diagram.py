"""A search tree drawn on its side, with the nodes that a query entered and pruned."""

from typing import Any

import numpy as np

from algos.tree_nodes import Node
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Panel

ENTERED, PRUNED = 0, 1  # groups, for their colours
MAX_COUNTED = 24  # so few leaves are labelled with their number of rows


class Diagram:
    """Depth runs to the right. Leaves are evenly spaced, and a parent is between its children."""

    def __init__(self, nodes: list[Node[Any]]) -> None:
        self.nodes, self.leaves = nodes, list[int]()
        stack = [0]
        while stack:
            at = stack.pop()
            stack += reversed(nodes[at].children)
            self.leaves += [] if nodes[at].children else [at]
        self.x, self.y = np.array([node.depth for node in nodes], float), np.zeros(len(nodes))
        self.y[self.leaves] = range(len(self.leaves))
        for at in reversed(range(len(nodes))):
            if children := nodes[at].children:
                self.y[at] = (self.y[children[0]] + self.y[children[1]]) / 2
        parents = [max(node.parent, 0) for node in nodes]
        self.edges = np.column_stack([self.x[parents], self.y[parents], self.x, self.y])
        self.radius = float(np.clip(170 / len(self.leaves), 1.5, 6))

    def panel(self) -> Panel:
        depth, pad = max(self.nodes[-1].depth, 1), 0.5 + 0.02 * len(self.leaves)
        counted = len(self.leaves) <= MAX_COUNTED
        return Panel(
            (-0.1 * depth, (1.3 if counted else 1.1) * depth),
            (-pad, len(self.leaves) - 1 + pad),
            title="The tree" + ", rows per leaf" * counted,
            name="tree",
            ticks="",
        )

    def grown(self, depth: int) -> list[Mark]:
        span = (0, int(np.count_nonzero(self.x <= depth)))
        scene = [
            marks.segments(self.edges, color=theme.GREY, width=1, span=span, panel="tree"),
            marks.points(self.x, self.y, radius=0.7 * self.radius, span=span, panel="tree"),
        ]
        if len(self.leaves) <= MAX_COUNTED:
            tips = [
                at
                for at, node in enumerate(self.nodes)
                if node.depth == depth or (node.depth < depth and not node.children)
            ]
            sizes = [f"\u2003{len(self.nodes[at].rows)}" for at in tips]
            scene.append(
                marks.labels(
                    self.x[tips],
                    self.y[tips],
                    sizes,
                    position="middle right",
                    clip=False,
                    panel="tree",
                )
            )
        return scene

    def trail(self, trail: list[tuple[int, bool]]) -> list[Mark]:
        """The whole of a search; a `span` shows its first few nodes."""
        order = [at for at, _ in trail]
        groups = [ENTERED if entered else PRUNED for _, entered in trail]
        return [
            marks.segments(self.edges[order], groups, width=min(2.5, self.radius), panel="tree"),
            marks.points(self.x[order], self.y[order], groups, radius=self.radius, panel="tree"),
        ]

    def ring(self, at: int) -> Mark:
        x, y = self.x[at : at + 1], self.y[at : at + 1]
        return marks.points(x, y, radius=10, color=theme.INK, hollow=True, panel="tree")
