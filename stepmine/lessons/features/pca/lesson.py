"""PCA: an axis turns to the greatest variance, and the points fall onto it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from algos import BadInput, Step
from algos import pca as algorithm
from algos.core.arrays import Floats
from algos.pca import PSEUDOCODE, Axes, pca
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.features.pca._pca_picture import DROPPED, TURNING, WEIGHTS, Picture, landing
from stepmine.lessons.features.pca.text import TEXT
from stepmine.lessons.kit.arithmetic import calculate, checkable, operand, remark, summed, worked
from stepmine.lessons.kit.clusters import unsampled
from stepmine.lessons.kit.plane import MAX_DRAWN, Plane
from stepmine.lessons.kit.tables import OnDemand, covariance_table, numbers_table, scaling_table
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz.scene import Curve, Frame, Line, Panels, Question, Series, Working
from viz.text import bold, fixed, num, percent, settled

IN_VIEW = 0.8  # a view with less of the variance is no guide to the first axis' share
MAX_FEATURES = 500
TERMS = 3
BANDS = {0: "under 50%", 0.5: "50% to 70%", 0.7: "70% to 90%", 0.9: "over 90%"}


class PCA(Lesson[Axes, Axes]):
    id = "pca"
    text = TEXT
    needs = Needs("cluster", "skip", distances=True)
    functions = (
        pca,
        algorithm.with_next_axis,
        algorithm.covariance,
        algorithm.variance_along,
        algorithm.turn,
        algorithm.deflate,
        algorithm.share_of,
        algorithm.project,
        algorithm.reconstruct,
    )
    printed = "result.variances, result.axes, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "centre": "centre the data",
        "guess": "guess an axis",
        "turn": "turn the axis",
        "found": "turn to the end",
        "scree": "compare variances",
        "project": "project",
        "reconstruct": "reconstruct",
    }

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"components": range(1, len(data.names) + 1)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return unsampled(settings, data, MAX_DRAWN)

    def prepare(self) -> None:
        self.d = self.data.X.shape[1]
        if not 2 <= self.d <= MAX_FEATURES:
            raise BadInput(f"PCA needs from 2 to {MAX_FEATURES} features here, not {self.d:,}.")
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        if self.plane.features is None:  # the shares of variance are for the steps to reveal
            self.plane.titles = ["principal axis 1", "principal axis 2"]
            self.plane.notes[0] = (
                f"All {self.d} features are used. The view is the plane of the first two principal "
                "axes, worked out in advance."
            )

    @cached_property
    def covariances(self) -> Floats:
        """C, before any axis is taken out of it."""
        return np.cov(self.data.X.T)

    @cached_property
    def spreads(self) -> Floats:
        return np.sqrt(self.covariances.diagonal())

    def panels(self) -> Panels:
        return Picture(self.plane, self.recording.result).panels()

    def frames(self) -> Iterator[Frame]:
        picture = Picture(self.plane, self.recording.result)
        for before, step in self.pairs():
            heading = step.label.capitalize()
            if step.label in TURNING:
                heading = f"Axis {number(step)} · {step.label}"
            yield Frame(
                heading, self.sentence(before, step), *picture.scene(step.label, step.state)
            )

    def sentence(self, before: Step[Axes], step: Step[Axes]) -> str:
        state, share = step.state, percent(min(step.state.variance / step.state.total, 1))
        along = f"{bold(num(state.variance))}, or {bold(share)} of the total"
        kept = counted(state.kept, "component")
        match step.label:
            case "centre":
                return (
                    f"Every axis will pass through the mean. The variances of the {self.d} "
                    f"features add up to {bold(num(state.total))}."
                )
            case "guess":
                square = ", at right angles to those found" * bool(len(state.axes))
                return f"A random axis{square}. The variance along it is {along}."
            case "turn":
                same = num(state.variance) == num(before.state.variance)
                return (
                    f"Multiplying by C turns the axis {bold(f'{state.angle:.0f}°')}. The "
                    f"variance along it {'is' if same else 'rises to'} {along}."
                )
            case "found" if not state.variance:
                return (
                    "No variance is left, so any direction serves as "
                    f"{bold(f'axis {number(step)}')}."
                )
            case "found":
                more = (
                    f"After {fixed(state.angle, 1)}° more, turning"
                    if state.angle >= 0.05
                    else "Turning"
                )
                flipped = step.number == before.number + 1 and float(state.v @ before.state.v) < 0
                sign = " The axis is reversed, so that its largest weight is positive." * flipped
                return (
                    f"{more} changes nothing: this is {bold(f'principal axis {number(step)}')}. "
                    f"Its variance is {along}.{sign}"
                )
            case "scree":
                others = "The next axes are found the same way. " * (len(state.axes) > state.kept)
                return (
                    f"{others}Keeping {bold(kept)} of {self.d} keeps "
                    f"{bold(percent(state.share))} of the variance."
                )
            case "project":
                onto = "the axis" if state.kept == 1 else f"the span of {state.kept} axes"
                return (
                    f"Each row drops at a right angle onto {onto}. Its {self.d} numbers become "
                    f"{bold(counted(state.kept, 'score'))}."
                )
        if not state.error:
            return f"From {kept}, every row is {bold('rebuilt exactly')}: no variance was left out."
        return (
            f"The rows are rebuilt from {kept}. The squared errors sum to "
            f"{bold(num(state.error))}, which is {bold(percent(1 - state.share))} of the total "
            "scatter."
        )

    def curve(self) -> Curve:
        def held(step: Step[Axes]) -> float | None:
            state = step.state
            turning = state.variance / state.total * (step.label in ("guess", "turn"))
            return None if step.label == "centre" else min(state.share + turning, 1)

        shares = [held(step) for step in self.recording.steps]
        return Curve("Variance along the axes so far", [Series("", shares, percent=True)])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        variance = r"\text{variance along } v = v^\top C v"
        return {
            "centre": (
                r"C = \frac{1}{n - 1} \sum_i (x_i - \bar{x})(x_i - \bar{x})^\top",
                "C has the features' variances on its diagonal, and their covariances elsewhere.",
            ),
            "guess": (
                variance,
                "The axis v has length 1. This is the variance of the points' places along it.",
            ),
            "turn": (
                r"v \leftarrow \frac{C v}{\|C v\|}",
                variance,
                "C stretches v most where the data spreads most. This is the power method.",
            ),
            "found": (
                r"C v = \lambda v",
                r"C \leftarrow C - \lambda v v^\top",
                "The axis is an eigenvector, and its variance λ the eigenvalue. Taking it out "
                "of C leaves the next.",
            ),
            "scree": (
                r"\text{share}_j = \frac{\lambda_j}{\lambda_1 + \dots + \lambda_d}",
                "Components are often kept up to where the bars level off.",
            ),
            "project": (
                r"z_j = (x - \bar{x}) \cdot v_j",
                "A score is a row's place along an axis, measured from the mean.",
            ),
            "reconstruct": (
                r"\hat{x} = \bar{x} + \sum_{j \le m} z_j v_j",
                r"\sum_i \|x_i - \hat{x}_i\|^2 = (n - 1) \sum_{j > m} \lambda_j",
                "No other m axes rebuild the rows with less squared error.",
            ),
        }

    def centred(self, state: Axes, i: int) -> list[Line]:
        x, value = self.data.X[i], self.plane.value
        return [
            worked(
                name,
                f"{value(f, x[f], 1)} − {operand(value(f, state.mean[f], 1))}",
                x[f] - state.mean[f],
                result=value(f, x[f] - state.mean[f], 1),
            )
            for f, name in enumerate(self.data.names[:4])
        ]

    def score(self, state: Axes, i: int, v: Floats, j: int) -> Line:
        """The largest terms are written out, so that the one for the rest is small."""
        gap = self.data.X[i] - state.mean
        gap[np.abs(gap) < 1e-12 * self.spreads] = 0
        largest = np.sort(np.argsort(-np.abs(gap * v), kind="stable")[:TERMS]).tolist()
        return dot_product(f"score {j}", gap, v, largest)

    def rebuilt(self, state: Axes, i: int) -> list[Line]:
        x, value = self.data.X[i], self.plane.value
        scores, back = state.scores(x), state.reconstructed(x)
        scores[np.abs(scores) < 1e-12 * np.sqrt(state.total)] = 0
        lines = [remark("mean + score × weight:")]
        for f, name in enumerate(self.data.names[:TERMS]):
            weights = state.axes[: state.kept, f]
            terms = [
                f"{operand(num(z))} × {operand(num(settled(w, 1), 3))}"
                for z, w in zip(scores[:2], weights, strict=False)
            ]
            rest = settled(float(scores[2:] @ weights[2:]), 100 * self.spreads[f])
            expression = summed([value(f, state.mean[f], 1), *terms], rest)
            lines.append(worked(name, expression, back[f], result=value(f, back[f])))
        error = float(((x - back) ** 2).sum()) if state.error else 0
        return [*lines, remark(f"Its squared error over all features is {num(error, 3)}.")]

    def explain(self, i: int) -> Iterator[Working]:
        how = "Sum of (value − mean) × weight" + ", the rest last" * (self.d > TERMS) + ":"
        for step in self.recording.steps:
            state, end = step.state, step.state.mean[None]
            if step.label == "centre":
                lines = [remark("Its values minus their means:"), *self.centred(state, i)]
            else:
                end = landing(step.label, state, self.data.X[[i]])
                if step.label == "reconstruct":
                    lines = self.rebuilt(state, i)
                elif step.label in TURNING:
                    lines = [remark(how), self.score(state, i, state.v, number(step))]
                else:
                    axes = enumerate(state.axes[: min(state.kept, 2)], 1)
                    lines = [remark(how), *(self.score(state, i, v, j) for j, v in axes)]
            yield Working(
                self.plane.title(i), lines, self.plane.rays(i, self.plane.project(end), 0)
            )

    def question(self, before: Step[Axes], step: Step[Axes]) -> Question | None:
        state, result = step.state, self.recording.result
        if step.label == "guess" and not len(state.axes):
            if self.plane.xy.var(axis=1, ddof=1).sum() < IN_VIEW * result.total:
                return None
            share = result.variances[0] / result.total
            ratio = f"{num(result.variances[0])} / {num(result.total)}"
            return Question(
                "choice",
                f"By eye: how much of the {bold('total variance')} will the best axis hold?",
                [sum(float(share) >= start for start in BANDS) - 1],
                f"Once it has turned, it will hold {percent(min(share, 1))}.",
                [worked("share", ratio, share)],
                options=list(BANDS.values()),
            )
        if step.label == "turn" and before.label == "guess" and self.d <= TERMS + 1:
            return self.product_question(before.state.v)
        if step.label == "project" and self.d == 2 and state.share < 1 - 1e-9:
            errors = ((self.data.X - state.reconstructed(self.data.X)) ** 2).sum(axis=1)
            i = int(errors.argmax())
            return Question(
                "pick",
                f"Click the point that will {bold('lose most')} when it is projected.",
                self.items()[errors >= 0.8 * errors[i]].tolist(),
                f"The farthest from the axis is {self.plane.row(i)}.",
                self.rebuilt(result, i),
            )
        if step.label == "reconstruct" and self.d > 2 and state.share < 0.999:
            lost, kept = 100 * (1 - state.share), fixed(100 * state.share, 2)
            return Question(
                "number",
                f"What {bold('percentage of the scatter')} will the rebuilt rows miss?",
                [lost],
                f"They miss what the dropped components held: {percent(1 - state.share)}.",
                [worked("percentage", f"100 − {kept}", lost, result=fixed(lost, 2))],
                [0.5],
                given=[remark(f"The components kept hold {kept}% of the variance.")],
                wrong=[0, 100],
                percent=True,
            )
        return None

    def product_question(self, v: Floats) -> Question | None:
        """The largest entry of Cv. Taking out the earlier axes does not change it."""
        f = int(np.abs(self.covariances @ v).round(9).argmax())
        row = self.covariances[f]
        answer = float(row @ v)
        terms = (f"{operand(num(c))} × {operand(num(w))}" for c, w in zip(row, v, strict=True))
        line = worked("entry", " + ".join(terms), answer)
        if abs(calculate(line.expression) - answer) > 0.005 * abs(answer):
            return None  # its terms cancel beyond the digits given
        return Question(
            "number",
            f"The axis v is about to be multiplied by C. What is {bold(f'entry {f + 1} of Cv')}?",
            [answer],
            f"It is {num(answer)}. Cv is then scaled back to length 1.",
            [line],
            [0.02 * abs(answer)],
            given=[
                remark(f"Row {f + 1} of C is ({', '.join(map(num, row))})."),
                remark(f"v is ({', '.join(map(num, v))})."),
            ],
            wrong=[v[f], row[0]],
        )

    def outcome(self) -> Outcome:
        result = self.recording.result
        metrics = {"variance_kept": result.share, "reconstruction_error": result.error}
        metrics |= {f"variance_{j}": float(v) for j, v in enumerate(result.variances, 1)}
        scores = result.scores(self.data.X).T
        return Outcome(True, metrics, columns={f"PC{j}": z for j, z in enumerate(scores, 1)})

    def fitted(self, step: Step[Axes]) -> Sequence[Rows]:
        state, data = step.state, self.data
        names = [f"axis {j + 1}" for j in range(len(state.axes))]
        axes, variances = list(state.axes), list(state.variances)
        if step.label in ("guess", "turn"):
            names, axes = [*names, "v, still turning"], [*axes, state.v]
            variances.append(state.variance)
        tables = []
        if axes:
            shares = [percent(min(variance / state.total, 1)) for variance in variances]
            along = ["variance λ", *(num(variance, 5) for variance in variances)]
            tables.append([["Axes", *names], along, ["share of the total", *shares]])
            tables.append(numbers_table("Weights", data.names, names, np.transpose(axes), 1))
        means = np.where(np.abs(state.mean) > 1e-12 * self.spreads, state.mean, 0)
        tables += [numbers_table("Centre", data.names, ["mean"], means), *scaling_table(data)]

        def write(at: int) -> Rows:
            if at < len(tables):
                return tables[at]
            return covariance_table("Covariances C", data, self.covariances, self.spreads)

        return OnDemand(len(tables) + 1, write)

    def notes(self) -> list[str]:
        notes, found = list(self.plane.notes), len(self.recording.result.axes)
        if self.d > 2:
            listed = f" The {WEIGHTS} largest weights and {found} components are listed." * (
                self.d > WEIGHTS
            )
            notes.append(f"In this flat view, right angles may look slanted.{listed}")
        if len(self.data.X) > DROPPED:
            notes.append(f"Projections are drawn for at most {DROPPED} rows.")
        if self.params["components"] > self.d:
            notes.append(f"There are only {self.d} features, so {self.d} components are kept.")
        return notes


def dot_product(name: str, a: Floats, b: Floats, written: list[int]) -> Line:
    """The `written` terms, and one number for the rest."""
    size = float(np.abs(a * b).sum())
    value, rest = settled(float(a @ b), size), settled(float(np.delete(a * b, written).sum()), size)

    def write(digits: int) -> str:
        terms = [
            f"{operand(num(a[f], digits))}×{operand(num(settled(b[f], 1), digits))}"
            for f in written
        ]
        return " + ".join(terms + [operand(num(rest, digits + 1))] * bool(rest))

    result = num(value, 3)
    return worked(name, checkable(write, value, 3), value, result=result, strong=True)


def number(step: Step[Axes]) -> int:
    """Of the axis that this step turns."""
    return len(step.state.axes) + (step.label != "found")
