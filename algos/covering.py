"""Rules without a tree: Holte's 1R, and Cendrowska's PRISM, which covers a class rule by rule."""

from collections.abc import Collection
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import as_classes, as_rows
from algos.core.params import Choice, Whole, checked
from algos.core.steps import Steps
from algos.parts.trees.conditions import Condition, Rule, RuleList, conditions_on

PSEUDOCODE = """
for each feature                           # feature?
  each value predicts its commonest class  # feature?
keep the feature with the fewest errors    # choose?
while a class has rows left, start a rule  # start?
  add the test with the best p / t         # test?
  once it is pure, set its rows aside      # cover?
other rows get the commonest class         # done
"""
LISTED = 6  # tests that a snapshot keeps

Method = Annotated[
    str,
    Choice(
        "Method", "Rules of many tests, or on one feature.", {"prism": "PRISM", "one-rule": "1R"}
    ),
]
Parts = Annotated[
    int,
    Whole(
        "Parts of a number", "Cuts leave about as many rows in each.", 2, 20, (2, 3, 4, 6, 10, 20)
    ),
]
MinRows = Annotated[
    int,
    Whole(
        "Least rows",
        "A test must leave a rule this many rows of its class. With 1, rules learn the noise.",
        1,
        1000,
        (1, 2, 3, 5, 10, 20, 50),
    ),
]


class Stage(NamedTuple):
    made: int  # rules so far
    rule: Rule | None = None  # the one that is growing
    offered: tuple[Rule, ...] = ()  # its best next tests; for 1R, a feature's rules
    left: Mask | None = None  # (n,): the rows that are not set aside


@checked
def covering(
    X: ArrayLike,
    y: ArrayLike,
    categorical: Collection[int] = (),
    *,
    method: Method = "prism",
    parts: Parts = 6,
    min_rows: MinRows = 1,
) -> Steps[Stage, RuleList]:
    """Learn classes y (n,) from X (n, d). `categorical` lists the features that are codes."""
    X = as_rows(X)
    y, single = as_classes(y, len(X)), method == "one-rule"
    tests = [conditions_on(X, j, categorical, parts, single) for j in range(X.shape[1])]
    if single:
        rules = yield from one_rule(X, y, tests)
    else:
        rules = yield from prism(X, y, [test for own in tests for test in own], min_rows)
    model = RuleList(rules, int(np.bincount(y).argmax()), int(y.max()) + 1)
    yield "done", Stage(len(rules))
    return model


def one_rule(X: Floats, y: Ints, tests: list[list[Condition]]) -> Steps[Stage, list[Rule]]:
    tried = []
    for values in tests:
        counts = (np.bincount(y[value.holds(X)]) for value in values)
        pairs = zip(values, counts, strict=True)
        tried.append([Rule((v,), int(c.argmax()), int(c.max()), int(c.sum())) for v, c in pairs])
        yield "feature", Stage(0, None, tuple(tried[-1]))

    best = min(tried, key=lambda rules: sum(rule.covered - rule.right for rule in rules))
    yield "choose", Stage(len(best), None, tuple(best))
    return best


def prism(X: Floats, y: Ints, tests: list[Condition], min_rows: int) -> Steps[Stage, list[Rule]]:
    passes = np.array([test.holds(X) for test in tests], bool).reshape(-1, len(X)).T  # (n, tests)
    rules: list[Rule] = []
    for c in np.unique(y).tolist():
        left, own = np.ones(len(y), bool), y == c
        while (left & own).sum() >= min_rows:
            covered = left
            rule = Rule((), c, int((covered & own).sum()), int(covered.sum()))
            yield "start", Stage(len(rules), rule, (), left)

            while rule.right < rule.covered:
                t = passes[covered].sum(axis=0)
                p = passes[covered & own].sum(axis=0)
                useful = (p >= min_rows) & (t < rule.covered)
                if not (best := ranked(p, t, useful)):
                    break
                offered = [
                    Rule((*rule.conditions, tests[i]), c, p.item(i), t.item(i)) for i in best
                ]
                rule, covered = offered[0], covered & passes[:, best[0]]
                yield "test", Stage(len(rules), rule, tuple(offered), left)

            rules.append(rule)
            left = left & ~covered
            yield "cover", Stage(len(rules), rule, (), left)
    return rules


def ranked(p: Ints, t: Ints, useful: Mask) -> list[int]:
    """The best tests: by p / t, the share of their t rows that have the class; then by p."""
    order = np.lexsort((-p, -p / np.maximum(t, 1)))
    best: list[int] = order[useful[order]][:LISTED].tolist()
    return best
