"""Condensing and editing: the rows kept, large, and the regions that they alone give."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from algos.condensing import PSEUDOCODE, Kept, condensing, hart, misclassified, outvoted, wilson
from algos.core.arrays import Ints
from algos.knn import NeighbourVote, vote
from algos.parts.evaluation.metrics import accuracy
from algos.parts.neighbours.nearest_kept import Store, others
from algos.parts.neighbours.nearest_rows import k_nearest
from stepmine.data.dataset import Dataset
from stepmine.data.notes import warning
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.kit.row_table import table_for
from stepmine.lessons.kit.supervised import Errors, Supervised
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.neighbours.condensing import arithmetic, picture, words
from stepmine.lessons.neighbours.condensing.text import TEXT
from stepmine.lessons.neighbours.measure import row_title, stretch_note
from stepmine.lessons.neighbours.survey import grid_for, reduced
from viz.marks import Mark
from viz.scene import Working


class Condensing(Supervised[Kept, NeighbourVote, Classes]):
    id = "condensing"
    text = TEXT
    needs = Needs("classify", distances=True, case=True)
    defaults = {"data": "moons"}
    functions = (condensing, wilson, outvoted, vote, hart, misclassified)
    printed = "len(result.X), 'rows kept'"
    pseudocode = PSEUDOCODE
    max_rows = 5000
    actions = {
        "start": "start",
        "mark": "mark outvoted rows",
        "remove": "remove them",
        "seed": "seed the store",
        "add": "store a row",
        "pass": "end the pass",
        "done": "finish",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    working = arithmetic.working

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {} if settings["method"] == "hart" else {"k": range(1, int(data.train.sum()))}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return {
            "hart": {"k": "Only Wilson's editing takes a vote."},
            "wilson": {"seed": "Wilson's editing makes no random choices."},
        }.get(settings["method"], {})

    def prepare(self) -> None:
        super().prepare()
        self.n, self.table = len(self.rows.y), table_for(self.rows, self.new)
        self.plane.include(self.new.x[None])

    @cached_property
    def grid(self) -> Grid:
        return grid_for(self.plane, self.n, "euclidean", room=1.45)

    @cached_property
    def stages(self) -> dict[int, tuple[Errors, Mark]]:
        """By step number, the errors and regions of the nearest-neighbour rule on the kept rows.

        Hart's store only grows, so its nearest rows are updated, not sought.
        """
        c, grid = self.classes, self.grid
        pairs = [(c.X, self.data.X), reduced(self.plane, c.X, grid.points, "euclidean")]
        stores, stored = [Store(*pair) for pair in pairs], 0
        stages: dict[int, tuple[Errors, Mark]] = {}
        for before, step in self.pairs():
            now = step.state
            if step is not before and np.array_equal(now.rows, before.state.rows):
                stages[step.number] = stages[before.number]
                continue
            if now.round:
                for i in now.rows[stored:].tolist():
                    for store in stores:
                        store.add(i)
                nearest, stored = [store.nearest for store in stores], len(now.rows)
            else:
                nearest = [now.rows[k_nearest(X[now.rows], Q, 1)[0][:, 0]] for X, Q in pairs]
            rows, cells = (c.y[found] for found in nearest)
            test = 1 - accuracy(c.test_y, rows[c.test]) if len(c.test) else None
            errors = Errors(1 - accuracy(c.y, rows[c.train]), test)
            stages[step.number] = errors, grid.field(cells, self.K)
        return stages

    @cached_property
    def errors(self) -> dict[int, Errors]:
        return {number: errors for number, (errors, _) in self.stages.items()}

    @cached_property
    def voters(self) -> Ints:
        """Each training row's neighbours in editing, as rows of the data."""
        return self.classes.train[others(self.classes.X, self.params["k"])[0]]

    def pointers(self, i: int) -> Iterator[list[Mark]]:
        return picture.rays(self, self.data.X[i], i)

    def explain(self, i: int) -> Iterator[Working]:
        title = row_title(self, i, not self.table)
        return (replace(working, title=title) for working in super().explain(i))

    def explain_case(self, case: Case) -> Iterator[Working]:
        steps = zip(self.working(case.x, None), picture.rays(self, case.x, None), strict=True)
        return (Working(case.title, lines, rays) for lines, rays in steps)

    def metrics(self) -> dict[str, float]:
        whole = self.errors[1].test
        tested = {} if whole is None else {"all_rows_test_accuracy": 1 - whole}
        return {"rows_kept": len(self.recording.steps[-1].state.rows), **tested}

    def outcome(self) -> Outcome:
        outcome, kept = super().outcome(), self.rows.train[self.recording.steps[-1].state.rows]
        outcome.columns["kept"] = np.isin(np.arange(len(self.data.X)), kept)
        return outcome

    def notes(self) -> list[str]:
        stretched = [] if self.table else stretch_note(self.plane)
        return [*super().notes(), *stretched, *map(warning, words.troubles(self))]
