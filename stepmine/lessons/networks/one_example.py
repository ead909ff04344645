"""What the convolutional and recurrent lessons share: one example, watched through training."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.special import logsumexp

from algos import BadInput, Step
from algos.cnn import ConvNet
from algos.cnn import State as ConvState
from algos.core.arrays import Floats
from algos.core.params import Param, Whole, evenly
from algos.parts.evaluation.metrics import accuracy
from algos.parts.networks.minibatch import MAX_EPOCHS
from algos.parts.networks.neurons import softmax
from algos.rnn import Recurrent
from algos.rnn import State as RecurrentState
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.notes import warning
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.supervised import Errors
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.networks.tiles import RIGHT, SIGNS
from stepmine.lessons.networks.training_notes import further, raised
from stepmine.lessons.networks.unit_sums import products
from viz import theme
from viz.scene import Curve, Key, Line, Series
from viz.text import bold, num, percent

S = TypeVar("S", bound=ConvState | RecurrentState)
R = TypeVar("R", bound=ConvNet | Recurrent)

EXAMPLE = Whole(
    "Example",
    "Which test row is drawn; with no test rows, which training row. It changes no result.",
    1,
    10**6,
    evenly(1, 18),
    default=1,
)
LEGEND = [*SIGNS, Key("true class", RIGHT, "line")]
SETTLED = 0.02  # the most that the last epoch may change the loss by
SOFTMAX = r"p_c = \frac{e^{s_c}}{\sum_k e^{s_k}}"
LOSS = r"L = -\frac{1}{n} \sum_i \ln p_{i y_i}"
ANSWER = (r"\hat{y} = \arg\max_c \, p_c", "The test rows played no part in training.")


class ExampleLesson(Lesson[S, R]):
    needs = Needs("classify", categories="skip", plane=False)
    hint = "Click a cell to follow it"
    item = "cell"
    printed = "np.mean(result.predict(lesson.classes.X) == lesson.classes.y)"
    length = "epochs"

    classes: Classes

    @classmethod
    def parameters(cls) -> dict[str, Param]:
        return super().parameters() | {"example": EXAMPLE}

    @classmethod
    @abstractmethod
    def most_rows(cls, settings: Settings, data: Dataset) -> int: ...

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        train = at_most(data, cls.most_rows(settings, data), np.random.default_rng(0)).train
        return {"example": range(1, (int((~train).sum()) or len(train)) + 1)}

    def choose_example(self) -> None:
        c, asked = self.classes, self.settings["example"]
        rows, kind = (c.test, "test row") if len(c.test) else (c.train, "training row")
        if asked > len(rows):
            raise BadInput(f"example is {asked:,}, but the data has {counted(len(rows), kind)}.")
        row = int(rows[asked - 1])
        self.example, self.truth = c.data.X[row : row + 1], c.of(row)
        self.example_name = f"{kind.capitalize()} {self.data.rows[row] + 1}"
        self.class_names = [c.name(k).strip("“”") for k in range(len(self.data.classes))]

    @staticmethod
    def epoch(step: Step[S]) -> int:
        return len(step.state.progress.losses) - 1

    @cached_property
    def epochs(self) -> dict[int, S]:
        """The state after each epoch that is shown; 0 is the start."""
        return {self.epoch(step): step.state for step in self.recording.steps}

    @cached_property
    def errors(self) -> dict[int, Errors]:
        """By epoch."""
        X, y = self.classes.test_X, self.classes.test_y
        return {
            epoch: Errors(
                s.progress.wrong, 1 - accuracy(y, s.network.predict(X)) if len(y) else None
            )
            for epoch, s in self.epochs.items()
        }

    @abstractmethod
    def sentence(self, step: Step[S]) -> str: ...

    def sentences(self) -> Iterator[tuple[str, str]]:
        for step in self.recording.steps:
            named = {"start": "Start", "epoch": f"Epoch {self.epoch(step)}", "done": "Result"}
            early = f"Before training · {self.actions[step.label]}"
            yield named.get(step.label, early), self.sentence(step)

    def scored(self, step: Step[S]) -> str:
        return f"{self.errors[self.epoch(step)]} wrong"

    def guess(self, scores: Floats) -> str:
        """The sentence for the untrained network's scores (1, K)."""
        p = softmax(scores)[0]
        return (
            f"Softmax turns {len(p)} scores into probabilities. Untrained, the network gives "
            f"{bold(percent(p[self.truth]))} to the truth, {self.classes.name(self.truth)}."
        )

    def output_lines(self, values: Floats, weights: Floats, offsets: Floats) -> list[Line]:
        """From the last layer's values (m,) and weights (m, K) to the true class's probability."""
        scores, c = values @ weights + offsets, self.truth
        whole = float(logsumexp(scores))
        power = f"exp({num(scores[c])} − {operand(num(whole))})"
        return [
            remark(f"The score of {self.classes.name(c)}; small terms are added up:"),
            products("s", values, weights[:, c], 2, offsets[c]),
            remark(f"Over all classes, ln Σ exp(s) is {num(whole)}."),
            worked("p", power, float(np.exp(scores[c] - whole)), strong=True),
        ]

    def curve(self) -> Curve:
        steps = self.recording.steps
        columns = zip(*(self.errors[self.epoch(step)][:2] for step in steps), strict=True)
        styles = (("training", theme.ACCENT), ("test", theme.colour(5)))
        series = [
            Series(name, values, color, percent=True)
            for (name, color), values in zip(styles, columns, strict=True)
            if values[0] is not None
        ]
        loss = Series("loss", [step.state.progress.losses[-1] for step in steps], theme.MUTED, True)
        return Curve("Error rate and cross-entropy loss", [*series, loss])

    def weight_count(self) -> int:
        return sum(weights.size for weights in self.recording.result.weights)

    def outcome(self) -> Outcome:
        loss = self.recording.steps[-1].state.progress.losses[-1]
        metrics = {"train_loss": loss, "weights": self.weight_count()}
        return self.classes.outcome(self.recording.result, not self.troubles(), metrics)

    def notes(self) -> list[str]:
        split = self.classes.notes()[0]  # the others are about a plane, which is not drawn
        return [split, *map(warning, self.troubles())]

    def troubles(self) -> list[str]:
        losses = self.recording.steps[-1].state.progress.losses
        if worse := raised(losses[0], losses[-1]):
            return worse
        if abs(losses[-1] - losses[-2]) > SETTLED:
            change = f"from {num(losses[-2], 3)} to {num(losses[-1], 3)}"
            text = f"Not settled: the last epoch took the loss {change}."
            return [further(text, self.params["epochs"], MAX_EPOCHS)]
        return []
