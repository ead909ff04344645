"""Holdout, k-fold, stratified and leave-one-out validation of any model."""

from collections.abc import Collection, Mapping
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import Steps
from algos.core.arrays import Ints
from algos.core.params import Choice, Param, parameters
from algos.cross_validation import (
    PSEUDOCODE,
    Progress,
    Trial,
    Validation,
    cross_validate,
    error,
    fold_errors,
    losses,
    pooled,
    score,
)
from algos.parts.evaluation.fit_scores import r_squared
from algos.parts.evaluation.folds import deal
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.catalogue import AnyLesson
from stepmine.lessons.evaluation.cross_validation import arithmetic, picture, words
from stepmine.lessons.evaluation.cross_validation.arithmetic import Sums
from stepmine.lessons.evaluation.cross_validation.candidates import SWEEP, candidates, choices
from stepmine.lessons.evaluation.cross_validation.choosing import Choosing
from stepmine.lessons.evaluation.cross_validation.picture import Errors, Scatter, Strip
from stepmine.lessons.evaluation.cross_validation.text import TEXT
from stepmine.lessons.kit.models import TASK, ModelLesson, learner, model_parameters, without_folds
from stepmine.lessons.lesson import Outcome, Rows
from viz.text import num, percent

MAX_LEFT_OUT = 300


class CrossValidation(ModelLesson[Progress, Validation]):
    id = "cross-validation"
    text = TEXT
    needs = Needs("classify", plane=False)
    task_key = "task"
    defaults = {"data": "moons", "scale": "standard"}
    steering = {"task": ("model", "rivals"), "model": ("model.",)}
    functions = (cross_validate, deal, error, losses, pooled, fold_errors, score)
    printed = "result.estimates, result.test_error"
    refits = 6
    pseudocode = PSEUDOCODE
    actions = {
        "deal": "deal the folds",
        "fit": "fit",
        "validate": "validate",
        "average": "average",
        "rival": "judge the next",
        "choose": "choose",
        "refit": "fit on all",
        "test": "test",
    }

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
        task = "regress" if link.get("task") == "regress" else "classify"
        model = model_parameters(task, link, "knn")
        return parameters(cross_validate) | {"task": TASK} | model | choices(task, model)

    @classmethod
    def sampled(cls, settings: Settings, data: Dataset, rng: Generator) -> Dataset:
        if settings["method"] == "leave-one-out":
            return at_most(data, MAX_LEFT_OUT, rng, ", as each needs a fit")
        return super().sampled(settings, data, rng)

    @classmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        n, method = len(train.rows), settings["method"]
        folds = n if method == "leave-one-out" else settings["folds"]
        fold = deal(n, folds, rng.spawn(1)[0], train.y if method == "stratified" else None)
        return [*without_folds(train, fold), train]

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        plain = {"method": ["holdout", "folds", "leave-one-out"]} if data.y is None else {}
        idle = super().idle(settings, data)
        sweeps = cls.parameters_for(settings)[SWEEP]
        assert isinstance(sweeps, Choice)
        useful = [name for name in sweeps.options if f"model.{name}" not in idle]
        return {**plain, **super().allowed(settings, data), SWEEP: useful}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        single = ("folds", "repeats") * (settings["method"] == "leave-one-out")
        why = "Every row is a fold of its own, so there is only one way to deal."
        return {**super().idle(settings, data), **dict.fromkeys(single, why)}

    def prepare(self) -> None:
        self.single = self.params["method"] == "leave-one-out"
        data = self.data = self.sampled(self.settings, self.data, self.sampler)
        self.classify = data.response is None
        truth = data.y if self.classify else data.response
        assert truth is not None
        self.truth: NDArray[Any] = truth
        self.train, self.locked = np.flatnonzero(data.train), np.flatnonzero(~data.train)
        self.X, self.y = data.raw[self.train], self.truth[self.train]
        self.test = data.raw[self.locked], self.truth[self.locked]
        self.learner = learner(data, self.settings)
        limits = {} if self.settings[SWEEP] == "none" else self.allowed(self.settings, data)
        self.candidates = candidates(self.settings, self.parameters_for(self.settings), limits)
        self.scatter = Scatter(data, self.truth)

    def steps(self, rng: Generator) -> Steps[Progress, Validation]:
        first, *rivals = (self.noting(learner(self.data, c.settings)) for c in self.candidates)
        return cross_validate(first, self.X, self.y, rng, self.test, rivals, **self.params)

    @cached_property
    def choosing(self) -> Choosing | None:
        return Choosing(self) if len(self.candidates) > 1 else None

    @property
    def result(self) -> Validation:
        return self.recording.result

    @cached_property
    def final(self) -> NDArray[Any]:
        """The last model's prediction for every row."""
        predicted: NDArray[Any] = self.result.model.predict(self.data.raw)
        return predicted

    @cached_property
    def strip(self) -> Strip:
        groups, lines = self.scatter.groups, len(self.result.trials) // len(self.result.deals)
        return Strip(groups[self.train], groups[self.locked], lines)

    @cached_property
    def errors(self) -> Errors:
        return Errors(self.result, self.classify)

    def held(self, trial: Trial) -> Ints:
        return self.sums.held(trial)

    def said(self, error: float) -> str:
        return percent(error) if self.classify else num(error, 3)

    @cached_property
    def sums(self) -> Sums:
        return Sums(self.data, self.truth, self.result, self.final)

    def outcome(self) -> Outcome:
        result, data = self.result, self.data
        estimate, name = result.scores[result.kept].error, "accuracy" if self.classify else "r2"
        metrics = {"cv_accuracy": 1 - estimate} if self.classify else {"cv_mse": estimate}
        for part, rows in (("train", self.train), ("test", self.locked)):
            if len(rows):
                truth, predicted = self.truth[rows], self.final[rows]
                metrics[f"{part}_{name}"] = float(
                    np.mean(truth == predicted) if self.classify else r_squared(truth, predicted)
                )
        kept = self.candidates[result.kept]
        if kept.swept and isinstance(value := kept.settings[f"model.{self.settings[SWEEP]}"], Real):
            metrics[f"chosen_{self.settings[SWEEP]}"] = float(value)
        if len(result.estimates) > 1 and not result.kept:
            metrics["deviation_of_estimates"] = float(np.std(result.estimates, ddof=1))
        fold = np.full(len(data.rows), "test", dtype=object)
        fold[self.train] = (result.deals[0] + 1).astype(str)
        named = np.array(data.classes, dtype=object)[self.final] if self.classify else self.final
        return Outcome(
            True,
            metrics,
            named,
            {"prediction": named, "fold": fold},
            model=result.model,
            takes_raw=True,
        )

    @cached_property
    def trial_rows(self) -> Rows:
        repeated = len(self.result.deals) > 1
        return [
            [
                f"repeat {trial.repeat + 1}, " * repeated + f"without fold {trial.held + 1}",
                self.said(trial.train_error),
                f"{len(self.held(trial)):,}",
                self.said(trial.error),
            ]
            for trial in self.result.trials
        ]

    @cached_property
    def refitted(self) -> AnyLesson | None:
        return self.final_lesson(
            self.data, self.result.model, settings=self.candidates[self.result.kept].settings
        )
