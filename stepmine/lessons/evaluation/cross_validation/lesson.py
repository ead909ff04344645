"""Holdout, k-fold, stratified and leave-one-out validation of any model."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import Step, Steps
from algos.core.arrays import Ints
from algos.core.params import Param, parameters
from algos.cross_validation import (
    PSEUDOCODE,
    Progress,
    Trial,
    Validation,
    cross_validate,
    error,
    losses,
    pooled,
)
from algos.parts.evaluation.fit_scores import r_squared
from algos.parts.evaluation.folds import deal
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.catalogue import AnyLesson
from stepmine.lessons.evaluation._shared import (
    class_name,
    fit_warnings,
    model_notes,
    row_name,
)
from stepmine.lessons.evaluation.cross_validation._fold_board import (
    MAX_SHADED,
    Errors,
    Scatter,
    Strip,
)
from stepmine.lessons.evaluation.cross_validation._fold_sums import Sums
from stepmine.lessons.evaluation.cross_validation._fold_text import FORMULAS
from stepmine.lessons.evaluation.cross_validation.text import TEXT
from stepmine.lessons.kit.models import (
    TASK,
    ModelLesson,
    learner,
    model_parameters,
    with_model,
    without_folds,
)
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.lesson import Outcome, Rows
from viz import theme
from viz.marks import Mark
from viz.scene import Column, Curve, Frame, Key, Panels, Question, Row, Series, Working
from viz.text import bold, num, percent

MAX_ROWS, MAX_LEFT_OUT = 5000, 300


class CrossValidation(ModelLesson[Progress, Validation]):
    id = "cross-validation"
    text = TEXT
    needs = Needs("classify", plane=False)
    task_key = "task"
    defaults = {"data": "moons", "scale": "standard"}
    steering = {"task": "model", "model": "model."}
    functions = (cross_validate, deal, error, losses, pooled)
    inputs = "lesson.learner, lesson.X, lesson.y, rng, lesson.test"
    printed = "result.estimates, result.test_error"
    pseudocode = PSEUDOCODE
    actions = {
        "deal": "deal the folds",
        "fit": "fit",
        "validate": "validate",
        "average": "average",
        "refit": "fit on all",
        "test": "test",
    }

    @classmethod
    def parameters_for(cls, link: Mapping[str, Any]) -> dict[str, Param]:
        task = "regress" if link.get("task") == "regress" else "classify"
        return parameters(cross_validate) | {"task": TASK} | model_parameters(task, link, "knn")

    @classmethod
    def sampled(cls, settings: Settings, data: Dataset, rng: Generator) -> Dataset:
        if settings["method"] == "leave-one-out":
            return at_most(data, MAX_LEFT_OUT, rng, ", as each needs a fit")
        return at_most(data, MAX_ROWS, rng)

    @classmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        n, method = len(train.rows), settings["method"]
        folds = n if method == "leave-one-out" else settings["folds"]
        fold = deal(n, folds, rng.spawn(1)[0], train.y if method == "stratified" else None)
        return [*without_folds(train, fold), train]

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        plain = {"method": ["holdout", "folds", "leave-one-out"]} if data.y is None else {}
        return {**plain, **super().allowed(settings, data)}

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
        self.scatter = Scatter(data, self.truth)

    def steps(self, rng: Generator) -> Steps[Progress, Validation]:
        return cross_validate(
            self.noting(self.learner), self.X, self.y, rng, self.test, **self.params
        )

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

    def panels(self) -> Panels:
        below = Row(self.scatter.panel(), self.errors.panel(), shares=(5, 3))
        return Column(self.strip.panel(), below, shares=(2, 5))

    def held(self, trial: Trial) -> Ints:
        return self.sums.held(trial)

    def said(self, error: float) -> str:
        return percent(error) if self.classify else num(error, 3)

    def frames(self) -> Iterator[Frame]:
        result, scatter, strip = self.result, self.scatter, self.strip
        dealt = [strip.dealt(fold) for fold in result.deals]
        everyone, shown = scatter.points(self.train), -1
        scene: list[Mark] = []
        legend = [Key(name, c) for c, name in enumerate(self.data.classes)]
        legend += [Key("held out", swatch="hollow")]
        legend += [Key("wrong", swatch="ring") if self.classify else Key("error", swatch="line")]
        for step in self.recording.steps:
            label, (repeat, done, model) = step.label, step.state
            heading = f"Repeat {repeat + 1}" if len(dealt) > 1 else "Folds"
            counts = [done, done - (label == "fit"), repeat + (label == "average"), 0]
            if label in ("fit", "validate"):
                trial = result.trials[done - 1]
                held = self.held(trial)
                if shown != done:
                    scene = scatter.model(model) if len(result.trials) <= MAX_SHADED else []
                    scene += [
                        scatter.points(np.delete(self.train, held), 0.7),
                        scatter.points(self.train[held], 1.35, hollow=True),
                        strip.frame(trial.held),
                    ]
                    shown = done
                drawn = list(scene)
                if label == "validate":
                    drawn.append(scatter.errors(self.train[held], trial.predicted[held]))
                heading = f"{heading}, fit" if len(dealt) > 1 else "Fit"
                heading += f" {trial.held + 1} of {strip.lines}" * (strip.lines > 1)
            elif label in ("refit", "test"):
                heading, counts = "Final model", [done + 1, done, repeat + 1, int(label == "test")]
                drawn = [*scatter.model(model), strip.frame(strip.lines)]
                drawn.append(scatter.points(self.train, 0.7))
                if label == "test":
                    drawn.append(scatter.points(self.locked, 1.35, hollow=True))
                    drawn.append(scatter.errors(self.locked, self.final[self.locked]))
            else:
                drawn = [everyone]
            drawn += [*dealt[repeat], *self.errors.upto(*counts)]
            yield Frame(heading, self.sentence(step), drawn, legend)

    def sentence(self, step: Step[Progress]) -> str:
        result, n, (repeat, done, _) = self.result, len(self.y), step.state
        measure = "error" if self.classify else "mean squared error"
        if step.label == "deal":
            fold = result.deals[repeat]
            evenly = " class by class" * (self.params["method"] == "stratified" and self.classify)
            text = f"Deal the {n:,} training rows{evenly} into {bold(f'{fold.max() + 1} folds')}"
            text += ", and hold out only the first." if self.strip.lines == 1 else "."
            return text + f" Lock away {counted(len(self.locked), 'test row')}." * (
                len(self.locked) > 0 and repeat == 0
            )
        if step.label == "average":
            estimates = result.estimates[: repeat + 1]
            text = f"Over the held-out rows, the {measure} is {bold(self.said(estimates[-1]))}"
            low, high = self.said(min(estimates)), self.said(max(estimates))
            if repeat:
                return f"{text}. The {repeat + 1} estimates so far run from {low} to {high}."
            seen = float(np.mean([trial.train_error for trial in result.trials[:done]]))
            return f"{text}: that is the estimate. On the rows fitted it was {self.said(seen)}."
        if step.label == "refit":
            return (
                f"The folds' models were only for judging. Fit one on all {n:,} training rows: "
                f"its {measure} on them is {bold(self.said(result.train_error))}."
            )
        if step.label == "test":
            return (
                f"On the {counted(len(self.locked), 'test row')}, unseen until now, the {measure} "
                f"is {bold(self.said(result.test_error or 0))}. Validation estimated "
                f"{self.said(float(np.mean(result.estimates)))}{' on average' * (repeat > 0)}."
            )
        trial = result.trials[done - 1]
        size = len(self.held(trial))
        if step.label == "fit":
            return (
                f"Hold out fold {trial.held + 1}; prepare and fit on the other "
                f"{counted(n - size, 'row')}. On those, the {measure} is "
                f"{bold(self.said(trial.train_error))}."
            )
        wrong = f" ({round(trial.error * size)} wrong)" * self.classify
        return (
            f"On {counted(size, 'held-out row')} the {measure} is "
            f"{bold(self.said(trial.error))}{wrong}, against {self.said(trial.train_error)} on "
            "the rows fitted."
        )

    def curve(self) -> Curve:
        trials, steps = self.result.trials, self.recording.steps
        sizes = np.array([len(self.held(trial)) for trial in trials])
        unseen = (sizes * [trial.error for trial in trials]).cumsum() / sizes.cumsum()
        seen = np.cumsum([trial.train_error for trial in trials]) / np.arange(1, len(trials) + 1)
        held = [[None, *unseen][s.state.trials - (s.label == "fit")] for s in steps]
        fitted = [[None, *seen][s.state.trials] for s in steps]
        series = [
            Series("held out", held, percent=self.classify),
            Series("training", fitted, theme.GREY, True, self.classify),
        ]
        return Curve("Mean error so far", series)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return FORMULAS

    @cached_property
    def sums(self) -> Sums:
        return Sums(self.data, self.truth, self.result, self.final)

    def explain(self, i: int) -> Iterator[Working]:
        has = class_name(self.data, self.truth[i]) if self.classify else num(self.truth[i], 5)
        title, ring = f"{row_name(self.data, i)}: {has}", [self.scatter.rings(np.array([i]), 13)]
        return (Working(title, self.sums.lines(step, i), ring) for step in self.recording.steps)

    def question(self, before: Step[Progress], step: Step[Progress]) -> Question | None:
        if step.label != "validate":
            return None
        trial = self.result.trials[step.state.trials - 1]
        seen, unseen = self.said(trial.train_error), self.said(trial.error)
        return Question(
            "choice",
            f"The error on the rows fitted is {seen}. On the held-out rows, will it be "
            f"{bold('higher')}?",
            [0 if trial.error > trial.train_error and seen != unseen else 1],
            f"It is {unseen}. It is usually higher, but a small fold can be lucky.",
            [self.sums.pooled("error", [trial])],
            options=["Higher", "Not higher"],
        )

    def outcome(self) -> Outcome:
        result, data = self.result, self.data
        estimate, name = float(np.mean(result.estimates)), "accuracy" if self.classify else "r2"
        metrics = {"cv_accuracy": 1 - estimate} if self.classify else {"cv_mse": estimate}
        for part, rows in (("train", self.train), ("test", self.locked)):
            if len(rows):
                truth, predicted = self.truth[rows], self.final[rows]
                metrics[f"{part}_{name}"] = float(
                    np.mean(truth == predicted) if self.classify else r_squared(truth, predicted)
                )
        if len(result.estimates) > 1:
            metrics["deviation_of_estimates"] = float(np.std(result.estimates, ddof=1))
        fold = np.full(len(data.rows), "test", dtype=object)
        fold[self.train] = (result.deals[0] + 1).astype(str)
        named = np.array(data.classes, dtype=object)[self.final] if self.classify else self.final
        return Outcome(True, metrics, named, {"prediction": named, "fold": fold})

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
        return self.final_lesson(self.data, self.result.model)

    def fitted(self, step: Step[Progress]) -> Sequence[Rows]:
        """The fits of this repeat so far, and at the end the final model."""
        (repeat, done, _), final = step.state, step.label in ("refit", "test")
        first = 0 if final else repeat * self.strip.lines
        header = ["Fit", "error on rows fitted", "rows held out", "error on those"]
        tables = [[header, *self.trial_rows[first : done - (step.label == "fit")]]]
        if estimates := self.result.estimates[: repeat + (final or step.label == "average")]:
            rows = ([f"repeat {r + 1}", self.said(e)] for r, e in enumerate(estimates))
            tables.append([["Estimate", "error"], *rows])
        return with_model(tables, self.refitted if final else None)

    def notes(self) -> list[str]:
        notes, method = (
            model_notes(self.data, self.settings, "each fit's rows"),
            self.params["method"],
        )
        if self.classify:
            guess = 1 - np.bincount(self.y).max() / len(self.y)
            notes.append(
                f"Naming the commonest class gets {percent(guess)} of training rows wrong."
            )
        elif method == "stratified":
            notes.append("A response has no classes to stratify by, so the folds are plain.")
        if not self.single and self.params["folds"] > len(self.y):
            notes.append(f"There are only {len(self.y)} training rows, so as many folds.")
        if not self.scatter.exact:
            notes.append(
                "Every column is used; the model is drawn only if the view holds them all."
            )
        elif len(self.result.trials) > MAX_SHADED:
            notes.append(f"With over {MAX_SHADED} fits, only the final model is drawn.")
        return notes + ["There are no test rows to check the estimate on."] * (not len(self.locked))

    def warnings(self) -> list[str]:
        trials, present = self.result.trials, len(np.unique(self.y))
        warnings = fit_warnings([*(trial.ending for trial in trials), self.result.model.ending])
        if not self.classify or self.single:
            return warnings
        lacking = sum(len(np.unique(self.y[self.held(trial)])) < present for trial in trials)
        return warnings + [
            f"A class is missing from {lacking} of the {len(trials)} held-out folds."
        ] * (lacking > 0)
