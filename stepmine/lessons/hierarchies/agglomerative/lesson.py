"""Agglomerative clustering: the points, the tree and the distance table, merging together."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import BadInput, Steps
from algos.agglomerative import (
    PSEUDOCODE,
    Cut,
    agglomerative,
    average,
    complete,
    cut,
    lance_williams,
    single,
    ward,
)
from algos.core.arrays import Floats
from algos.core.params import Choice, Param
from algos.parts.numbers.distances import Dissimilarities, Pairwise
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.matrices import SQUARE
from stepmine.data.roles import Needs
from stepmine.data.scaling import HAND_SIZED
from stepmine.data.sources import Settings
from stepmine.lessons.hierarchies.agglomerative import arithmetic, picture, words
from stepmine.lessons.hierarchies.agglomerative.arithmetic import Gap, Ruler, State
from stepmine.lessons.hierarchies.agglomerative.picture import HANDLE
from stepmine.lessons.hierarchies.agglomerative.text import TEXT
from stepmine.lessons.hierarchies.tree_view import TreeView
from stepmine.lessons.kit.clusters import clustered
from stepmine.lessons.kit.given_distances import is_matrix, mimicked
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz.text import num

MAX_ROWS = 10_000


class Agglomerative(Lesson[State, Cut]):
    id = "agglomerative"
    text = TEXT
    needs = Needs("cluster", distances=True, layouts=("rows", "counts", *SQUARE))
    defaults = {"rows": "100"}
    file_defaults = {"linkage": "auto"}
    length = "k"
    functions = (agglomerative, lance_williams, single, complete, average, ward, cut)
    printed = "result.merges, result.labels, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {"start": "start", "merge": "merge the closest", "cut": "cut the tree"}
    hint = "Click a point to follow it · drag the cut at the end"

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    formulas = words.formulas
    question = words.question
    fitted = words.fitted
    notes = words.notes
    explain = arithmetic.explain

    @classmethod
    def parameters(cls) -> dict[str, Param]:
        params = super().parameters()
        linkage = params["linkage"]
        assert isinstance(linkage, Choice)
        help = f"{linkage.help} Automatic is Ward, but average for a matrix or a few rows."
        options = {**linkage.options, "auto": "Automatic"}
        return params | {"linkage": replace(linkage, help=help, options=options)}

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": range(1, min(len(data.rows), MAX_ROWS) + 1)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return {"data.seed": "A matrix is never sampled."} if is_matrix(data) else {}

    def prepare(self) -> None:
        data, axes, matrix = self.data, self.settings["axes"], None
        if is_matrix(data):
            (data, matrix), axes = mimicked(data), ()
        else:
            data = at_most(data, MAX_ROWS, self.sampler, by_class=False)
        self.D: Dissimilarities = Pairwise(data.X) if matrix is None else matrix
        self.data, self.n = data, len(data.X)
        if self.params["linkage"] == "auto":
            many_rows = matrix is None and self.n > HAND_SIZED
            self.params["linkage"] = "ward" if many_rows else "average"
        self.linkage: str = self.params["linkage"]
        self.plane = Plane(data, axes, self.sampler)
        self.ruler = Ruler(self.plane, self.linkage, matrix)
        self.gaps: dict[int, Gap] = {}

    def steps(self, rng: Generator) -> Steps[State, Cut]:
        return agglomerative(self.D, **self.params)

    def dragged(self, state: State, name: str, xy: Floats) -> Floats:
        return np.array([float(f"{max(xy[1], 0):.4g}")])

    def implied(self, state: State, value: Floats) -> Mapping[str, str]:
        return {"k": str(1 + int((self.recording.result.merges[:, 2] > value[0]).sum()))}

    def edited(self, state: State, moves: Mapping[str, Floats]) -> Steps[State, Cut]:
        height = moves.get(HANDLE, np.empty(0))
        if not isinstance(state, Cut) or len(moves) > 1 or len(height) != 1 or height[0] < 0:
            raise BadInput(
                f"edits can only move {HANDLE}, at the last step, to a height from 0 up."
            )
        return cut(state.merges, state.clusters, float(height[0]))

    @cached_property
    def view(self) -> TreeView:
        tree = self.recording.result.tree
        return TreeView(self.plane, tree, float(tree.heights[0, 0]))

    def gap(self, link: int) -> Gap:
        if link not in self.gaps:
            self.gaps[link] = self.ruler.gap(*self.view.tree.branches(link))
        return self.gaps[link]

    def tied(self) -> bool:
        """Whether no height leaves exactly k clusters."""
        result = self.recording.result
        return result.clusters != 1 + int((result.merges[:, 2] > result.height).sum())

    def outcome(self) -> Outcome:
        result = self.recording.result
        metrics = {
            "clusters": result.clusters,
            "cut_height": result.height,
            "last_merge_height": float(result.merges[-1, 2]),
        }
        return clustered(self.data, result.labels, result.clusters, True, metrics)

    @cached_property
    def merge_table(self) -> Rows:
        def called(node: float) -> str:
            return self.plane.row(int(node)) if node < self.n else f"merge {node - self.n + 1:,.0f}"

        return [["Merge", "joins", "and", "height", "rows"]] + [
            [f"{t:,}", called(a), called(b), num(height, 5), f"{size:,.0f}"]
            for t, (a, b, height, size) in enumerate(self.recording.result.merges.tolist(), 1)
        ]
