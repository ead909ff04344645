"""Pruning: branches fall from a grown tree while its three errors are traced against its size."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.core.arrays import Floats, Ints, Mask
from algos.parts.evaluation.sampling import holds_out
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
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.rules import Rules
from stepmine.lessons.lesson import Outcome, Rows
from stepmine.lessons.suiting import offered_values
from stepmine.lessons.trees._drawing import Drawing, tree_panel
from stepmine.lessons.trees._lesson import TreeLesson
from stepmine.lessons.trees._rows import row_title
from stepmine.lessons.trees.pruning._chart import Chart, Stage
from stepmine.lessons.trees.pruning._pruning_text import FORMULAS
from stepmine.lessons.trees.pruning.text import TEXT
from viz import theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Column, Curve, Frame, Key, Line, Panels, Question, Row, Working
from viz.text import bold, num, percent

ENDS = ("choose", "done")
DOOMED, KEPT = theme.colour(5), theme.colour(2)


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
    needs = Needs("classify", categories="keep", case=True)
    defaults = {"data": "moons"}
    file_defaults = {"max_depth": "100"}
    functions = (
        prune,
        cost_complexity,
        reduced_error,
        link_strength,
        best_on_path,
        leaf_is_no_worse,
    )
    printed = "lesson.rules_of(result.tree)"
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

    def panels(self) -> Panels:
        below = Row(self.view.panel(), self.chart.panel)
        return Column(tree_panel(), below, shares=self.view.shares)

    def frames(self) -> Iterator[Frame]:
        view, points = self.view, self.view.points()
        legend = [*view.legend(), Key("bold branches: the path followed", swatch="none")]
        for at, (before, step) in enumerate(self.pairs()):
            now, label, (drawing, nodes) = step.state, step.label, self.layouts[at]
            if step is before or not np.array_equal(now.splits, before.state.splits):
                model = view.model(self.family.ends(now.splits))
            color, own = KEPT if label == "keep" else DOOMED, nodes.searchsorted(now.nodes).tolist()
            edges, *tree = drawing.marks(now.splits[nodes], lit=own, color=color)
            scene = [*model, *points, drawing.graph.lines(color=theme.FAINT, width=1), edges]
            if label in ("weakest", "check", "keep"):
                judged = now.splits & ~self.family.cut(now.splits, now.nodes)
                scene.append(
                    drawing.limbs(np.flatnonzero(judged[self.family.parents][nodes]), color, 1)
                )
            scene += [*tree, *self.chart.marks(at)]
            if len(now.nodes) == 1:
                scene += view.outline(now.nodes[0], [])
            leaves = counted(self.stages[at].leaves, "leaf", "leaves")
            heading = "Start" if at == 0 else "Result" if label in ENDS else f"{leaves} · {label}"
            yield Frame(heading, self.sentence(step, at), scene, legend)

    def called(self, node: int) -> str:
        split = self.tree.nodes[node]
        name = self.words.names[split.feature]
        text = name if split.groups else self.words.test(split)
        return bold(text.replace(name, short(name, 24, self.words.names), 1))

    def sentence(self, step: Step[Cutting], at: int) -> str:
        now, stage = step.state, self.stages[at]
        leaves = bold(counted(stage.leaves, "leaf", "leaves"))
        own, held, *test = (bold(percent(error)) for error in stage.errors)
        scores = f"{held} of validation{''.join(f' and {t} of test' for t in test)} rows wrong"
        alpha = bold("α = " + num(now.alpha, 3))
        match step.label:
            case "grow":
                return (
                    f"The grown tree has {leaves}. It gets {own} of the rows that grew it wrong, "
                    f"and {held} of the validation rows."
                )
            case "weakest" if len(now.nodes) > 1:
                return (
                    f"{len(now.nodes)} branches tie as the weakest: for each, the errors saved per "
                    f"extra leaf are {alpha}."
                )
            case "weakest":
                b = self.branch(now.nodes[0], now.splits)
                return (
                    f"The weakest link is {self.called(now.nodes[0])}: it saves "
                    f"{counted(b.as_leaf - b.as_is, 'error')} with "
                    f"{counted(b.leaves - 1, 'extra leaf', 'extra leaves')}, so {alpha}."
                )
            case "cut":
                return f"At {alpha} the tree is cut to {leaves}. It gets {scores}."
            case "choose":
                return (
                    f"The smallest tree with the least validation error has {leaves}. It gets "
                    f"{scores}."
                )
            case "check":
                b = self.branch(now.nodes[0], now.splits)
                return (
                    f"The branch at {self.called(now.nodes[0])} gets "
                    f"{bold(counted(b.as_is, 'validation row'))} wrong. A leaf in its place would "
                    f"get {bold(b.as_leaf)} wrong."
                )
            case "replace":
                return (
                    f"A leaf is no worse, so it {bold('replaces')} the branch. The tree gets "
                    f"{scores}."
                )
            case "keep":
                return (
                    "A leaf would do worse on the validation rows, so "
                    f"{self.called(now.nodes[0])} {bold('stays')}."
                )
        kept = "Every branch that is left helps" if now.splits[0] else "No branch helps"
        return f"{kept} the validation rows. With {leaves} the tree gets {scores}."

    def curve(self) -> Curve:
        return self.chart.curve()

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return FORMULAS | {"grow": FORMULAS["cut" if self.by_cost else "check"]}

    def judged(self, node: int, splits: Mask) -> Line:
        b, name = self.branch(node, splits), self.called(node)[1:-1]
        saved, text = b.as_leaf - b.as_is, f"{b.as_leaf} − {b.as_is}"
        if self.by_cost:
            return worked(name, f"({text}) / ({b.leaves} − 1)", saved / (b.leaves - 1))
        return worked(name, text, saved)

    def key(self) -> Line:
        if self.by_cost:
            return remark("α = (errors as a leaf − as it is) / (leaves − 1):")
        return remark("Validation errors as a leaf − as it is:")

    def trail(self, layout: Layout, splits: Mask, x: Floats) -> list[Mark]:
        path = layout.nodes.searchsorted(self.words.route(self.tree, x, splits))
        return layout.drawing.trail(path.tolist())

    def explain(self, i: int) -> Iterator[Working]:
        """The worth of the last few splits on the row's path."""
        x, at = self.data.X[i], self.rows.place(i)
        held = at is not None and not self.recording.result.growing[at]
        title = row_title(self.rows, self.words, i, " (validation)" * held)
        for step, layout in zip(self.recording.steps, self.layouts, strict=True):
            now = step.state
            path = self.words.route(self.tree, x, now.splits)[:-1]
            lines = self.routed(x, now.splits)
            if path and step.label in ("weakest", "check"):
                last = sorted(sorted(path, key=lambda t: (t in now.nodes, t))[-4:])
                worth = (replace(self.judged(t, now.splits), strong=t in now.nodes) for t in last)
                lines = [self.key(), *worth, lines[-1]]
            yield Working(title, lines, [*self.trail(layout, now.splits, x), *self.view.ring(i)])

    def explain_case(self, case: Case) -> Iterator[Working]:
        for step, layout in zip(self.recording.steps, self.layouts, strict=True):
            lines = self.routed(case.x, step.state.splits)
            yield Working(case.title, lines, self.trail(layout, step.state.splits, case.x))

    def question(self, before: Step[Cutting], step: Step[Cutting]) -> Question | None:
        if step.label not in ("cut", "replace", "keep"):
            return None
        splits = before.state.splits
        if step.label != "cut":
            node = step.state.nodes[0]
            return Question(
                "choice",
                f"What becomes of the branch at {self.called(node)}?",
                [int(step.label == "keep")],
                "It stays only if it gets fewer validation rows wrong than a leaf would.",
                [self.key(), self.judged(node, splits)],
                options=["A leaf replaces it", "It stays"],
            )
        held = self.parts[1][0]
        old, new = (round(held.total(each)) for each in (splits, step.state.splits))
        return Question(
            "choice",
            f"What will this cut do to the {bold('validation error')}?",
            [int(np.sign(new - old)) + 1],
            f"Wrong validation rows: {old:,} before, {new:,} after.",
            options=["It falls", "It stays the same", "It rises"],
        )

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
