"""BFR: chunks arrive, points dissolve into sums, and memory stays flat."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from numpy.random import Generator

from algos import BadInput, Steps
from algos.bfr import PSEUDOCODE, bfr, chunk_size, threshold
from algos.core.arrays import Floats
from algos.core.checks import distinct_rows
from algos.parts.clusters.bfr_fine import most_fine
from algos.parts.clusters.bfr_sets import (
    Memory,
    compressed,
    is_tight,
    judged,
    mahalanobis,
    promotion,
    settled,
)
from algos.parts.clusters.new_rows import LastRow
from algos.parts.clusters.starts import at_most_distinct
from algos.parts.clusters.summaries import (
    combined,
    joint_variances,
    summarise,
    variances,
    ward_costs,
)
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.clustering.bfr import arithmetic, picture, words
from stepmine.lessons.clustering.bfr.ledger import Seen, tracked
from stepmine.lessons.clustering.bfr.picture import Picture
from stepmine.lessons.clustering.bfr.text import TEXT, formulas
from stepmine.lessons.kit.centred import Centred
from stepmine.lessons.kit.clusters import clustered
from stepmine.lessons.lesson import Outcome, Scene
from stepmine.lessons.suiting import offered_values
from stepmine.lessons.wording import Formulas
from viz.scene import Panels

MAX_CHUNKS = 500


class BFR(Centred[Seen, Memory]):
    id = "bfr"
    text = TEXT
    needs = Needs("cluster", "skip", distances=True)
    functions = (
        bfr,
        summarise,
        combined,
        variances,
        judged,
        mahalanobis,
        compressed,
        is_tight,
        joint_variances,
        ward_costs,
        promotion,
        settled,
    )
    printed = "result.error, result.centroids, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "load": "read a chunk",
        "start": "find k clusters",
        "discard": "discard near points",
        "compress": "compress the rest",
        "merge": "merge mini-clusters",
        "promote": "promote a group",
        "finish": "settle the leftovers",
        "regroup": "regroup",
    }

    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    fitted = words.fitted
    explain = arithmetic.explain
    joining = arithmetic.joining

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        """The first chunk must hold k different rows. It is the chunk that gives way."""
        sizes = [int(size) for size in offered_values(cls.parameters()["chunk"])]
        (n, d), most = data.X.shape, at_most_distinct(data.X[: max(sizes)], 50)
        k = min(settings["k"], most)

        def fits(chunk: int) -> bool:
            size = chunk_size(chunk, k, d, n)
            return n <= MAX_CHUNKS * size and at_most_distinct(data.X[:size], k) == k

        fitting = list(filter(fits, {*sizes, settings["chunk"]}))
        return {"k": range(1, most + 1), "chunk": fitting or sizes}

    def prepare(self) -> None:
        n, self.d = self.data.X.shape
        distinct_rows(self.data.X, self.k)  # larger chunks would not help with too few in all
        self.size = min(chunk_size(self.params["chunk"], self.k, self.d, n), n)
        self.chunks = -(-n // self.size)
        if self.chunks > MAX_CHUNKS:
            raise BadInput(
                f"That makes {self.chunks:,} chunks, and {MAX_CHUNKS} can be shown: read at "
                f"least {-(-n // MAX_CHUNKS):,} rows per chunk."
            )
        super().prepare()
        self.radius = threshold(self.params["coverage"], self.d)
        self.view = Picture(self.plane, self.radius, most_fine(self.k, self.d, self.size))

    def steps(self, rng: Generator) -> Steps[Seen, Memory]:
        return tracked(bfr(self.data.X, rng, **self.params), len(self.data.X))

    def panels(self) -> Panels:
        return self.view.panels()

    def centres(self, state: Seen) -> Floats:
        return state.memory.centroids

    def scenes(self) -> Iterator[Scene]:
        return (self.view.scene(step.label, step.state) for step in self.recording.steps)

    def formulas(self) -> Formulas:
        return formulas(self.radius, self.params["coverage"], self.params["tightness"])

    def outcome(self) -> Outcome:
        result, labels = self.recording.result, self.recording.steps[-1].state.slots
        metrics = {"sse": result.error, "outliers": len(result.points)}
        model = LastRow(result, self.params["candidate"], self.radius, self.params["leftovers"])
        return clustered(self.data, labels, self.k, True, metrics, model=model)
