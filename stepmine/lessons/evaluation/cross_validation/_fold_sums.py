"""Cross-validation's arithmetic: a row's loss, and the errors that such losses add up to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from algos import Step
from algos.core.arrays import Ints
from algos.cross_validation import Progress, Trial, Validation, losses
from stepmine.data.dataset import Dataset
from stepmine.lessons.evaluation._shared import class_name, squared_gap
from stepmine.lessons.kit.arithmetic import remark, worked
from viz.scene import Line
from viz.text import num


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
        result, label, (repeat, done, _) = self.result, step.label, step.state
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
        elif label == "test" or (label == "refit" and fold is not None):
            rows = self.data.train == (label == "refit")
            total, count = losses(self.truth[rows], self.final[rows]).sum(), int(rows.sum())
            name = "test error" if label == "test" else "training error"
            lines = lines[: fold is None] or [remark("The final model learns from it.")]
            lines.append(self.loss(i, self.final[i]))
            lines.append(worked(name, f"{num(total)} / {count}", total / count, strong=True))
        return lines
