"""Apriori on the lattice of itemsets, and then its rules."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algos import Step
from algos.apriori import PSEUDOCODE, Level, Patterns, apriori, has_infrequent_subset, join
from algos.parts.patterns.itemsets import Itemset
from algos.parts.patterns.rules import association_rules, closed_and_maximal, confidence, lift
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.patterns.apriori import arithmetic, picture, words
from stepmine.lessons.patterns.apriori.text import TEXT
from stepmine.lessons.patterns.mining import FREQUENT, LISTED, PRUNED, RARE, Mining


class Apriori(Mining[Level, Patterns]):
    id = "apriori"
    text = TEXT
    item = "itemset or rule"
    functions = (
        apriori,
        join,
        has_infrequent_subset,
        closed_and_maximal,
        association_rules,
        confidence,
        lift,
    )
    pseudocode = PSEUDOCODE
    hint = "Click an itemset or a rule to follow it"
    actions = {
        "start": "start",
        "count": "count",
        "join": "join",
        "prune": "prune",
        "summarise": "sum up",
        "rules": "make rules",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    explain = arithmetic.explain

    @cached_property
    def listed(self) -> list[list[Itemset]]:
        """The candidates of each size that can be followed."""
        return [picture.some(self, level, LISTED) for level in self.result.joined]

    @cached_property
    def ids(self) -> dict[Itemset, int]:
        return {c: i for i, c in enumerate((c for level in self.listed for c in level), 1)}

    def items(self) -> NDArray[Any]:
        return np.arange(len(self.ids) + len(self.result.rules[:LISTED])) + 1

    def fate(self, candidate: Itemset, step: Step[Level]) -> int:
        """As a group, or −1 while it is not known."""
        current, result = len(candidate) == step.state.k, self.result
        if candidate not in result.counted:
            return -1 if current and step.label == "join" else PRUNED
        if current and step.label in ("start", "join", "prune"):
            return -1
        return FREQUENT if candidate in result.frequent else RARE

    def outcome(self) -> Outcome:
        result = self.result
        pruned = sum(map(len, result.joined)) - len(result.counted)
        kinds = {"closed": len(result.closed), "maximal": len(result.maximal)}
        return self.scored(**kinds, counted=len(result.counted), pruned=pruned)

    def notes(self) -> list[str]:
        partial = any(len(level) > picture.ACROSS for level in self.result.joined)
        said = (
            f"The lattice has up to {picture.ACROSS} candidates of a size, and the table {LISTED}."
        )
        return [*super().notes(), *[said] * partial]
