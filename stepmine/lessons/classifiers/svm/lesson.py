"""The support vector machine: SMO's pairs, the margin that they shape, and who holds it up."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from algos.core.arrays import Floats
from algos.parts.evaluation.sampling import stratified
from algos.parts.linear.kernels import polynomial_kernel, rbf_kernel
from algos.svm import (
    MOST_UPDATES,
    PSEUDOCODE,
    Dual,
    SupportVectors,
    curvatures,
    intercept_bounds,
    new_alpha,
    partner,
    room,
    smo,
    step_length,
    svm,
)
from stepmine.data.dataset import Dataset
from stepmine.data.notes import warning
from stepmine.data.sources import Settings
from stepmine.lessons.classifiers.classifier import ClassifierLesson
from stepmine.lessons.classifiers.svm import arithmetic, picture, words
from stepmine.lessons.classifiers.svm.picture import MAX_POINTS, Conditions, staged_decisions
from stepmine.lessons.classifiers.svm.text import MAX_ROWS, TEXT
from viz.text import num


class SupportVectorMachine(ClassifierLesson[Dual, SupportVectors]):
    id = "svm"
    text = TEXT
    defaults = {"scale": "standard"}
    functions = (
        svm,
        smo,
        intercept_bounds,
        curvatures,
        partner,
        room,
        step_length,
        new_alpha,
        polynomial_kernel,
        rbf_kernel,
    )
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start a machine",
        "pick": "pick a pair",
        "update": "update the pair",
        "solved": "check",
        "limit": "stop",
        "done": "finish",
    }
    cells = 80
    calibrated = False

    plots = picture.plots
    plotted = picture.plotted
    curve = picture.curve
    sentence = words.sentence
    formulas = words.formulas
    question = words.question
    fitted = words.fitted
    working = arithmetic.working

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        unused = {"linear": ("gamma", "degree"), "rbf": ("degree",)}.get(settings["kernel"], ())
        return dict.fromkeys(unused, "This kernel does not use it.")

    def prepare(self) -> None:
        data = self.data
        if (count := int(data.train.sum())) > MAX_ROWS and data.y is not None:
            kept = np.zeros(len(data.y), bool)
            for part in (np.flatnonzero(side) for side in (data.train, ~data.train) if side.any()):
                size = min(MAX_ROWS, len(part))
                kept[part] = stratified(data.y[part], size, self.sampler)
            note = (
                f"The SVM trains on a random {MAX_ROWS:,} of the {count:,} training rows, and is "
                f"tested on at most {MAX_ROWS:,}."
            )
            self.data = data.subset(np.flatnonzero(kept), note)
        super().prepare()
        self.C, self.straight = self.params["cost"], self.params["kernel"] == "linear"
        self.square_up(0.95)

    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        if self.table and self.K == 2 and X is self.table.X:
            decisions = staged_decisions(self.recording.steps, self.model, X)
            return (np.array([-f, f]) / 2 if f.any() else None for f in decisions)
        return self.scores_from(["done"], X)

    @cached_property
    def conditions(self) -> Conditions:
        return Conditions(self.classes, self.recording.steps, self.C)

    def row(self, state: Dual, place: int) -> int:
        return int(self.classes.train[state.rows[place]])

    def metrics(self) -> dict[str, float]:
        return {"support_vectors": float(len(self.model.support))}

    def converged(self) -> bool:
        return all(machine.converged for machine in self.model.machines)

    def notes(self) -> list[str]:
        notes = super().notes()
        if not self.straight and not self.params["gamma"]:
            notes.append(
                f"γ is set to {num(self.model.kernel.gamma, 3)}: 1 over the total variance."
            )
        if not self.table and len(self.classes.y) > MAX_POINTS:
            notes.append(f"The side panel draws at most {MAX_POINTS} points of a machine.")
        if not self.converged():
            done, advice = self.params["max_updates"], "A lower C needs fewer."
            said = self.unfinished("max_updates", "update", done, MOST_UPDATES, advice)
            notes.append(warning(said))
        return notes
