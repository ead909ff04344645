"""Correlation: signed rectangles adding up to r, then a table that sees what r cannot."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial

import numpy as np
from numpy.random import Generator

from algos import BadInput, Step, Steps
from algos import correlation as algorithm
from algos.core.arrays import Floats, Ints
from algos.correlation import PSEUDOCODE, Dependence, correlation
from algos.parts.numbers.paired_columns import deviations
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import quoted
from stepmine.lessons.features.columns import first_columns, idle_for_columns, ranges
from stepmine.lessons.features.correlation._correlation_picture import RECTANGLES, Picture
from stepmine.lessons.features.correlation.text import TEXT
from stepmine.lessons.kit.arithmetic import enough_digits, operand, remark, worked
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz import marks, shapes, theme
from viz.scene import Curve, Frame, Line, Panels, Question, Series, Working
from viz.text import bold, fixed, num, percent

HEADINGS = {"divide": "Pearson's r", "bin": "Table", "information": "Mutual information"}


class Correlation(Lesson[Dependence, Dependence]):
    id = "correlation"
    text = TEXT
    needs = Needs("cluster", "skip", plane=False)
    defaults = {"gaps": "drop"}
    functions = (
        correlation,
        algorithm.sums_of_products,
        algorithm.pearson,
        algorithm.cell_counts,
        algorithm.entropy,
        algorithm.mutual_information,
    )
    inputs = "lesson.data.X"
    printed = "result.r, result.information"
    pseudocode = PSEUDOCODE
    actions = {
        "centre": "find the means",
        "add": "add products",
        "divide": "work out r",
        "bin": "count the table",
        "entropy": "find the entropies",
        "information": "find what is shared",
    }

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return idle_for_columns(settings, data)

    def prepare(self) -> None:
        self.data = first_columns(self.data, self.needs, self.settings, 2)
        if self.data.X.shape[1] < 2:
            raise BadInput("This lesson needs two columns of numbers that vary.")
        self.plane = Plane(self.data, (), self.sampler)
        self.n = len(self.data.X)

    def steps(self, rng: Generator) -> Steps[Dependence, Dependence]:
        return correlation(self.data.X, **self.params)

    @cached_property
    def gaps(self) -> Floats:
        """dx and dy, (2, n)."""
        return deviations(self.data.X.T, self.recording.result.means)

    def panels(self) -> Panels:
        return Picture(self.plane, self.recording.result).panels()

    def frames(self) -> Iterator[Frame]:
        picture = Picture(self.plane, self.recording.result)
        for step in self.recording.steps:
            heading = HEADINGS.get(step.label, step.label.capitalize())
            if step.label == "add":
                heading = f"{step.state.sums.stop:,} of {self.n:,} added"
            yield Frame(heading, self.sentence(step), *picture.scene(step.label, step.state))

    def sentence(self, step: Step[Dependence]) -> str:
        state, sums = step.state, step.state.sums
        match step.label:
            case "centre":
                return (
                    f"The means cross at {bold(self.plane.at(state.means))}. A rectangle will "
                    "run from there to each point."
                )
            case "add" if sums.stop - sums.start == 1:
                product = float(self.gaps[:, sums.start].prod())
                side = (
                    "on the same side of both means"
                    if product > 0
                    else "above one mean and below the other"
                )
                where = f"is {side}" if product else "lies on a mean"
                return (
                    f"Row {self.items()[sums.start]} {where}, so it adds {bold(num(product))}. "
                    f"Sxy is now {bold(num(sums.xy))}."
                )
            case "add":
                return (
                    f"{bold(f'{sums.stop - sums.start:,} more points')} add their signed areas. "
                    f"Sxy is now {bold(num(sums.xy))}."
                )
            case "divide":
                size = abs(state.r)
                strength = "a strong" if size >= 0.7 else "a moderate" if size >= 0.4 else "a weak"
                trend = (
                    f"{strength} {'rising' if state.r > 0 else 'falling'}"
                    if size >= 0.1
                    else "next to no"
                )
                return (
                    "Sxy over the most that it could be gives "
                    f"{bold(f'r = {fixed(state.r, 3)}')}: {trend} straight-line trend."
                )
            case "bin":
                a, b = state.counts.shape
                return (
                    f"Cuts of equal {self.params['method']} make a {bold(f'{a} × {b} table')}. "
                    "From here on, only its counts matter."
                )
            case "entropy":
                hx, hy, hxy = (bold(fixed(h, 3)) for h in state.entropies)
                return (
                    f"In bits, naming a point's column takes {hx} on average, its row {hy}, and "
                    f"its cell {hxy}."
                )
        share = percent(min(state.information / (state.entropies[1] or 1), 1))
        bits = fixed(state.information, 3)
        shared = bold(f"I = {bits} {'bit' if bits == '1' else 'bits'}")
        return (
            f"They share {shared}: x's bin removes {share} of the "
            f"uncertainty about y's. Compare r = {fixed(state.r, 3)}."
        )

    def curve(self) -> Curve:
        sums = [step.state.sums for step in self.recording.steps]
        return Curve(
            "Sum of products",
            [
                Series("Sxy", [float(s.xy) for s in sums]),
                Series(
                    "√(Sxx × Syy)", [float(s.xx**0.5 * s.yy**0.5) for s in sums], theme.MUTED, True
                ),
            ],
            from_zero=False,
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return {
            "centre": (
                r"\bar{x} = \frac{1}{n} \sum_i x_i \quad \bar{y} = \frac{1}{n} \sum_i y_i",
                "Everything is measured from the two means.",
            ),
            "add": (
                r"S_{xy} = \sum_i (x_i - \bar{x})(y_i - \bar{y})",
                r"S_{xx} = \sum_i (x_i - \bar{x})^2",
                "Each product is a rectangle's area, with a sign. Syy is like Sxx.",
            ),
            "divide": (
                r"r = \frac{S_{xy}}{\sqrt{S_{xx} S_{yy}}}",
                "The units cancel, and r lies from −1 to 1. It is ±1 only for points on one line.",
            ),
            "bin": (
                r"p(a, b) = \frac{n_{ab}}{n}",
                "The share of the points in column a and row b of the table.",
            ),
            "entropy": (
                r"H = -\sum p \log_2 p",
                "Summed over the columns for H(x), the rows for H(y) and the cells for H(x, y).",
            ),
            "information": (
                r"I = H(x) + H(y) - H(x, y)",
                r"= \sum_{a, b} p(a, b) \log_2 \frac{p(a, b)}{p(a) \, p(b)}",
                "It is 0 only if every cell holds just what independence would put there.",
            ),
        }

    def deviations(self, state: Dependence, i: int) -> list[Line]:
        lines, value = [], self.plane.value
        for f, name in enumerate(("dx", "dy")):
            x, mean, gap = self.data.X[i, f], state.means[f], self.gaps[f, i]
            more = enough_digits(partial(value, f, gap), gap, 1)
            written = f"{value(f, x, more)} − {operand(value(f, mean, more))}"
            lines.append(worked(name, written, gap, result=value(f, gap, more)))
        product = float(self.gaps[:, i].prod())
        expression = f"{lines[0].result} × {operand(lines[1].result)}"
        return [*lines, worked("dx × dy", expression, product, result=num(product, 3), strong=True)]

    def divided(self, state: Dependence) -> Line:
        xy, xx, yy = (num(total, 5) for total in (state.sums.xy, state.sums.xx, state.sums.yy))
        return worked("r", f"{xy} / √({xx} × {yy})", state.r, result=fixed(state.r, 3))

    def shared(self, state: Dependence) -> Line:
        hx, hy, hxy = (fixed(h, 3) for h in state.entropies)
        return worked(
            "I", f"{hx} + {hy} − {hxy}", state.information, result=fixed(state.information, 3)
        )

    def cell(self, label: str, state: Dependence, i: int) -> list[Line]:
        a, b = (
            int(cuts.searchsorted(x)) for cuts, x in zip(state.cuts, self.data.X[i], strict=True)
        )
        n, counts = self.n, state.counts
        own, column, row = int(counts[a, b]), int(counts[a].sum()), int(counts[:, b].sum())
        where = remark(f"In column {a + 1} and row {b + 1} from below, which add:")
        named = (("x", column), ("y", row), ("x, y", own))
        if label == "bin":
            where = remark(f"In column {a + 1} and row {b + 1} from below:")
            return [where, *(worked(f"p({name})", f"{m} / {n}", m / n) for name, m in named)]
        if label == "entropy":
            return [
                where,
                *(worked(f"to H({name})", term(m, n), m / n * np.log2(n / m)) for name, m in named),
            ]
        chance = column * row / n
        return [
            remark(f"Its cell holds {own:,}; if x and y were independent:"),
            worked("expected", f"{column} × {row} / {n}", chance),
            worked(
                "its part of I",
                f"{own}/{n} × log2({own} / {num(chance)})",
                own / n * np.log2(own / chance),
                result=fixed(own / n * np.log2(own / chance), 3),
            ),
            self.shared(state),
        ]

    def explain(self, i: int) -> Iterator[Working]:
        for step in self.recording.steps:
            state, pointers = step.state, [self.plane.ring(i)]
            if state.cuts:
                lines = self.cell(step.label, state, i)
            else:
                added = remark("Added to Sxy." if i < state.sums.stop else "Not added yet.")
                lines = self.deviations(state, i)
                lines.append(self.divided(state) if step.label == "divide" else added)
                x, y = shapes.loop(*zip(state.means, self.data.X[i], strict=True))
                pointers.append(marks.line(x, y, width=1.5))
            yield Working(self.plane.title(i), lines, pointers)

    def question(self, before: Step[Dependence], step: Step[Dependence]) -> Question | None:
        state = step.state
        if step.label == "add" and state.sums.start == 0:
            products = self.gaps.prod(axis=0)
            best = np.flatnonzero(np.abs(products) >= 0.8 * np.abs(products).max())
            i = int(np.abs(products).argmax())
            return Question(
                "pick",
                f"Click the point that will {bold('change Sxy most')}, up or down.",
                self.items()[best].tolist(),
                f"The largest rectangle belongs to {self.plane.row(i)}.",
                self.deviations(state, i),
            )
        if step.label == "divide":
            xy, xx, yy = (num(s, 5) for s in (state.sums.xy, state.sums.xx, state.sums.yy))
            return Question(
                "number",
                f"What is {bold('r')}?",
                [state.r],
                f"r is {fixed(state.r, 3)}.",
                [self.divided(state)],
                [0.02],
                given=[remark(f"Sxy is {xy}, Sxx is {xx} and Syy is {yy}.")],
            )
        if step.label == "information":
            prompt = f"How many bits of {bold('mutual information')} do the entropies give?"
            solution = "It is what H(x) and H(y) count twice."
            return Question(
                "number", prompt, [state.information], solution, [self.shared(state)], [0.02]
            )
        return None

    def outcome(self) -> Outcome:
        result = self.recording.result
        metrics = {"r": result.r, "mutual_information": result.information}
        metrics |= dict(
            zip(("entropy_x", "entropy_y", "joint_entropy"), result.entropies, strict=True)
        )
        return Outcome(True, metrics, columns={"product": self.gaps.prod(axis=0)})

    def fitted(self, step: Step[Dependence]) -> list[Rows]:
        state, sums, (x, y) = step.state, step.state.sums, self.data.names
        means = [self.plane.value(f, state.means[f], 2) for f in (0, 1)]
        tables = [[["Features", f"x: {x}", f"y: {y}"], ["mean", *means]]]
        if sums.stop:
            totals = (num(total, 5) for total in (sums.xy, sums.xx, sums.yy))
            added = f"{sums.stop:,} of {self.n:,}"
            tables.append([["Rows added", "Sxy", "Sxx", "Syy"], [added, *totals]])
        if state.cuts:
            across, up = (
                ranges([self.plane.value(f, cut, 1) for cut in state.cuts[f]]) for f in (0, 1)
            )
            cells = zip(up, state.counts.T.tolist(), strict=True)
            rows = [[name, *(f"{n:,}" for n in counts)] for name, counts in cells]
            tables.append([["Counts: x across, y upward", *across], *rows[::-1]])
        return tables

    def notes(self) -> list[str]:
        many = [f"Every point is added, but at most {RECTANGLES} rectangles are drawn."] * (
            self.n > RECTANGLES
        )
        return ["Neither r nor mutual information shows cause.", *self.plane.notes, *many]

    def warnings(self) -> list[str]:
        result, y, found = self.recording.result, self.data.y, []
        if self.n < 3 * result.counts.size:
            found.append("With under 3 points a cell, chance alone gives some mutual information.")
        if y is not None and len(self.data.classes) > 1 and abs(result.r) >= 0.1:
            within = r_within(self.data.X[y >= 0], y[y >= 0])
            if within * np.sign(result.r) <= -0.2:
                found.append(
                    f"Within the classes of {quoted([self.data.target])}, r has the other sign: "
                    f"{fixed(within, 2)}."
                )
        return found


def term(m: int, n: int) -> str:
    """What m points of n add to an entropy."""
    return f"{m}/{n} × log2({n}/{m})"


def r_within(X: Floats, y: Ints) -> float:
    """Pearson's r with each point measured from its own class's means."""
    sizes = np.maximum(np.bincount(y), 1)
    dx, dy = (values - (np.bincount(y, values) / sizes)[y] for values in X.T)
    return float(dx @ dy / (np.linalg.norm(dx) * np.linalg.norm(dy) or 1))
