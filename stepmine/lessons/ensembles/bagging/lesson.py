"""Bagging: each bootstrap sample as stacks of draws, its tree, and the vote so far."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from algos.bagging import (
    PSEUDOCODE,
    Bag,
    Forest,
    Member,
    bag,
    bagging,
    bootstrap,
    combine,
    mistakes,
    out_of_bag_error,
    usual_offer,
)
from algos.core.arrays import Floats
from algos.core.params import Param, Switch
from algos.parts.trees.forest_scores import correlations
from algos.parts.trees.growing import majority
from algos.parts.trees.impurity import gini, variance, weighted_impurity
from algos.tree import Tree
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.notes import Offer
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.cost import Cost, Size, tree_seconds
from stepmine.lessons.ensembles.bagging import arithmetic, picture, words
from stepmine.lessons.ensembles.bagging.text import TEXT
from stepmine.lessons.ensembles.tree_ensemble import MAX_ROWS, TreeEnsemble
from viz.marks import Mark

QUICK = 5000  # rows
MORE_ROWS = Switch(
    "More rows",
    f"Use up to {MAX_ROWS:,} rows instead of {QUICK:,}, which takes longer.",
    default=False,
    advanced=True,
)


class Bagging(TreeEnsemble[Bag, Forest]):
    id = "bagging"
    text = TEXT
    file_defaults = {"rounds": "50"}
    functions: tuple[Callable[..., Any], ...] = (
        bagging,
        bag,
        bootstrap,
        gini,
        variance,
        weighted_impurity,
        out_of_bag_error,
        combine,
        majority,
    )
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "sample": "draw a sample",
        "fit": "grow a tree",
        "vote": "add its vote",
        "done": "finish",
    }

    panels = picture.panels
    board = picture.board
    certainty = picture.certainty
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    grew = words.grew
    sentence = words.sentence
    formulas = words.formulas
    question = words.question
    lines = arithmetic.lines
    overview = arithmetic.overview
    rules_of = arithmetic.rules_of

    @cached_property
    def slots(self) -> Mark:
        return picture.bottom_line(self)

    @classmethod
    def parameters_for(cls, link: Mapping[str, Any]) -> dict[str, Param]:
        return cls.parameters() | {"more_rows": MORE_ROWS}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return {"more_rows": "Every row is used."} if len(data.rows) <= QUICK else {}

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        n, d, K = size.within(MAX_ROWS if settings["more_rows"] else QUICK)
        if "max_features" in settings:
            # It sweeps only the offered features, but looks at all to see which vary.
            d = min(settings["max_features"] or usual_offer(d, K == 1), d) + d // (4 * max(K, 2))
        drawn = Size(n * 2 // 3, d, K)
        return Cost(settings["rounds"] * tree_seconds(drawn, settings["max_depth"]))

    def prepare(self) -> None:
        if not self.settings["more_rows"] and (n := len(self.data.rows)) > QUICK:
            data, more = at_most(self.data, QUICK, self.sampler), {"more_rows": "true"}
            lift = Offer(data.notes[-1], f"Use {min(n, MAX_ROWS):,} rows", more)
            self.data = replace(data, notes=[*data.notes[:-1], lift])
        super().prepare()

    def member(self, t: int) -> Member:
        return self.model.members[t - 1]

    def trees(self) -> Iterator[Tree]:
        return (member.tree for member in self.model.members)

    def before_any(self, n: int) -> None:
        return None

    @cached_property
    def alone(self) -> tuple[Floats, list[float | None]]:
        """Each tree's own error, and their correlation so far; on test rows if there are any."""
        rows, forest = self.rows, self.model
        X, y = (rows.test_X, rows.test_y) if len(rows.test) else (rows.X, rows.y)
        says = [forest.decided(member.vote(X)) for member in forest.members]
        errors = (y - said if self.regress else mistakes(y, said) for said in says)
        return np.array([mistakes(y, said).mean() for said in says]), list(correlations(errors))

    @cached_property
    def times_missed(self) -> Floats:
        """(rounds, n): how many samples so far have missed each training row."""
        missed = [member.counts == 0 for member in self.model.members]
        return np.asarray(np.cumsum(missed, axis=0, dtype=np.int16))

    def metrics(self) -> dict[str, float]:
        last, (errors, alike) = self.recording.steps[-1].state, self.alone
        metrics = {
            "rounds": last.round,
            "out_of_bag_error": last.out_of_bag,
            "single_tree_error": float(errors.mean()),
            "tree_correlation": alike[-1],
        }
        return {name: value for name, value in metrics.items() if value is not None}

    def notes(self) -> list[str]:
        last, n = self.recording.steps[-1].state, len(self.rows.y)
        unjudged = f"The out-of-bag error leaves out {counted(n - last.judged, 'row')} that every"
        return (
            super().notes()
            + [f"{unjudged} sample drew."] * (last.judged < n)
            + words.depth_finding(self)
        )
