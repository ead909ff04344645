"""EM: ellipses, blended colours, and the lower bound climbing under the likelihood."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from algos import Steps
from algos import em as algorithm
from algos.core.arrays import Floats
from algos.em import PSEUDOCODE, Estimate, climb, em
from algos.parts.clusters.gaussians import bic
from algos.parts.clusters.new_rows import Likeliest
from algos.parts.numbers.distances import nearest
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.cost import Cost, Size
from stepmine.lessons.kit.centred import Draggable
from stepmine.lessons.kit.clusters import unsampled, with_moves
from stepmine.lessons.kit.plane import MAX_DRAWN
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.mixtures.em import arithmetic, picture, words
from stepmine.lessons.mixtures.em.picture import Ellipses, Histogram
from stepmine.lessons.mixtures.em.text import TEXT, formulas
from stepmine.lessons.mixtures.shares import shared_out
from stepmine.lessons.wording import Formulas
from viz.scene import Panels

EXPECTING = ("expect", "converged", "limit")


class EM(Draggable[Estimate, Estimate]):
    id = "em"
    text = TEXT
    # A normal distribution on a 0/1 feature collapses at once.
    needs = Needs("cluster", categories="skip")
    file_defaults = {"tolerance": "0.0001"}
    functions = (
        em,
        climb,
        algorithm.log_joint,
        algorithm.log_likelihood,
        algorithm.responsibilities,
        algorithm.likeliest,
        algorithm.expected_log,
        algorithm.maximise,
        algorithm.shaped,
    )
    printed = "result.log_likelihood, *result.mixture, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = dict.fromkeys(EXPECTING, "E-step") | {"start": "start", "maximise": "M-step"}
    hint = "Drag a mean · click a point to follow it"

    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    fitted = words.fitted
    explain = arithmetic.explain
    joining = arithmetic.joining

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        """Circles depend on the units. Ellipses do not, but a file's start and view would."""
        swayed = settings["covariance"] == "spherical" or settings["data"] == "upload"
        return replace(cls.needs, distances=swayed)

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        typed = ("start", "seed") if settings["means"] else ()
        found = dict.fromkeys(typed, "The first means are typed by hand.")
        return found | (unsampled(settings, data, MAX_DRAWN) if len(data.names) > 1 else {})

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        numbers = settings["k"] * size.d**2
        return Cost(numbers * (1.5e-9 * size.d + 8e-10 * size.n), 70 * numbers)

    def prepare(self) -> None:
        super().prepare()
        self.hard: bool = self.params["hard"]
        self.spreads = self.data.X.std(axis=0)
        self.objective = "complete-data log-likelihood" if self.hard else "log-likelihood"
        if self.hard:
            shared, whole = (
                "share each point among the components",
                "give each point to its likeliest",
            )
            self.pseudocode = PSEUDOCODE.replace(shared, whole).replace("its shares", "its points")

    def edited(self, state: Estimate, moves: Mapping[str, Floats]) -> Steps[Estimate, Estimate]:
        mixture = state.mixture._replace(means=with_moves(state.mixture.means, moves))
        names = ("covariance", "hard", "tolerance", "floor", "max_rounds")
        return climb(
            self.data.X, state._replace(mixture=mixture), *map(self.params.__getitem__, names)
        )

    @cached_property
    def view(self) -> Ellipses | Histogram:
        if self.params["means"]:
            self.plane.include(np.array(self.params["means"]))
        if self.plane.d == 1:
            return Histogram(self.plane, self.recording.result.mixture)
        return Ellipses(self.plane, circles=self.params["covariance"] == "spherical")

    def panels(self) -> Panels:
        return self.view.panel

    def centres(self, state: Estimate) -> Floats:
        return state.mixture.means

    def bic(self, state: Estimate) -> float:
        n, d = self.data.X.shape
        return bic(state.log_likelihood, n, self.k, d, self.params["covariance"])

    def formulas(self) -> Formulas:
        return formulas(self.params["covariance"], self.hard)

    def outcome(self) -> Outcome:
        result = self.recording.result
        assert result.responsibilities is not None
        metrics = {"log_likelihood": result.log_likelihood, "bic": self.bic(result)}
        labels, _ = nearest(-result.responsibilities)
        shares, model = result.responsibilities, Likeliest(result.mixture)
        return shared_out(self.data, labels, shares, result.converged, metrics, model)
