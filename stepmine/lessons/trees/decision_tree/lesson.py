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
from algos.parts.trees.subtrees import Errors, trimmed
from algos.tree import PSEUDOCODE, Growth, Tree, decision_tree
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import ALGORITHM_STREAM, Settings
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.rules import Rules, in_full
from stepmine.lessons.lesson import Outcome, Rows
from stepmine.lessons.trees._drawing import Drawing, tree_panel
from stepmine.lessons.trees._lesson import TreeLesson
from stepmine.lessons.trees._rows import row_title
from stepmine.lessons.trees.decision_tree import _board as board
from stepmine.lessons.trees.decision_tree._story import Story, formulas
from stepmine.lessons.trees.decision_tree._survey import Surveyor
from stepmine.lessons.trees.decision_tree.text import TEXT
from viz import theme
from viz.marks import Mark
from viz.scene import Column, Curve, Frame, Key, Panels, Question, Row, Series, Working

CHOOSING = ("sweep", "compare", "split")


class DecisionTree(TreeLesson[Growth, Tree]):
    id = "decision-tree"
    text = TEXT
    needs = Needs("classify", categories="keep", case=True)
    task_key = "criterion"
    defaults = {"data": "moons"}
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
    printed = "lesson.rules_of(result)"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "sweep": "try thresholds",
        "compare": "compare features",
        "split": "split",
        "leaf": "make a leaf",
        "done": "finish",
    }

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

    def steps(self, rng: Generator, picks: Picks = ()) -> Steps[Growth, Tree]:
        rows = self.rows
        return decision_tree(rows.X, rows.y, rng, set(self.data.levels), picks, **self.params)

    def dragged(self, state: Growth, name: str, xy: Floats) -> Floats:
        """A row of the table of splits gives its feature as x."""
        if name != board.PICK or len(state.tied) < 2 or xy[0] not in state.tied:
            raise BadInput("Only a feature that ties at this step can be picked.")
        return np.array([xy[0] + 1.0])

    def edited(self, state: Growth, moves: Mapping[str, Floats]) -> Steps[Growth, Tree]:
        """Grown again with one more pick, a feature's number from 1, and resumed at this node."""
        value = moves.get(board.PICK, np.empty(0))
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

    @cached_property
    def trained(self) -> Errors:
        return Errors.of(self.tree, self.rows.X, self.rows.y)

    @property
    def limit(self) -> int:
        return self.recording.steps[0].state.max_depth

    @cached_property
    def story(self) -> Story:
        return Story(self.survey, self.params | {"max_depth": self.limit})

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

    def trail(self, step: Step[Growth], x: Floats) -> list[Mark]:
        return self.drawing_at(step).trail(self.words.route(self.tree, x, self.splits(step)))

    def errors(self, step: Step[Growth]) -> tuple[float, float | None]:
        """On the training and the test rows, if growing stopped here."""
        splits = self.splits(step)
        left = self.trained.total(splits)
        left *= left > 1e-12 * self.trained.as_leaf[0]  # less is rounding
        return abs(left) / len(self.rows.y), self.test_error(splits)

    def sentence(self, step: Step[Growth]) -> str:
        return self.story.sentence(step, *self.errors(step))

    def panels(self) -> Panels:
        below = Row(self.view.panel(), board.board_panel())
        return Column(tree_panel(), below, shares=self.view.shares)

    def frames(self) -> Iterator[Frame]:
        view, survey = self.view, self.survey
        legend = view.legend()
        if 1 < len(self.data.classes) <= 4:
            legend = [*legend, Key("counts follow the classes' order", swatch="none")]
        for before, step in self.pairs():
            now, label, splits = step.state, step.label, self.splits(step)
            drawing, whole = self.drawing_at(step), label in ("start", "done")
            fresh = step is before or now.node != before.state.node or before.label == "start"
            if fresh or whole:
                points = view.points(None if whole else survey.members(now.node))
            if step is before or now.size != before.state.size:
                model = view.model(self.family.ends(splits))
            waiting = len(splits) if label == "done" else now.node + (label == "leaf")
            scene = [*model, *points]
            if not whole:
                scene += view.outline(now.node, self.cuts(step))
                scene.append(drawing.limbs(self.rules.path(now.node), theme.FAINT, 7))
            scene += drawing.marks(splits, waiting, [now.node] * (not whole))
            if label == "sweep":
                scene += board.sweeps(survey, now)
            elif label in CHOOSING:
                scene += board.splits_table(survey, now, movable=label == "compare")
            elif label == "done":
                scene.append(board.rule_list(self.rules, self.rules.leaves()))
            else:
                title = "This leaf's rule" if label == "leaf" else "The only rule so far"
                scene.append(board.rule_list(self.rules, [now.node], title))
            where = f"Depth {self.tree.nodes[now.node].depth}" if now.node else "Root"
            heading = {"start": "Start", "done": "Result"}.get(label, f"{where} · {label}")
            yield Frame(heading, self.sentence(step), scene, legend)

    def cuts(self, step: Step[Growth]) -> list[tuple[int, float]]:
        """Each number's best threshold during the sweep, and then the one that is taken."""
        if step.label not in CHOOSING:
            return []
        now = step.state
        shown = (
            board.swept(self.survey, now) if step.label == "sweep" else [self.survey.chosen(now)]
        )
        return [(c.split.feature, c.split.threshold) for c in shown if not c.split.groups]

    def curve(self) -> Curve:
        train, test = zip(*map(self.errors, self.recording.steps), strict=True)
        rates = not self.tree.regression
        series = [Series("training", train, percent=rates)]
        if len(self.rows.test_y):
            series.append(Series("test", test, theme.colour(5), percent=rates))
        return Curve("Error rate" if rates else "Mean squared error", series)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas(self.params["criterion"])

    def explain(self, i: int) -> Iterator[Working]:
        x, survey = self.data.X[i], self.survey
        title, own = row_title(self.rows, self.words, i), self.words.route(self.tree, x)
        for step in self.recording.steps:
            now, splits = step.state, self.splits(step)
            here = self.data.train[i] and now.node in own
            named = title
            if here and step.label == "sweep":
                f = board.swept(survey, now)[0].split.feature
                named += f" · a cut beside it on {self.data.names[f]}"
                lines = survey.lines(survey.nearest(now.node, f, x[f]))
            elif here and step.label == "compare":
                branch = own[own.index(now.node) + 1] - self.tree.nodes[now.node].children[0]
                lines = survey.lines(survey.chosen(now), first=branch)
            else:
                lines = self.routed(x, splits)
            yield Working(named, lines, [*self.trail(step, x), *self.view.ring(i)])

    def explain_case(self, case: Case) -> Iterator[Working]:
        """While features are compared, the winner's arithmetic takes the case's place."""
        for step in self.recording.steps:
            splits = self.splits(step)
            if step.label == "compare":
                best = self.survey.chosen(step.state)
                title = f"splitting by {self.data.names[best.split.feature]}"
                yield Working(title, self.survey.lines(best))
            else:
                trail = self.trail(step, case.x)
                yield Working(case.title, self.routed(case.x, splits), trail)

    def question(self, before: Step[Growth], step: Step[Growth]) -> Question | None:
        if step.label not in ("sweep", "compare") or before.label == "sweep":
            return None
        return self.story.question(step.state, self.rules.condition(step.state.node))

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
        elif count > board.MAX_CANDIDATES:
            notes.append(f"The table lists the best {board.MAX_CANDIDATES} splits.")
        return notes
