"""The tests that a rule can make on one feature, and a list of rules as a model."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.parts.linear.posteriors import Scored


class Condition(NamedTuple):
    """low < x ≤ high. A category's code lies between two halves."""

    feature: int
    low: float = -np.inf
    high: float = np.inf

    def holds(self, X: Floats) -> Mask:
        return (self.low < X[:, self.feature]) & (X[:, self.feature] <= self.high)


class Rule(NamedTuple):
    conditions: tuple[Condition, ...]
    says: int
    right: int  # of the rows that it covered when it was made
    covered: int

    def holds(self, X: Floats) -> Mask:
        met = np.ones(len(X), bool)
        for condition in self.conditions:
            met &= condition.holds(X)
        return met


@dataclass(frozen=True)
class RuleList(Scored):
    """Of the rules that hold, the most accurate decides, and of equals the first."""

    rules: list[Rule]
    default: int  # the class where none holds
    classes: int
    calibrated = False

    def deciding(self, X: Floats) -> Iterator[Ints]:
        """After each rule is added, which one decides each row of X (n, d), or −1."""
        best, decider = np.full(len(X), -1.0), np.full(len(X), -1)
        for r, rule in enumerate(self.rules):
            wins = rule.holds(X) & (rule.right / rule.covered > best)
            best[wins], decider = rule.right / rule.covered, np.where(wins, r, decider)
            yield decider

    def votes(self, decider: Ints) -> Floats:
        """(n,) -> (K, n): 1 for the class that is said, and 0 for the others."""
        says = np.array([*(rule.says for rule in self.rules), self.default])[decider]
        return np.eye(self.classes)[:, says]

    def scores(self, X: Floats) -> Floats:
        decider = np.full(len(X), -1)
        for decider in self.deciding(X):  # noqa: B007 - the last is wanted
            pass
        return self.votes(decider)


def cuts(values: Floats, parts: int) -> list[float]:
    """Halfway between neighbouring values, so as to leave about equally many in each part."""
    distinct = np.unique(values)
    if len(distinct) > parts:
        lows = np.quantile(values, np.arange(1, parts) / parts, method="lower")
        places = np.unique(distinct.searchsorted(lows).clip(max=len(distinct) - 2))
    else:
        places = np.arange(len(distinct) - 1)
    return [float(cut) for cut in (distinct[places] + distinct[places + 1]) / 2]


def conditions_on(
    X: Floats, j: int, categorical: Collection[int], parts: int, intervals: bool
) -> list[Condition]:
    """One for each category. For a number, the `intervals` between cuts, or each cut's sides."""
    if j in categorical:
        return [Condition(j, code - 0.5, code + 0.5) for code in np.unique(X[:, j]).tolist()]
    at = cuts(X[:, j], parts)
    if intervals:
        return [Condition(j, *ends) for ends in zip([-np.inf, *at], [*at, np.inf], strict=True)]
    return [side for cut in at for side in (Condition(j, high=cut), Condition(j, low=cut))]
