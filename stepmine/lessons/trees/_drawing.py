"""A tree as a diagram. Every node is a dot that tells its rule on hover, and those with the most
rows are lettered for as long as there is room. Lengths are pixels on a laptop's screen."""

from collections.abc import Iterator, Sequence

import numpy as np

from algos.arrays import Floats, Ints, Mask
from stepmine.data.table import counted
from stepmine.lessons.rules import Rules
from stepmine.lessons.trees._lettering import (
    PANEL,
    PILL,
    WIDTH,
    Lettering,
    Text,
    lettered,
    pills,
    tally,
)
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Panel

HEIGHT = 224
MAX_NODES, BATCH = 400, 16
CROWDED = 15  # with less than this between leaves, a dot's size shows its rows


def tree_panel() -> Panel:
    return Panel((0, WIDTH), (0, HEIGHT), name=PANEL, ticks="")


def rises(depth: int) -> Floats:
    """The height of each level. In a deep tree the top ones keep enough for their lettering."""
    room, tall = HEIGHT - 46, PILL + 4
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
        self.x, self.slots = np.zeros(count), 0
        self.place(0)
        gap = min((WIDTH - 40) / self.slots, 130)
        self.x = WIDTH / 2 + gap * (self.x - (self.slots - 1) / 2)
        self.rises = rises(max(self.nodes[-1].depth, 1))
        depths = [node.depth for node in self.nodes]
        self.y = HEIGHT - 15 - np.append(0, self.rises.cumsum())[depths]
        self.radius = float(np.clip(min(0.8 * gap, self.rises[-1] / 2.5), 2.2, 6))
        self.crowded = gap < CROWDED
        self.radii = np.minimum(2 + 14 * np.sqrt(self.rows / self.rows[0]), 6)
        self.edges = np.column_stack([self.x[self.parents], self.y[self.parents], self.x, self.y])
        self.widths = 1 + 4 * np.sqrt(self.rows / self.rows[0])
        lettering = Lettering(self.nodes, self.words, self.edges, self.radius)
        order = np.argsort(-self.rows, kind="stable").tolist()
        self.tests, self.verdicts = lettering.on_nodes(order, self.crowded * self.rows[0] / 25)
        roomy = bool(self.rises[0] > 2 * PILL)
        self.branches = lettering.on_edges(order, self.parents) if roomy else {}
        self.tallies = lettering.under([i for i in order if i in self.verdicts], roomy)
        self.tips = [*known, *map(self.tip, range(len(known), count))]
        self.batches: dict[tuple[bytes, bytes], Mark] = {}

    def place(self, index: int) -> None:
        """Leaves take the next free slot, and a parent sits midway over its children."""
        children = range(len(self.nodes))[self.nodes[index].children.start :][
            : len(self.nodes[index].children)
        ]
        for child in children:
            self.place(child)
        self.x[index] = (self.x[children[0]] + self.x[children[-1]]) / 2 if children else self.slots
        self.slots += not children

    def tip(self, i: int) -> str:
        node = self.nodes[i]
        conditions = self.rules.condition(i).replace(" and ", "\nand ") or "every row"
        counts = f" ({tally(node.mass)})" * (1 < len(node.mass) <= 4)
        return (
            f"{conditions}\n→ {self.words.says(node)}, "
            f"{counted(round(self.rows[i]), 'row')}{counts}"
        )

    def dots(self, nodes: Ints, splits: Mask) -> Iterator[Mark]:
        """In batches, so that those that a step leaves alone are sent once, with their tips.

        In a crowd only the leaves have their class's colour, so that they stand out.
        """
        inner = splits & self.crowded
        for at in np.split(nodes, np.flatnonzero(np.diff(nodes // BATCH)) + 1):
            if (key := (at.tobytes(), inner[at].tobytes())) not in self.batches:
                radii = np.where(inner[at], 1.6, self.radii[at])
                self.batches[key] = marks.points(
                    self.x[at],
                    self.y[at],
                    np.where(inner[at], -1, self.groups[at]),
                    radius=self.radius,
                    size=(32 * radii / self.radius).astype(np.uint8) if self.crowded else None,
                    tips=[self.tips[i] for i in at.tolist()],
                    panel=PANEL,
                )
            yield self.batches[key]

    def marks(self, splits: Mask, waiting: int | None = None, ghost: bool = False) -> list[Mark]:
        """The subtree whose `splits` split. Leaves from number `waiting` on are not yet settled.

        With `ghost`, the rest of the tree is drawn faintly.
        """
        count = len(self.nodes)
        splits = splits[:count]
        shown = splits[self.parents] | (np.arange(count) == 0)
        at = np.flatnonzero(shown)
        leaves = np.flatnonzero(shown & ~splits).tolist()
        tests = [text for i, text in self.tests.items() if splits[i]]
        settled = [i for i in leaves if i in self.verdicts and (waiting is None or i < waiting)]
        verdicts, groups = [self.verdicts[i] for i in settled], self.groups[settled].tolist()
        branches = [text for i, text in self.branches.items() if shown[i]]
        tallies = [self.tallies[i] for i in leaves if i in self.tallies]
        ink = [theme.INK] * len(tests) + [theme.lettering(g) for g in groups]
        return [
            *[marks.segments(self.edges, color=theme.FAINT, width=1, panel=PANEL)] * ghost,
            marks.segments(self.edges[at], color=theme.GREY, width=self.widths[at], panel=PANEL),
            *self.dots(at, splits),
            pills(branches, 15, color=theme.PAPER),
            pills(tests, PILL, color=theme.FAINT),
            pills(verdicts, PILL, groups),
            lettered(tests + verdicts, ink, 13),
            lettered(branches + tallies, theme.INK, 12),
        ]

    def halo(self, nodes: Sequence[int], splits: Mask, color: str = theme.ACCENT) -> list[Mark]:
        """To go under `marks`: an outline round these nodes."""
        drawn = [i for i in nodes if i < len(self.nodes)]
        texts = [(self.tests if splits[i] else self.verdicts).get(i) for i in drawn]
        bare = [Text(self.x[i], self.y[i], "") for i, t in zip(drawn, texts, strict=True) if not t]
        return [
            pills([text for text in texts if text], PILL + 8, color=color),
            pills(bare, 11 if self.crowded else 2 * self.radius + 8, color=color),
        ]

    def ring(self, index: int) -> list[Mark]:
        at = [index] * (index < len(self.nodes))
        options = {"radius": self.radius + 4, "color": theme.ACCENT, "hollow": True}
        return [marks.points(self.x[at], self.y[at], panel=PANEL) | options]

    def limbs(self, nodes: Sequence[int] | Mask, color: str, more: float) -> Mark:
        """The edges down to these nodes, this much wider than they are."""
        at = np.asarray(nodes)
        at = np.flatnonzero(at) if at.dtype == bool else at
        at = at[at < len(self.nodes)]
        return marks.segments(
            self.edges[at], color=color, width=self.widths[at] + more, panel=PANEL
        )

    def trail(self, path: Sequence[int], splits: Mask, settled: bool = True) -> list[Mark]:
        """A case's way down, to go over `marks`; the boxes that it would cross are drawn again."""
        edges = self.edges[[i for i in path[1:] if i < len(self.nodes)]]
        branches = [self.branches[i] for i in path if i in self.branches]
        tests = [text for i, text in self.tests.items() if splits[i]]
        last = [i for i in path[-1:] if i in self.verdicts and not splits[i] and settled]
        return [
            marks.segments(edges, color=theme.INK, width=3.5, panel=PANEL),
            pills(branches, 15, color=theme.PAPER),
            pills(tests, PILL, color=theme.FAINT),
            pills([self.verdicts[i] for i in last], PILL, self.groups[last].tolist()),
        ]

    @property
    def is_lettered(self) -> bool:
        return len(self.tests) == sum(bool(node.children) for node in self.nodes)

    def notes(self) -> list[str]:
        total = len(self.rules.tree.nodes)
        if total > MAX_NODES:
            return [f"The top {MAX_NODES} of {total:,} nodes are drawn; hover to read one."]
        return [
            "In the crowded tree a leaf's size shows its rows; hover to read one."
        ] * self.crowded
