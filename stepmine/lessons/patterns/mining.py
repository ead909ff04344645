"""What both miners' lessons share: naming itemsets, and all that concerns rules."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from numpy.random import Generator

from algos import Step, Steps
from algos.apriori import Patterns
from algos.fp_growth import Mined
from algos.parts.patterns.itemsets import least_count
from algos.parts.patterns.rules import Rule, closed_and_maximal
from stepmine.data.baskets import BASKETS, Baskets
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer, finding
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.clusters import CLASSES_UNUSED, unsampled
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz.marks import Mark
from viz.names import short
from viz.scene import Line, Question, Working
from viz.table import Cell, TableRow, table
from viz.text import bold, num, percent

S = TypeVar("S")
R = TypeVar("R", bound=Patterns | Mined)

LISTED = 100  # rows of a table in the picture
FREQUENT, RARE, PRUNED = 0, 1, 5  # as groups, for their colours
RULE_FORMULA = (
    r"\text{confidence} = \frac{\sigma(X \cup Y)}{\sigma(X)}",
    r"\text{lift} = \frac{\text{confidence}}{\sigma(Y) / n}",
    "σ counts baskets. A lift under 1 means that X makes Y less likely, however sure the rule.",
)


class Mining(Lesson[S, R], Generic[S, R]):
    needs = Needs.of(BASKETS)
    defaults = {"data": "nine-baskets"}
    file_defaults = {"min_support": "0.02", "min_confidence": "0.3"}
    printed = "len(result.frequent), result.rules[:10]"

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return unsampled(settings, data, math.inf) | CLASSES_UNUSED

    def prepare(self) -> None:
        self.baskets = self.data.held(Baskets)
        self.n = len(self.baskets.names)
        self.least = least_count(self.params["min_support"], self.n)

    def steps(self, rng: Generator) -> Steps[S, R]:
        steps: Steps[S, R] = self.functions[0](self.baskets.holds, **self.params)
        return steps

    @property
    def result(self) -> R:
        return self.recording.result

    def name(self, itemset: Iterable[int]) -> str:
        return ", ".join(self.baskets.items[item] for item in itemset)

    def brief(self, itemset: Sequence[int]) -> str:
        """For a sentence."""
        names = self.baskets.items
        shown = [short(names[item], 20, names) for item in itemset[:4]]
        return "{" + ", ".join(shown + ["…"] * (len(itemset) > 4)) + "}"

    def support(self, count: int) -> Line:
        return worked("support", f"{count} / {self.n}", count / self.n)

    def rule_sums(self, rule: Rule) -> list[Line]:
        left, right = (self.result.frequent[side] for side in rule[:2])
        return [
            remark(f"{self.brief(rule.left)} → {self.brief(rule.right)}"),
            self.support(rule.baskets),
            worked("confidence", f"{rule.baskets} / {left}", rule.confidence, strong=True),
            worked("lift", f"({rule.baskets} / {left}) / ({right} / {self.n})", rule.lift),
        ]

    def followed_rule(self, r: int, step: Step[S]) -> Working:
        if step.label != "rules":
            return Working("a rule", [remark("Rules are made at the last step.")])
        return Working(f"rule {r + 1}", self.rule_sums(self.result.rules[r]))

    def rule_table(self, first_id: int, panel: str) -> Mark:
        rows = [
            TableRow(
                [
                    f"{self.name(rule.left)} → {self.name(rule.right)}",
                    percent(rule.baskets / self.n),
                    percent(rule.confidence),
                    Cell(num(rule.lift, 3), tint=RARE if rule.lift < 1 else None),
                ],
                id=first_id + r,
            )
            for r, rule in enumerate(self.result.rules[:LISTED])
        ]
        return table(["rule", "support", "conf.", "lift"], rows, panel=panel)

    def on_rules(self) -> str:
        rules, least = self.result.rules, percent(self.params["min_confidence"])
        if not rules:
            return f"{bold('No rule')} reaches a confidence of {least}."
        best = rules[0]
        return (
            f"At a confidence of {least} or more: {bold(counted(len(rules), 'rule'))}. The "
            f"highest lift, {bold(num(best.lift, 3))}, is for {self.brief(best.left)} → "
            f"{self.brief(best.right)}."
        )

    def rule_question(self) -> Question | None:
        rule = next((rule for rule in self.result.rules if rule.confidence < 1), None)
        if not (rule := rule or next(iter(self.result.rules), None)):
            return None
        sides = (self.brief(rule.left), self.brief(rule.right))
        left, right = (self.result.frequent[side] for side in rule[:2])
        return Question(
            "number",
            f"What is the {bold('lift')} of {sides[0]} → {sides[1]}?",
            [rule.lift],
            f"It is {num(rule.lift, 3)}: the confidence, over the right side's support.",
            self.rule_sums(rule)[-1:],
            [0.01 * rule.lift],
            given=[
                remark(f"Of {self.n} baskets, {left} hold the left side, {right} the right,"),
                remark(f"and {rule.baskets} both."),
            ],
        )

    def itemset_rows(self) -> Rows:
        closed, maximal = closed_and_maximal(self.result.frequent)
        ordered = sorted(self.result.frequent.items(), key=lambda pair: (len(pair[0]), pair[0]))
        kinds = dict.fromkeys(closed, "closed") | dict.fromkeys(maximal, "maximal")
        rows = ([self.name(s), str(c), num(c / self.n, 6), kinds.get(s, "")] for s, c in ordered)
        return [["itemset", "baskets", "support", "kind"], *rows]

    def rule_rows(self) -> Rows:
        rows = (
            [
                self.name(rule.left),
                self.name(rule.right),
                str(rule.baskets),
                *(num(v, 6) for v in (rule.baskets / self.n, rule.confidence, rule.lift)),
            ]
            for rule in self.result.rules
        )
        return [["if", "then", "baskets", "support", "confidence", "lift"], *rows]

    @cached_property
    def tables(self) -> list[Rows]:
        return [self.rule_rows(), self.itemset_rows()]

    def fitted(self, step: Step[S]) -> Sequence[Rows]:
        return self.tables if step.label == "rules" else []

    def listing(self) -> Rows:
        """Itemsets, then rules, under one header."""
        rules, itemsets = self.tables
        return [
            ["kind", "items", *rules[0][1:]],
            *(
                [f"{kind} itemset".strip(), s, "", c, share, "", ""]
                for s, c, share, kind in itemsets[1:]
            ),
            *(["rule", *row] for row in rules[1:]),
        ]

    def scored(self, **more: float) -> Outcome:
        metrics = {"itemsets": len(self.result.frequent), "rules": len(self.result.rules), **more}
        return Outcome(True, metrics, listing=self.listing)

    def notes(self) -> list[str]:
        notes, frequent = (
            [f"Frequent means in at least {counted(self.least, 'basket')}."],
            self.result.frequent,
        )
        if not any(len(itemset) > 1 for itemset in frequent) and self.least > 1:
            lower = {"min_support": f"{max(self.params['min_support'] / 2, 1e-6):.3g}"}
            notes.insert(
                0, finding(Offer("No two items are frequent together.", "Halve the support", lower))
            )
        if max(map(len, frequent), default=0) == self.params["max_size"]:
            notes.append(finding("Larger itemsets were not sought, so fewer may be truly maximal."))
        if len(self.result.rules) > LISTED:
            notes.append(finding(f"The first {LISTED} rules are drawn; the download has all."))
        return notes
