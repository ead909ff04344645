"""Apriori on eight baskets of five items, and the rules from its largest itemset."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.parts.patterns.rules import association_rules
from stepmine.lessons.patterns.apriori.lesson import Apriori
from stepmine.worksheets.answers import Answer, Listed
from stepmine.worksheets.paper import Block, Part, Sheet, typed_link
from viz.text import bold, percent

MAX_ITEMS = 8


def exercise(rng: Generator) -> dict[str, str]:
    baskets = (
        sorted(rng.choice(list("ABCDE"), rng.integers(2, 5), replace=False)) for _ in range(8)
    )
    link = typed_link(
        ["basket", "items"], ((f"T{i}", ", ".join(b)) for i, b in enumerate(baskets, 1))
    )
    return link | {"min_support": "0.375", "min_confidence": "0.7"}


def sheet(lesson: Apriori) -> Sheet:
    result, (holds, names, items) = lesson.result, lesson.baskets
    if len(items) > MAX_ITEMS or not result.frequent:
        raise BadInput(
            f"A worked solution takes at most {MAX_ITEMS} items, and one that is frequent."
        )
    held = (lesson.name(np.flatnonzero(row)) for row in holds.toarray())
    parts = []
    for k, level in enumerate(result.joined, 1):
        counts = (str(result.counted.get(c, "pruned")) for c in level)
        marked = [
            bold(count) if c in result.frequent else count
            for c, count in zip(level, counts, strict=True)
        ]
        parts.append(
            Part(f"Size {k}", [[["candidate", *map(lesson.name, level)], ["baskets", *marked]]])
        )
    largest = max(result.frequent, key=len)
    within = {s: count for s, count in result.frequent.items() if set(s) <= set(largest)}
    rules = [
        r for r in association_rules(within, lesson.n, 0) if len(r.left + r.right) == len(largest)
    ]
    rules.sort()
    sure = [rule for rule in rules if rule.confidence >= lesson.params["min_confidence"]]
    sums: list[Block] = [
        line for rule in rules for line in lesson.rule_sums(rule) if line.name != "support"
    ]
    pruned = sum(map(len, result.joined)) - len(result.counted)
    answers: dict[str, Answer] = {
        "frequent itemsets, in number": len(result.frequent),
        "candidates pruned, in number": pruned,
        "the largest frequent itemset": Listed([items[item] for item in largest]),
        "its confident rules, in number": len(sure),
    }
    return Sheet(
        [
            f"An itemset is frequent if {lesson.least} or more of these baskets hold it.",
            [["basket", *names], ["items", *held]],
        ],
        [
            "Find the frequent itemsets level by level: join, prune, count.",
            "Take the largest (of equals, the first). Work out the confidence and lift of "
            "each rule that uses all its items.",
            f"Which of them have a confidence of {percent(lesson.params['min_confidence'])} "
            "or more?",
        ],
        [
            *parts,
            Part(
                f"Rules from {lesson.brief(largest)}",
                [*sums, f"Confident enough: {bold(len(sure))}."],
            ),
        ],
        bool(
            pruned and 0 < len(sure) < len(rules) and sum(len(s) > 2 for s in result.frequent) == 1
        ),
        answers | ({"their highest lift": max(rule.lift for rule in sure)} if sure else {}),
    )
