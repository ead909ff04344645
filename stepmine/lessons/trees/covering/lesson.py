"""1R and PRISM: a rule gaining tests, and its rows leaving."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.core.arrays import Floats, Ints
from algos.covering import PSEUDOCODE, Stage, covering, one_rule, prism, ranked
from algos.parts.trees.conditions import Condition, Rule, RuleList
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.kit.row_table import table_for
from stepmine.lessons.kit.rules import Wording
from stepmine.lessons.kit.supervised import Supervised
from stepmine.lessons.trees.covering import arithmetic, picture, words
from stepmine.lessons.trees.covering.text import TEXT


class Covering(Supervised[Stage, RuleList, Classes]):
    id = "covering"
    text = TEXT
    needs = Needs("classify", "keep", case=True)
    defaults = {"data": "weather"}
    file_defaults = {"min_rows": "5"}
    max_rows = 2000
    calibrated = False
    functions = (covering, one_rule, prism, ranked)
    printed = "result.rules"
    pseudocode = PSEUDOCODE
    actions = {
        "feature": "try a feature",
        "choose": "choose",
        "start": "start a rule",
        "test": "add a test",
        "cover": "set its rows aside",
        "done": "finish",
    }

    panels = picture.panels
    scenes = picture.scenes
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    working = arithmetic.working

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        found = {"min_rows": "1R takes every value."} if settings["method"] == "one-rule" else {}
        return found | (
            {"parts": "No feature is a number."} if len(data.levels) == len(data.names) else {}
        )

    def prepare(self) -> None:
        super().prepare()
        self.table, self.wording = table_for(self.classes, self.new), Wording(self.data)
        self.plane.include(self.new.x[None])

    def steps(self, rng: Generator) -> Steps[Stage, RuleList]:
        return covering(self.rows.X, self.rows.y, list(self.data.levels), **self.params)

    def recorded(self) -> None:
        tests = {test for rule in self.model.rules for test in rule.conditions}
        self.cuts = sorted(
            {(test.feature, at) for test in tests for at in test[1:] if np.isfinite(at)}
        )
        self.classes.spread(self.cuts)

    @cached_property
    def grid(self) -> Grid:
        return Grid.over(self.plane, self.cuts)

    def deciders(self, X: Floats) -> Iterator[Ints]:
        """For each recorded step, which of the rules made so far decides each row of X, or −1."""
        decider, each, made = np.full(len(X), -1), self.model.deciding(X), 0
        for step in self.recording.steps:
            for _ in range(step.state.made - made):
                decider = next(each)
            made = step.state.made
            yield decider

    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        for step, decider in zip(self.recording.steps, self.deciders(X), strict=True):
            yield self.model.votes(decider) if step.state.made or step.label == "done" else None

    def test(self, condition: Condition) -> str:
        j, low, high = condition
        name = self.data.names[j]
        if j in self.data.levels:
            return f"{name} = {self.data.levels[j][round(low + 0.5)]}"
        above, below = (
            self.wording.threshold(j, at) if np.isfinite(at) else "" for at in (low, high)
        )
        if above and below:
            return f"{above} < {name} ≤ {below}"
        return f"{name} > {above}" if above else f"{name} ≤ {below}"

    def tests(self, rule: Rule) -> str:
        return " and ".join(map(self.test, rule.conditions)) or "always"

    def metrics(self) -> dict[str, float]:
        return {
            "rules": len(self.model.rules),
            "tests": sum(len(r.conditions) for r in self.model.rules),
        }
