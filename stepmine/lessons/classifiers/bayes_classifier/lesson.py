"""The Bayes classifier: densities from above, and in a cut through the new case."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from numpy.random import Generator

from algos import Steps, fit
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
from algos.parts.linear.posteriors import softmax
from algos.parts.numbers.moments import mean, scatter
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer, finding, warning
from stepmine.data.sources import Settings
from stepmine.lessons.classifiers.bayes_classifier import arithmetic, picture, words
from stepmine.lessons.classifiers.bayes_classifier.text import TEXT
from stepmine.lessons.classifiers.bayes_classifier.true_densities import true_normals, why_unknown
from stepmine.lessons.classifiers.classifier import ClassifierLesson
from stepmine.lessons.cost import Cost, Size
from viz.text import num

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
    pseudocode = PSEUDOCODE
    actions = {
        "density": "add a density",
        "prior": "weigh by priors",
        "posterior": "normalise",
        "decide": "decide",
    }

    plots = picture.plots
    plotted = picture.plotted
    curve = picture.curve
    sentence = words.sentence
    question = words.question
    fitted = words.fitted
    working = arithmetic.working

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

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        n, d, K = size
        return Cost(K * d**2 * (5e-10 * d + 1e-10 * n), 50 * K * d**2)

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

    def metrics(self) -> dict[str, float]:
        return self.long_run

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
        notes = [source, *[tuned] * self.tuned, *[widened] * self.widened, *super().notes()]
        return [*notes, *map(finding, words.lucky(self)), *map(warning, words.singular(self))]
