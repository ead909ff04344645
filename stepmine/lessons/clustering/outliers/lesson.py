"""Outliers: circles that grow with distance, a fence that closes in, and the ranking."""

from collections.abc import Mapping

from algos.core.arrays import Floats, Ints
from algos.kmeans import sse
from algos.outliers import PSEUDOCODE, Screening, median_distance, outliers, own_distances, refit
from algos.parts.clusters.new_rows import Fenced
from algos.parts.clusters.partitions import SEARCH_ROWS
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.lessons.clustering.centroids import with_search_note
from stepmine.lessons.clustering.outliers import arithmetic, picture, words
from stepmine.lessons.clustering.outliers.text import TEXT
from stepmine.lessons.kit.centred import Centred
from stepmine.lessons.kit.clusters import clustered
from stepmine.lessons.lesson import Outcome
from viz.text import num


class Outliers(Centred[Screening, Screening]):
    id = "outliers"
    text = TEXT
    file_defaults = {"restarts": "20"}
    functions = (outliers, sse, own_distances, median_distance, refit)
    printed = "result.ranking[: result.flagged], result.refitted, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "cluster": "cluster",
        "measure": "measure distances",
        "lower": "lower the threshold",
        "refit": "refit without them",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    fitted = words.fitted
    formulas = words.formulas
    explain = arithmetic.explain
    joining = arithmetic.joining

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        keys = ("median", "start", "restarts", *["seed"] * (len(data.X) <= SEARCH_ROWS))
        return dict.fromkeys(keys, "There is only one cluster.") if settings["k"] == 1 else {}

    def prepare(self) -> None:
        self.data = with_search_note(self.data)
        super().prepare()

    @property
    def scores(self) -> Floats:
        assert self.recording.result.scores is not None
        return self.recording.result.scores

    @property
    def ranking(self) -> Ints:
        assert self.recording.result.ranking is not None
        return self.recording.result.ranking

    def centres(self, state: Screening) -> Floats:
        return state.clustering.centroids

    def digits(self, state: Screening) -> int:
        """Enough to tell the threshold from the scores on either side of it."""
        near = self.scores[self.ranking[max(state.flagged - 1, 0) : state.flagged + 1]]
        for digits in range(3, 7):
            if num(state.threshold or 0, digits) not in {num(score, digits) for score in near}:
                break
        return digits

    def outcome(self) -> Outcome:
        result = self.recording.result
        found = result.clustering
        labels = found.labels.copy()
        labels[self.ranking[: result.flagged]] = -1
        metrics = {"outliers": result.flagged, "sse": found.error}
        columns = {"outlier score": self.scores, "outlier rank": self.ranking.argsort() + 1}
        assert result.units is not None
        model = Fenced(found.centroids, result.units, self.params["threshold"])
        return clustered(self.data, labels, self.k, found.converged, metrics, columns, model)
