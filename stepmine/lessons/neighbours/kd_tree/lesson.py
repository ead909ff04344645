"""The k-d tree: cells cut at medians, and a query's circle that most of them miss."""

from functools import cached_property

import numpy as np

from algos.core.arrays import Floats
from algos.kd_tree import (
    PSEUDOCODE,
    Cell,
    cell_gap,
    closest_point,
    kd_tree,
    lower_first,
    median_cut,
    most_varied,
)
from algos.parts.neighbours.query_distances import euclidean
from algos.parts.neighbours.tree_search import keep_best, reach, search
from algos.parts.numbers.moments import variances
from stepmine.lessons.neighbours.kd_tree import arithmetic, picture, words
from stepmine.lessons.neighbours.kd_tree.text import TEXT
from stepmine.lessons.neighbours.search import TreeSearch


class KdTree(TreeSearch[Cell]):
    id = "kd-tree"
    text = TEXT
    noun = "cell"
    defaults = {"data": "uniform"}
    functions = (
        kd_tree,
        most_varied,
        variances,
        median_cut,
        search,
        lower_first,
        cell_gap,
        closest_point,
        euclidean,
        keep_best,
        reach,
    )
    pseudocode = PSEUDOCODE

    shape = picture.shape
    structure = picture.structure
    gap_marks = picture.gap_marks
    regions_listed = words.regions_listed
    split_sentence = words.split_sentence
    descent = words.descent
    question = words.question
    split_lines = arithmetic.split_lines
    gap_lines = arithmetic.gap_lines

    @property
    def flat(self) -> bool:
        """Whether the picture shows every feature, so that cells can be drawn."""
        return self.plane.d <= 2 and self.plane.features is not None

    @cached_property
    def walls(self) -> tuple[Floats, Floats]:
        """Each cut's two ends (cuts, 4), and the level that it makes."""
        ends, levels = [], []
        for at, node in enumerate(self.nodes):
            if node.children:
                cell, box = self.nodes[node.children[0]].region, picture.box(self, at)
                box[:, (self.plane.features or []).index(cell.feature)] = cell.cut
                ends.append(box.ravel())
                levels.append(node.depth + 1)
        return np.reshape(ends, (-1, 4)), np.array(levels, float)

    @cached_property
    def spread(self) -> float:
        return float(np.ptp(self.data.X, axis=0).min())

    def notes(self) -> list[str]:
        hidden = "Cells cannot be drawn in this view; the tree shows which are pruned."
        return super().notes() + [hidden] * (not self.flat)
