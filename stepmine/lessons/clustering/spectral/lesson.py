"""Spectral clustering: the graph, its Laplacian's eigenvalues, and the rows in their new places."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from algos.spectral import PSEUDOCODE, Spectrum, Stage, affinities, laplacian, spectral
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.clustering.spectral import arithmetic, picture, words
from stepmine.lessons.clustering.spectral.text import TEXT
from stepmine.lessons.kit.clusters import cluster_counts, clustered, unsampled
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson, Outcome

MAX_ROWS = 2000


class Spectral(Lesson[Stage, Spectrum]):
    id = "spectral"
    text = TEXT
    needs = Needs("cluster", distances=True)
    defaults = {"data": "rings"}
    functions = (spectral, affinities, laplacian)
    printed = "result.eigenvalues, result.labels"
    pseudocode = PSEUDOCODE
    actions = {
        "graph": "link neighbours",
        "laplacian": "form the Laplacian",
        "eigenvalues": "find eigenvalues",
        "embed": "move the rows",
        "cluster": "run k-means",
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
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": cluster_counts(data), "neighbours": range(1, max(len(data.rows), 2))}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return unsampled(settings, data, MAX_ROWS)

    def prepare(self) -> None:
        self.data = at_most(self.data, MAX_ROWS, self.sampler, by_class=False)
        self.plane, self.k = Plane(self.data, self.settings["axes"], self.sampler), self.params["k"]

    @property
    def result(self) -> Spectrum:
        return self.recording.result

    def outcome(self) -> Outcome:
        values = self.result.eigenvalues
        metrics = {
            "pieces": self.result.pieces,
            "eigengap": float(np.ptp(values[self.k - 1 : self.k + 1])),
        }
        return clustered(self.data, self.result.labels, self.k, True, metrics)
