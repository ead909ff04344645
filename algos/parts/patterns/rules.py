"""From frequent itemsets to association rules, and to the itemsets that sum up the rest."""

from itertools import combinations
from typing import NamedTuple

from algos.parts.patterns.itemsets import Counts, Itemset, within_limit

MAX_TRIED = 600_000


class Rule(NamedTuple):
    left: Itemset
    right: Itemset
    baskets: int  # that hold both sides
    confidence: float
    lift: float


def confidence(count_both: int, count_left: int) -> float:
    """Of the baskets that hold the left side, the share that hold the right side too."""
    return count_both / count_left


def lift(count_both: int, count_left: int, count_right: int, n: int) -> float:
    """The confidence, over the share of all n baskets that hold the right side."""
    return count_both * n / (count_left * count_right)


def association_rules(frequent: Counts, n: int, min_confidence: float) -> list[Rule]:
    """Every way to part a frequent itemset that is confident enough; the highest lift first."""
    within_limit(sum(2 ** len(itemset) - 2 for itemset in frequent), MAX_TRIED, "rules to try")
    rules = []
    for itemset, both in frequent.items():
        for size in range(1, len(itemset)):
            for left in combinations(itemset, size):
                sure = confidence(both, frequent[left])
                if sure >= min_confidence:
                    right = tuple(item for item in itemset if item not in left)
                    gain = lift(both, frequent[left], frequent[right], n)
                    rules.append(Rule(left, right, both, sure, gain))
    return sorted(rules, key=lambda rule: (-rule.lift, -rule.confidence, rule))


def closed_and_maximal(frequent: Counts) -> tuple[set[Itemset], set[Itemset]]:
    """Closed: no larger itemset has the same count. Maximal: no larger one is frequent."""
    closed, maximal = set(frequent), set(frequent)
    for itemset, count in frequent.items():
        for smaller in combinations(itemset, len(itemset) - 1):
            maximal.discard(smaller)
            if frequent.get(smaller) == count:
                closed.discard(smaller)
    return closed, maximal
