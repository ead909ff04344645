"""Least squares: a line to drag, its squares, and what the residuals have to say."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import BadInput, Step, Steps, fit
from algos import least_squares as algorithm
from algos.core.arrays import Floats
from algos.least_squares import PSEUDOCODE, Fit, Solution, least_squares
from algos.parts.linear.linear import Linear
from algos.parts.linear.residuals import patterns
from stepmine.data.roles import Needs
from stepmine.data.table import quoted
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.axes import measured
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.digits import difference
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.regression import _shared as shared
from stepmine.lessons.regression.least_squares._least_squares_text import formulas
from stepmine.lessons.regression.least_squares._squares import Squares
from stepmine.lessons.regression.least_squares.text import TEXT
from viz import theme
from viz.names import short
from viz.scene import Curve, Frame, Key, Line, Panels, Question, Series, Working
from viz.text import bold, num, percent, settled

HEADINGS = {
    "guess": "A guess",
    "centre": "Through the means",
    "turn": "Turn",
    "redundant": "Skip",
    "split": "Explained and residual",
    "check": "Residuals",
    "done": "Result",
}


class LeastSquares(Lesson[Fit, Solution]):
    id = "least-squares"
    text = TEXT
    needs = Needs("regress", case=True)
    defaults = {"data": "line"}
    functions = (least_squares, algorithm.through_means, algorithm.squares)
    inputs = "lesson.rows.X, lesson.rows.y"
    printed = "result.line"
    pseudocode = PSEUDOCODE
    hint = "Drag L, R or the new case · click a point to follow it"
    actions = {
        "guess": "guess",
        "centre": "shift the line",
        "turn": "turn the line",
        "redundant": "next feature",
        "split": "split the total",
        "check": "check residuals",
        "done": "read the line",
    }

    def prepare(self) -> None:
        self.rows = Responses(self.data, self.settings["axes"], self.sampler)
        self.plane, self.picture = self.rows.plane, Squares(self.rows, self.sampler)

    def steps(self, rng: Generator) -> Steps[Fit, Solution]:
        return least_squares(self.rows.X, self.rows.y)

    def dragged(self, state: Fit, name: str, xy: Floats) -> Floats:
        """The height at its own grip of the line through `xy` and the other grip."""
        grips, own = self.picture.grips, int(name == "R")
        pivot = state.line.predict(self.rows.along(grips))[1 - own]
        share = max((xy[0] - grips[1 - own]) / (grips[own] - grips[1 - own]), 0.1)
        return np.array([round(pivot + (xy[1] - pivot) / share, self.rows.decimals)])

    def edited(self, state: Fit, moves: Mapping[str, Floats]) -> Steps[Fit, Solution]:
        if not moves.keys() <= {"L", "R"} or any(len(to) != 1 for to in moves.values()):
            raise BadInput("edits can move the line's ends L and R, each to one height.")
        grips = self.picture.grips
        ends = self.rows.along(grips)
        old = state.line.predict(ends)
        new = np.array([moves.get(name, [at])[0] for name, at in zip("LR", old, strict=True)])
        w = state.line.weights + np.diff(new - old) / np.diff(grips) * self.plane.basis[0]
        return least_squares(self.rows.X, self.rows.y, Linear(new[0] - ends[0] @ w, w))

    @cached_property
    def layout(self) -> Panels:
        assert self.case
        best, first = self.recording.result.line, self.recording.steps[0].state
        self.rows.include(self.case.x, best.predict(self.case.x[None])[0])
        guessed = first.squares + self.picture.explained(first.line)
        return self.picture.panels(best, [self.picture.total, guessed])

    def panels(self) -> Panels:
        return self.layout

    @cached_property
    def lever(self) -> tuple[int, Linear] | None:
        """The training row with by far the most leverage, if any, and the fit without it."""
        leverage, rows = self.recording.result.leverage, self.rows
        at = int(leverage.argmax())
        if not max(0.3, 4 * leverage.mean()) < leverage[at] < 1 - 1e-6:
            return None
        return at, fit(least_squares(np.delete(rows.X, at, 0), np.delete(rows.y, at))).line

    def frames(self) -> Iterator[Frame]:
        assert self.case
        self.panels()
        rows, picture = self.rows, self.picture
        backdrop = picture.backdrop()
        points = [
            rows.test_points(),
            rows.train_points(),
            *self.plane.row_labels()[: bool(self.data.table.label)],
        ]
        legend = [
            *rows.legend(),
            Key("squared residual", shared.RESIDUAL),
            Key("grey: no training rows", swatch="none")
            if picture.single
            else Key("the fit, other features held still", swatch="line"),
        ]
        means = picture.means()
        for before, step in self.pairs():
            line = step.state.line
            if (
                step is before
                or step.label in ("guess", "centre", "turn")
                or step.number > before.number + 1
            ):
                drawn = [*picture.fitted(line, step.state.squares), rows.case_mark(self.case, line)]
            scene, keys = [*backdrop, *drawn, *points], legend
            if step.label == "centre" or (step.label == "turn" and picture.single):
                scene, keys = (
                    [*scene, means],
                    [*legend[:-1], Key("the means", shared.GOOD, "dashed")],
                )
            if step.label in ("check", "done") and self.lever:
                at, without = self.lever
                other = shared.straight(rows, without, theme.MUTED, None, 2, dashed=True)
                scene += [other, *picture.ring(line, int(rows.train[at]))]
                keys = [*legend[:-1], Key("without the ringed row", swatch="dashed")]
            yield Frame(HEADINGS[step.label], self.sentence(step), scene, keys)

    def sentence(self, step: Step[Fit]) -> str:
        now, total = step.state, self.picture.total
        now = now._replace(squares=settled(now.squares, total))
        squares, name = (
            bold(num(now.squares)),
            short(self.data.names[now.feature], 24, self.data.names),
        )
        match step.label:
            case "guess" if not step.edited:
                return (
                    f"Each training row misses this line by its {bold('residual')}. The squares "
                    f"of those add up to {squares}."
                )
            case "guess":
                both = now.squares + self.picture.explained(now.line)
                text = f"Your line's squares add up to {squares}."
                if num(both) == num(total):
                    return text
                return (
                    f"{text} It is not the fit, and explained + residual is {num(both)}, not the "
                    f"total {num(total)}."
                )
            case "centre":
                return (
                    f"For any slope, the best height is {bold('through the means')}. There the "
                    f"squares add up to {squares}."
                )
            case "turn" if self.picture.single:
                return (
                    f"Turned about the means to slope {bold(num(now.line.weights[0]))}, the "
                    f"squares add up to {squares}. No line has less."
                )
            case "turn":
                earlier = "; earlier weights adjust" * (now.feature > 0)
                return (
                    f"{bold(name)} takes the weight "
                    f"{bold(num(now.line.weights[now.feature]))}{earlier}. The squares add up to "
                    f"{squares}."
                )
            case "redundant":
                return (
                    f"On the training rows, {bold(name)} follows exactly from earlier features, "
                    f"so its weight stays {num(now.line.weights[now.feature])}."
                )
            case "split":
                parts = (
                    f"{num(self.picture.explained(now.line))} explained + "
                    f"{num(now.squares)} residual"
                )
                return (
                    f"At the fit, total {num(total)} = {parts}. "
                    f"{shared.scores(self.rows, now.line)}."
                )
        return self.diagnosis(now) if step.label == "check" else self.reading(now.line)

    def diagnosis(self, state: Fit) -> str:
        rows = self.rows
        if state.squares <= 1e-20 * self.picture.total or not self.picture.total:
            return (
                f"The fit passes through {bold('every training row')}, so there are no residuals "
                "to check."
            )
        if self.lever:
            at, without = self.lever
            with_it, less = (
                num(float(m.weights @ self.plane.basis[0]), 3) for m in (state.line, without)
            )
            leverage = num(self.recording.result.leverage[at], 2)
            return (
                f"Row {self.items()[rows.train[at]]} lies far out, with "
                f"{bold('leverage ' + leverage)}. The slope is {bold(with_it)} with it and "
                f"{bold(less)} without."
            )
        if len(rows.y) < 10:
            return (
                f"The residuals sum to 0, as they always do. {bold(f'{len(rows.y)} rows')} are "
                "too few to show a pattern."
            )
        fitted = state.line.predict(rows.X)
        found = patterns(fitted, rows.y - fitted)
        return (
            "The residuals sum to 0, "
            + {
                "bend": (
                    f"but they {bold('bend')}: a parabola would remove "
                    f"{bold(percent(found.bend))} of their squares."
                ),
                "likeness": (
                    f"but {bold('neighbours are alike')} (correlation "
                    f"{bold(num(found.likeness, 2))}): dependent noise, or a missed curve."
                ),
                "fan": (
                    f"but their {bold('variance is unequal')}: one half spreads "
                    f"{bold(num(found.fan, 2))} times as wide as the other."
                ),
                None: (
                    f"as they always do. They show {bold('no strong')} bend, fan or likeness "
                    "between neighbours."
                ),
            }[found.clearest]
        )

    def reading(self, line: Linear) -> str:
        skipped, numbers = self.recording.result.redundant, measured(self.data)
        offered = [*(self.plane.features or []), *numbers, *range(self.plane.d)]
        j = next((j for j in offered if j not in skipped), 0)
        names = [*self.data.names, str(self.data.target)]
        name, target = short(names[j], 24, names), short(names[-1], 14, names)
        unit = "1" if self.settings["scale"] == "none" else "1 scaled unit"
        change = bold(
            f"{num(abs(line.weights[j]), 3)} {'lower' if line.weights[j] < 0 else 'higher'}"
        )
        only = "" if self.picture.single else "only "
        if j not in numbers:
            return (
                f"With {name}, {target} is predicted {change} than in that column's skipped "
                "category, all else equal: no proof of cause."
            )
        return (
            f"With {only}{name} up by {unit}, {target} is predicted {change}: no proof of "
            f"cause. The intercept is {bold(num(line.intercept))}."
        )

    def curve(self) -> Curve:
        squares = [settled(s.state.squares, self.picture.total) for s in self.recording.steps]
        total = Series("total", [self.picture.total] * len(squares), theme.MUTED, dashed=True)
        return Curve(
            "Sum of squares", [Series("residual", squares, theme.colour(shared.RESIDUAL)), total]
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas(self.picture.single)

    def explain(self, i: int) -> Iterator[Working]:
        self.panels()
        x, y, at = self.data.X[i], self.rows.of(i), self.rows.place(i)
        for step in self.recording.steps:
            line = step.state.line
            lines = shared.predicted(line, x) + shared.missed(y, line.predict(x[None])[0])
            if at is not None and step.label == "turn" and self.picture.single:
                mx, my = self.rows.X.mean(), self.rows.y.mean()
                dx, dy = (
                    difference(x[0], mx, self.rows.X.std()),
                    difference(y, my, self.rows.y.std()),
                )
                lines.append(worked("product", f"{dx} × {dy}", (x[0] - mx) * (y - my)))
            elif at is not None and step.label == "check":
                leverage = self.recording.result.leverage
                lines.append(
                    remark(
                        f"Its leverage is {num(leverage[at], 2)}; the average is "
                        f"{num(leverage.mean(), 2)}."
                    )
                )
            yield Working(self.rows.title(i), lines, self.picture.ring(line, i))

    def explain_case(self, case: Case) -> Iterator[Working]:
        for step in self.recording.steps:
            yield shared.case_working(self.rows, case, shared.predicted(step.state.line, case.x))

    def r_squared(self, state: Fit) -> Line:
        total = self.picture.total
        return worked("R²", f"1 − {num(state.squares)} / {num(total)}", state.r_squared)

    def question(self, before: Step[Fit], step: Step[Fit]) -> Question | None:
        now, total = step.state, self.picture.total
        if step.label == "turn" and self.picture.single and total:
            slope = float(now.line.weights[0])
            x, y = self.rows.X[:, 0] - self.rows.X.mean(), self.rows.y - self.rows.y.mean()
            products, spread = num(settled(x @ y, np.abs(x) @ np.abs(y))), num(x @ x)
            line = worked("slope", f"{products} / {spread}", slope)
            return Question(
                "number",
                f"What {bold('slope')} makes the squares least? Judge it by eye, or work it out.",
                [slope],
                f"The slope is {line.result}.",
                [line],
                [0.15 * float(y.std() / x.std())],
                given=[remark(f"Σ (x − x̄)(y − ȳ) = {products}, and Σ (x − x̄)² = {spread}")],
                wrong=[float(before.state.line.weights[0])],
            )
        if step.label == "split" and total:
            prompt = (
                f"The total is {num(total)} and the residual {num(now.squares)}. What is "
                f"{bold('R²')}?"
            )
            line = self.r_squared(now)
            share, solution = now.squares / total, f"R² is {line.result}."
            return Question(
                "number", prompt, [1 - share], solution, [line], [0.01], wrong=[1, share]
            )
        return None

    def outcome(self) -> Outcome:
        result, last = self.recording.result, self.recording.steps[-1].state
        metrics = {"sse": float(last.squares)} | shared.coefficients(result.line, self.data.names)
        return self.rows.outcome(result, True, metrics)

    def fitted(self, step: Step[Fit]) -> list[Rows]:
        return shared.line_tables(step.state.line, self.data)

    def notes(self) -> list[str]:
        return self.rows.notes() + self.picture.notes()

    def warnings(self) -> list[str]:
        assert self.case
        skipped = [self.data.names[j] for j in self.recording.result.redundant]
        singular = (
            f"Skipped, because earlier features determine them: {quoted(skipped)}. Other weights "
            "would fit equally well."
        )
        return [singular] * bool(skipped) + shared.extrapolation(self.rows, self.case.x)
