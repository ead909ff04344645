"""t-SNE: each row's neighbours, then the map as it unfolds, beside PCA's."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from algos.core.arrays import Floats, Ints
from algos.parts.neighbours.neighbour_graph import nearest_others
from algos.parts.numbers.distances import squared_distances
from algos.tsne import (
    PSEUDOCODE,
    Map,
    closeness,
    conditional,
    divergence,
    gradient,
    joint,
    tsne,
)
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.features.tsne import arithmetic, picture, words
from stepmine.lessons.features.tsne.text import TEXT
from stepmine.lessons.kit.clusters import unsampled
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson, Outcome

MAX_ROWS = 1000


class Tsne(Lesson[Map, Map]):
    id = "tsne"
    text = TEXT
    needs = Needs("cluster", "skip", distances=True, plane=False)
    functions = (tsne, conditional, joint, closeness, gradient, divergence)
    printed = "result.kl, result.Y"
    length = "rounds"
    pseudocode = PSEUDOCODE
    actions = {
        "neighbours": "find neighbours",
        "start": "scatter",
        "move": "move",
        "done": "read the map",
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
        values = {*getattr(cls.parameters()["perplexity"], "stops", ()), settings["perplexity"]}
        return {"perplexity": [value for value in values if value < len(data.rows) - 1] or [1]}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return unsampled(settings, data, MAX_ROWS)

    def prepare(self) -> None:
        self.data = at_most(self.data, MAX_ROWS, self.sampler, ", as every pair counts", False)
        self.plane = Plane(self.data, (), self.sampler)

    @cached_property
    def picks(self) -> Floats:
        """p(j | i) in row i, (n, n)."""
        return conditional(
            squared_distances(self.data.X, self.data.X), self.recording.result.sigmas
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "picks"}

    @cached_property
    def near(self) -> Ints:
        return nearest_others(self.data.X, min(10, (len(self.data.X) + 1) // 3))[0]

    def kept(self, Y: Floats) -> float:
        """The share of each row's nearest in the data that are among its nearest on a map."""
        theirs = nearest_others(Y, self.near.shape[1])[0]
        return float((theirs[:, :, None] == self.near[:, None]).any(axis=1).mean())

    def outcome(self) -> Outcome:
        result = self.recording.result
        metrics = {
            "kl": result.kl,
            "neighbours_kept": self.kept(result.Y),
            "kept_by_pca": self.kept(self.plane.exact.T),
        }
        return Outcome(True, metrics, columns={"map_x": result.Y[:, 0], "map_y": result.Y[:, 1]})
