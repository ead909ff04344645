"""Cross-validation's arithmetic: a row's loss, and the errors that such losses add up to."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from algos import Step
from algos.core.arrays import Ints
from algos.cross_validation import Progress, Trial, Validation, losses
from stepmine.data.dataset import Dataset
from stepmine.lessons.evaluation.table_terms import class_name, row_name
from stepmine.lessons.kit.arithmetic import remark, squared_gap, worked
from stepmine.lessons.kit.models import with_model
from stepmine.lessons.lesson import Rows
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.evaluation.cross_validation.lesson import CrossValidation


class Sums:
    """`truth` and `final`, the last model's predictions, have an entry for every row."""

    def __init__(
        self, data: Dataset, truth: NDArray[Any], result: Validation, final: NDArray[Any]
    ) -> None:
        self.data, self.truth, self.result, self.final = data, truth, result, final

    def held(self, trial: Trial) -> Ints:
        """Places among the training rows."""
        return np.flatnonzero(self.result.deals[trial.repeat] == trial.held)

    def loss(self, i: int, predicted: Any) -> Line:
        if self.data.response is None:
            verdict = "right, loss 0" if predicted == self.truth[i] else "wrong, loss 1"
            return remark(f"Predicted {class_name(self.data, predicted)}: {verdict}.")
        return squared_gap("its squared error", self.truth[i], predicted)

    def pooled(self, name: str, trials: list[Trial]) -> Line:
        """The held-out rows' total loss over their number."""
        sizes = [len(self.held(trial)) for trial in trials]
        totals = [trial.error * size for trial, size in zip(trials, sizes, strict=True)]
        top = f"({' + '.join(map(num, totals))})" if 1 < len(totals) <= 10 else num(sum(totals))
        return worked(name, f"{top} / {sum(sizes)}", sum(totals) / sum(sizes), strong=True)

    def lines(self, step: Step[Progress], i: int) -> list[Line]:
        result, label, (repeat, done, *_) = self.result, step.label, step.state
        place = int(self.data.train[:i].sum())
        fold = result.deals[repeat][place] if self.data.train[i] else None
        where = "A test row: no fit sees it." if fold is None else f"It is in fold {fold + 1}."
        lines = [remark(where)]
        if label in ("fit", "validate"):
            trial = result.trials[done - 1]
            if fold == trial.held:
                lines.append(remark("It is held out of this fit."))
                lines += [self.loss(i, trial.predicted[place])] * (label == "validate")
            elif fold is not None:
                lines.append(remark("This fit learns from it, so it is no fair test."))
                lines.append(self.loss(i, trial.predicted[place]))
            if label == "validate":
                lines.append(self.pooled("this fold's error", [trial]))
        elif label == "average":
            trials = [trial for trial in result.trials if trial.repeat == repeat]
            lines += [self.loss(i, t.predicted[place]) for t in trials if t.held == fold]
            lines.append(self.pooled("estimate", trials))
        elif label in ("rival", "choose"):
            one = result.scores[step.state.judged - 1 if label == "rival" else result.kept]
            count = sum(len(self.held(trial)) for trial in result.trials)
            lines.append(remark("The total loss of all held-out rows, over their number:"))
            lines.append(worked("estimate", f"{num(one.error * count)} / {count}", one.error))
        elif label == "test" or (label == "refit" and fold is not None):
            rows = self.data.train == (label == "refit")
            total, count = losses(self.truth[rows], self.final[rows]).sum(), int(rows.sum())
            name = "test error" if label == "test" else "training error"
            lines = lines[: fold is None] or [remark("The final model learns from it.")]
            lines.append(self.loss(i, self.final[i]))
            lines.append(worked(name, f"{num(total)} / {count}", total / count, strong=True))
        return lines


def explain(lesson: "CrossValidation", i: int) -> Iterator[Working]:
    has = class_name(lesson.data, lesson.truth[i]) if lesson.classify else num(lesson.truth[i], 5)
    title, ring = f"{row_name(lesson.data, i)}: {has}", [lesson.scatter.rings(np.array([i]), 13)]
    return (Working(title, lesson.sums.lines(step, i), ring) for step in lesson.recording.steps)


def fitted(lesson: "CrossValidation", step: Step[Progress]) -> Sequence[Rows]:
    """The fits of this repeat so far, and at the end the final model."""
    (repeat, done, *_), final = step.state, step.label in ("refit", "test")
    first = 0 if final else repeat * lesson.strip.lines
    header = ["Fit", "error on rows fitted", "rows held out", "error on those"]
    tables = [[header, *lesson.trial_rows[first : done - (step.label == "fit")]]]
    if estimates := lesson.result.estimates[: repeat + (final or step.label == "average")]:
        rows = ([f"repeat {r + 1}", lesson.said(e)] for r, e in enumerate(estimates))
        tables.append([["Estimate", "error"], *rows])
    if lesson.choosing and step.state.judged:
        tables.insert(0, lesson.choosing.listed(step.state.judged))
    return with_model(tables, lesson.refitted if final else None)
