"""Choosing k: each clustering beside its silhouettes, over the SSE and silhouette so far."""

from algos.core.arrays import Floats
from algos.elbow import PSEUDOCODE, Survey, between, cuts, elbow, sharpest_bend
from algos.kmeans import sse
from algos.parts.clusters.new_rows import NearestCentre
from algos.parts.clusters.partitions import SEARCH_ROWS
from algos.parts.evaluation.metrics import SILHOUETTE_ROWS, silhouettes
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.lessons.clustering.centroids import with_search_note
from stepmine.lessons.clustering.elbow import arithmetic, picture, words
from stepmine.lessons.clustering.elbow.picture import k_of
from stepmine.lessons.clustering.elbow.text import TEXT
from stepmine.lessons.cost import Cost, Size
from stepmine.lessons.kit.centred import Centred
from stepmine.lessons.kit.clusters import clustered
from stepmine.lessons.lesson import Outcome


class Elbow(Centred[Survey, Survey]):
    id = "elbow"
    text = TEXT
    file_defaults = {"restarts": "20"}
    functions = (elbow, sse, between, silhouettes, sharpest_bend, cuts)
    printed = "result.within, result.silhouettes, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {"cluster": "add a cluster", "score": "silhouettes", "choose": "choose k"}

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    fitted = words.fitted
    explain = arithmetic.explain

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        return Cost(2e-5 * size.within(SEARCH_ROWS).cells)

    def prepare(self) -> None:
        self.data = with_search_note(self.data)
        super().prepare()
        self.mean = self.data.X.mean(axis=0)
        self.sampled = len(self.data.X) > SILHOUETTE_ROWS

    def centres(self, state: Survey) -> Floats:
        return state.shown.clustering.centroids

    def outcome(self) -> Outcome:
        result = self.recording.result
        found, k = result.shown.clustering, k_of(result)
        name = "sampled_silhouette" if self.sampled else "silhouette"
        metrics = {"k": k, "sse": found.error, name: max(result.silhouettes)}
        metrics |= {"sharpest_bend": result.bend} if result.bend else {}
        model = NearestCentre(found.centroids)
        return clustered(self.data, found.labels, k, found.converged, metrics, model=model)
