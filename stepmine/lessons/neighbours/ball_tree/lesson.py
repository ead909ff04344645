"""The ball tree: nested balls, and the triangle inequality that rules them out."""

from functools import cached_property

import numpy as np

from algos import fit
from algos.ball_tree import (
    PSEUDOCODE,
    Ball,
    ball_gap,
    ball_tree,
    enclosing,
    nearer_first,
    nearer_to_b,
    poles,
)
from algos.kd_tree import Cell, kd_tree
from algos.parts.neighbours.query_distances import euclidean
from algos.parts.neighbours.tree_search import Found, keep_best, reach, search
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.neighbours.ball_tree import arithmetic, picture, words
from stepmine.lessons.neighbours.ball_tree.text import TEXT
from stepmine.lessons.neighbours.measure import outline, to_scale
from stepmine.lessons.neighbours.search import TreeSearch


class BallTree(TreeSearch[Ball]):
    id = "ball-tree"
    text = TEXT
    noun = "ball"
    defaults = {"data": "blobs"}
    functions = (
        ball_tree,
        enclosing,
        poles,
        nearer_to_b,
        search,
        nearer_first,
        ball_gap,
        euclidean,
        keep_best,
        reach,
    )
    pseudocode = PSEUDOCODE

    shape = picture.shape
    structure = picture.structure
    choice_marks = picture.choice_marks
    gap_marks = picture.gap_marks
    regions_listed = words.regions_listed
    split_sentence = words.split_sentence
    descent = words.descent
    verdict = words.verdict
    split_lines = arithmetic.split_lines
    choice_lines = arithmetic.choice_lines
    gap_lines = arithmetic.gap_lines

    def prepare(self) -> None:
        super().prepare()
        if self.plane.d == 2 and to_scale(self.plane):
            (centre,), (radius,) = enclosing(self.data.X, np.array([len(self.data.X)]))
            rim = self.plane.lift(outline(self.plane, centre, radius), centre)
            self.plane.include(np.vstack([rim, self.query]))

    @cached_property
    def rival(self) -> Found[Cell]:
        """The same search in a k-d tree."""
        return fit(kd_tree(self.data.X, self.query, **self.params))

    def outcome(self) -> Outcome:
        outcome = super().outcome()
        outcome.metrics["rows_measured_by_kd_tree"] = self.rival.measured
        outcome.metrics["cells_tested_by_kd_tree"] = len(self.rival.trail) - 1
        return outcome

    def notes(self) -> list[str]:
        return super().notes() + words.remarks(self)
