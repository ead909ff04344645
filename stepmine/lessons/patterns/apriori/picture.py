"""Apriori: its panels and each step's marks."""

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.apriori import Level
from algos.parts.patterns.itemsets import Itemset
from stepmine.lessons.lesson import Scene
from stepmine.lessons.patterns.mining import FREQUENT, LISTED, PRUNED, RARE
from viz import theme
from viz.graph import Graph
from viz.graph import Text as Label
from viz.marks import Mark
from viz.names import short
from viz.scene import Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, TableRow, table, table_panel

if TYPE_CHECKING:
    from stepmine.lessons.patterns.apriori.lesson import Apriori


ACROSS = 10  # candidates of one size in the lattice
FATES = {FREQUENT: "frequent", RARE: "too rare", PRUNED: "pruned", -1: "not yet counted"}


def some(lesson: "Apriori", level: list[Itemset], most: int) -> list[Itemset]:
    """The commonest, with a share of the room kept for the rare and the pruned."""
    result = lesson.result
    ranked = sorted(level, key=lambda c: -result.counted.get(c, 0))
    rare = [c for c in ranked if c in result.counted and c not in result.frequent]
    pruned = [c for c in ranked if c not in result.counted]
    return sorted(
        [*dict.fromkeys([*rare[: most // 5], *pruned[: most // 5], *ranked[:most]])][:most]
    )


def panels(lesson: "Apriori") -> Panels:
    sizes = len(lesson.result.joined)
    names = {-float(k): str(k) for k in range(1, sizes + 1)}
    lattice = Panel(
        (0, 1), (-sizes - 0.6, -0.7), y_title="items in the set", ticks="y", y_names=names
    )
    return Row(lattice, table_panel("list"), shares=(6, 5))


def scenes(lesson: "Apriori") -> Iterator[Scene]:
    levels = [some(lesson, level, ACROSS) for level in lesson.listed]
    nodes = {c: at for at, c in enumerate(c for level in levels for c in level)}
    x = [(at + 0.5) / len(level) for level in levels for at in range(len(level))]
    links = [(nodes[s], nodes[c]) for c in nodes for s in combinations(c, len(c) - 1) if s in nodes]
    graph = Graph(x, [-len(c) for c in nodes], np.array(links, int).reshape(-1, 2))
    names, ids = lesson.baskets.items, np.array([lesson.ids[c] for c in nodes], np.uint32)
    texts = [
        tuple("\n".join(short(names[item], most, names) for item in c) for most in (24, 12, 7, 4))
        for c in nodes
    ]
    for step in lesson.recording.steps:
        shown = [c for c in nodes if len(c) <= step.state.k]
        made, fates = slice(len(shown)), [lesson.fate(c, step) for c in shown]
        drawn = [
            graph.lines(
                [i for i, (_, to) in enumerate(links) if to < len(shown)], color=theme.FAINT
            ),
            graph.dots(made, fates, radius=8, ids=ids[made], tips=[lesson.name(c) for c in shown]),
            *graph.on_nodes(
                {at: Label(texts[at]) for at in range(len(shown))},
                position="bottom center",
                gap=8,
                size=12,
            ),
            listing(lesson, step),
        ]
        keys = [Key(name, fate) for fate, name in FATES.items() if fate in fates]
        if step.label == "summarise":
            drawn.append(graph.rings([nodes[c] for c in shown if c in lesson.result.maximal], 13))
            keys.append(Key("maximal", FREQUENT, "ring"))
        yield drawn, keys


def listing(lesson: "Apriori", step: Step[Level]) -> Mark:
    result = lesson.result
    if step.label == "rules":
        return lesson.rule_table(len(lesson.ids) + 1, "list")
    summing, rows = step.label == "summarise", []
    shown = (
        [c for c in lesson.ids if c in result.frequent]
        if summing
        else lesson.listed[step.state.k - 1]
    )
    for c in shown[:LISTED]:
        fate, count = lesson.fate(c, step), result.counted.get(c, 0)
        cells = [Cell(lesson.name(c), group=fate), Cell("pruned" if fate == PRUNED else "?")]
        if fate in (FREQUENT, RARE):
            cells[1] = Cell(f"{count:,}", bar=count / max(result.counted.values()), tint=fate)
        kind = "maximal" if c in result.maximal else "closed" * (c in result.closed)
        rows.append(TableRow([*cells, *[kind] * summing], id=lesson.ids[c]))
    return table(["itemset", "baskets", *[""] * summing], rows, panel="list")


def curve(lesson: "Apriori") -> Curve:
    done = [s.state.k - (s.label in ("start", "join", "prune")) for s in lesson.recording.steps]
    kinds = {
        "counted": (lesson.result.counted, theme.GREY),
        "frequent": (lesson.result.frequent, theme.ACCENT),
    }
    series = []
    for name, (itemsets, colour) in kinds.items():
        totals = np.bincount([len(c) for c in itemsets] or [0], minlength=max(done) + 1)
        series.append(Series(name, [int(totals[1 : k + 1].sum()) for k in done], colour))
    return Curve("Itemsets so far", series)
