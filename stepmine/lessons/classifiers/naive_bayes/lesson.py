"""Naive Bayes: the tables fill, then the new case's product grows factor by factor."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from numpy.random import Generator

from algos import Steps
from algos.core.arrays import Floats
from algos.naive_bayes import (
    PSEUDOCODE,
    NaiveBayes,
    Progress,
    class_means,
    class_variances,
    count,
    laplace,
    log_normal,
    multiply,
    naive_bayes,
    priors,
)
from algos.parts.linear.posteriors import softmax
from stepmine.data.dataset import Dataset
from stepmine.data.notes import warning
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.classifiers.classifier import ClassifierLesson
from stepmine.lessons.classifiers.naive_bayes import arithmetic, picture, words
from stepmine.lessons.classifiers.naive_bayes.arithmetic import LEARNING, Product
from stepmine.lessons.classifiers.naive_bayes.on_words import WordBayes
from stepmine.lessons.classifiers.naive_bayes.picture import CATEGORIES, LISTED, Bells, Factors
from stepmine.lessons.classifiers.naive_bayes.text import TEXT
from stepmine.lessons.classifiers.scores import SHOWN
from stepmine.lessons.lesson import Lesson
from viz.marks import MAIN


class NaiveBayesLesson(ClassifierLesson[Progress, NaiveBayes]):
    id = "naive-bayes"
    text = TEXT
    needs = Needs("classify", categories="keep", case=True, words="counts")
    defaults = {"data": "weather"}
    functions = (
        naive_bayes,
        priors,
        count,
        laplace,
        class_means,
        class_variances,
        log_normal,
        multiply,
        softmax,
    )
    pseudocode = PSEUDOCODE
    actions = {
        "prior": "count the classes",
        "count": "count a feature",
        "normal": "fit the bells",
        "begin": "take the new case",
        "multiply": "multiply",
        "normalise": "normalise",
    }

    plots = picture.plots
    plotted = picture.plotted
    pointers = picture.pointers
    curve = picture.curve
    sentence = words.sentence
    question = words.question
    fitted = words.fitted
    working = arithmetic.working

    @classmethod
    def on(cls, data: Dataset) -> type[Lesson[Any, Any]]:
        return WordBayes if data.words else cls

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        assert data.encoding is not None
        if data.words:
            return {"variance": "The feature is a text."}
        if all(data.encoding.levels):
            return {"variance": "No feature is a number."}
        return {} if any(data.encoding.levels) else {"smoothing": "No feature is a category."}

    def prepare(self) -> None:
        self.numeric = [j for j in range(len(self.data.names)) if j not in self.data.levels]
        super().prepare()
        self.table = None  # the count tables are the picture
        self.mapped = len(self.numeric) >= min(2, self.plane.d)

    def steps(self, rng: Generator) -> Steps[Progress, NaiveBayes]:
        c = self.classes
        return naive_bayes(c.X, c.y, rng, self.data.levels, self.new.x, **self.params)

    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        """While the tables fill, the model uses those that it has."""
        products, used = self.model.log_products(X), -1
        for step in self.recording.steps:
            wanted = step.state.features if step.label in LEARNING else self.plane.d
            if used < wanted:
                for _ in range(wanted - used):
                    logs = next(products)
                scores, used = self.model.usable(logs), wanted
            yield scores

    @cached_property
    def factors(self) -> Factors:
        return Factors(self.model, self.data, self.new.x, "factors" if self.mapped else MAIN)

    @cached_property
    def bells(self) -> Bells:
        return Bells(self.model, self.data, self.factors.shown)

    @cached_property
    def product(self) -> Product:
        return Product(self.model, self.data, self.new.x, self.params["smoothing"])

    def notes(self) -> list[str]:
        notes = super().notes() if self.mapped else self.classes.notes()[:1]
        if self.K > SHOWN:
            notes.append(f"The tables show the new case's {SHOWN} likeliest classes; all are used.")
        if not self.mapped and len(self.data.rows) > LISTED:
            notes.append(f"The first {LISTED} rows are listed; all training rows are counted.")
        if any(len(levels) > CATEGORIES for levels in self.data.levels.values()):
            notes.append(f"A table shows at most {CATEGORIES} categories; all are counted.")
        if self.mapped and self.data.levels.keys() & (self.plane.features or self.data.levels):
            notes.append("In the view, categories are drawn as the numbers 0, 1, 2, ….")
        return [*notes, *map(warning, words.troubles(self))]
