"""The Bayes classifier: densities from above, and in a cut through the new case."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Step, Steps, fit
from algos.bayes_classifier import (
    PSEUDOCODE,
    BayesRule,
    Progress,
    bayes_classifier,
    covariances,
    log_density,
    long_run_error,
    priors,
    times_prior,
)
from algos.core.arrays import Floats
from algos.parts.clusters.gaussians import mahalanobis
from algos.parts.linear.posteriors import highest, softmax
from algos.parts.numbers.moments import mean, scatter
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.data.sources import Settings
from stepmine.data.table import counted, quoted
from stepmine.lessons.classifiers._base import ClassifierLesson
from stepmine.lessons.classifiers._sums import WRITABLE, exponent, from_log, likeliest, normalised
from stepmine.lessons.classifiers.bayes_classifier._truth import true_normals, why_unknown
from stepmine.lessons.classifiers.bayes_classifier.text import TEXT
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.contours import boundaries
from stepmine.lessons.kit.tables import Numbers, in_parts, scaling
from stepmine.lessons.lesson import Outcome, Rows, Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Column, Curve, Key, Line, Panel, Panels, Question, Series
from viz.text import bold, num, percent

BEST_COLOUR = 5
CATEGORY_SHRINKAGE = 0.1


class BayesClassifier(ClassifierLesson[Progress, BayesRule]):
    id = "bayes-classifier"
    text = TEXT
    file_defaults = {"densities": "tuned", "shrinkage": "0.01"}
    functions = (
        bayes_classifier,
        mean,
        scatter,
        covariances,
        log_density,
        priors,
        times_prior,
        softmax,
    )
    inputs = "lesson.classes.X, lesson.classes.y, rng, lesson.truth, lesson.new.x"
    pseudocode = PSEUDOCODE
    actions = {
        "density": "add a density",
        "prior": "weigh by priors",
        "posterior": "normalise",
        "decide": "decide",
    }

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if settings["densities"] == "tuned":
            return {"shrinkage": "Cross-validation chooses it."}
        exact = settings["densities"] == "true" and not why_unknown(data, settings)
        return {"shrinkage": "The true densities are not fitted."} if exact else {}

    @classmethod
    def with_categories(cls, params: Settings) -> Mapping[str, float]:
        # A category's 0/1 features add up to 1, which leaves every covariance singular.
        wide = params["shrinkage"] or params["densities"] == "tuned"
        return {} if wide else {"shrinkage": CATEGORY_SHRINKAGE}

    def prepare(self) -> None:
        super().prepare()
        self.tuned = self.params["densities"] == "tuned"
        widening = {} if self.all_numbers else self.with_categories(self.params)
        self.params.update(widening)
        self.widened = bool(widening)
        self.unknown = why_unknown(self.data, self.settings)
        self.truth = None if self.unknown else true_normals(self.data, self.settings)
        self.exact = self.truth is not None and self.params["densities"] == "true"
        self.optimal = self.exact and self.params["favour"] == 1

    def steps(self, rng: Generator) -> Steps[Progress, BayesRule]:
        c = self.classes
        return bayes_classifier(c.X, c.y, rng, self.truth, self.new.x, **self.params)

    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        return self.scores_from(["posterior", "decide"], X)

    @cached_property
    def best(self) -> BayesRule:
        """The rule with the true densities and priors."""
        return fit(bayes_classifier(self.classes.X, self.classes.y, truth=self.truth))

    @cached_property
    def long_run(self) -> dict[str, float]:
        if self.truth is None:
            return {}
        least = long_run_error(self.best, self.truth)
        own = least if self.optimal else long_run_error(self.model, self.truth)
        # The integration is good to about 0.001, which must not put a rule ahead of the best.
        return {"bayes_error": round(least, 3), "long_run_error": round(max(own, least), 3)}

    def plots(self) -> Panels:
        x, title = self.plane.ranges[0], self.title_of("Classes") if self.plane.d > 2 else ""
        cut = "Seen from the side, along the dashed line"
        main = self.plane.panel(equal=False, title=title)
        side = Panel(x, (0, 1.08), main.x_title, title=cut, name="side", ticks="x")
        return Column(replace(main, x_title=""), side, shares=(7, 3))

    def ellipses(self, c: int) -> list[Mark]:
        normals, basis = self.model.normals, self.plane.basis
        seen = basis @ normals.covariances[c] @ basis.T
        seen[1, 1] += 0.36 * (self.plane.d == 1)
        centre = self.plane.project(normals.means[c])
        return [
            marks.line(x, y, theme.colour(c), fill=0.09)
            for x, y in (shapes.ellipse(centre, seen, deviations) for deviations in (1, 2))
            if normals.weights[c]
        ]

    def plotted(self) -> Iterator[Scene]:
        model, x = self.model, np.linspace(*self.plane.ranges[0], 300)
        level = self.plane.project(self.new.x)[1]
        cut = self.plane.lift(np.column_stack([x, np.full(len(x), level)]), self.new.x)
        dashed = marks.segments(np.array([x[0], level, x[-1], level]), width=1, dashed=True)
        at = self.plane.project(self.new.x)[0]
        here = marks.segments(np.array([at, 0, at, 1.08]), width=1.5, panel="side")
        densities, products = model.log_densities(cut), model.scores(cut)
        heights = {
            "density": np.exp(densities - densities.max()),
            "prior": np.exp(products - products.max()),
        }
        ellipses, scores = list(map(self.ellipses, range(self.K))), model.scores(self.grid.points)
        names = {"density": "density", "prior": "prior × density"}
        for step in self.recording.steps:
            count, final = step.state.classes, step.label == "decide"
            curves = [
                marks.line(
                    [x[0], *x, x[-1]],
                    [0, *h, 0],
                    theme.colour(c),
                    fill=0.2,
                    panel="side",
                    uid=f"c{c}",
                )
                for c, h in enumerate(heights.get(step.label, softmax(products))[:count])
            ]
            keys = [Key(f"below: {names.get(step.label, 'posterior')}", swatch="none")]
            if step.label in names:
                scene = [outline for pair in ellipses[:count] for outline in pair]
            else:
                scene = self.regions(scores, boundary=final)
            if final and self.truth and not self.optimal:
                ends = boundaries(self.grid, self.best.scores(self.grid.points))
                scene.append(marks.segments(ends, color=theme.colour(BEST_COLOUR), width=2))
                keys.insert(0, Key("best boundary", BEST_COLOUR, "line"))
            yield [*scene, dashed, here, *curves, *self.cloud], keys

    def sentence(self, step: Step[Progress]) -> tuple[str, str]:
        normals, name = self.model.normals, self.classes.name
        if step.label == "density":
            c = step.state.classes - 1
            rows = counted(int(np.count_nonzero(self.classes.y == c)), "row")
            shrunk = f" and shrunk by {num(self.model.shrinkage)}" * bool(self.model.shrinkage)
            how = (
                f"{bold('true')} density of {name(c)}"
                if self.exact
                else f"density of {name(c)}, {bold('fitted')} to {rows}{shrunk},"
            )
            return f"Density {c + 1} of {self.K}", (
                f"The {how} is a bell centred at {self.plane.at(normals.means[c])}."
            )
        if step.label == "prior":
            first, favour = bold(percent(normals.weights[0])), self.params["favour"]
            why = (
                "its share of the rows" if favour == 1 else f"after multiplying it by {num(favour)}"
            )
            return "Priors", (
                f"Each density is multiplied by its prior. That of {name(0)} is {first}, {why}."
            )
        if step.label == "posterior":
            assert step.state.posteriors is not None
            shares = step.state.posteriors[:, 0]
            return "Posteriors", (
                "Divided by their sum, the products add up to 1 everywhere. At the new case, "
                f"{name(int(shares.argmax()))} has {bold(percent(shares.max()))}."
            )
        wrong = f"It gets {self.errors[step.number]} wrong"
        if not self.long_run:
            return (
                "Result: QDA",
                f"The largest posterior wins. {wrong}; another model may do better.",
            )
        least, own = (bold(percent(error)) for error in self.long_run.values())
        if self.optimal:
            return (
                "Result",
                f"{wrong}. In the long run it errs on about {least}, and no model errs less.",
            )
        return (
            "Result",
            f"{wrong}. In the long run it errs on about {own}, against the best rule's {least}.",
        )

    def curve(self) -> Curve:
        name, level = "baseline", 1 - self.classes.baseline()
        if self.long_run:
            name, level = "Bayes error", self.long_run["bayes_error"]
        yardstick = Series(name, [level] * len(self.recording.steps), theme.MUTED, True, True)
        return Curve("Error rate", [*self.error_series(), yardstick])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return {
            "density": (
                r"f_c(x) = \frac{\exp(-D^2 / 2)}{\sqrt{(2 \pi)^d |\Sigma_c|}}",
                r"D^2 = (x - \mu_c)^T \Sigma_c^{-1} (x - \mu_c)",
                "D counts deviations from the class's mean; the ellipses are at D = 1 and 2.",
            ),
            "prior": (
                r"P(c) \, f_c(x)",
                "The prior is how common the class is before x is seen.",
            ),
            "posterior": (
                r"P(c \mid x) = \frac{P(c) \, f_c(x)}{\sum_k P(k) \, f_k(x)}",
                "Bayes' theorem.",
            ),
            "decide": (
                r"\text{Bayes error} = E[1 - \max_c P(c \mid x)]",
                "With the true posteriors, this is what overlap costs any model.",
            ),
        }

    def densities(self, x: Floats, classes: list[int]) -> list[Line]:
        squared, volumes = mahalanobis(x[:, None], self.model.normals)
        lines = [remark("exp(−D² / 2), over the bell's volume:")]
        for c in classes:
            name, log = (
                short(self.data.classes[c], 12, self.data.classes),
                -squared[c, 0] / 2 - volumes[c],
            )
            half = f"−{exponent(squared[c, 0])} / 2"
            if max(abs(log), abs(volumes[c])) < WRITABLE:
                written = f"exp({half}) / {from_log(volumes[c])}"
                lines.append(worked(name, written, math.exp(log), group=c))
            else:
                written = f"{half} − {operand(exponent(volumes[c]))}"
                lines.append(worked(f"ln, {name}", written, log, group=c))
        return lines

    def products(self, x: Floats) -> list[Line]:
        logs, priors = self.model.log_densities(x[None])[:, 0], self.model.normals.weights
        lines = [remark("Prior × density:")]
        for c in (c for c in likeliest(self.model.scores(x[None])[:, 0]) if priors[c]):
            name, prior = short(self.data.classes[c], 12, self.data.classes), num(priors[c])
            if abs(logs[c]) < WRITABLE:
                written = f"{prior} × {from_log(logs[c])}"
                lines.append(worked(name, written, priors[c] * math.exp(logs[c]), group=c))
            else:
                written = f"ln({prior}) + {operand(exponent(logs[c]))}"
                lines.append(worked(f"ln, {name}", written, math.log(priors[c]) + logs[c], group=c))
        return lines

    def working(self, x: Floats, i: int | None) -> Iterator[list[Line]]:
        scores, products = self.model.scores(x[None]), self.products(x)
        share = normalised(scores[:, 0], self.data.classes)
        verdict = self.verdict(int(highest(scores)[0]))
        later = {"prior": [], "posterior": [share], "decide": [share, verdict]}
        for step in self.recording.steps:
            if step.label == "density":
                yield self.densities(x, list(range(step.state.classes))[-3:])
            else:
                yield products + later[step.label]

    def question(self, before: Step[Progress], step: Step[Progress]) -> Question | None:
        if step.label != "posterior":
            return None
        return self.which_posterior(self.model.scores(self.new.x[None])[:, 0])

    def fitted(self, step: Step[Progress]) -> Sequence[Rows]:
        (priors, means, covariances), features = self.model.normals, self.data.names
        names = [*map(self.classes.name, range(step.state.classes))]
        shares: list[Numbers] = [("Priors", ["prior"], names, priors[None])]
        shapes = zip(names, covariances, strict=False)
        return in_parts(
            *shares * (step.label != "density"),
            ("Means", features, names, means[: len(names)].T),
            *((f"Covariance of {name}", features, features, shape) for name, shape in shapes),
            *scaling(self.data),
        )

    def outcome(self) -> Outcome:
        return self.classes.outcome(self.model, True, self.long_run)

    def findings(self) -> list[str]:
        test = self.errors[self.recording.total].test
        if test is None or test >= self.long_run.get("bayes_error", 0) - 0.001:
            return []
        rows = counted(len(self.classes.test), "test row")
        return [f"It beats the Bayes error on these {rows} only by luck."]

    def notes(self) -> list[str]:
        if self.unknown:
            source = f"These densities are fitted (QDA), not the true ones: {self.unknown}."
        else:
            source = "Long-run errors are integrated over the generator's own normal densities."
        widened = f"0/1 features have no normal density, so the shrinkage is {CATEGORY_SHRINKAGE}."
        tuned = Offer(
            f"The covariances are shrunk by {num(self.model.shrinkage)}, tuned on training rows.",
            "Do not shrink",
            {"densities": "fitted", "shrinkage": "0"},
        )
        return [source, *[tuned] * self.tuned, *[widened] * self.widened, *super().notes()]

    def warnings(self) -> list[str]:
        flat = np.flatnonzero(self.model.floored & (self.model.normals.weights > 0))
        if not len(flat):
            return []
        said = (
            f"Singular covariance in {quoted([self.data.classes[c] for c in flat])}: with no "
            "spread in some direction, the density is a thin sheet that rules out points off it."
        )
        return [said if self.exact else Offer(said, "Widen it", {"densities": "tuned"})]
