"""LDA: the classes' ellipses become one, and its axis is set beside the axis of PCA."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.lda import (
    PSEUDOCODE,
    Discriminant,
    Estimate,
    discriminants,
    fisher_axes,
    lda,
    pooled_covariance,
)
from algos.parts.numbers.moments import mean, scatter
from algos.parts.numbers.projection import principal_plane
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.classifiers._base import ClassifierLesson, Scene
from stepmine.lessons.classifiers._sums import Linear, likeliest, posterior
from stepmine.lessons.classifiers.lda.text import TEXT
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.digits import difference
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.kit.tables import Numbers, in_parts, scaling
from stepmine.lessons.lesson import Outcome, Rows
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Column, Curve, Key, Line, Panel, Panels, Question, Row, Series
from viz.text import bold, num, percent

BINS = 30
METHODS = "LDA", "PCA"  # and their panels
LDA_COLOUR, PCA_COLOUR = 3, 5


class LinearDiscriminant(ClassifierLesson[Estimate, Discriminant]):
    id = "lda"
    text = TEXT
    functions = (lda, mean, scatter, pooled_covariance, fisher_axes, discriminants)
    pseudocode = PSEUDOCODE
    actions = {
        "means": "take the means",
        "scatter": "measure scatter",
        "pool": "pool",
        "project": "project",
        "boundary": "draw the boundary",
    }

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        assert data.y is not None
        even = np.ptp(np.bincount(data.y[data.train])) == 0
        return {"priors": "The classes' shares are equal already."} if even else {}

    def prepare(self) -> None:
        super().prepare()
        self.linear = Linear(self.plane)
        self.square_up(0.9)
        self.sizes = np.bincount(self.classes.y)

    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        return self.scores_from(["boundary"], X)

    @cached_property
    def axes_compared(self) -> Floats:
        """LDA's first direction, and PCA's; shape (2, d)."""
        X, ours = self.classes.X, self.model.directions[0]
        principal = principal_plane(X)[0][0] if X.shape[1] > 1 else np.ones(1)
        return np.array([ours, principal])

    @cached_property
    def projected(self) -> Floats:
        """The training rows along those two directions; shape (2, n)."""
        return self.axes_compared @ (self.classes.X - self.model.centre).T

    def between(self, values: Floats) -> float:
        """The share of the variance of these training values that lies between the classes."""
        centred = values - values.mean()
        explained = (np.bincount(self.classes.y, centred) ** 2 / np.maximum(self.sizes, 1)).sum()
        return min(1.0, float(explained / max(centred @ centred, 1e-300)))

    def plots(self) -> Panels:
        beside = [
            Panel(
                padded(values), (0, 1.08), title=f"Along {name}'s first axis", name=name, ticks="x"
            )
            for name, values in zip(METHODS, self.projected, strict=True)
        ]
        main = self.plane.panel(equal=False, title=self.title_of("Classes"))
        return Row(main, Column(*beside), shares=(7, 3))

    def placeholders(self) -> list[Mark]:
        return [
            marks.labels(
                [sum(padded(values)) / 2], [0.54], ["once projected"], color=theme.MUTED, panel=p
            )
            for p, values in zip(METHODS, self.projected, strict=True)
        ]

    def histograms(self) -> list[Mark]:
        bars = []
        for panel, values in zip(METHODS, self.projected, strict=True):
            edges = np.linspace(*padded(values), BINS + 1)
            counts = np.array(
                [np.histogram(values[self.classes.y == c], edges)[0] for c in range(self.K)]
            )
            bars += [
                shapes.histogram(edges, row / counts.max(), c, opacity=0.6, panel=panel)
                for c, row in enumerate(counts)
            ]
        return bars

    def axis_lines(self) -> list[Mark]:
        """Both axes through the centre, as they fall on the view."""
        centre, lines = self.plane.project(self.model.centre), list[Mark]()
        reach = 2 * max(high - low for low, high in self.plane.ranges)
        for direction, colour in zip(
            self.axes_compared, (theme.colour(LDA_COLOUR), theme.colour(PCA_COLOUR)), strict=True
        ):
            seen = self.plane.basis @ direction
            half = reach * seen / (np.linalg.norm(seen) or 1)
            ends = np.array([*(centre - half), *(centre + half)])
            lines.append(marks.segments(ends, color=colour, width=2.5, dashed=bool(lines)))
        return lines

    def ellipses(self, state: Estimate) -> list[Mark]:
        if state.scatters is None:
            return []
        basis, outlines = self.plane.basis, []
        for c in np.flatnonzero(self.sizes).tolist():
            own = state.scatters[c] / max(self.sizes[c] - 1, 1)
            seen = basis @ (own if state.pooled is None else state.pooled) @ basis.T
            seen[1, 1] += 0.36 * (self.plane.d == 1)
            x, y = shapes.ellipse(self.plane.project(state.means[c]), seen, 2)
            outlines.append(marks.line(x, y, theme.colour(c), width=2.5, fill=0.08, uid=f"e{c}"))
        return outlines

    def scenes(self) -> Iterator[Scene]:
        bars, waiting, lines = self.histograms(), self.placeholders(), self.axis_lines()
        means = self.plane.project(self.recording.steps[0].state.means)
        centres = marks.centres(means, ["μ"] * self.K)
        axes = [Key("LDA's axis", LDA_COLOUR, "line"), Key("PCA's", PCA_COLOUR, "dashed")]
        for step, scores in zip(
            self.recording.steps, self.staged_scores(self.grid.points), strict=True
        ):
            scene = [] if scores is None else self.regions(scores)
            keys = [Key("ellipses: 2 deviations", swatch="none")] * (step.label != "means")
            if step.label == "project":
                scene, keys = [*lines], axes
            scene += bars if step.label in ("project", "boundary") else waiting
            yield [*scene, *self.ellipses(step.state), centres, *self.cloud], keys

    def words(self, step: Step[Estimate]) -> tuple[str, str]:
        now, name, feature = (
            step.state,
            self.classes.name,
            short(self.data.names[self.j], 20, self.data.names),
        )
        if step.label == "means":
            c = int(self.sizes.argmax())
            return "Means", (
                f"Each class is summed up by its {bold('mean')}. That of {name(c)} is "
                f"{self.plane.at(now.means[c])}."
            )
        assert now.scatters is not None
        if step.label == "scatter":
            spreads = np.sqrt(now.scatters[:, self.j, self.j] / np.maximum(self.sizes - 1, 1))[
                self.sizes > 0
            ]
            return "Scatter", (
                f"Each class has its {bold('own shape')}. Their deviations in {feature} run from "
                f"{bold(num(spreads.min(), 3))} to {bold(num(spreads.max(), 3))}."
            )
        assert now.pooled is not None
        if step.label == "pool":
            return "Pool", (
                f"LDA gives every class the {bold('same shape')}, a weighted average. Its "
                f"deviation in {feature} is {bold(num(now.pooled[self.j, self.j] ** 0.5, 3))}."
            )
        if step.label == "project":
            ours, theirs = (bold(percent(self.between(values))) for values in self.projected)
            return "Project", (
                f"Along LDA's axis, {ours} of the variance lies between the classes. Along PCA's, "
                f"which ignores them, {theirs}."
            )
        return "Result", (
            f"One shared shape makes the boundaries {bold('straight')}. They get "
            f"{self.errors[step.number]} wrong."
        )

    def curve(self) -> Curve:
        ours, theirs = map(self.between, self.projected)
        shown = [step.label in ("project", "boundary") for step in self.recording.steps]
        best = max(map(self.between, self.classes.X.T))
        return Curve(
            "Share of variance between the classes",
            [
                Series("best feature", [best] * len(shown), theme.MUTED, True, percent=True),
                Series(
                    "LDA",
                    [ours if s else None for s in shown],
                    theme.colour(LDA_COLOUR),
                    percent=True,
                ),
                Series(
                    "PCA",
                    [theirs if s else None for s in shown],
                    theme.colour(PCA_COLOUR),
                    percent=True,
                ),
            ],
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return {
            "means": (
                r"\mu_c = \frac{1}{n_c} \sum_{i \in c} x_i",
                "Over the class's training rows.",
            ),
            "scatter": (
                r"S_c = \sum_{i \in c} (x_i - \mu_c)(x_i - \mu_c)^T",
                "Divided by the class's rows less 1, this is its covariance.",
            ),
            "pool": (
                r"\Sigma = \frac{1}{n - K} \sum_c S_c",
                "A class with more rows has more say in the shared covariance.",
            ),
            "project": (
                r"a = \arg\max_a \frac{a^T B a}{a^T \Sigma a}",
                "B is the covariance of the class means. For two classes, a ∝ Σ⁻¹(μ₂ − μ₁).",
            ),
            "boundary": (
                r"\delta_c = x^T \Sigma^{-1} \mu_c - \frac{1}{2} \mu_c^T \Sigma^{-1} \mu_c"
                r" + \ln \pi_c",
                "π is the prior. Here x and μ are measured from the mean of all rows, which shifts "
                "every score alike.",
            ),
        }

    @property
    def j(self) -> int:
        """The feature that the sentences take as their example."""
        return self.linear.own[0]

    def scored(self, x: Floats) -> list[Line]:
        model, names = self.model, self.data.classes
        scores, b = model.scores(x[None])[:, 0], model.intercepts - model.weights @ model.centre
        lines = [
            self.linear.line(short(names[c], 10, names), model.weights[c], x, b[c], c)
            for c in likeliest(scores)
            if self.sizes[c]
        ]
        return [*lines, *self.linear.footnote, posterior(scores, names)]

    def scatter_terms(self, state: Estimate) -> list[str]:
        """In the example feature: two classes' scatters, then the sum of the others'."""
        assert state.scatters is not None
        sums = state.scatters[self.sizes > 0, self.j, self.j]
        return [*map(num, [*sums[:2], *[sums[2:].sum()] * (len(sums) > 2)])]

    def pooling(self, state: Estimate) -> list[Line]:
        assert state.pooled is not None
        terms, K = " + ".join(self.scatter_terms(state)), int(np.count_nonzero(self.sizes))
        below = f"({self.sizes.sum()} − {K})" if self.sizes.sum() > K else "1"
        return [
            remark(f"The classes' scatters in {self.data.names[self.j]}, over n − K:"),
            worked("variance", f"({terms}) / {below}", state.pooled[self.j, self.j]),
        ]

    def arithmetic(self, x: Floats, i: int | None) -> Iterator[list[Line]]:
        model, c = self.model, self.classes.of(i) if i is not None and self.data.train[i] else None
        for step in self.recording.steps:
            now = step.state
            if step.label == "boundary":
                yield self.scored(x)
            elif step.label == "project":
                a = model.directions[0]
                yield [
                    self.linear.line("on the axis", a, x, -a @ model.centre),
                    *self.linear.footnote,
                ]
            elif step.label == "pool":
                yield self.pooling(now)
            elif c is None:
                yield [remark("It is not a training row, so it has no part in this.")]
            else:
                yield self.part(step.label, x, now.means[c], c)

    def part(self, label: str, x: Floats, mean: Floats, c: int) -> list[Line]:
        """What a training row adds to its class's mean, or to its scatter."""
        n, own = self.sizes[c], self.linear.own
        x, mean, names = (
            x[own],
            mean[own],
            [short(self.data.names[j], 14, self.data.names) for j in own],
        )
        if label == "means":
            return [remark("Its class's mean: (its value + the others') / rows")] + [
                worked(name, f"({num(v)} + {operand(num(n * m - v, 5))}) / {n}", m)
                for name, v, m in zip(names, x, mean, strict=False)
            ]
        gaps = [difference(v, m, v - m) for v, m in zip(x, mean, strict=False)]
        lines = [
            worked(name, gap + "²", away**2)
            for name, gap, away in zip(names, gaps, x - mean, strict=False)
        ]
        if len(x) > 1:
            lines.append(worked("both", " × ".join(gaps), float((x - mean).prod())))
        return [remark("What it adds to its class's scatter:"), *lines]

    def question(self, before: Step[Estimate], step: Step[Estimate]) -> Question | None:
        if step.label == "boundary":
            lines = self.scored(self.new.x)
            sums = [
                Line("", f"Score of {a.name}: {a.expression}", group=a.group)
                for a in lines[:-1]
                if a.result
            ]
            return self.which_class(lines, sums * (self.plane.d > 2))  # which cannot be seen
        if step.label != "pool" or step.state.scatters is None or step.state.pooled is None:
            return None
        answer, K = step.state.pooled[self.j, self.j], int(np.count_nonzero(self.sizes))
        terms = self.scatter_terms(step.state)
        rest = " (the last for all the other classes)" * (len(terms) < K)
        return Question(
            "number",
            f"The {K} classes have {counted(self.sizes.sum(), 'training row')} in all. What is the "
            f"{bold('pooled variance')} of {self.data.names[self.j]}?",
            [answer],
            f"It is {num(answer)}.",
            self.pooling(step.state),
            [0.005 * answer],
            given=[remark(f"Their scatters in it: {', '.join(terms)}{rest}")],
        )

    def fitted(self, step: Step[Estimate]) -> Sequence[Rows]:
        now, model, features = step.state, self.model, self.data.names
        met = np.flatnonzero(self.sizes)
        names = [self.classes.name(c) for c in met.tolist()]
        tables: list[Numbers] = []
        if step.label == "boundary":
            values = np.vstack([model.weights[met].T, model.intercepts[met]])
            title = "Score = weights · (x − mean of all) + constant"
            tables.append((title, [*features, "constant"], names, values))
        if step.label in ("project", "boundary"):
            axes = [f"axis {a + 1}" for a in range(len(model.directions))]
            tables.append(("LDA's axes", features, axes, model.directions.T))
        means = np.vstack([now.means[met], model.centre]).T
        tables.append(("Means", features, [*names, "all"], means))
        tables.append(("Classes", ["training rows"], names, self.sizes[None, met].astype(float)))
        if now.pooled is not None:
            tables.append(("Pooled covariance", features, features, now.pooled))
        elif now.scatters is not None:
            for c, name in zip(met, names, strict=True):
                tables.append((f"Scatter of {name}", features, features, now.scatters[c]))
        return in_parts(*tables, *scaling(self.data))

    def outcome(self) -> Outcome:
        ratios = self.model.ratios
        metrics = {"first_axis_share": float(ratios[0] / ratios.sum())} if ratios[1:].any() else {}
        return self.classes.outcome(self.model, True, metrics)

    def warnings(self) -> list[str]:
        if not self.model.flat:
            return []
        few = self.sizes.sum() - np.count_nonzero(self.sizes) < self.plane.d
        why = "because the rows are too few" if few else "as with 0/1 or repeated features"
        return [
            "The pooled covariance is singular: the classes have no spread in "
            f"{counted(self.model.flat, 'direction')}, {why}. Such a "
            "direction is ignored, unless the class means differ in it: then it decides alone."
        ]
