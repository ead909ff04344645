"""k-nearest neighbours: a new case, its neighbours and their vote, then the regions over k."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from numpy.random import Generator

from algos import Step, Steps
from algos.knn import (
    PSEUDOCODE,
    Model,
    NeighbourMean,
    NeighbourVote,
    Poll,
    average,
    knn,
    order_decides,
    vote,
    weigh,
)
from algos.parts.neighbours.query_distances import (
    cosine,
    euclidean,
    hamming,
    manhattan,
    nearest_first,
)
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.kit.axes import measured
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.supervised import Errors, Supervised
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.neighbours.knn import arithmetic, picture, words
from stepmine.lessons.neighbours.knn.text import TEXT, formulas_for
from stepmine.lessons.neighbours.measure import row_title
from stepmine.lessons.neighbours.survey import Survey, grid_for
from stepmine.lessons.wording import Formulas
from viz.scene import Panels, Working


class Knn(Supervised[Poll, Model, Classes | Responses]):
    id = "knn"
    text = TEXT
    needs = Needs("classify", distances=True, case=True, words="weights")
    task_key = "task"
    defaults = {"data": "moons"}
    functions = (
        knn,
        euclidean,
        manhattan,
        cosine,
        hamming,
        nearest_first,
        NeighbourVote.decide,
        NeighbourMean.decide,
        weigh,
        vote,
        average,
    )
    printed = "result.predict(lesson.case.x[None])"
    pseudocode = PSEUDOCODE
    hint = "Drag or type the new case · click a point to follow it"
    actions = {
        "store": "store",
        "measure": "measure",
        "nearest": "take the nearest",
        "vote": "vote",
        "average": "average",
        "vary": "try another k",
        "done": "finish",
    }

    scenes = picture.scenes
    curve = picture.curve
    pointers = picture.pointers
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    working = arithmetic.working

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        """Hamming distance compares categories themselves, and does not care about scale."""
        needs = replace(cls.needs, task=settings["task"])
        hamming = settings["distance"] == "hamming"
        return replace(needs, categories="keep", distances=False) if hamming else needs

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": range(1, int(data.train.sum()) + 1)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        X, k, metric = data.X[data.train], settings["k"], settings["distance"]
        if data.y is not None and order_decides(X, data.y[data.train], k, metric):
            return {} if settings["shuffle"] else {"seed": "The rows are not shuffled."}
        return dict.fromkeys(("shuffle", "seed"), "The order of these rows does not decide votes.")

    def prepare(self) -> None:
        super().prepare()
        self.query, self.metric = self.new.x, self.params["distance"]
        if isinstance(self.rows, Responses):
            self.rows.include(self.query, float(self.rows.y.mean()))
        else:
            self.plane.include(self.query[None])

    @property
    def shared(self) -> Classes | Responses:
        """The name by which released scripts read `rows`."""
        return self.rows

    def steps(self, rng: Generator) -> Steps[Poll, Model]:
        return knn(self.rows.X, self.rows.y, rng, self.query, **self.params)

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.data, self.model, self.sampler)

    @cached_property
    def view(self) -> picture.Scatter | picture.DistanceTable:
        return picture.Scatter(self) if measured(self.data) else picture.DistanceTable(self)

    @property
    def plotted(self) -> bool:
        return isinstance(self.view, picture.Scatter)

    @cached_property
    def grid(self) -> Grid:
        return grid_for(self.plane, len(self.rows.y), self.metric)

    @property
    def shuffled(self) -> bool:
        return self.model.order is not None

    def ballot(self, now: Poll) -> arithmetic.Ballot:
        return arithmetic.Ballot(self.rows, self.model, now.rows, now.distances[now.rows])

    def panels(self) -> Panels:
        return self.view.panels()

    def scores(self, step: Step[Poll]) -> dict[str, float]:
        return self.survey.scores(step.state.k if step.label == "vary" else None)

    @cached_property
    def errors(self) -> dict[int, Errors]:
        found = {}
        for step in self.recording.steps:
            if step.label in arithmetic.SCORED:
                scores = self.scores(step)
                if self.regress:
                    errors = Errors(scores["train_mse"], scores.get("test_mse"), shares=False)
                else:
                    test = scores.get("test_accuracy")
                    errors = Errors(
                        1 - scores["train_accuracy"], None if test is None else 1 - test
                    )
                found[step.number] = errors
        return found

    def formulas(self) -> Formulas:
        return formulas_for(self.metric, self.params["weights"], self.regress, self.shuffled)

    def explain_case(self, case: Case) -> Iterator[Working]:
        return (Working(case.title, lines) for lines in self.working(case.x, None))

    def explain(self, i: int) -> Iterator[Working]:
        title = self.rows.title(i) if self.regress else row_title(self, i, self.plotted)
        return (replace(working, title=title) for working in super().explain(i))

    def outcome(self) -> Outcome:
        name = "baseline_mse" if self.regress else "baseline_accuracy"
        return self.survey.outcome({name: self.rows.baseline()})

    def notes(self) -> list[str]:
        return [*self.view.notes(), *self.survey.notes(), *words.remarks(self)]
