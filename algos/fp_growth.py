"""FP-growth: pack the baskets into a tree of shared beginnings, and mine it with no candidates."""

from collections import Counter, defaultdict
from typing import Annotated, Any, NamedTuple

import numpy as np

from algos.core.arrays import Ints
from algos.core.params import Choice, checked
from algos.core.steps import Steps
from algos.parts.patterns.itemsets import (
    Itemset,
    MaxSize,
    MinConfidence,
    MinSupport,
    as_baskets,
    least_count,
    within_limit,
)
from algos.parts.patterns.prefix_tree import ROOT, Tree, in_order
from algos.parts.patterns.rules import Rule, association_rules

PSEUDOCODE = """
count the items; order the frequent ones   # order
put each basket in the tree as a path      # insert
for each item, from the last up
  gather the paths above its nodes         # base
  make their tree, less the rare items     # grow
  mine that tree in the same way
part each itemset into rules               # rules
"""
ONE_BY_ONE = 20  # baskets; the rest enter in one step

Order = Annotated[
    str,
    Choice(
        "Item order",
        "It changes the size of the tree, and never the itemsets.",
        {"falling": "Commonest first", "rising": "Rarest first", "given": "As listed"},
    ),
]
Base = dict[Itemset, int]  # paths with their counts


class Stage(NamedTuple):
    inserted: int  # baskets
    suffix: Itemset = ()  # as places in the order
    found: int = 0  # frequent itemsets so far


class Mined(NamedTuple):
    frequent: dict[Itemset, int]  # with how many baskets hold each
    rules: list[Rule]
    order: Ints  # the frequent items; the tree knows each by its place here
    nodes: int


@checked
def fp_growth(
    baskets: Any,
    *,
    min_support: MinSupport = 0.2,
    min_confidence: MinConfidence = 0.7,
    order: Order = "falling",
    max_size: MaxSize = 20,
) -> Steps[Stage, Mined]:
    """Mine a table of baskets (n, items), dense or sparse, in which 0 means not held."""
    holds = as_baskets(baskets)
    n, counts = holds.shape[0], holds.sum(axis=0)
    least = least_count(min_support, n)
    keys = {"falling": -counts, "rising": counts, "given": 0 * counts}[order]
    items = np.argsort(keys, kind="stable")
    items = items[counts[items] >= least]
    yield "order", Stage(0)

    tree, paths = Tree(), in_order(holds, items)
    for inserted, path in enumerate(paths[:ONE_BY_ONE], 1):
        insert(tree, path, 1)
        yield "insert", Stage(inserted)
    if n > ONE_BY_ONE:
        for path, count in Counter(paths[ONE_BY_ONE:]).items():
            insert(tree, path, count)
        yield "insert", Stage(n)

    found: dict[Itemset, int] = {}
    yield from mine(tree, Stage(n), least, max_size, found)

    named = items.tolist()
    frequent = {tuple(sorted(named[at] for at in places)): c for places, c in found.items()}
    rules = association_rules(frequent, n, min_confidence)
    yield "rules", Stage(n, (), len(found))
    return Mined(frequent, rules, items, len(tree.paths) - 1)


def mine(
    tree: Tree, now: Stage, least: int, max_size: int, found: dict[Itemset, int]
) -> Steps[Stage, None]:
    """Add to `found` the frequent itemsets that end in `now.suffix`, whose tree this is."""
    for item in sorted(tree.header, reverse=True):
        suffix = (item, *now.suffix)
        found[suffix] = sum(tree.counts[node] for node in tree.header[item])
        within_limit(len(found))
        base = pattern_base(tree, item)
        stage = Stage(now.inserted, suffix, len(found))
        yield "base", stage

        if base and len(suffix) < max_size:
            smaller = conditional_tree(base, least)
            yield "grow", stage
            yield from mine(smaller, stage, least, max_size, found)


def insert(tree: Tree, path: Itemset, count: int) -> None:
    """Go down from the root, sharing the nodes that are there and adding those that are not."""
    node = ROOT
    for item in path:
        if item not in tree.children[node]:
            tree.add(node, item)
        node = tree.children[node][item]
        tree.counts[node] += count


def pattern_base(tree: Tree, item: int) -> Base:
    """The path above each of the item's nodes, with that node's count."""
    base = {tree.paths[node][:-1]: tree.counts[node] for node in tree.header[item]}
    base.pop((), None)  # nothing lies above a child of the root
    return base


def conditional_tree(base: Base, least: int) -> Tree:
    """The paths as a tree, without the items that are not frequent among them."""
    counts = defaultdict[int, int](int)
    for path, count in base.items():
        for item in path:
            counts[item] += count
    tree, frequent = Tree(), {item for item, count in counts.items() if count >= least}
    for path, count in base.items() if frequent else ():
        insert(tree, tuple(filter(frequent.__contains__, path)), count)
    return tree
