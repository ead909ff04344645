"""A tree as a diagram. Every node is a dot that tells its rule on hover, and is lettered if the
browser finds room. Lengths are about pixels on a laptop's screen."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from stepmine.data.table import counted
from stepmine.lessons.kit.rules import Rules
from viz import theme
from viz.graph import Graph, Text, tree_places
from viz.marks import Mark
from viz.names import spellings
from viz.scene import Panel

PANEL, WIDTH, HEIGHT = "tree", 583, 224
PLATE = 18  # the height of a node's box
MAX_NODES = 400
CROWDED, ROOMY = 15, 45  # with less than the first between leaves, a dot's size shows its rows


def tree_panel() -> Panel:
    return Panel((0, WIDTH), (0, HEIGHT), name=PANEL, ticks="")


def tally(mass: Sequence[float]) -> str:
    """Rows of each class in the legend's order, or for many classes or none just the rows."""
    return ":".join(f"{m:.0f}" for m in mass) if 1 < len(mass) <= 4 else f"n = {sum(mass):.0f}"


def rises(depth: int) -> Floats:
    """The height of each level. In a deep tree the top ones keep enough for their lettering."""
    room, tall = HEIGHT - 46, PLATE + 4
    if depth * tall <= room:
        return np.full(depth, min(room / depth, 110))
    top = 5 if depth <= 12 else 4
    return np.append(
        np.full(top, tall), np.full(depth - top, (room + 20 - top * tall) / (depth - top))
    )


