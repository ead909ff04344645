"""A threshold sweeping a model's scores, or a column of scores."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import BadInput, Steps, fit
from algos.core.arrays import Floats
from algos.core.params import Choice, Param, Text, parameters, spell
from algos.parts.evaluation.pipeline import Fitted
from algos.roc import PSEUDOCODE, Cut, Sweep, accuracy, area, confusion, counts_above, roc
from stepmine.data.dataset import Dataset
from stepmine.data.remarks import described
from stepmine.data.roles import Needs
from stepmine.data.sources import ALGORITHM_STREAM, Settings
from stepmine.data.table import counted, plain
from stepmine.lessons.evaluation.roc import arithmetic, picture, words
from stepmine.lessons.evaluation.roc.picture import Board
from stepmine.lessons.evaluation.roc.text import TEXT
from stepmine.lessons.kit.models import ModelLesson, learner, model_parameters, model_tables
from stepmine.lessons.kit.plane import decimals
from stepmine.lessons.lesson import Outcome, Rows

SCORES = Choice(
    "Scores from",
    "A model's probabilities for the test rows, or a column of yours: choose it as the feature.",
    {"model": "A model", "column": "A score column"},
    default="model",
)
CLASS = Text(
    "Positive class",
    "Left empty: a model's rarest class, or for a score column the last, such as 1 or yes.",
    default="",
)


class Roc(ModelLesson[Cut, Sweep]):
    id = "roc"
    text = TEXT
    needs = Needs("classify", plane=False)
    defaults = {"data": "moons", "scale": "standard"}
    steering = {"scores": ("model",), "model": ("model.",)}
    functions = (roc, counts_above, confusion, area, accuracy)
    printed = "result.auc"
    pseudocode = PSEUDOCODE
    actions = {
        "rank": "rank",
        "lower": "lower the threshold",
        "area": "add up the area",
        "best": "find the best",
        "given": "use your threshold",
    }
    length = "threshold"
    hint = "Click a point to follow it · at the last step, drag T or type a threshold"

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    explain = arithmetic.explain
    fitted = arithmetic.fitted

    @classmethod
    def parameters_for(cls, link: Mapping[str, Any]) -> dict[str, Param]:
        own = {"scores": SCORES, "positive": CLASS} | parameters(roc)
        if link.get("scores") == "column":
            return own
        return own | model_parameters("classify", link, "logistic")

    @classmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        return [train]

    @classmethod
    def draws_rows(cls, settings: Settings) -> bool:
        return False

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if settings["scores"] == "model":
            return super().idle(settings, data)
        unused = ["scale", "test_share", "seed"] + ["data.seed"] * ("rows" not in settings)
        return dict.fromkeys(unused, "A score column is read as it stands; nothing is fitted.")

    def prepare(self) -> None:
        self.column: int | None = None
        if self.settings["scores"] == "column":
            self.take_column()
            self.scored = np.arange(len(self.data.rows))
        else:
            self.data = self.sampled(self.settings, self.data, self.sampler)
            assert self.data.y is not None
            test = ~self.data.train
            self.scored = np.flatnonzero(test if len(np.unique(self.data.y[test])) > 1 else ~test)
        assert self.data.y is not None
        self.unseen = not self.data.train[self.scored].any()
        self.y, classes = self.data.y, self.data.classes
        self.named = [c for c, name in enumerate(classes) if self.is_asked(name)]
        present = np.unique(self.y[self.scored])[::-1]
        if len(present) < 2:
            raise BadInput("The rows to score hold only one class, so there is no curve to draw.")
        rarest = present[np.bincount(self.y)[present].argmin()]
        self.c = int([*self.named, rarest if self.column is None else present[0]][0])
        self.positive = self.y[self.scored] == self.c

    def is_asked(self, name: str) -> bool:
        return plain(name) == plain(self.settings["positive"])

    def take_column(self) -> None:
        data = self.data
        assert data.encoding
        numeric = [c for c, levels in enumerate(data.encoding.levels) if levels is None]
        if not numeric:
            raise BadInput("No feature is a column of numbers, so there are no scores to rank.")
        likely = [c for c in numeric if re.search("(?i)score|prob", data.columns[c])]
        self.column = (likely or numeric)[0]
        known = ~np.isnan(data.raw[:, self.column])
        if not known.all():
            note = f"Left out {counted(int((~known).sum()), 'row')} without a score."
            self.data = data.subset(np.flatnonzero(known), note)
        # The column is read as it stands, so nothing that preparation did applies.
        done = described(data.encoding.how, data.raw, data.columns, data.scale, own=False)
        self.data.notes[:] = [note for note in self.data.notes if note not in done]

    @cached_property
    def model(self) -> Fitted:
        data, rng = self.data, np.random.default_rng([self.settings["seed"], ALGORITHM_STREAM])
        learn = self.noting(learner(data, self.settings))
        model: Fitted = fit(learn(data.raw[data.train], self.y[data.train], rng))
        return model

    @cached_property
    def all_scores(self) -> Floats:
        data = self.data
        if self.column is not None:
            return data.raw[:, self.column]
        return self.model.probabilities(data.raw)[:, self.c]

    @property
    def scores(self) -> Floats:
        return self.all_scores[self.scored]

    def scripted(self, write: Callable[[Any], str]) -> list[str]:
        if self.column is not None:
            scores = f"scores = table[{write(self.data.columns[self.column])}].to_numpy(float)"
            return [scores, f"positive = y == {self.c}"]
        rows = "test" if self.unseen else "train"
        return [
            f"learner = {write(learner(self.data, self.settings))}",
            "model = fit(learner(raw[train], y[train], rng))",
            f"scores = model.probabilities(raw)[{rows}, {self.c}]",
            f"positive = y[{rows}] == {self.c}",
        ]

    def steps(self, rng: Generator) -> Steps[Cut, Sweep]:
        return roc(self.scores, self.positive, **self.params)

    def set_by_drag(self, name: str, xy: Floats) -> Mapping[str, str]:
        return {"threshold": spell(round(float(xy[0]), decimals(self.scores)))}

    @property
    def sweep(self) -> Sweep:
        return self.recording.result

    @cached_property
    def board(self) -> Board:
        stops = [step.state.cut for step in self.recording.steps]
        return Board(
            self.sweep, self.scores, self.positive, self.items(), stops, self.params["threshold"]
        )

    def items(self) -> NDArray[Any]:
        return self.data.rows[self.scored] + 1

    def outcome(self) -> Outcome:
        sweep = self.sweep
        (cut, counts), given = self.recording.steps[-1].state, self.params["threshold"]
        metrics = {"auc": sweep.auc, "best_accuracy": sweep.at(sweep.best).accuracy}
        if given is not None:
            metrics |= {"threshold": given, "accuracy": counts.accuracy}
        elif cut:
            metrics["threshold"] = float(sweep.scores[cut - 1])
        if counts.precision is not None:
            metrics["precision"] = counts.precision
        metrics |= {"recall": counts.recall, "f1": counts.f1}
        metrics["all_negative_accuracy"] = sweep.at(0).accuracy
        called = self.all_scores >= metrics.get("threshold", np.inf)
        columns: dict[str, NDArray[Any]] = {"called": np.where(called, "positive", "negative")}
        if self.column is None:
            columns["score"] = self.all_scores
            columns["split"] = np.where(self.data.train, "train", "test")
        written = {"threshold": arithmetic.level(self, self.recording.steps[-1])}
        return Outcome(True, metrics, columns["called"], columns, written=written)

    @cached_property
    def scorer(self) -> Sequence[Rows]:
        if self.column is not None:
            return []
        return model_tables("The model that scores", self.final_lesson(self.data, self.model))
