"""Feature selection: each feature's score in each round, beside the leading pair."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import Step, Steps, fit
from algos.core.arrays import Ints
from algos.core.params import Param, Whole, parameters
from algos.correlation import entropy
from algos.feature_selection import (
    PSEUDOCODE,
    Choosing,
    Selection,
    entropies,
    feature_selection,
    held_out,
    information,
    ranking,
    search,
    toggled,
    validated,
)
from algos.parts.evaluation.folds import deal
from algos.parts.evaluation.metrics import accuracy
from algos.parts.evaluation.prepare import Preparation
from algos.parts.evaluation.selection_columns import MAX_FITS, only, search_fits
from stepmine.data.dataset import Dataset
from stepmine.data.notes import warning
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.catalogue import AnyLesson
from stepmine.lessons.features.feature_selection import arithmetic, picture, words
from stepmine.lessons.features.feature_selection.picture import MAX_SHOWN, MISTAKE, Board, leading
from stepmine.lessons.features.feature_selection.text import TEXT
from stepmine.lessons.kit.models import ModelLesson, learner, model_parameters, without_folds
from stepmine.lessons.kit.unprepared import Unprepared
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.suiting import nearest_allowed, offered_values


class FeatureSelection(ModelLesson[Choosing, Selection]):
    id = "feature-selection"
    text = TEXT
    needs = Needs("classify", categories="keep", plane=False)
    defaults = {"data": "wine", "scale": "standard"}
    steering = {"model": ("model.",)}
    functions = (
        feature_selection,
        ranking,
        entropies,
        entropy,
        information,
        search,
        toggled,
        validated,
        held_out,
    )
    printed = "np.array(names)[result.chosen]"
    fitted_rows = 2000
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "score": "score each feature",
        "rank": "keep the best",
        "try": "try each feature",
        "change": "take the best",
        "inside": "select without a fold",
        "outside": "make the mistake",
        "done": "finish",
    }
    hint = "Click a feature's row to follow it"
    item = "feature"

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    explain = arithmetic.explain

    @classmethod
    def parameters_for(cls, link: Mapping[str, Any]) -> dict[str, Param]:
        return parameters(feature_selection) | model_parameters("classify", link, "knn")

    @classmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        """A selection inside a fold deals its own folds, and a model may get a single column."""
        assert train.encoding is not None
        parts = [train]
        for _ in range((settings["method"] != "filter") + (settings["check"] != "test")):
            least = parts[0]
            parts[:0] = without_folds(least, deal(len(least.rows), settings["folds"], rng, least.y))
        used = [feature.column for feature in train.encoding.how.features]
        used.sort(key=lambda c: len(np.unique(train.raw[:, c])))  # these give the most ties
        fewest = used[: 1 if settings["method"] == "forward" else settings["keep"]]
        raw = only(parts[0].raw, np.isin(range(len(train.columns)), fewest))
        return [replace(parts[0], raw=raw), *parts]

    @classmethod
    def draws_rows(cls, settings: Settings) -> bool:
        return (settings["method"], settings["check"]) != ("filter", "test")

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        """Where a search would fit too many models, the later of these settings give way."""
        found, params = dict(super().allowed(settings, data)), parameters(feature_selection)
        plan: dict[str, Any] = {"keep": settings["keep"], "folds": 2, "check": "test"}
        for key in ("method", "keep", "folds", "check"):
            param, value = params[key], settings[key]
            whole = isinstance(param, Whole) and range(int(param.low), int(param.high) + 1)
            fits = {
                other: search_fits(len(data.names), **{**plan, key: other})
                for other in whole or offered_values(param)
            }
            found[key] = [other for other, count in fits.items() if count <= MAX_FITS]
            plan[key] = value if value in found[key] else nearest_allowed(param, value, found[key])
        return found

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        unused = {} if cls.draws_rows(settings) else {"folds": "Nothing is cross-validated."}
        return {**super().idle(settings, data), **unused}

    def prepare(self) -> None:
        data = self.sampled(self.settings, self.data, self.sampler)
        assert data.encoding is not None
        used = [feature.column for feature in data.encoding.how.features]
        whole = learner(data, self.settings)
        self.learner = replace(whole, categorical=tuple(whole.categorical[c] for c in used))
        # A constant column is no feature, so the model's raw rows leave it out.
        encoding = replace(
            data.encoding,
            columns=[data.encoding.columns[c] for c in used],
            levels=[data.encoding.levels[c] for c in used],
            how=Preparation(
                [f._replace(column=j) for j, f in enumerate(data.encoding.how.features)]
            ),
        )
        self.data = replace(data, raw=data.raw[:, used], encoding=encoding)
        self.whole, self.used = data, np.array(used)  # with its constant columns
        self.classes = Unprepared(self.data, (), self.sampler)
        self.raw, self.forward = self.classes.raw, self.params["method"] != "backward"

    def steps(self, rng: Generator) -> Steps[Choosing, Selection]:
        kinds, model = self.learner.categorical, self.noting(self.learner)
        return feature_selection(self.raw, self.classes.y, kinds, model, rng, **self.params)

    @property
    def last(self) -> Choosing:
        return self.recording.steps[-1].state

    @cached_property
    def board(self) -> Board:
        return Board(self.data.names, self.last, self.forward)

    @cached_property
    def tested(self) -> dict[str, float]:
        """Accuracy on the test rows, with the chosen features and with all."""
        c = self.classes
        if not len(c.test):
            return {}
        whole = fit(self.learner(c.raw, c.y, np.random.default_rng(self.settings["seed"])))
        models = {"chosen": self.recording.result.model, "all": whole}
        return {name: accuracy(c.test_y, m.predict(c.test_raw)) for name, m in models.items()}

    def scores(self, step: Step[Choosing]) -> dict[str, float]:
        """The accuracies that judge the selection, as far as this step has them."""
        now, scores = step.state, dict[str, float]()
        if now.inside:
            scores["Selecting inside folds"] = float(np.mean(now.inside))
        if now.outside is not None:
            scores[MISTAKE] = float(now.outside.mean())
        if step.label == "done":
            scores |= {f"Test, {name} features": s for name, s in self.tested.items()}
        return scores

    def alike(self) -> float | None:
        """The correlation of the leading pair, if both are chosen and are numbers."""
        pair = leading(self.last, self.forward)
        X = self.classes.X[:, pair]
        numbers = not set(pair) & set(self.data.levels) and np.ptp(X, axis=0).all()
        return (
            float(np.asarray(np.corrcoef(X.T))[0, 1])
            if numbers and self.last.chosen[pair].sum() == 2
            else None
        )

    def items(self) -> Ints:
        return np.arange(1, len(self.data.names) + 1)

    def outcome(self) -> Outcome:
        last = self.last
        metrics = {"features": float(last.chosen.sum())}
        if self.tested:
            metrics["all_features_test_accuracy"] = self.tested["all"]
        if last.inside:
            metrics["cv_accuracy"] = float(np.mean(last.inside))
        if last.outside is not None:
            metrics["leaked_cv_accuracy"] = float(last.outside.mean())
        return self.classes.outcome(self.recording.result.model, True, metrics)

    @cached_property
    def refitted(self) -> AnyLesson | None:
        chosen = np.isin(range(len(self.whole.columns)), self.used[self.last.chosen])
        kept = replace(self.whole, raw=only(self.whole.raw, chosen))
        return self.final_lesson(kept, self.recording.result.model)

    def notes(self) -> list[str]:
        d, n = len(self.data.names), len(self.raw)
        notes = self.classes.notes()[:1]
        if d > MAX_SHOWN:
            notes.append(f"All {d} features compete; {MAX_SHOWN} are drawn, the chosen first.")
        if d <= self.params["keep"]:
            notes.append(f"There are no more than {self.params['keep']} features, so all are kept.")
        if n < self.params["folds"]:
            notes.append(f"With {n} training rows there can be only {n} folds.")
        leak = (
            "A mistake, on purpose: the mistaken score's folds had already helped to pick "
            "the features."
        )
        return notes + [warning(leak)] * (self.params["check"] == "outside")
