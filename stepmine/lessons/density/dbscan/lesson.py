"""DBSCAN: a frontier of ε-discs spreading through the core points, beside the k-distance plot."""

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.dbscan import PSEUDOCODE, Clusters, Wave, core_points, dbscan, k_distances, within_reach
from stepmine.data.dataset import at_most
from stepmine.data.roles import Needs
from stepmine.data.table import counted
from stepmine.lessons.density.dbscan import arithmetic, picture, words
from stepmine.lessons.density.dbscan.text import TEXT
from stepmine.lessons.kit.clusters import clustered
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson, Outcome


def most_rows(features: int) -> int:
    """With more than about eight features a k-d tree saves nothing, and all pairs are compared."""
    return 100_000 if features <= 8 else 50_000 if features <= 32 else 20_000


class DBSCAN(Lesson[Wave, Clusters]):
    id = "dbscan"
    text = TEXT
    needs = Needs("cluster", distances=True)
    functions = (dbscan, k_distances, core_points, within_reach)
    printed = "result.eps, result.labels, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "measure": "measure",
        "core": "find core points",
        "seed": "start a cluster",
        "grow": "search the discs",
        "close": "search the discs",
        "noise": "mark the noise",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    explain = arithmetic.explain
    fitted = arithmetic.fitted

    def prepare(self) -> None:
        d = self.data.X.shape[1]
        why = f", the most for {counted(d, 'feature')}. A sample is sparser, so it needs a larger ε"
        self.data = at_most(self.data, most_rows(d), self.sampler, why, by_class=False)
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.k: int = self.params["min_points"]
        self.n = len(self.data.X)

    def steps(self, rng: Generator) -> Steps[Wave, Clusters]:
        return dbscan(self.data.X, **self.params)

    def typical(self) -> int:
        """A point with the median k-distance."""
        return int(self.recording.result.k_distance.argsort(kind="stable")[self.n // 2])

    def outcome(self) -> Outcome:
        result = self.recording.result
        k, noise = int(result.labels.max()) + 1, result.labels < 0
        role = np.where(result.core, "core", np.where(noise, "noise", "border"))
        metrics = {"clusters": k, "noise_points": int(noise.sum()), "eps": result.eps}
        return clustered(self.data, result.labels, k, True, metrics, {"role": role})
