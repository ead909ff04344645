"""k-means: regions, trails, and the points that change sides."""

from collections.abc import Collection, Mapping
from typing import Any

from algos import Steps
from algos.core.arrays import Floats
from algos.kmeans import (
    COST,
    PSEUDOCODE,
    Clustering,
    assign,
    assign_manhattan,
    kmeans,
    lloyd,
    macqueen,
    manhattan_error,
    mean_with,
    mean_without,
    move,
    move_to_medians,
    refill,
    sse,
)
from algos.parts.clusters.new_rows import NearestCentre
from algos.parts.clusters.starts import farthest_first, plusplus, random_partition, random_points
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.clustering.kmeans import arithmetic, picture, words
from stepmine.lessons.clustering.kmeans.text import MIDDLE, TEXT, formulas
from stepmine.lessons.kit.centred import Draggable
from stepmine.lessons.kit.clusters import cluster_counts, clustered, with_moves
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.wording import Formulas


class KMeans(Draggable[Clustering, Clustering]):
    id = "kmeans"
    text = TEXT
    needs = Needs("cluster", distances=True, words="weights")
    file_defaults = {"restarts": "10"}
    functions = (
        kmeans,
        random_points,
        random_partition,
        farthest_first,
        plusplus,
        lloyd,
        assign,
        move,
        sse,
        assign_manhattan,
        move_to_medians,
        manhattan_error,
        refill,
        macqueen,
        mean_with,
        mean_without,
    )
    printed = "result.error, result.centroids, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start again",
        "assign": "assign points",
        "refill": "refill a cluster",
        "move": "move centroids",
        "switch": "switch a point",
        "converged": "assign points",
        "limit": "assign points",
        "best": "keep the best",
    }
    hint = "Drag a centroid · click a point to follow it"

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    explain = arithmetic.explain

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        means_only = {"incremental": [False]} if settings["distance"] == "manhattan" else {}
        # A file's restarts must not replace the run from a typed start.
        once = {"restarts": [1]} if settings["centroids"] and settings["data"] == "upload" else {}
        return {"k": cluster_counts(data), **means_only, **once}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        typed = settings["centroids"] and settings["restarts"] == 1
        return dict.fromkeys(("start", "seed"), "The start is typed by hand.") if typed else {}

    def prepare(self) -> None:
        super().prepare()
        if self.plane.d > 2:  # with fewer, regions are drawn, and a point must stay in its own
            self.plane.spread()
        self.metric = COST[self.params["distance"]]
        self.medians = self.metric == "manhattan"
        self.middle = MIDDLE[self.medians]
        self.pseudocode = PSEUDOCODE.replace("mean", self.middle)

    def edited(
        self, state: Clustering, moves: Mapping[str, Floats]
    ) -> Steps[Clustering, Clustering]:
        state = state._replace(centroids=with_moves(state.centroids, moves))
        options = (self.params[name] for name in ("distance", "incremental", "max_rounds"))
        return lloyd(self.data.X, state, *options)

    def centres(self, state: Clustering) -> Floats:
        return state.centroids

    def formulas(self) -> Formulas:
        return formulas(self.medians)

    def outcome(self) -> Outcome:
        result = self.recording.result
        metrics = {"absolute_error" if self.medians else "sse": result.error}
        model = NearestCentre(result.centroids, self.metric)
        return clustered(self.data, result.labels, self.k, result.converged, metrics, model=model)
