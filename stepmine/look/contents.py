"""A preview of what a table holds if that is baskets, a graph or documents."""

from collections.abc import Sequence

import numpy as np

from algos import BadInput
from algos.core.arrays import Ints
from algos.parts.text.words import counted_words, words_of
from stepmine.data.baskets import ITEM, baskets_in, holds_lists, paired
from stepmine.data.documents import documents_in
from stepmine.data.graphs import graph_in
from stepmine.data.item_lists import LINK_HEADING
from stepmine.data.table import Table, counted
from stepmine.look.variables import sample
from viz import charts
from viz.markup import Html, joined, note

BARS, TEXTS = 12, 5000


def preview(table: Table) -> Html:
    """Empty for an ordinary table. A wide one is ordinary, whatever its columns are called."""
    names, notes = list(table.kinds) if len(table.kinds) <= 3 else [], list[str]()
    try:
        if table.layout == "graph" or sum(map(bool, map(LINK_HEADING.fullmatch, names))) > 1:
            weights, nodes = graph_in(table, [], None, notes).content
            return leaders(nodes, (weights > 0).sum(axis=0), "Links into each node", notes)
        if table.layout == "baskets" or any(
            ITEM.match(name) and (holds_lists(table, name) or paired(table, names))
            for name in names
        ):
            holds, _, items = baskets_in(table, [], None, notes).content
            return leaders(items, holds.sum(axis=0), "Baskets that hold each item", notes)
        if table.layout == "documents" or (names and table.of_kind("text")):
            texts = documents_in(table, [], None, notes).content.texts
            rows, sampled = sample(len(texts), TEXTS, 0)
            counts, words = counted_words(words_of(texts[row]) for row in rows)
            notes = [f"{counted(len(words), 'word')}, apart from “the” and its like.", sampled]
            return leaders(words, (counts > 0).sum(axis=0), "Documents that hold each word", notes)
    except BadInput:
        pass  # its lessons say what is wrong
    return Html()


def leaders(names: Sequence[str], counts: Ints, title: str, notes: list[str]) -> Html:
    if not counts.any():
        return Html()
    top = np.argsort(-counts, kind="stable")[:BARS]
    title += f": the top {BARS}" * (len(names) > BARS)
    bars = charts.bar_chart(
        [names[i] for i in top], counts[top, None], [charts.Group("All", 0)], title
    )
    return joined([note(" ".join(notes).strip()), bars])
