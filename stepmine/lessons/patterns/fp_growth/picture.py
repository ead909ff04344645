"""FP-growth: its panels and each step's marks."""

from collections.abc import Collection, Iterable, Iterator
from heapq import nsmallest
from typing import TYPE_CHECKING

import numpy as np

from algos.fp_growth import (
    ONE_BY_ONE,
)
from algos.parts.patterns.itemsets import Itemset
from algos.parts.patterns.prefix_tree import Tree
from stepmine.lessons.lesson import Scene
from stepmine.lessons.patterns.mining import LISTED
from viz import marks, theme
from viz.graph import Graph, tree_places
from viz.graph import Text as Label
from viz.marks import Mark
from viz.names import spellings
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, TableRow, table, table_panel

if TYPE_CHECKING:
    from stepmine.lessons.patterns.fp_growth.lesson import FpGrowth


NODES, ROWS = 36, 30
LIT = 1  # as a group


class Drawing:
    """Places for a tree's fullest nodes, within a unit square."""

    def __init__(self, lesson: "FpGrowth", tree: Tree, panel: str) -> None:
        nodes = (node for own in tree.header.values() for node in own)
        fullest = nsmallest(NODES, nodes, lambda node: (-tree.counts[node], len(tree.paths[node])))
        self.paths: list[Itemset] = [(), *sorted(tree.paths[node] for node in fullest)]
        parents = [self.paths.index(path[:-1]) for path in self.paths]
        x, depth = tree_places(parents)
        y = 1 - depth / max(depth.max(), 2)
        self.graph = Graph.tree((x + 0.5) / (x.max() + 1), y, parents, panel)
        self.lesson, self.panel = lesson, panel

    def marks(self, tree: Tree, lit: Collection[Itemset] = (), linked: int = -1) -> list[Mark]:
        """The nodes that `tree` has so far, with the header links of the item `linked`."""
        counts = dict(zip(tree.paths[1:], tree.counts[1:], strict=True))
        shown, graph = [at for at, path in enumerate(self.paths) if path in counts], self.graph
        names, texts = self.lesson.baskets.items, {0: Label("root", theme.MUTED, theme.PAPER)}
        for at in shown:
            path = self.paths[at]
            name = names[self.lesson.placed(path[-1:])[0]]
            words = tuple(f"{one}\n{counts[path]}" for one in spellings(name, names))
            texts[at] = Label(
                words, theme.INK, theme.PAPER, theme.colour(LIT) if path in lit else theme.GREY
            )
        chain = sorted(
            (at for at in shown if self.paths[at][-1] == linked), key=lambda at: graph.x[at]
        )
        ids = np.array([self.paths[at][-1] + 1 for at in shown], np.uint32)
        return [
            graph.lines(shown, color=theme.GREY),
            graph.lines(
                [at for at in shown if self.paths[at] in lit], color=theme.colour(LIT), width=4
            ),
            marks.line(graph.x[chain], graph.y[chain], theme.ACCENT, dashed=True, panel=self.panel),
            graph.dots(shown, radius=6, ids=ids),
            *graph.on_nodes(texts, size=12),
        ]


def panels(lesson: "FpGrowth") -> Panels:
    whole, part = (
        Panel((0, 1), (-0.12, 1.08), title=title, name=name, ticks="")
        for name, title in (("main", "The FP-tree"), ("conditional", "Conditional tree"))
    )
    return Row(whole, Column(table_panel("list"), part), shares=(6, 5))


def scenes(lesson: "FpGrowth") -> Iterator[Scene]:
    tree = lesson.tree(())
    whole, drawn = Drawing(lesson, tree, "main"), dict[int, list[Mark]]()
    keys = [Key("the paths of this step", LIT, "line"), Key("header links", 0, "dashed")]
    for step in lesson.recording.steps:
        inserted, suffix, _ = step.state
        if step.label == "rules":
            yield [*whole.marks(tree), lesson.rule_table(len(lesson.result.order) + 1, "list")], []
        elif not suffix:
            path = lesson.paths[inserted - 1] if 0 < inserted <= ONE_BY_ONE else ()
            so_far = tree if inserted == lesson.n else lesson.tree_of(inserted)
            yield [*whole.marks(so_far, prefixes([path])), header(lesson)], keys[:1]
        else:
            if (last := suffix[-1]) not in drawn:
                above = prefixes(path for path in whole.paths if path[-1:] == (last,))
                drawn[last] = whole.marks(tree, above, last)
            own = suffix if step.label == "grow" else suffix[1:]
            side = (
                Drawing(lesson, lesson.tree(own), "conditional").marks(
                    lesson.tree(own), (), -1 if own == suffix else suffix[0]
                )
                if own
                else []
            )
            yield [*drawn[last], *side, base_table(lesson, suffix)], keys


def prefixes(paths: Iterable[Itemset]) -> set[Itemset]:
    return {path[: end + 1] for path in paths for end in range(len(path))}


def header(lesson: "FpGrowth") -> Mark:
    counts = [lesson.result.frequent[item,] for item in lesson.result.order.tolist()]
    rows = [
        TableRow(
            [lesson.name([item]), Cell(f"{count:,}", bar=count / max(counts), tint=0)], id=at + 1
        )
        for at, (item, count) in enumerate(zip(lesson.result.order[:LISTED], counts, strict=False))
    ]
    return table(["item", "baskets"], rows, panel="list")


def base_table(lesson: "FpGrowth", suffix: Itemset) -> Mark:
    paths = nsmallest(ROWS, lesson.base(suffix).items(), lambda pair: -pair[1])
    rows = [[lesson.name(lesson.placed(path)), f"{count:,}"] for path, count in paths]
    return table(
        [f"paths above {lesson.brief(lesson.placed(suffix))}", "count"], rows, panel="list"
    )


def curve(lesson: "FpGrowth") -> Curve:
    return Curve(
        "Itemsets so far", [Series("frequent", [s.state.found for s in lesson.recording.steps])]
    )
