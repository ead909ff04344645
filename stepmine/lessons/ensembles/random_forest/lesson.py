"""The random forest: the features on offer at each split, and the importances they earn."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from algos.bagging import (
    FOREST_PSEUDOCODE,
    bag,
    bootstrap,
    combine,
    out_of_bag_error,
    random_forest,
    usual_offer,
)
from algos.core.arrays import Floats, Ints
from algos.parts.trees.forest_scores import importances
from algos.parts.trees.growing import majority, random_features
from algos.parts.trees.impurity import gini, variance, weighted_impurity
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.lessons.ensembles.bagging.lesson import Bagging
from stepmine.lessons.ensembles.random_forest import picture, words
from stepmine.lessons.ensembles.random_forest.picture import LISTED
from stepmine.lessons.ensembles.random_forest.text import TEXT
from stepmine.lessons.lesson import Rows
from viz.text import percent


class RandomForest(Bagging):
    id = "random-forest"
    text = TEXT
    file_defaults = {"rounds": "100"}
    functions = (
        random_forest,
        bag,
        usual_offer,
        bootstrap,
        random_features,
        gini,
        variance,
        weighted_impurity,
        out_of_bag_error,
        combine,
        majority,
    )
    pseudocode = FOREST_PSEUDOCODE

    panels = picture.panels
    board = picture.board
    grew = words.grew
    sentence = words.sentence
    formulas = words.formulas
    question = words.question

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        one = {"max_features": "There is only one feature."} if len(data.names) == 1 else {}
        return {**super().idle(settings, data), **one}

    @property
    def m(self) -> int:
        d = self.plane.d
        return min(d, int(self.params["max_features"]) or usual_offer(d, self.regress))

    @cached_property
    def importance(self) -> Floats:
        """(rounds, d): each feature's share after each round."""
        totals = np.cumsum([importances(tree, self.plane.d) for tree in self.trees()], axis=0)
        return np.asarray(totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-300))

    @cached_property
    def listed(self) -> Ints:
        """In the table's order, so that the list gives nothing away."""
        return np.sort(np.argsort(-self.importance[-1], kind="stable")[:LISTED])

    def overview(self, rounds: int) -> list[Rows]:
        tables = super().overview(rounds)
        if rounds:
            shares = zip(self.data.names, self.importance[rounds - 1].tolist(), strict=True)
            tables.append([["Feature", "importance"], *([f, percent(s)] for f, s in shares)])
        return tables

    def notes(self) -> list[str]:
        d = self.plane.d
        cut = f"The list shows the {LISTED} most important of the {d} features."
        return super().notes() + [cut] * (d > LISTED)
