"""Polynomial regression: the curve as the degree rises, its errors, and its weights' sizes."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import BadInput, Step, Steps
from algos.core.arrays import Floats
from algos.parts.evaluation.fit_scores import mean_squared_error, r_squared
from algos.parts.linear.linear import held_out
from algos.parts.linear.powers import FAR, Polynomial
from algos.polynomial import PSEUDOCODE, Trial, polynomial, squared_errors
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import ALGORITHM_STREAM, Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.responses import TEST, TRAIN, Responses
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.kit.tables import numbers_table, scaling_table
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.regression import _shared as shared
from stepmine.lessons.regression._shared import HELD_OUT, term
from stepmine.lessons.regression.polynomial.text import TEXT
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import (
    Column,
    Curve,
    Frame,
    Key,
    Line,
    Panel,
    Panels,
    Question,
    Range,
    Row,
    Series,
    Working,
)
from viz.text import bold, num, settled

MAX_TERMS = 300
MAX_WORK = 4e9  # rows × terms²


class PolynomialRegression(Lesson[Trial, Polynomial]):
    id = "polynomial"
    text = TEXT
    needs = Needs("regress", case=True)
    defaults = {"data": "wave"}
    functions = (polynomial, squared_errors, Polynomial.predict)
    inputs = "lesson.rows.X, lesson.rows.y, rng"
    printed = "result.degree, result.weights"
    pseudocode = PSEUDOCODE
    hint = "Click a point to follow it · drag the new case"
    actions = {"fit": "raise the degree", "validate": "cross-validate", "choose": "keep one"}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return shared.idle_seed(settings, data)

    @classmethod
    def only_shown(cls, settings: Settings) -> Mapping[str, str]:
        return {} if settings["keep"] == "best" else {"folds": "No folds choose the degree."}

    def prepare(self) -> None:
        d = self.data.X.shape[1]
        if d > 1000:
            raise BadInput(f"Polynomials take at most 1,000 features here, not {d:,}.")
        self.top = self.params["degree"] = min(self.params["degree"], max(1, MAX_TERMS // d))
        most = max(2000, int(MAX_WORK / max(d * self.top, 1) ** 2))
        self.data = at_most(self.data, most, self.sampler, ", as there are many terms")
        self.rows = Responses(self.data, self.settings["axes"], self.sampler)
        self.plane = self.rows.plane

    def steps(self, rng: Generator) -> Steps[Trial, Polynomial]:
        return polynomial(self.rows.X, self.rows.y, rng, **self.params)

    @cached_property
    def trials(self) -> dict[int, Trial]:
        """The recorded cross-validations, by degree."""
        done = {s.state.model.degree: s.state for s in self.recording.steps if s.label != "fit"}
        return dict(sorted(done.items()))

    @cached_property
    def tested(self) -> dict[int, tuple[float, float]]:
        """Each degree's mean squared error and R² on the test rows, which choose nothing."""
        y, models = (
            self.rows.test_y,
            {s.state.model.degree: s.state.model for s in self.recording.steps},
        )
        fits = {p: model.predict(self.rows.test_X) for p, model in models.items() if len(y)}
        return {p: (mean_squared_error(y, fit), r_squared(y, fit)) for p, fit in fits.items()}

    def sizes(self, model: Polynomial) -> Floats:
        """The largest weight of each power; (1 + degree,)."""
        by_power = np.abs(model.weights[1:]).reshape(model.degree, self.plane.d)
        return np.append(abs(model.weights[0]), by_power.max(axis=1))

    @cached_property
    def spans(self) -> tuple[Range, Range]:
        """The logarithms in view, for errors and for weights."""
        states, scale = (
            [step.state for step in self.recording.steps],
            float(self.rows.y.var()) or 1.0,
        )
        least = max(min(state.train_error for state in states), 1e-3 * scale)
        most = min(max(scale, *(state.cv_error for state in states)), 100 * scale)
        largest = max(scale**0.5, *(self.sizes(state.model).max() for state in states))
        return (
            (np.log10(min(least, scale / 10)) - 0.15, np.log10(most) + 0.25),
            (np.log10(scale) / 2 - 1.5, np.log10(largest) + 0.3),
        )

    def panels(self) -> Panels:
        assert self.case
        low, high = self.plane.ranges[0]
        if not low <= self.plane.project(self.case.x)[0] <= high:
            self.rows.include(self.case.x, float(self.rows.y.mean()))
        degrees, below = (-0.6, max(self.top, 4) + 0.6), []
        kinds = (
            ("errors", "degree", "Mean squared error"),
            ("weights", "power", "Size of the weights"),
        )
        for (name, across, title), span in zip(kinds, self.spans, strict=True):
            ticks = dict(zip(*shared.decades(span, 5), strict=True))
            below.append(Panel(degrees, span, across, title=title, name=name, y_names=ticks))
        return Column(self.rows.panel(), Row(*below), shares=(3, 2))

    def frames(self) -> Iterator[Frame]:
        assert self.case
        self.panels()
        rows = self.rows
        still = [shared.unobserved(rows), rows.test_points(), rows.train_points()]
        keys = [*rows.legend(), Key("training error", TRAIN, "line")]
        for before, step in self.pairs():
            now, model = step.state, step.state.model
            if step is before or model.degree != before.state.model.degree:
                floor = self.spans[1][0]
                tops = np.log10(np.maximum(self.sizes(model), 10.0**floor))
                drawn = [
                    rows.curve(model, uid="curve"),
                    rows.case_mark(self.case, model),
                    shapes.bars(range(len(tops)), tops, start=floor, opacity=0.9, panel="weights"),
                ]
            others = now.fold_models if step.label == "validate" else ()
            thin = [rows.curve(other, theme.colour(HELD_OUT), width=1) for other in others]
            held = "the folds' fits, and their error" if thin else "cross-validated error"
            legend = [*keys, Key(held, HELD_OUT, "line")]
            heading = (
                "Result" if step.label == "choose" else f"Degree {model.degree} · {step.label}"
            )
            yield Frame(
                heading, self.sentence(step), [*still, *thin, *drawn, *self.errors(step)], legend
            )

    def errors(self, step: Step[Trial]) -> Iterator[Mark]:
        """Both errors over the degrees so far. One beyond the axis sits at its edge."""
        now, (low, high) = step.state, self.spans[0]
        degree, last = now.model.degree, step.label == "choose"
        known = {p: t for p, t in self.trials.items() if last or p < degree + (step.label != "fit")}
        train = {p: t.train_error for p, t in (known | {degree: now}).items()}
        for errors, group in (
            (train, TRAIN),
            ({p: t.cv_error for p, t in known.items()}, HELD_OUT),
        ):
            heights = np.log10(np.clip(list(errors.values()), 10.0**low, 10.0 ** (high + 5)))
            yield marks.line(list(errors), heights, theme.colour(group), width=2.5, panel="errors")
            yield marks.points(
                list(errors),
                heights.clip(max=high),
                radius=3.5,
                color=theme.colour(group),
                panel="errors",
            )
        if last:
            yield marks.segments(np.array([degree, low, degree, high]), dashed=True, panel="errors")

    def sentence(self, step: Step[Trial]) -> str:
        now, model = step.state, step.state.model
        p, cv = model.degree, bold(num(now.cv_error, 3))
        named = bold(f"Degree {p}")
        if step.label == "fit":
            exact = now.train_error < 1e-18 * self.rows.y.var()  # the rest is rounding
            error = bold(num(0 if exact else now.train_error, 3))
            if p == 0:
                return f"{named} is the mean of the training rows. Its training error is {error}."
            if model.rank < len(model.weights):
                return (
                    f"{named} has {len(model.weights)} weights, but the rows fix only "
                    f"{model.rank}, so the smallest that fit are used. Training error: {error}."
                )
            test = f"; test R² is {bold(shared.r2(self.tested[p][1]))}" if self.tested else ""
            return (
                f"{named} has training error {error}{test}. Its largest weight is "
                f"{bold(num(self.sizes(model).max(), 3))}."
            )
        if step.label == "validate":
            text = (
                f"Fitted {len(now.fold_errors)} times, each without one fold, it has error {cv} "
                "on the rows held out"
            )
            earlier = [self.trials[q].cv_error for q in range(p) if q in self.trials]
            if not earlier or len(earlier) < p:
                return f"{text}."
            if now.cv_error < min(earlier):
                return f"{text}: the least so far."
            return f"{text}; degree {np.argmin(earlier)} had {num(min(earlier), 3)}."
        why = (
            "has the least cross-validated error"
            if self.params["keep"] == "best"
            else "is kept, as asked"
        )
        worse = ": worse than their mean" * bool(self.tested and self.tested[p][1] < 0)
        return f"{named} {why}. {shared.scores(self.rows, model)}{worse}."

    def curve(self) -> Curve:
        states = [step.state for step in self.recording.steps]
        spread = float(self.rows.y.var())
        series = [Series("training", [settled(state.train_error, spread) for state in states])]
        if self.tested:
            test = [self.tested[state.model.degree][0] for state in states]
            series.append(Series("test", test, theme.colour(TEST)))
        return Curve("Mean squared error", series)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return {
            "fit": (
                r"\hat{y} = w_0 + w_1 u + w_2 u^2 + \dots + w_p u^p",
                "u is the feature mapped to −1…1. The model is linear in its weights, so least "
                "squares finds them.",
            ),
            "validate": (
                r"\text{CV} = \frac{1}{n} \sum_i (y_i - \hat{y}_i^{(-)})^2",
                "Each training row is predicted by the fit, scaling included, that left "
                "out its fold.",
            ),
            "choose": (
                r"R^2 = 1 - \frac{\sum (y - \hat{y})^2}{\sum (y - \bar{y})^2}",
                "On test rows the errors can outweigh the total, and then R² is negative.",
            ),
        }

    def predicted(self, model: Polynomial, x: Floats) -> list[Line]:
        w, value = model.weights, model.predict(x[None])[0]
        if model.degree == 0:
            return [worked("ŷ", num(w[0]), value, strong=True)]
        j, d = int(np.abs(self.plane.basis[0]).argmax()), self.plane.d
        u = (x[j] - model.middle[j]) / model.reach[j]
        if abs(u) > FAR ** (1 / model.degree):
            return [remark("It lies so far out that its powers are capped; ŷ means nothing.")]
        shown = {p: w[1 + (p - 1) * d + j] for p in range(1, min(model.degree, 2) + 1)}
        more, size = len(w) - 1 - len(shown), float(np.abs(w).max())
        others = settled(value - w[0] - sum(v * u**p for p, v in shown.items()), size)

        def write(n: int) -> str:
            products = (f"{term(v, n)} × {term(u, n)}" + "²" * (p == 2) for p, v in shown.items())
            return " + ".join([num(w[0], n), *products, *[term(others, n)] * bool(more)])

        value = settled(value, size)
        return [
            shared.scaling("u", x[j], model.middle[j], model.reach[j]),
            worked("ŷ", checkable(write, value), value, strong=True),
            *[remark(f"The last number stands for {counted(more, 'more term')}.")] * bool(more),
        ]

    def explain(self, i: int) -> Iterator[Working]:
        x, y, at = self.data.X[i], self.rows.of(i), self.rows.place(i)
        # The folds are the algorithm's first random draw.
        rng = np.random.default_rng([self.settings["seed"], ALGORITHM_STREAM])
        parts = held_out(len(self.rows.y), self.params["folds"], rng)
        for step in self.recording.steps:
            model, lines, drawn = step.state.model, [], [self.rows.ring(i)]
            if step.label == "validate" and at is not None:
                fold = next(f for f, held in enumerate(parts) if held[at])
                model = step.state.fold_models[fold]
                lines.append(
                    remark(f"It is in fold {fold + 1}, so the fit without that fold predicts it:")
                )
                drawn.append(self.rows.curve(model, theme.colour(HELD_OUT)))
            lines += self.predicted(model, x) + shared.missed(y, model.predict(x[None])[0])
            yield Working(self.rows.title(i), lines, drawn)

    def explain_case(self, case: Case) -> Iterator[Working]:
        for step in self.recording.steps:
            yield shared.case_working(self.rows, case, self.predicted(step.state.model, case.x))

    def question(self, before: Step[Trial], step: Step[Trial]) -> Question | None:
        now, p = step.state, step.state.model.degree
        if step.label != "validate" or p - 1 not in self.trials:
            return None
        old = self.trials[p - 1].cv_error
        if num(old) == num(now.cv_error):
            return None
        return Question(
            "choice",
            f"Degree {p - 1} had a cross-validated error of {num(old)}. Will degree {p}'s be "
            f"{bold('lower or higher')}?",
            [int(now.cv_error > old)],
            f"It is {num(now.cv_error)}, against a training error of {num(now.train_error)}.",
            options=["Lower", "Higher"],
        )

    def outcome(self) -> Outcome:
        kept = self.recording.steps[-1].state
        metrics = {
            "degree": kept.model.degree,
            "validation_mse": kept.cv_error,
            "largest_weight": float(self.sizes(kept.model).max()),
        }
        return self.rows.outcome(kept.model, True, metrics)

    def fitted(self, step: Step[Trial]) -> list[Rows]:
        model, names = step.state.model, self.data.names
        constant = numbers_table(
            "ŷ = constant + Σ weight × power of u", ["constant"], [""], model.weights[0]
        )
        if not model.degree:
            return [constant]
        powers = [f"u^{p}" if p > 1 else "u" for p in range(1, model.degree + 1)]
        mapping = np.column_stack([model.middle, model.reach])
        return [
            constant,
            numbers_table(
                "Weights", powers, names, model.weights[1:], np.abs(model.weights).max(), 8
            ),
            numbers_table(
                "u = (value − middle) / reach", names, ["middle", "reach"], mapping, digits=8
            ),
            *scaling_table(self.data),
        ]

    def notes(self) -> list[str]:
        notes = self.rows.notes()
        if self.plane.d > 1:
            notes.append(
                "Each feature has its own powers, with no products between features. A bar is "
                "the largest weight of that power."
            )
        if max(trial.cv_error for trial in self.trials.values()) > 10 ** self.spans[0][1]:
            notes.append("An error too large for its panel sits on the top edge.")
        if self.top < self.settings["degree"]:
            notes.append(
                f"With {self.plane.d} features the degree stops at {self.top}, to limit the terms."
            )
        if len(self.rows.y) < self.params["folds"]:
            notes.append(f"There are only {len(self.rows.y)} training rows, so each is a fold.")
        return notes

    def warnings(self) -> list[str]:
        assert self.case
        model = self.recording.result
        loose = (
            f"The training rows fix only {model.rank} of the {len(model.weights)} weights; of "
            "the many equal fits, this has the smallest."
        )
        return [loose] * (model.rank < len(model.weights)) + shared.extrapolation(
            self.rows, self.case.x
        )
