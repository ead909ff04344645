"""Apriori: frequent itemsets level by level, since no superset of a rare itemset is frequent."""

from itertools import combinations, groupby
from typing import Any, NamedTuple

from algos.core.params import checked
from algos.core.steps import Steps
from algos.parts.patterns.itemsets import (
    Holders,
    Itemset,
    MaxSize,
    MinConfidence,
    MinSupport,
    as_baskets,
    check_join,
    least_count,
    within_limit,
)
from algos.parts.patterns.rules import Rule, association_rules, closed_and_maximal

PSEUDOCODE = """
the candidates are the single items        # start
repeat while there are candidates
  count them, and keep the frequent ones   # count
  join those that differ in the last item  # join
  prune any with a subset not frequent     # prune
mark the closed and maximal itemsets       # summarise
part each into rules; keep the confident   # rules
"""


class Level(NamedTuple):
    k: int  # the candidates' size


class Patterns(NamedTuple):
    frequent: dict[Itemset, int]  # with how many baskets hold each
    rules: list[Rule]
    closed: set[Itemset]
    maximal: set[Itemset]
    joined: list[list[Itemset]]  # the candidates of each size, before pruning
    counted: dict[Itemset, int]  # those that were not pruned


@checked
def apriori(
    baskets: Any,
    *,
    min_support: MinSupport = 0.2,
    min_confidence: MinConfidence = 0.7,
    max_size: MaxSize = 20,
) -> Steps[Level, Patterns]:
    """Mine a table of baskets (n, items), dense or sparse, in which 0 means not held."""
    holds = as_baskets(baskets)
    n, items = holds.shape
    holders, least = Holders(holds), least_count(min_support, n)
    C: list[Itemset] = [(item,) for item in range(items)]
    frequent, counted, joined = dict[Itemset, int](), dict[Itemset, int](), [C]
    yield "start", Level(1)

    for k in range(1, max_size + 1):
        counted |= {c: holders.count(c) for c in C}
        L = [c for c in C if counted[c] >= least]
        frequent |= {itemset: counted[itemset] for itemset in L}
        within_limit(len(frequent))
        yield "count", Level(k)

        if k == max_size:
            break
        check_join(L)
        if not (C := join(L)):
            break
        joined.append(C)
        yield "join", Level(k + 1)

        if k > 1:  # a pair's subsets are the two items that were joined
            known = set(L)
            C = [c for c in C if not has_infrequent_subset(c, known)]
            yield "prune", Level(k + 1)
        if not C:
            break

    closed, maximal = closed_and_maximal(frequent)
    yield "summarise", Level(len(joined))

    rules = association_rules(frequent, n, min_confidence)
    yield "rules", Level(len(joined))
    return Patterns(frequent, rules, closed, maximal, joined, counted)


def join(L: list[Itemset]) -> list[Itemset]:
    """The union of each two itemsets that differ only in their last item. L is sorted."""
    families = (list(family) for _, family in groupby(L, lambda itemset: itemset[:-1]))
    return [(*a, b[-1]) for family in families for a, b in combinations(family, 2)]


def has_infrequent_subset(candidate: Itemset, L: set[Itemset]) -> bool:
    """Whether leaving out some one item gives an itemset that is not in L."""
    return not L.issuperset(combinations(candidate, len(candidate) - 1))
