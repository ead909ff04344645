"""AdaBoost: weights as sizes, the newest weak tree beside the vote so far, and the margins."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, cached_property
from typing import Any

from numpy.random import Generator

from algos import Step, Steps
from algos.adaboost import (
    PSEUDOCODE,
    Ensemble,
    Member,
    Round,
    adaboost,
    leads,
    normaliser,
    real_votes,
    reweight,
    vote_weight,
    weighted_error,
)
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.cost import Cost, Size, tree_seconds
from stepmine.lessons.ensembles.adaboost import arithmetic, picture, words
from stepmine.lessons.ensembles.adaboost.picture import Stage
from stepmine.lessons.ensembles.adaboost.text import TEXT
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.kit.row_table import table_for
from stepmine.lessons.kit.rules import Wording
from stepmine.lessons.kit.supervised import Errors, Supervised
from stepmine.lessons.kit.tree_plane import keep_sides, spell_codes, tree_grid
from stepmine.lessons.lesson import Rows
from viz.scene import Working


class AdaBoost(Supervised[Round, Ensemble, Classes]):
    id = "adaboost"
    text = TEXT
    needs = Needs("classify", categories="keep", case=True)
    defaults = {"data": "moons"}
    file_defaults = {"rounds": "100", "max_depth": "3"}
    functions = (adaboost, weighted_error, vote_weight, real_votes, leads, normaliser, reweight)
    printed = "np.mean(result.predict(lesson.classes.X) == lesson.classes.y)"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "fit": "fit a tree",
        "vote": "add its vote",
        "reweight": "reweight",
        **dict.fromkeys(("perfect", "stuck", "done"), "finish"),
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    sentence = words.sentence
    formulas = words.formulas
    question = words.question
    working = arithmetic.working
    fitted = arithmetic.fitted
    rules_of = arithmetic.rules_of

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"max_depth": range(1, 2)} if settings["criterion"] == "random" else {}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if settings["criterion"] == "random":
            return {"max_depth": "A random stump has one split."}
        return {"seed": "Only random stumps are drawn by chance."}

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        return Cost(settings["rounds"] * tree_seconds(size, settings["max_depth"]))

    def prepare(self) -> None:
        super().prepare()
        spell_codes(self.plane)
        self.words, self.table = Wording(self.data), table_for(self.rows, self.new)
        self.real = self.params["variant"] == "real"
        self.weak = "stump" if self.params["max_depth"] == 1 else "tree"

    def recorded(self) -> None:
        keep_sides(self.classes, (member.tree for member in self.model.members))

    def steps(self, rng: Generator) -> Steps[Round, Ensemble]:
        return adaboost(self.classes.X, self.classes.y, rng, set(self.data.levels), **self.params)

    def member(self, state: Round) -> Member:
        return self.model.members[state.round - 1]

    @cached_property
    def grid(self) -> Grid:
        nodes = (node for member in self.model.members for node in member.tree.nodes)
        return tree_grid(self.plane, nodes)

    @cached_property
    def stages(self) -> dict[int, Stage]:
        return picture.staged(self)

    def stage(self, step: Step[Round]) -> Stage | None:
        return self.stages.get(step.state.round - (step.label == "fit"))

    @cached_property
    def errors(self) -> dict[int, Errors]:
        return {s.number: stage.errors for s in self.recording.steps if (stage := self.stage(s))}

    def explain_case(self, case: Case) -> Iterator[Working]:
        return (Working(case.title, lines) for lines in arithmetic.voted(self, case.x))

    def converged(self) -> bool:
        return self.recording.steps[-1].label != "stuck"

    def metrics(self) -> dict[str, float]:
        last = self.recording.steps[-1].state
        return {"rounds": len(self.model.members), "exponential_loss": last.loss}

    @cached_property
    def tabled(self) -> Callable[[int], Rows]:
        return cache(self.rules_of)

    def notes(self) -> list[str]:
        return super().notes() + words.ending(self)
