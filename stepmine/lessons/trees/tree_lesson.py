"""What both tree lessons do alike: read the data, draw the tree and follow a case down it."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from algos.core.arrays import Floats, Mask
from algos.parts.trees.groupings import MAX_EXHAUSTIVE, MULTIWAY
from algos.parts.trees.subtrees import Errors as NodeErrors
from algos.parts.trees.subtrees import Family
from algos.parts.trees.tree_depth import DEEPEST
from algos.tree import Tree
from stepmine.data.dataset import Dataset, prepare
from stepmine.data.notes import finding
from stepmine.data.roles import Needs, choose_target
from stepmine.data.sources import Settings, is_hand_sized
from stepmine.data.table import counted, plain, quoted
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.row_table import target_of
from stepmine.lessons.kit.rules import Rules, Wording, in_full
from stepmine.lessons.kit.supervised import Supervised
from stepmine.lessons.kit.tables import OnDemand
from stepmine.lessons.kit.tree_plane import face, keep_sides, spell_codes
from stepmine.lessons.lesson import Outcome, Rows
from stepmine.lessons.trees.diagram import Drawing
from stepmine.lessons.trees.row_views import View, view_of
from viz.marks import Mark
from viz.scene import Line, Working

S = TypeVar("S")
R = TypeVar("R")

MAX_CODES = 5


class TreeLesson(Supervised[S, R, Classes | Responses]):
    needs = Needs("classify", categories="keep", case=True)
    defaults = {"data": "moons"}
    turns_view = True
    hint = "Click a row to follow it · hover over a node"

    def __init__(self, data: Dataset, settings: Settings) -> None:
        if settings["criterion"] == "gain" and (codes := code_columns(data, settings)):
            kinds = data.table.kinds | dict.fromkeys(codes, "category")
            note = (
                f"ID3 takes the codes in {quoted(codes)} as categories; for thresholds, set "
                "their kind to number."
            )
            table = replace(data.table, kinds=kinds, notes=(*data.table.notes, note))
            named = {**settings, "target": data.target}
            needs, guesses = self.needs_for(settings), list[str]()
            asked = [table.find(name) for name in settings["features"]]
            choose_target(data.table, needs, settings["target"], asked, guesses)
            data = prepare(table, needs, named)
            data = replace(data, notes=guesses + data.notes)
        super().__init__(data, settings)

    def prepare(self) -> None:
        super().prepare()
        spell_codes(self.plane)
        self.words = Wording(self.data)

    def recorded(self) -> None:
        if self.turns_view and not self.settings["axes"]:
            face(self.rows, self.tree, self.sampler)
        keep_sides(self.rows, [self.tree])
        self.plane = self.rows.plane

    @property
    @abstractmethod
    def tree(self) -> Tree:
        """The largest tree of the run; every step shows a subtree of it."""

    @property
    def final(self) -> Mask:
        """The nodes that split at the last step."""
        return self.tree.branches > 0

    @property
    def growing(self) -> Mask:
        """Which training rows grew it."""
        return np.ones(len(self.rows.y), bool)

    @cached_property
    def family(self) -> Family:
        return Family.of(self.tree)

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.tree, self.words)

    @cached_property
    def drawing(self) -> Drawing:
        return Drawing(self.rules)

    @cached_property
    def view(self) -> View:
        return view_of(self.rows, self.rules, self.new)

    @cached_property
    def tested(self) -> NodeErrors:
        return NodeErrors.of(self.tree, self.rows.test_X, self.rows.test_y)

    def routed(self, x: Floats, splits: Mask, most: int = 6) -> list[Line]:
        """The tests that x (d,) meets in a subtree, and its prediction."""
        node = self.tree.nodes[self.words.route(self.tree, x, splits)[-1]]
        lines = self.words.passed(self.tree, x, splits, most - 1)
        size, named = round(sum(node.mass)), self.words.named(node)
        if self.tree.regression:
            return [*lines, Line("", f"→ {named}, the mean of {size:,} here", strong=True)]
        most = round(max(node.mass))
        alike = f"all {size:,}" if most == size else f"{most:,} of the {size:,}"
        said = f"→ {named}, like {'the one row' if size == 1 else alike} here"
        return [*lines, Line("", said, group=int(np.argmax(node.mass)), strong=True)]

    @abstractmethod
    def trails(self, x: Floats) -> Iterator[list[Mark]]:
        """For each recorded step, the way of x (d,) down the diagram."""

    def explain(self, i: int) -> Iterator[Working]:
        """Its title gives categories by name."""
        x, data = self.data.X[i], self.data
        values = [self.words.value(f, x[f]) for f in range(len(x))[:4]] + ["…"] * (len(x) > 4)
        where = f"{self.plane.row(i)} at ({', '.join(values)})"
        title = f"{where}, {data.target} {target_of(self.rows, i)}{self.role(i)}"
        return self.followed(title, x, i)

    def role(self, i: int) -> str:
        return " (test)" * (not self.data.train[i])

    def explain_case(self, case: Case) -> Iterator[Working]:
        return self.followed(case.title, case.x, None)

    def followed(self, title: str, x: Floats, i: int | None) -> Iterator[Working]:
        ring = [] if i is None else self.view.ring(i)
        for lines, trail in zip(self.working(x, i), self.trails(x), strict=True):
            yield Working(title, lines, trail + ring)

    def rules_of(self, model: Tree) -> str:
        return Rules(model, self.words).text()

    def listed(self, splits: Mask) -> Sequence[Rows]:
        """A subtree's rules, and the nodes above them."""
        nodes, words = self.tree.nodes, self.words
        head = [str(self.data.target), "rows"] + ["wrong"] * (not self.tree.regression)

        def cells(index: int) -> list[str]:
            mass = nodes[index].mass
            counts = (sum(mass), sum(mass) - max(mass))[: len(head) - 1]
            return [words.says_in_full(nodes[index]), *(f"{count:.0f}" for count in counts)]

        def table(which: int) -> Rows:
            if which == 0:
                return self.rules.table(["Rules: if…", *head], cells, splits)
            return [["Splits: where…", "by", *head]] + [
                [self.rules.condition(i) or "always", words.names[nodes[i].feature], *cells(i)]
                for i in np.flatnonzero(splits).tolist()
            ]

        return OnDemand(1 + bool(splits[0]), table)

    def scored(self, model: Tree, metrics: dict[str, float]) -> Outcome:
        leaves = sum(not node.children for node in model.nodes)
        shape = {"leaves": leaves, "depth": model.nodes[-1].depth}
        outcome = self.rows.outcome(model, True, shape | metrics)
        rules = {"rule": Rules(model, self.words).column(self.data.X)}
        return replace(outcome, columns=outcome.columns | rules)

    def held_back(self, limit: int) -> int:
        """How many leaves at the depth limit have rows that differ and are enough to split."""
        ends = self.tree.leaves(self.rows.X[self.growing])
        pairs = np.unique(np.column_stack([ends, self.rows.y[self.growing]]), axis=0)
        mixed = np.bincount(pairs[:, 0].astype(np.intp), minlength=len(self.tree.depths)) > 1
        enough = max(self.params.get("min_split", 2), 2 * self.params["min_leaf"])
        return int((mixed & (self.tree.depths == limit) & (self.tree.mass.sum(1) >= enough)).sum())

    def limit_and_slice(self) -> list[str]:
        limit, sliced = self.params["max_depth"], self.view.findings(self.family.ends(self.final))
        if not 0 < limit < DEEPEST or not (count := self.held_back(limit)):
            return sliced
        leaves = counted(count, "leaf", "leaves")
        stopped = f"Depth {limit} stopped the growth at {leaves} whose rows still differ."
        return [*sliced, in_full(stopped)]

    def notes(self) -> list[str]:
        notes = self.view.notes() + self.drawing.notes()
        many = [
            self.data.names[f] for f, of in self.data.levels.items() if len(of) > MAX_EXHAUSTIVE
        ]
        inexact = len(self.data.classes) > 2 or self.params["min_leaf"] > 1
        if many and inexact and self.params["criterion"] not in MULTIWAY:
            notes.append(
                f"Of more than {MAX_EXHAUSTIVE} categories ({quoted(many)}) only the likeliest "
                "groupings are tried, so the best may be missed."
            )
        return [*notes, *map(finding, self.limit_and_slice())]


def code_columns(data: Dataset, settings: Settings) -> list[str]:
    """A hand-sized table's features that hold a few one-digit codes, unless told otherwise."""
    if not is_hand_sized(settings["data"]):
        return []
    told = {plain(name) for name, _ in (*settings["data.kinds"], *settings["bins"])}
    numbers = (n for n in data.columns if data.table.kinds[n] == "number" and plain(n) not in told)
    found = {name: set(data.table.frame[name].dropna()) for name in numbers}
    return [
        n for n, own in found.items() if 1 < len(own) <= MAX_CODES and own <= set(range(-1, 10))
    ]