class Drawing:
    """Nodes keep their places in the whole tree, however much of it is shown."""

    def __init__(self, rules: Rules, known: Sequence[str] = ()) -> None:
        """`known` are the first nodes' tips, if another drawing has written them."""
        self.rules, self.words = rules, rules.words
        self.nodes = rules.tree.nodes[:MAX_NODES]
        count = len(self.nodes)
        self.parents = np.array(rules.parents[:count])
        self.rows = np.array([sum(node.mass) for node in self.nodes])
        self.groups = rules.tree.mass[:count].argmax(axis=1)
        across, depths = tree_places(rules.parents[:count])
        gap, drops = min((WIDTH - 40) / float(across.max() + 1), 130), rises(max(depths[-1], 1))
        x = WIDTH / 2 + gap * (across - across.max() / 2)
        y = HEIGHT - 15 - np.append(0, drops.cumsum())[depths]
        self.graph = Graph.tree(x, y, rules.parents[:count], PANEL)
        self.radius = float(np.clip(min(0.8 * gap, drops[-1] / 2.5), 2.2, 6))
        self.crowded, self.roomy = gap < CROWDED, gap >= ROOMY
        self.reach = max(1.4 * gap, 2 * PLATE)  # a wider name would lie on the next branch too
        self.widths = 1 + 4 * np.sqrt(self.rows / self.rows[0])
        self.tips = [*known, *map(self.tip, range(len(known), count))]
        self.tests = {i: self.test(i) for i, node in enumerate(self.nodes) if node.children}
        self.branches = {i: text for i in range(1, count) if (text := self.branch(i))}
        large = np.flatnonzero(self.rows >= self.crowded * self.rows[0] / 25).tolist()
        self.verdicts = {i: self.verdict(i) for i in large}
        self.tallies = {i: Text(tally(self.nodes[i].mass)) for i in large}

    def tip(self, i: int) -> str:
        node = self.nodes[i]
        conditions = self.rules.condition(i).replace(" and ", "\nand ") or "every row"
        counts = f" ({tally(node.mass)})" * (1 < len(node.mass) <= 4)
        return (
            f"{conditions}\n→ {self.words.says(node)}, "
            f"{counted(round(self.rows[i]), 'row')}{counts}"
        )

    def test(self, i: int) -> Text:
        node, names = self.nodes[i], self.words.names
        end = "" if node.groups else f" ≤ {self.words.threshold(node.feature, node.threshold)}"
        forms = spellings(names[node.feature], names, least=5)
        return Text(tuple(name + end for name in forms), plate=theme.FAINT)

    def verdict(self, i: int) -> Text:
        forms = spellings(self.words.says(self.nodes[i]), self.words.data.classes)
        return Text(forms, theme.lettering(self.groups[i]), theme.colour(self.groups[i]))

    def branch(self, i: int) -> Text | None:
        """The categories that lead to node i; under a threshold at the root, yes or no."""
        parent = self.nodes[self.parents[i]]
        b = i - parent.children[0]
        if not parent.groups:
            return None if parent.depth else Text(("yes", "no")[b], plate=theme.PAPER)
        name = self.words.categories(parent.feature, parent.groups[b])
        return Text(spellings(name, self.branch_names[parent.feature]), plate=theme.PAPER)

    @cached_property
    def branch_names(self) -> dict[int, frozenset[str]]:
        """By feature, all that a branch's name must be told from."""
        found = {feature: set(levels) for feature, levels in self.words.levels.items()}
        for node in self.nodes:
            for group in node.groups or ():
                found[node.feature].add(self.words.categories(node.feature, group))
        return {feature: frozenset(names) for feature, names in found.items()}

    def dots(self, nodes: Ints, splits: Mask) -> Iterator[Mark]:
        """In a crowd only the leaves have their class's colour, so that they stand out."""
        inner = splits & self.crowded

        def draw(at: list[int]) -> Mark:
            radii = np.where(
                inner[at], 1.6, np.minimum(2 + 14 * np.sqrt(self.rows[at] / self.rows[0]), 6)
            )
            return self.graph.dots(
                at,
                np.where(inner[at], -1, self.groups[at]),
                radius=self.radius,
                size=(32 * radii / self.radius).astype(np.uint8) if self.crowded else None,
                tips=[self.tips[i] for i in at],
            )

        return self.graph.batched(
            dict(zip(nodes.tolist(), inner[nodes].tolist(), strict=True)), "dots", draw
        )

    def marks(
        self,
        splits: Mask,
        waiting: int = MAX_NODES,
        lit: Sequence[int] = (),
        color: str = theme.ACCENT,
    ) -> list[Mark]:
        """The subtree whose `splits` split, edges first, with the `lit` nodes outlined.

        Leaves from number `waiting` on are not yet settled.
        """
        graph, splits = self.graph, splits[: len(self.nodes)]
        shown = splits[self.parents] | (np.arange(len(splits)) == 0)
        at, leaves = np.flatnonzero(shown), np.flatnonzero(shown & ~splits).tolist()
        plates = {i: text for i, text in self.tests.items() if splits[i]}
        plates |= {i: self.verdicts[i] for i in leaves if i in self.verdicts and i < waiting}
        plates |= {i: plates[i]._replace(outline=color) for i in lit if i in plates}
        tallies = {i: self.tallies[i] for i in leaves if i in self.tallies}
        branches = {i: text for i, text in self.branches.items() if shown[i]}
        # In a wide fan, a name halfway along its edge would seem to be another leaf's.
        along = np.where(
            np.bincount(self.parents[1:], minlength=1)[self.parents.clip(0)] < 5, 0.5, 0.7
        )
        return [
            graph.lines(at, color=theme.GREY, width=self.widths[at]),
            graph.dots(self.drawn(lit), radius=self.radius + 3.5, color=color),
            *self.dots(at, splits),
            *graph.on_nodes(tallies, size=12, position="bottom center", gap=12),
            *graph.on_links(branches, along, size=12, rank=1, room=(self.reach, 0)),
            *graph.on_nodes(plates, rank=2),
        ]

    def drawn(self, nodes: Sequence[int] | Ints) -> list[int]:
        return [i for i in nodes if i < len(self.nodes)]

    def limbs(self, nodes: Sequence[int] | Ints, color: str, more: float) -> Mark:
        """The edges down to these nodes, this much wider than they are."""
        at = self.drawn(nodes)
        return self.graph.lines(at, color=color, width=self.widths[at] + more)

    def trail(self, path: Sequence[int]) -> list[Mark]:
        """A case's way down."""
        return [self.graph.lines(self.drawn(path[1:]), color=theme.INK, width=3.5)]

    def notes(self) -> list[str]:
        total = len(self.rules.tree.nodes)
        if total > MAX_NODES:
            return [f"The top {MAX_NODES} of {total:,} nodes are drawn; hover to read one."]
        return [
            "In the crowded tree a leaf's size shows its rows; hover to read one."
        ] * self.crowded
