"""k-medoids: PAM's build and swaps, with what each swap would cost."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.core.arrays import Floats, Ints
from algos.core.params import Choice, Param, parameters
from algos.k_medoids import PSEUDOCODE, Medoids, assigned, costs_with, k_medoids, nearest_but
from algos.parts.clusters.new_rows import NearestCentre
from algos.parts.numbers.distances import distances
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.matrices import SQUARE
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.clustering.k_medoids import arithmetic, picture, words
from stepmine.lessons.clustering.k_medoids.text import TEXT
from stepmine.lessons.kit.clusters import cluster_counts, clustered, letters, unsampled
from stepmine.lessons.kit.given_distances import is_matrix, mimicked
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson, Outcome

MAX_ROWS = 1000
DISTANCE = Choice(
    "Distance",
    "Any will do, since no mean is taken. A distance matrix is used as it is.",
    {"euclidean": "Euclidean", "manhattan": "Manhattan", "cosine": "Cosine", "hamming": "Hamming"},
    default="euclidean",
)


class KMedoids(Lesson[Medoids, Medoids]):
    id = "k-medoids"
    text = TEXT
    needs = Needs("cluster", distances=True, layouts=("rows", "counts", *SQUARE))
    defaults = {"rows": "100"}
    functions = (k_medoids, costs_with, nearest_but, assigned)
    printed = "result.rows, result.cost, result.labels"
    pseudocode = PSEUDOCODE
    actions = {
        "build": "add a medoid",
        "weigh": "cost the swaps",
        "swap": "swap",
        "converged": "finish",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    notes = words.notes
    explain = arithmetic.explain

    @classmethod
    def parameters(cls) -> dict[str, Param]:
        return parameters(k_medoids) | {"distance": DISTANCE}

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": range(1, len(data.rows) + 1) if is_matrix(data) else cluster_counts(data)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        found = (
            {"seed": "The build makes no random choices."} if settings["start"] == "build" else {}
        )
        found |= {"distance": "The matrix gives the distances."} if is_matrix(data) else {}
        return found | unsampled(settings, data, MAX_ROWS)

    def prepare(self) -> None:
        self.matrix, self.metric = None, self.settings["distance"]
        if is_matrix(self.data):
            self.data, self.matrix = mimicked(self.data)
        else:
            self.data = at_most(
                self.data, MAX_ROWS, self.sampler, ", as all pairs are measured", False
            )
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)

    def between(self, rows: Ints | slice) -> Floats:
        """From these rows to all, (rows, n)."""
        if self.matrix is not None:
            return self.matrix[rows]
        found = distances(self.data.X[rows], self.data.X, self.metric)
        return np.where(found > 1e-12, found, 0) if self.metric == "cosine" else found

    def steps(self, rng: Generator) -> Steps[Medoids, Medoids]:
        D = self.between(slice(None)).copy()
        np.fill_diagonal(D, 0)  # a row of zeros has no angle, even to itself
        return k_medoids(D, rng, **self.params)

    def scripted(self, write: Callable[[Any], str]) -> list[str]:
        plain = self.matrix is None and self.metric != "cosine"
        return [f"D = {write(distances)}(X, X, {write(self.metric)})"] * plain

    def outcome(self) -> Outcome:
        result, data = self.recording.result, self.data
        metrics = {"cost": result.cost, "swaps": result.round - 1}
        columns = {"medoid": np.isin(np.arange(len(data.rows)), result.rows)}
        if self.matrix is not None:
            named = np.array(letters(len(result.rows)))[result.labels]
            return Outcome(True, metrics, result.labels, {"cluster": named, **columns})
        model = NearestCentre(data.X[result.rows], self.metric)
        return clustered(data, result.labels, len(result.rows), True, metrics, columns, model)
