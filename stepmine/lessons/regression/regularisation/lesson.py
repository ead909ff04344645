"""Ridge and lasso: the weights' paths over α, the constraint's shape, and the choice of α."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.core.arrays import Floats
from algos.parts.linear.linear import Linear
from algos.parts.linear.penalised import Problem
from algos.regularisation import PSEUDOCODE, Penalised, lasso, regularisation, ridge, soft_threshold
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted, find
from stepmine.lessons.kit.axes import correlations
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.regression import _shared as shared
from stepmine.lessons.regression.regularisation._paths import MAX_PATHS, NAMED, Constraint, Paths
from stepmine.lessons.regression.regularisation.text import TEXT
from viz import theme
from viz.names import short
from viz.scene import Column, Curve, Frame, Key, Line, Panels, Question, Row, Series, Working
from viz.text import bold, num


class Regularisation(Lesson[Penalised, Penalised]):
    id = "regularisation"
    text = TEXT
    needs = Needs("regress", case=True)
    defaults = {"data": "sparse"}
    functions = (regularisation, ridge, lasso, soft_threshold)
    inputs = "lesson.rows.X, lesson.rows.y, rng"
    printed = "result.alpha, result.line"
    pseudocode = PSEUDOCODE
    hint = "Click a point to follow it · drag the new case"
    actions = {"start": "start", "fit": "fit the next α", "choose": "keep one α"}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return shared.idle_seed(settings, data)

    def prepare(self) -> None:
        self.rows = Responses(self.data, self.settings["axes"], self.sampler)
        self.plane, self.lasso = self.rows.plane, self.params["penalty"] == "lasso"

    def steps(self, rng: Generator) -> Steps[Penalised, Penalised]:
        return regularisation(self.rows.X, self.rows.y, rng, **self.params)

    @cached_property
    def fits(self) -> list[Penalised]:
        by_alpha = {step.state.alpha: step.state for step in self.recording.steps}
        return [by_alpha[alpha] for alpha in sorted(by_alpha, reverse=True)]

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.fits, self.data.names)

    @cached_property
    def constraint(self) -> Constraint:
        """For the two features in `axes`, or else a strong one and a weak one."""
        rows, names, axes = self.rows, self.data.names, self.settings["axes"]
        pair = np.argsort(-correlations(rows.X, rows.y), kind="stable")[[0, -1]].tolist()
        if len(axes) == 2 and len(names) > 1:
            pair = [names.index(find(name, names, "feature")) for name in axes]
        problem = Problem.of(rows.X, rows.y, self.params["standardise"])
        return Constraint(problem, list(dict.fromkeys(pair)), self.lasso, self.fits)

    def panels(self) -> Panels:
        assert self.case
        self.rows.include(self.case.x, self.recording.result.predict(self.case.x[None])[0])
        scaled = " of the standardised features" * self.params["standardise"]
        return Column(
            self.paths.panel(f"Weights{scaled}, as the penalty weakens"),
            Row(self.constraint.panel(self.data.names), self.rows.panel(title="The fit")),
            shares=(4, 5),
        )

    def frames(self) -> Iterator[Frame]:
        assert self.case
        self.panels()
        rows, small = self.rows, {"radius": 0.7 * self.rows.radius}
        still = [*self.paths.backdrop(), rows.test_points() | small, rows.train_points() | small]
        others = [Key("others", swatch="line")] * (self.plane.d > NAMED) + rows.legend()[1:]
        for before, step in self.pairs():
            now = step.state
            scene = [
                *still,
                *self.paths.upto(now, step.label == "choose"),
                *self.constraint.at(now.w),
                shared.straight(rows, now.line),
                rows.case_mark(self.case, now),
            ]
            heading = {"start": "Start", "choose": "Result"}.get(
                step.label, self.params["penalty"].capitalize()
            )
            yield Frame(
                heading, self.sentence(before, step), scene, self.paths.legend(now) + others
            )

    def zeros(self, state: Penalised) -> str:
        count = int(np.sum(state.w == 0))
        return (
            f"{bold(count)} of {counted(self.plane.d, 'weight')} at 0"
            if count
            else "no weight at 0"
        )

    def sentence(self, before: Step[Penalised], step: Step[Penalised]) -> str:
        now, alpha = step.state, bold("α = " + num(step.state.alpha, 3))
        if now.validation_error is None:
            if self.params["standardise"]:
                return (
                    f"Each feature is scaled to {bold('deviation 1')}, so that the penalty "
                    "treats them alike. All weights start at 0."
                )
            return (
                f"The features {bold('keep their units')}, so the penalty bears hardest on those "
                "with small numbers. All weights start at 0."
            )
        if step.label == "choose":
            why = "is kept, as asked" if self.params["alpha"] else "validates best"
            return f"{alpha} {why}, with {self.zeros(now)}. {shared.scores(self.rows, now)}."
        error = f"The validation error is {bold(num(now.validation_error))}."
        if not self.lasso:
            length = bold(num(float(np.linalg.norm(now.w)), 3))
            return (
                f"At {alpha} the weight vector has length {length}, with {self.zeros(now)}. {error}"
            )
        entered = [
            short(self.data.names[j], 18, self.data.names)
            for j in np.flatnonzero((now.w != 0) & (before.state.w == 0))
        ]
        news = f" {bold(' and '.join(entered))} just came in." * (0 < len(entered) < 3)
        return f"{alpha} leaves {self.zeros(now)}.{news} {error}"

    def curve(self) -> Curve:
        states = [step.state for step in self.recording.steps]
        validation = [state.validation_error for state in states]
        return Curve(
            "Mean squared error",
            [
                Series("training", [float(state.train_error) for state in states]),
                Series("validation", validation, theme.colour(shared.HELD_OUT)),
            ],
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        fit = (
            r"\sum_i (y_i - \hat{y}_i)^2 + \alpha \sum_j w_j^2",
            "The fit is where an orange contour of the error touches the disc. A disc has no "
            "corners, so weights only shrink.",
        )
        if self.lasso:
            fit = (
                r"\frac{1}{2n} \sum_i (y_i - \hat{y}_i)^2 + \alpha \sum_j |w_j|",
                "The fit is where an orange contour of the error touches the diamond. At a "
                "corner, a weight is exactly 0.",
            )
        return {
            "start": (
                r"z_j = \frac{x_j - \bar{x}_j}{s_j}",
                "Each fit learns the means, and the deviations s if it standardises, from "
                "its own rows.",
            ),
            "fit": fit,
            "choose": (
                fit[0],
                "The kept weights are fitted to all training rows. Test rows had no say in α.",
            ),
        }

    def explain(self, i: int) -> Iterator[Working]:
        x, y = self.data.X[i], self.rows.of(i)
        for step in self.recording.steps:
            lines = self.predicted(step.state, x) + shared.missed(y, step.state.predict(x[None])[0])
            yield Working(self.rows.title(i), lines, [self.rows.ring(i)])

    def predicted(self, state: Penalised, x: Floats) -> list[Line]:
        """With the weights of the picture, which are those of the centred and scaled features."""
        problem, j = self.constraint.problem, int(np.abs(state.w).argmax())
        z = (x - problem.x_mean) / problem.unit
        name = f"z of {short(self.data.names[j], 12, self.data.names)}"
        return [
            shared.scaling(name, x[j], problem.x_mean[j], problem.unit[j]),
            *shared.predicted(Linear(problem.y_mean, state.w), z),
        ]

    def explain_case(self, case: Case) -> Iterator[Working]:
        for step in self.recording.steps:
            yield shared.case_working(self.rows, case, self.predicted(step.state, case.x))

    def question(self, before: Step[Penalised], step: Step[Penalised]) -> Question | None:
        now, old, new = step.state, before.state.validation_error, step.state.validation_error
        if step.label != "fit" or old is None or new is None or abs(new - old) <= 0.005 * old:
            return None
        return Question(
            "choice",
            f"α drops to {num(now.alpha, 3)}. Will the validation error, now {num(old)}, be "
            f"{bold('lower or higher')}?",
            [int(new > old)],
            f"It is {num(new)}, against a training error of {num(now.train_error)}.",
            options=["Lower", "Higher"],
        )

    def outcome(self) -> Outcome:
        kept = self.recording.result
        metrics = {
            "alpha": kept.alpha,
            "validation_mse": kept.validation_error or 0.0,
            "zero_weights": int(np.sum(kept.w == 0)),
        }
        return self.rows.outcome(kept, kept.settled, metrics)

    def fitted(self, step: Step[Penalised]) -> list[Rows]:
        problem, names = self.constraint.problem, self.data.names
        drawn = np.column_stack([step.state.w, problem.x_mean, problem.unit])
        title = "As drawn: z = (value − mean) / unit"
        return [
            *shared.line_tables(step.state.line, self.data),
            numbers_table(title, names, ["weight of z", "mean", "unit"], drawn),
        ]

    def notes(self) -> list[str]:
        n, d = self.rows.X.shape
        folds = min(self.params["folds"], n)
        held = (
            f"{folds} folds of the training rows"
            if self.params["validation"] == "folds"
            else f"{-(-n // folds):,} of the training rows, held out"
        )
        sliced = " The constraint is a slice, with the other weights held still." * (d > 2)
        notes = [*self.rows.notes(), f"Validation uses {held}.{sliced}"]
        notes += [f"The {MAX_PATHS} largest weights are drawn."] * (d > MAX_PATHS)
        return notes

    def warnings(self) -> list[str]:
        assert self.case
        stuck = [fit.alpha for fit in self.fits if not fit.settled]
        found = [
            f"Not converged at α = {num(alpha, 3)}: those weights are approximate."
            for alpha in stuck[:1]
        ]
        return found + shared.extrapolation(self.rows, self.case.x)
