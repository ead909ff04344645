"""Apriori: pruning a candidate, and judging a rule."""

from itertools import combinations

from algos.apriori import has_infrequent_subset
from algos.parts.patterns.itemsets import Itemset
from algos.parts.patterns.rules import confidence, lift
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.lessons.kit.arithmetic import remark
from viz.scene import Line


def subsets(spot: Spot, candidate: Itemset, L: set[Itemset]) -> list[Line]:
    smaller = combinations(candidate, len(candidate) - 1)
    return [remark(f"{subset} is {'in' if subset in L else 'not in'} L.") for subset in smaller]


EXERCISE = Exercise(
    [
        Task(
            has_infrequent_subset,
            "true if, for some item, the candidate without it is not in L. Itemsets are "
            "sorted tuples.",
            ((0, 1, 2), {(0, 1), (0, 2)}),
            subsets,
        ),
        Task(
            confidence,
            "count(left and right) / count(left)",
            (2, 5),
            lambda _, both, left: f"{both} / {left}",
        ),
        Task(
            lift,
            "confidence / support(right), where a support is a count over n",
            (2, 5, 4, 20),
            lambda _, both, left, right, n: f"({both} / {left}) / ({right} / {n})",
        ),
    ],
    ["baskets"],
    {"min_support": "0.15", "min_confidence": "0.3"},
)
