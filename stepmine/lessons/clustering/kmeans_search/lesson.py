"""Searching past a local optimum: a panel for each method, on the same points."""

from collections.abc import Mapping

from algos.core.arrays import Floats
from algos.kmeans import sse
from algos.kmeans_search import (
    METHODS,
    PSEUDOCODE,
    Search,
    Trial,
    anneal,
    crossed,
    evolve,
    kmeans_search,
    repair,
    restart,
    soft_means,
    soft_shares,
    split,
)
from algos.parts.clusters.new_rows import NearestCentre
from algos.parts.clusters.partitions import SEARCH_ROWS
from algos.parts.clusters.summaries import ward_costs
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.lessons.clustering.centroids import with_search_note
from stepmine.lessons.clustering.kmeans_search import arithmetic, picture, words
from stepmine.lessons.clustering.kmeans_search.picture import Boards
from stepmine.lessons.clustering.kmeans_search.text import TEXT
from stepmine.lessons.kit.centred import Centred
from stepmine.lessons.kit.clusters import clustered
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Outcome
from viz.scene import Panels


class KMeansSearch(Centred[Trial, Search]):
    id = "kmeans-search"
    text = TEXT
    functions = (
        kmeans_search,
        sse,
        restart,
        anneal,
        split,
        soft_shares,
        soft_means,
        evolve,
        crossed,
        repair,
        ward_costs,
    )
    printed = "result.best.error, result.best.centroids, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "local": "run k-means",
        "restart": "restart",
        "cool": "cool and split",
        "breed": "breed",
        "finish": "finish",
        "propose": "merge and split",
        "repair": "run k-means",
        "best": "keep the best",
    }

    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    fitted = words.fitted
    explain = arithmetic.explain

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        owners = {"restarts": "restarts", "generations": "genetic", "population": "genetic"}
        return {
            key: f"Only for the search “{METHODS[owner]}”."
            for key, owner in owners.items()
            if settings["method"] not in ("all", owner)
        }

    def prepare(self) -> None:
        self.data = with_search_note(self.data)
        self.plane = Plane(self.data, self.settings["axes"], self.sampler, most=SEARCH_ROWS)
        method = self.params["method"]
        self.boards = Boards(self.plane, list(METHODS) if method == "all" else [method])

    def panels(self) -> Panels:
        return self.boards.panels()

    def centres(self, state: Trial) -> Floats:
        return state.centroids

    def outcome(self) -> Outcome:
        result = self.recording.result
        prefix = "sampled_" * (len(self.data.X) > SEARCH_ROWS)
        errors = {"first_run": result.local} | {
            name: run.error for name, run in result.found.items()
        }
        metrics = {"sse": result.best.error} | {
            f"{prefix}{name}_error": e for name, e in errors.items()
        }
        best, model = result.best, NearestCentre(result.best.centroids)
        return clustered(self.data, best.labels, self.k, best.converged, metrics, model=model)
