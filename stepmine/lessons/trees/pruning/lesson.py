"""Pruning: branches fall from a grown tree while its three errors are traced against its size."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.core.arrays import Ints, Mask
from algos.parts.evaluation.sampling import holds_out
from algos.parts.trees.growing import majority
from algos.parts.trees.impurity import entropy, gini, weighted_impurity
from algos.parts.trees.subtrees import Errors, trimmed
from algos.pruning import (
    PSEUDOCODE,
    Cutting,
    Pruned,
    best_on_path,
    cost_complexity,
    leaf_is_no_worse,
    link_strength,
    prune,
    reduced_error,
)
from algos.tree import Tree
from stepmine.data.dataset import TEST_SHARE, Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.cost import Cost, Size, tree_seconds
from stepmine.lessons.kit.rules import Rules
from stepmine.lessons.lesson import Outcome, Rows
from stepmine.lessons.suiting import offered_values
from stepmine.lessons.trees.diagram import Drawing
from stepmine.lessons.trees.pruning import arithmetic, picture, words
from stepmine.lessons.trees.pruning.picture import Chart, Stage
from stepmine.lessons.trees.pruning.text import ENDS, FORMULAS, TEXT
from stepmine.lessons.trees.tree_lesson import TreeLesson
from stepmine.lessons.wording import Formulas
from viz.text import percent


class Layout(NamedTuple):
    drawing: Drawing
    nodes: Ints  # the full tree's number for each of its nodes


class Branch(NamedTuple):
    """A node's errors on the rows that judge it."""

    as_leaf: int
    as_is: int
    leaves: int


class Pruning(TreeLesson[Cutting, Pruned]):
    id = "pruning"
    text = TEXT
    file_defaults = {"max_depth": "100"}
    functions = (
        prune,
        gini,
        entropy,
        weighted_impurity,
        majority,
        cost_complexity,
        reduced_error,
        link_strength,
        best_on_path,
        leaf_is_no_worse,
    )
    printed = "stepmine.outline(result.tree, names, classes, categories)"
    pseudocode = PSEUDOCODE
    actions = {
        "grow": "grow",
        "weakest": "find weakest link",
        "cut": "cut",
        "choose": "choose a tree",
        "check": "check a split",
        **dict.fromkeys(("replace", "keep"), "decide"),
        "done": "finish",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    trails = picture.trails
    sentences = words.sentences
    question = words.question
    working = arithmetic.working

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        assert data.y is not None
        y, share = data.y[data.train], "validation_share"
        shares = [*offered_values(cls.parameters()[share]), settings[share]]
        allowed = {share: [each for each in shares if holds_out(y, each)]}
        # Each class keeps a row to grow by, so there must be more training rows than classes.
        n, tests = len(data.y), offered_values(TEST_SHARE)
        leaving = [s for s in tests if n - round(n * s) > len(data.classes)]
        return allowed if leaving == tests else allowed | {"test_share": leaving}

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        return Cost(tree_seconds(size, settings["max_depth"]))

    def steps(self, rng: Generator) -> Steps[Cutting, Pruned]:
        return prune(self.rows.X, self.rows.y, rng, set(self.data.levels), **self.params)

    @property
    def tree(self) -> Tree:
        return self.recording.result.full

    @property
    def final(self) -> Mask:
        return self.recording.steps[-1].state.splits

    @property
    def growing(self) -> Mask:
        return self.recording.result.growing

    @property
    def by_cost(self) -> bool:
        return bool(self.params["method"] == "cost-complexity")

    @cached_property
    def parts(self) -> list[tuple[Errors, int]]:
        """The errors and the number of the growing, the validation and any test rows."""
        rows, growing = self.rows, self.recording.result.growing
        own = [
            (Errors.of(self.tree, rows.X[m], rows.y[m]), int(m.sum())) for m in (growing, ~growing)
        ]
        return own + [(self.tested, len(rows.test_y))] * (len(rows.test_y) > 0)

    def stage(self, splits: Mask) -> Stage:
        leaves = 1 + int((self.family.branches[splits] - 1).sum())
        return Stage(leaves, [errors.total(splits) / count for errors, count in self.parts])

    @cached_property
    def stages(self) -> list[Stage]:
        return [self.stage(step.state.splits) for step in self.recording.steps]

    def branch(self, node: int, splits: Mask) -> Branch:
        errors = self.parts[0 if self.by_cost else 1][0]
        as_leaf, saved = errors.as_leaf[node], self.family.below(errors.saved, splits)[node]
        return Branch(
            round(as_leaf), round(as_leaf - saved), round(self.family.leaves(splits)[node])
        )

    @cached_property
    def chart(self) -> Chart:
        return Chart(self.stages)

    @cached_property
    def layouts(self) -> list[Layout]:
        """For each step. What is left is laid out afresh whenever it has shrunk by a third."""
        layouts = [Layout(self.drawing, np.arange(len(self.tree.nodes)))]
        for step in self.recording.steps[1:]:
            splits, layout = step.state.splits, layouts[-1]
            nodes = np.append(0, 1 + np.flatnonzero(splits[self.family.parents[1:]]))
            shrunk = step.label in ("weakest", "check") and len(nodes) < 0.67 * len(layout.nodes)
            if shrunk or step.label in ENDS:
                tips = self.drawing.tips
                known = [tips[i] for i in nodes.tolist() if i < len(tips)]
                rules = Rules(trimmed(self.tree, splits), self.words)
                layout = Layout(Drawing(rules, known), nodes)
            layouts.append(layout)
        return layouts

    def formulas(self) -> Formulas:
        return FORMULAS | {"grow": FORMULAS["cut" if self.by_cost else "check"]}

    def role(self, i: int) -> str:
        at = self.rows.place(i)
        return super().role(i) if at is None or self.growing[at] else " (validation)"

    def outcome(self) -> Outcome:
        result, last = self.recording.result, self.recording.steps[-1].state
        full, pruned = self.stage(self.family.branches > 0), self.stage(last.splits)
        metrics = {"validation_accuracy": 1 - pruned.errors[1], "unpruned_leaves": full.leaves}
        if len(self.rows.test_y):
            metrics["unpruned_test_accuracy"] = 1 - full.errors[2]
        outcome = self.scored(
            result.tree, metrics | ({"alpha": last.alpha} if self.by_cost else {})
        )
        split = outcome.columns["split"].astype(object)
        split[self.rows.train[~result.growing]] = "validation"
        return replace(outcome, columns=outcome.columns | {"split": split})

    def fitted(self, step: Step[Cutting]) -> Sequence[Rows]:
        return self.listed(step.state.splits)

    def notes(self) -> list[str]:
        (_, growing), (_, held) = self.parts[:2]
        notes = super().notes()
        tested, guess = counted(len(self.rows.test_y), "test row"), 1 - self.rows.baseline()
        notes[0] = (
            f"{growing:,} growing, {held:,} validation and {tested}; always naming the commonest "
            f"class gets {percent(guess)} wrong."
        )
        return notes
