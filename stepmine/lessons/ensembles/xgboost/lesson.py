"""XGBoost: the sum, the newest tree's regions, and that tree with its gains and leaf weights."""

from collections.abc import Mapping
from functools import cached_property

from algos import Step
from algos.gradient_boosting import Member, Round
from algos.parts.trees.losses import best_constant, logistic_derivatives, squared_derivatives
from algos.tree import Tree
from algos.xgboost import PSEUDOCODE, gain, leaf_weight, pruned, similarity, xgboost
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.lessons.ensembles.boosters import Boosters
from stepmine.lessons.ensembles.xgboost import arithmetic, picture, words
from stepmine.lessons.ensembles.xgboost.picture import (
    LEVELS,
    Axis,
)
from stepmine.lessons.ensembles.xgboost.text import TEXT
from viz.marks import Mark
from viz.scene import Key


class XGBoost(Boosters):
    id = "xgboost"
    text = TEXT
    file_defaults = {"rounds": "100", "learning_rate": "0.1", "max_depth": "4"}
    functions = (
        xgboost,
        best_constant,
        squared_derivatives,
        logistic_derivatives,
        gain,
        similarity,
        pruned,
        leaf_weight,
    )
    pseudocode = PSEUDOCODE
    keys = (Key("in the tree, yes goes left", swatch="none"),)
    names = {"residuals": "gradients", "fit": "grow"}
    unused = "not drawn this round"
    actions = {
        "start": "start",
        "residuals": "find g and h",
        "fit": "grow a tree",
        "prune": "prune",
        "add": "add it",
        "done": "finish",
    }

    panels = picture.panels
    board = picture.board
    sentence = words.sentence
    formulas = words.formulas
    question = words.question
    slope_lines = arithmetic.slope_lines
    leaf_lines = arithmetic.leaf_lines

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        one = len(data.names) == 1
        idle = {"feature_share": "There is only one feature."} if one else {}
        if settings["subsample"] == 1 and (one or settings["feature_share"] == 1):
            idle["seed"] = "Every tree gets all rows and features, so nothing is drawn."
        return idle

    @property
    def levels(self) -> int:
        return min(int(self.params["max_depth"]), LEVELS)

    def tree(self, step: Step[Round], member: Member) -> Tree:
        return member.grown if step.label == "fit" else member.tree

    def newest(self, step: Step[Round]) -> Mark | None:
        if step.label != "fit" or not self.params["gamma"]:
            return super().newest(step)
        model = self.model
        grown = [
            member._replace(tree=member.grown) for member in model.rounds[step.state.round - 1]
        ]
        return self.drawn(model.step(grown, self.everywhere[len(self.data.X) :]), newest=True)

    @cached_property
    def axes(self) -> list[Axis]:
        return picture.plot_axes(self)

    @cached_property
    def guides(self) -> list[Mark]:
        return picture.empty_plots(self)

    def notes(self) -> list[str]:
        deep = [f"The diagram shows a tree's first {LEVELS} levels of splits."]
        return super().notes() + (deep if self.params["max_depth"] > LEVELS else [])
