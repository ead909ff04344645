"""Logistic regression: the probability field, the sigmoid that makes it, and the weights."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.logistic import (
    MAX_NEWTON,
    MOST_STEPS,
    PSEUDOCODE,
    Descent,
    Logistic,
    descend,
    gradient,
    hessian,
    log_likelihood,
    logistic,
    loss,
    scores,
    shrink,
    sigmoid,
)
from algos.parts.linear.posteriors import softmax
from algos.parts.linear.separable import clearances, separated
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.data.sources import Settings
from stepmine.data.table import counted, quoted
from stepmine.lessons.classifiers._base import ClassifierLesson
from stepmine.lessons.classifiers._sums import Linear, exponent, likeliest, posterior
from stepmine.lessons.classifiers._weights import weight_tables
from stepmine.lessons.classifiers.logistic._sigmoid import Curves, Sigmoid, Weights
from stepmine.lessons.classifiers.logistic.text import TEXT
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from stepmine.lessons.kit.contours import contour
from stepmine.lessons.lesson import Outcome, Rows, Scene
from viz import marks, theme
from viz.names import short
from viz.scene import Column, Curve, Key, Line, Panels, Question, Row, Series
from viz.text import bold, fixed, num, percent

MAX_ASKED = 4  # classes whose scores a question lists


class LogisticLesson(ClassifierLesson[Descent, Logistic]):
    id = "logistic"
    text = TEXT
    defaults = {"scale": "standard"}
    file_defaults = {"penalty": "light", "max_steps": "3000"}
    functions = (
        logistic,
        scores,
        sigmoid,
        softmax,
        log_likelihood,
        loss,
        gradient,
        hessian,
        descend,
        shrink,
    )
    pseudocode = PSEUDOCODE
    actions = {"start": "start", "step": "take a step", "done": "finish", "limit": "finish"}

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        K = len(data.classes)
        weights = (K if K > 2 else 1) * (1 + len(data.names))
        corner = settings["penalty"] == "l1" and settings["strength"] > 0
        return {"method": ["gradient"]} if corner or weights > MAX_NEWTON else {}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        why = {"none": "There is no penalty.", "light": "This penalty sets λ itself."}
        return {"strength": why[settings["penalty"]]} if settings["penalty"] in why else {}

    def prepare(self) -> None:
        super().prepare()
        self.linear = Linear(self.plane)
        self.light = self.params["penalty"] == "light"
        self.penalised = self.light or (
            self.params["penalty"] != "none" and self.params["strength"] > 0
        )
        self.curves = Curves(self.classes, self.K) if self.plane.d == 1 else None
        self.sigmoid = Sigmoid(self.classes, self.K)
        if self.params["method"] == "newton":
            self.pseudocode = PSEUDOCODE.replace(
                "step against it, halving if the loss rose", "step against gradient / curvature"
            )

    def staged_scores(self, X: Floats) -> Iterator[Floats]:
        return (Logistic(step.state.weights).scores(X) for step in self.recording.steps)

    @cached_property
    def apart(self) -> list[int]:
        return [] if self.penalised else separated(self.model, self.classes.X, self.classes.y)

    @cached_property
    def bars(self) -> Weights:
        history = [step.state.weights for step in self.recording.steps]
        return Weights(history, self.data.names, least=float(self.settings["scale"] != "none"))

    def plots(self) -> Panels:
        if self.curves:
            return self.curves.panel()
        title = "Probabilities" if self.plane.d == 2 else "A slice through the new case"
        main = self.plane.panel(equal=False, title=title)
        return Row(
            main, Column(self.sigmoid.panel(), self.bars.panel(), shares=(4, 5)), shares=(2, 1)
        )

    def plotted(self) -> Iterator[Scene]:
        for step in self.recording.steps:
            model = Logistic(step.state.weights)
            if self.curves:
                curves, keys = self.curves.scene(model, self.new)
                ground = self.regions(model.scores(self.grid.points), boundary=False)
                yield [*ground * bool(step.state.step), *curves], keys
                continue
            scores = model.scores(self.grid.points)
            scene = self.regions(scores) if step.state.step else []
            keys = []
            if self.K == 2:
                ends = np.vstack([contour(self.grid, scores[1], z) for z in np.log([1 / 9, 9])])
                scene.append(marks.segments(ends, color=theme.MUTED, width=1))
                keys = [Key("lines at 10%, 50% and 90%", swatch="line")]
            sides = [*self.sigmoid.scene(model), *self.bars.scene(model.weights)]
            yield [*scene, *self.cloud, *sides], keys

    def pointers(self, i: int) -> Iterator[list[marks.Mark]]:
        for step, ring in zip(self.recording.steps, super().pointers(i), strict=True):
            if self.table:
                yield ring
            elif self.curves:
                yield [self.curves.ring(i)]
            else:
                yield [*ring, self.sigmoid.ring(Logistic(step.state.weights), i)]

    def sentence(self, step: Step[Descent]) -> tuple[str, str]:
        now, errors = step.state, self.errors[step.number]
        loss = f"{bold(num(now.loss, 5))} (log-likelihood {num(now.log_likelihood)})"
        if step.label == "start":
            return "Start", (
                f"All weights are 0, so every class has probability {bold(percent(1 / self.K))} "
                f"everywhere. The loss is {loss}."
            )
        if step.label == "step":
            return f"Step {now.step}", (f"The loss is {loss}. It gets {errors} wrong.")
        if self.apart:
            largest = bold(num(np.abs(now.weights[:, 1:]).max(), 3))
            return "No best fit", (
                f"Some weights could grow for ever; the largest has reached {largest}. It "
                f"gets {errors} wrong."
            )
        if step.label == "limit":
            return "Stopped", (
                f"After {counted(now.step, 'step')} the loss {bold('still has a slope')}. The "
                "model gets "
                f"{errors} wrong."
            )
        zeros, count = int((now.weights[:, 1:] == 0).sum()), now.weights[:, 1:].size
        sparse = f", with {bold(f'{zeros} of {count} weights')} at 0" * bool(zeros)
        return "Result", f"The loss has levelled out{sparse}. The model gets {errors} wrong."

    def curve(self) -> Curve:
        losses = [step.state.loss for step in self.recording.steps]
        return Curve(
            "Error rate and loss", [*self.error_series(), Series("loss", losses, theme.MUTED, True)]
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        model = (
            r"p = \frac{1}{1 + e^{-z}}, \quad z = w \cdot x + b"
            if self.K == 2
            else r"p_c = \frac{e^{z_c}}{\sum_k e^{z_k}}, \quad z_c = w_c \cdot x + b_c"
        )
        kind = "l2" if self.light else self.params["penalty"]
        added = {"l1": r" + \lambda \|w\|_1", "l2": r" + \frac{\lambda}{2} \|w\|^2"}.get(kind, "")
        loss = rf"L = -\frac{{1}}{{n}} \sum_i \ln P(y_i \mid x_i){added}"
        gradient = r"g = \frac{1}{n} \sum_i (p_i - y_i) x_i" + r" + \lambda w" * (kind == "l2")
        newton = self.params["method"] == "newton"
        how = (
            "H holds the loss's second derivatives; η starts at 1."
            if newton
            else "η is estimated from how the last steps changed the gradient."
        ) + " Then each weight moves ηλ towards 0, and stops there." * (kind == "l1")
        end = (
            loss,
            "The intercept b is never penalised." if added else "Least at the likeliest w.",
        )
        return {
            "start": (model, "The score z is linear; the probability stays between 0 and 1."),
            "step": (gradient, rf"w \leftarrow w - \eta {'H^{-1} ' * newton}g", how),
            "done": end,
            "limit": end,
        }

    def predicted(self, weights: Floats, x: Floats) -> list[Line]:
        scores, names = Logistic(weights).scores(x[None])[:, 0], self.data.classes
        if self.K > 2:
            lines = [
                self.linear.line(short(names[c], 10, names), weights[c, 1:], x, weights[c, 0], c)
                for c in likeliest(scores, 2 if self.linear.others else 3)
            ]
            return [*lines, *self.linear.footnote, posterior(scores, names)]
        sigmoid = f"1 / (1 + exp({exponent(-scores[1])}))"
        return [
            self.linear.line("z", weights[0, 1:], x, weights[0, 0]),
            *self.linear.footnote,
            worked(f"P({short(names[1], 12, names)})", sigmoid, softmax(scores)[1], group=1),
        ]

    def working(self, x: Floats, i: int | None) -> Iterator[list[Line]]:
        for step in self.recording.steps:
            model = Logistic(step.state.weights)
            lines = self.predicted(model.weights, x)
            if self.K == 2 and step.state.step:
                lines.append(self.verdict(int(model.predict(x[None])[0])))
            if i is not None and self.data.train[i] and self.K == 2:
                lines += [
                    remark("Its pull on the gradient is p − y, times the row:"),
                    pull(float(model.probabilities(x[None])[0, 1]), self.classes.of(i)),
                ]
            yield lines

    def which_probability(self, before: Descent, now: Descent) -> Question | None:
        """The new case's next probability, from its next scores."""
        x, name = self.new.x[None], self.classes.name
        z = Logistic(now.weights).scores(x)[:, 0]
        if self.K > MAX_ASKED or np.abs(z).max() > 30:
            return None
        c, texts = 1 if self.K == 2 else int(z.argmax()), [fixed(v, 3) for v in z]
        if self.K == 2:
            scores, written = f"score z is {texts[1]}", f"1 / (1 + exp({fixed(-z[1], 3)}))"
        else:
            scores = "scores are " + ", ".join(f"{t} for {name(k)}" for k, t in enumerate(texts))
            written = f"exp({texts[c]}) / ({' + '.join(f'exp({t})' for t in texts)})"
        p = float(softmax(z)[c])
        return Question(
            "number",
            f"After the next step the new case's {scores}. What {bold('probability')} does that "
            f"give {name(c)}, from 0 to 1?",
            [p],
            f"It is {num(p, 3)}.",
            [worked("p", written, p, result=num(p, 3))],
            [0.01],
            wrong=[float(Logistic(before.weights).probabilities(x)[0, c])],
        )

    def question(self, before: Step[Descent], step: Step[Descent]) -> Question | None:
        if step.label != "step":
            return None
        if step.state.step == 2:
            return self.which_probability(before.state, step.state)
        if step.state.step not in (1, 3):
            return None
        gradient = before.state.gradient[:, 1:]
        row, j = divmod(int(np.abs(gradient).argmax()), gradient.shape[1])
        old, new = before.state.weights[row, 1 + j], step.state.weights[row, 1 + j]
        if (new - old) * gradient[row, j] >= 0:  # L1 or the curvature overruled the slope
            return None
        whose = f" for {self.classes.name(row)}" * (self.K > 2)
        plain = self.params["method"] == "gradient" and self.params["penalty"] != "l1"
        moved = f"{num(old)} − {num(step.state.rate)} × {operand(num(gradient[row, j]))}"
        return Question(
            "choice",
            f"The loss's slope along the weight of {bold(self.data.names[j])}{whose} is "
            f"{num(gradient[row, j], 3)}. What will that weight do?",
            [int(new < old)],
            f"It goes against the slope, from {num(old, 3)} to {num(new, 3)}.",
            [worked("w", moved, new)] * plain,
            options=["Rise", "Fall"],
        )

    def outcome(self) -> Outcome:
        last = self.recording.steps[-1]
        metrics = {"log_likelihood": last.state.log_likelihood}
        return self.classes.outcome(self.model, last.label == "done" and not self.apart, metrics)

    def fitted(self, step: Step[Descent]) -> list[Rows]:
        name = self.classes.name
        columns = [f"log-odds of {name(1)}"] if self.K == 2 else [*map(name, range(self.K))]
        return weight_tables("Weights", self.data, columns, step.state.weights)

    def notes(self) -> list[str]:
        drawn = self.curves and not self.table
        notes = (
            [self.classes.notes()[0], self.curves.note]
            if self.curves and drawn
            else super().notes()
        )
        sides = [] if self.curves or self.table else self.sigmoid.notes() + self.bars.notes()
        light = Offer(
            f"An L2 penalty with λ = 1/{len(self.classes.y):,} keeps the weights finite.",
            "Remove the penalty",
            {"penalty": "none"},
        )
        return [*[light] * self.light, *notes, *sides]

    def separation(self) -> str:
        """What lets the weights grow for ever."""
        c, X = self.classes, self.classes.X
        if not self.errors[self.recording.total].train:
            return "Separable: straight boundaries get every training row right"
        for j, feature in enumerate(self.new.encoding.how.features):
            if feature.level is None:
                continue
            met, level = np.unique(c.y[X[:, j] == 1]), quoted([self.data.names[j]])
            if len(met) == 1:
                return f"Every training row with {level} is {c.name(met[0])}"
            if len(lacking := np.setdiff1d(c.y, met)):
                return f"No training row with {level} is {c.name(lacking[0])}"
        room, own = clearances(X.T, c.y == self.apart[0]), c.name(self.apart[0])
        if room.max() == 0:
            feature_name = quoted([self.data.names[room.argmax()]])
            return f"In {feature_name}, {own} meets the other training rows at only one value"
        return f"A straight boundary parts {own} from the other training rows"

    def warnings(self) -> list[str]:
        if self.apart:
            said = f"{self.separation()}, so some larger weights always fit better."
            return [Offer(said, "Add a penalty", {"penalty": "light"})]
        if self.recording.steps[-1].label != "limit":
            return []
        steps = self.recording.steps[-1].state.step
        said = f"Not converged in {counted(steps, 'step')}."
        if self.settings["scale"] == "none" and not self.table:
            return [Offer(said, "Scale the features", {"scale": "standard"})]
        more = min(10 * steps, MOST_STEPS)
        if self.params["max_steps"] == steps < more:
            return [Offer(said, f"Allow {more:,} steps", {"max_steps": str(more)})]
        return [said]


def pull(p: float, y: int) -> Line:
    """Rounded, so that a p all but equal to 1 is not written as a long row of nines."""
    gap = round(p - y, 6) if y else p
    return worked("p − y", checkable(lambda digits: f"{num(p, digits)} − {y}", gap), gap)
