"""The perceptron: each mistake turns the boundary, and the pocket keeps the best one."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from algos.core.arrays import Floats
from algos.perceptron import (
    PSEUDOCODE,
    Perceptron,
    Progress,
    corrected,
    mistakes,
    perceptron,
    rival,
)
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.lessons.classifiers.classifier import ClassifierLesson
from stepmine.lessons.classifiers.perceptron import arithmetic, picture, words
from stepmine.lessons.classifiers.perceptron.text import TEXT
from stepmine.lessons.classifiers.scores import Linear


class PerceptronLesson(ClassifierLesson[Progress, Perceptron]):
    id = "perceptron"
    text = TEXT
    functions = (perceptron, mistakes, rival, corrected)
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "mistake": "find a mistake",
        "update": "update",
        "pocket": "pocket",
        "stop": "stop",
    }
    needs = replace(ClassifierLesson.needs, distances=True)
    defaults = {"scale": "standard"}
    length = "updates"
    calibrated = False
    max_rows = 10_000

    plots = picture.plots
    plotted = picture.plotted
    curve = picture.curve
    sentence = words.sentence
    question = words.question
    fitted = words.fitted
    working = arithmetic.working

    @classmethod
    def draws_lots(cls) -> bool:
        return True

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return {} if settings["shuffle"] else {"seed": "The rows are taken in the table's order."}

    def prepare(self) -> None:
        super().prepare()
        self.linear = Linear(self.plane)
        self.square_up(0.85)

    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        scores = None
        for before, step in self.pairs():
            if step.state.W is not before.state.W:
                scores = Perceptron(step.state.W).scores(X)
            yield scores

    def converged(self) -> bool:
        return not self.recording.steps[-1].state.wrong.any()

    def metrics(self) -> dict[str, float]:
        return {"updates": self.recording.steps[-1].state.t}

    def notes(self) -> list[str]:
        return [*super().notes(), *words.unfinished(self)]
