"""A decision tree growing beside its rows, with every node's choice worked out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import BadInput, Step, Steps
from algos.core.arrays import Floats, Mask
from algos.parts.trees import impurity
from algos.parts.trees.branch_sums import impurity_left
from algos.parts.trees.growing import majority
from algos.parts.trees.levels import midpoint
from algos.parts.trees.node_by_node import Picks
from algos.parts.trees.splits import best_thresholds, searching
from algos.parts.trees.subtrees import Errors as NodeErrors
from algos.parts.trees.subtrees import trimmed
from algos.tree import PSEUDOCODE, Growth, Tree, decision_tree
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import ALGORITHM_STREAM, Settings
from stepmine.lessons.cost import Cost, Size, tree_seconds
from stepmine.lessons.kit.rules import Rules, in_full
from stepmine.lessons.kit.supervised import Errors
from stepmine.lessons.lesson import Outcome, Rows
from stepmine.lessons.trees.decision_tree import picture, words
from stepmine.lessons.trees.decision_tree.arithmetic import Surveyor
from stepmine.lessons.trees.decision_tree.text import TEXT, formulas
from stepmine.lessons.trees.diagram import Drawing
from stepmine.lessons.trees.tree_lesson import TreeLesson
from stepmine.lessons.wording import Formulas
from viz.marks import Mark
from viz.scene import Line, Working


class DecisionTree(TreeLesson[Growth, Tree]):
    id = "decision-tree"
    text = TEXT
    task_key = "criterion"
    file_defaults = {"max_depth": "0"}
    functions = (
        decision_tree,
        impurity.entropy,
        impurity.gini,
        impurity.variance,
        impurity.weighted_impurity,
        impurity.gain,
        impurity.gain_ratio,
        midpoint,
        best_thresholds,
        impurity_left,
        majority,
    )
    printed = "stepmine.outline(result, names, classes, categories)"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "sweep": "try thresholds",
        "compare": "compare features",
        "split": "split",
        "leaf": "make a leaf",
        "done": "finish",
    }
    sentences = words.sentences
    question = words.question

    panels = picture.panels
    scenes = picture.scenes

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        regress = settings["criterion"] == "variance"
        return replace(cls.needs, task="regress") if regress else cls.needs

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        d, idle = len(data.names), {}
        if settings["max_depth"] and not 0 < settings["max_features"] < d:
            idle["seed"] = "Every node is offered all features, so nothing is drawn."
        return idle | ({"max_features": "There is only one feature."} if d == 1 else {})

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        fits = 1 if settings["max_depth"] else 4  # the folds that choose the depth
        return Cost(fits * tree_seconds(size, settings["max_depth"]))

    def steps(self, rng: Generator, picks: Picks = ()) -> Steps[Growth, Tree]:
        rows = self.rows
        return decision_tree(rows.X, rows.y, rng, set(self.data.levels), picks, **self.params)

    def dragged(self, state: Growth, name: str, xy: Floats) -> Floats:
        """A row of the table of splits gives its feature as x."""
        if name != picture.PICK or len(state.tied) < 2 or xy[0] not in state.tied:
            raise BadInput("Only a feature that ties at this step can be picked.")
        return np.array([xy[0] + 1.0])

    def edited(self, state: Growth, moves: Mapping[str, Floats]) -> Steps[Growth, Tree]:
        """Grown again with one more pick, a feature's number from 1, and resumed at this node."""
        value = moves.get(picture.PICK, np.empty(0))
        if len(moves) != 1 or len(value) != 1 or value[0] - 1 not in state.tied:
            raise BadInput("edits can only pick one of the features that tie at that step.")
        rng = np.random.default_rng([self.settings["seed"], ALGORITHM_STREAM])
        steps = self.steps(rng, (*state.picks, (state.node, int(value[0]) - 1)))
        yield next(step for step in steps if step[0] == "compare" and step[1].node == state.node)
        return (yield from steps)

    @property
    def tree(self) -> Tree:
        return self.recording.result

    @cached_property
    def survey(self) -> Surveyor:
        rows, params = self.rows, self.params
        search = searching(
            rows.X.T,
            rows.y,
            np.ones(len(rows.y)),
            params["criterion"],
            set(self.data.levels),
            params["min_leaf"],
        )
        return Surveyor(search, self.tree, self.words)

    @property
    def limit(self) -> int:
        return self.recording.steps[0].state.max_depth

    def splits(self, step: Step[Growth]) -> Mask:
        """Nodes are settled in their order, so those that split so far come before this one."""
        settled = len(self.tree.nodes) if step.label == "done" else step.state.node
        splits: Mask = self.family.branches > 0
        splits[settled + (step.label == "split") :] = False
        return splits

    @cached_property
    def drawings(self) -> dict[int, Drawing]:
        """By depth."""
        return {}

    def drawing_at(self, step: Step[Growth]) -> Drawing:
        """A crowded tree is laid out only as deep as it has grown, so its top can be read."""
        depth = max(self.tree.nodes[step.state.node].depth + 1, 3)
        whole = step.label == "done" or depth >= self.drawing.nodes[-1].depth
        if whole or self.drawing.roomy:
            return self.drawing
        if depth not in self.drawings:
            splits = np.array([bool(n.children) and n.depth < depth for n in self.tree.nodes])
            self.drawings[depth] = Drawing(Rules(trimmed(self.tree, splits), self.words))
        return self.drawings[depth]

    def trails(self, x: Floats) -> Iterator[list[Mark]]:
        for step in self.recording.steps:
            yield self.drawing_at(step).trail(self.words.route(self.tree, x, self.splits(step)))

    @cached_property
    def errors(self) -> dict[int, Errors]:
        """If growing stopped at each step."""
        rows, found = self.rows, {}
        trained, tests = NodeErrors.of(self.tree, rows.X, rows.y), len(rows.test)
        for step in self.recording.steps:
            splits = self.splits(step)
            left = trained.total(splits)
            left *= left > 1e-12 * trained.as_leaf[0]  # less is rounding
            test = max(self.tested.total(splits), 0) / tests if tests else None
            found[step.number] = Errors(abs(left) / len(rows.y), test, not self.regress)
        return found

    def formulas(self) -> Formulas:
        return formulas(self.params["criterion"])

    def working(self, x: Floats, i: int | None) -> Iterator[list[Line]]:
        return (self.routed(x, self.splits(step)) for step in self.recording.steps)

    def followed(self, title: str, x: Floats, i: int | None) -> Iterator[Working]:
        """While a node's split is chosen, its arithmetic takes the place of the way down."""
        survey, path = self.survey, self.words.route(self.tree, x)
        for step, down in zip(self.recording.steps, super().followed(title, x, i), strict=True):
            now = step.state
            here = i is not None and self.data.train[i] and now.node in path
            if here and step.label == "sweep":
                f = survey.swept(now)[0].split.feature
                lines = survey.lines(survey.nearest(now.node, f, x[f]))
                named = f"{title} · a cut beside it on {self.data.names[f]}"
                yield Working(named, lines, down.marks)
            elif here and step.label == "compare":
                branch = path[path.index(now.node) + 1] - self.tree.nodes[now.node].children[0]
                yield Working(title, survey.lines(survey.chosen(now), first=branch), down.marks)
            elif i is None and step.label == "compare":
                best = survey.chosen(now)
                named = f"splitting by {self.data.names[best.split.feature]}"
                yield Working(named, survey.lines(best))
            else:
                yield down

    def outcome(self) -> Outcome:
        return self.scored(self.tree, {})

    def fitted(self, step: Step[Growth]) -> Sequence[Rows]:
        return self.listed(self.splits(step))

    def notes(self) -> list[str]:
        notes, count = super().notes(), len(self.data.names)
        if not self.params["max_depth"] and self.held_back(self.limit):
            chosen = f"Growth stops at depth {self.limit}, which did best in cross-validation"
            notes.append(in_full(f"{chosen} on the training rows."))
        if 0 < (offered := self.params["max_features"]) < count:
            notes.append(f"Each node chooses among a random {offered} of the {count} features.")
        elif count > picture.MAX_CANDIDATES:
            notes.append(f"The table lists the best {picture.MAX_CANDIDATES} splits.")
        return notes
