"""Fuzzy c-means: membership as depth of colour, over its cross-section between two centres."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from algos import Steps
from algos import fuzzy_cmeans as algorithm
from algos.core.arrays import Floats
from algos.fuzzy_cmeans import PSEUDOCODE, Partition, alternate, fuzzy_cmeans, memberships
from algos.parts.clusters.new_rows import NearestCentre
from algos.parts.numbers.distances import nearest
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.lessons.kit.centred import Draggable
from stepmine.lessons.kit.clusters import unsampled, with_moves
from stepmine.lessons.kit.plane import MAX_DRAWN
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.mixtures.fuzzy_cmeans import arithmetic, picture, words
from stepmine.lessons.mixtures.fuzzy_cmeans.text import SHARING, TEXT
from stepmine.lessons.mixtures.shares import shared_out
from viz import marks, theme


class FuzzyCMeans(Draggable[Partition, Partition]):
    id = "fuzzy-cmeans"
    text = TEXT
    # At m = 2 the centres run together on many files of ten or more features.
    file_defaults = {"fuzzifier": "1.5", "max_rounds": "300"}
    functions = (fuzzy_cmeans, alternate, memberships, algorithm.move, algorithm.objective)
    printed = "result.objective, result.centres, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = dict.fromkeys(SHARING, "share points") | {"start": "start", "move": "move centres"}
    centres_title = "Centres"
    hint = "Drag a centre · click a point to follow it"

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    explain = arithmetic.explain
    joining = arithmetic.joining

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        found = {"seed": "The start is typed by hand."} if settings["centres"] else {}
        return found | (unsampled(settings, data, MAX_DRAWN) if len(data.names) > 1 else {})

    def prepare(self) -> None:
        super().prepare()
        self.m: float = self.params["fuzzifier"]
        typed = np.array(self.params["centres"] or [[]])
        if typed.shape[1] == self.plane.d:
            self.plane.include(typed)

    def edited(self, state: Partition, moves: Mapping[str, Floats]) -> Steps[Partition, Partition]:
        state = state._replace(centres=with_moves(state.centres, moves))
        return alternate(
            self.data.X, state, self.m, self.params["tolerance"], self.params["max_rounds"]
        )

    def centres(self, state: Partition) -> Floats:
        return state.centres

    def depth(self, largest: Floats) -> Floats:
        """0 where the largest membership is 1/k, and 1 where it is 1."""
        return (largest * self.k - 1) / (self.k - 1) if self.k > 1 else largest

    @cached_property
    def grid(self) -> Grid:
        x, y = self.plane.surroundings(2)
        rows = 121 if self.plane.d > 1 else 2
        return Grid(self.plane, np.linspace(*x, 121), np.linspace(*y, rows))

    @cached_property
    def tints(self) -> marks.Array:
        return theme.tints(self.k, tuple(np.linspace(0, 0.36, min(24, 256 // self.k))))

    def outcome(self) -> Outcome:
        result = self.recording.result
        u = result.memberships
        assert u is not None
        metrics = {
            "objective": result.objective,
            "partition_coefficient": float(np.vdot(u, u)) / u.shape[1],
        }
        model = NearestCentre(result.centres)  # which has the largest membership
        return shared_out(self.data, nearest(-u)[0], u, result.converged, metrics, model)
