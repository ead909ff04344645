"""BFR: chunks arrive, points dissolve into sums, and memory stays flat."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import BadInput, Step, Steps
from algos.bfr import PSEUDOCODE, bfr, caps, chunk_size, threshold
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
    is_untypical,
    joint_variances,
    means,
    summarise,
    variances,
    ward_costs,
)
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted, quoted
from stepmine.lessons.clustering.bfr._bfr_formulas import formulas
from stepmine.lessons.clustering.bfr._bfr_ledger import HELD, UNREAD, Seen, numbers_held, tracked
from stepmine.lessons.clustering.bfr._bfr_picture import Picture
from stepmine.lessons.clustering.bfr._bfr_workings import distance_test, from_sums, sums_table
from stepmine.lessons.clustering.bfr.text import TEXT
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.clusters import among, clustered, letters
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.tables import by_feature, numbers_table
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.suiting import offered_values
from viz import theme
from viz.scene import Curve, Frame, Line, Panels, Question, Series, Working
from viz.text import bold, letter, num

MAX_CHUNKS = 500
SORTED = "The first chunk is untypical, as in a sorted file: shuffled rows may cluster better."


class BFR(Lesson[Seen, Memory]):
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
        self.k: int = self.params["k"]
        distinct_rows(self.data.X, self.k)  # larger chunks would not help with too few in all
        self.size = min(chunk_size(self.params["chunk"], self.k, self.d, n), n)
        self.chunks = -(-n // self.size)
        if self.chunks > MAX_CHUNKS:
            raise BadInput(
                f"That makes {self.chunks:,} chunks, and {MAX_CHUNKS} can be shown: read at "
                f"least {-(-n // MAX_CHUNKS):,} rows per chunk."
            )
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.radius = threshold(self.params["coverage"], self.d)
        self.picture = Picture(self.plane, self.radius, most_fine(self.k, self.d, self.size))

    def steps(self, rng: Generator) -> Steps[Seen, Memory]:
        return tracked(bfr(self.data.X, rng, **self.params), len(self.data.X))

    def panels(self) -> Panels:
        return self.picture.panels()

    def frames(self) -> Iterator[Frame]:
        for step in self.recording.steps:
            place = f"Chunk {step.state.memory.chunk} of {self.chunks} · {step.label}"
            heading = {"finish": "End of the file", "regroup": "Regroup"}.get(step.label, place)
            yield Frame(heading, self.sentence(step), *self.picture.scene(step.label, step.state))

    def sentence(self, step: Step[Seen]) -> str:
        change, now, then = step.state.change, step.state.memory, step.state.before
        held, left = len(then.points), len(now.points)
        match step.label:
            case "load" if now.chunk == 1:
                return (
                    f"Memory takes the first {bold(counted(now.read, 'row'))} of the file's "
                    f"{len(self.data.X):,}."
                )
            case "load":
                beside = f", beside {held:,} retained" * bool(held)
                return (
                    f"Memory takes {bold(counted(left - held, 'new point'))}{beside}. Of the "
                    f"other {then.read - held:,} rows read, only sums are left."
                )
            case "start":
                return (
                    f"k-means makes {counted(self.k, 'cluster')}. Each keeps "
                    f"{bold('N, SUM and SUMSQ')}, "
                    f"{2 * self.d + 1} numbers, and its points are dropped."
                )
            case "discard":
                return (
                    f"{bold(f'{held - left:,} of {held:,}')} passed the test, a Mahalanobis "
                    "distance "
                    f"under {num(self.radius, 3)}"
                    + (": added to the sums, then dropped." if left < held else ".")
                )
            case "compress":
                made = bold(counted(len(now.minis) - len(then.minis), "mini-cluster"))
                kept = f"{bold(counted(left, 'point'))} {'is' if left == 1 else 'are'} retained."
                if left == held:
                    return f"k-means finds {bold('no tight group')} among the rest. {kept}"
                why = "Too many to retain: the tightest " if change.forced else ""
                return f"{why}{held - left:,} leftover points are summed up as {made}. {kept}"
            case "merge":
                why = (
                    f"there is room for {caps(self.k, self.size)[0]}, so even loose pairs must join"
                    if change.forced
                    else "each merged variance is within the limit"
                )
                return (
                    f"{bold(f'{len(then.minis)} mini-clusters become {len(now.minis)}')} by "
                    f"adding their sums: {why}."
                )
            case "promote":
                assert change.moved is not None
                b = int(np.flatnonzero(change.moved[: self.k] != np.arange(self.k))[0])
                return (
                    f"{letter(change.moved[b])} absorbs {letter(b)}, adding "
                    f"{num(change.cost, 3)} to the error. "
                    f"{bold(f'A mini-cluster of {int(now.clusters[b, 0]):,}')} is the new "
                    f"{letter(b)}, saving {num(change.gain, 3)}."
                )
            case "regroup":
                fine = f"k-means on the {len(now.fine):,} fine summaries"
                error = bold(num(now.error, 5))
                if change.homes is None:
                    return f"{fine} finds {bold('nothing better')}. The SSE stays at {error}."
                moved = bold(counted(int((step.state.slots != step.state.was).sum()), "row"))
                return f"{fine} gives {moved} to another cluster. The SSE falls to {error}."
        joined = [counted(len(then.minis), "mini-cluster")] * bool(len(then.minis))
        joined += [counted(held - left, "retained point")] * (held > left)
        first = f"{' and '.join(joined)} joined the nearest centroid. " if joined else ""
        second = f"{bold(counted(left, 'outlier'))} stayed out. " * bool(left)
        return (
            f"{first + second or 'Nothing is left over. '}The SSE, from the sums, is "
            f"{bold(num(now.error, 5))}."
        )

    def curve(self) -> Curve:
        memories = [step.state.memory for step in self.recording.steps]
        sets = [numbers_held(memory) for memory in memories]
        series = [Series("in memory", sets)]
        if self.params["regroup"]:
            both = [held + memory.fine.size for held, memory in zip(sets, memories, strict=True)]
            series = [Series("sets", sets), Series("with fine summaries", both, theme.colour(1))]
        read = Series("read", [memory.read * self.d for memory in memories], theme.MUTED, True)
        return Curve("Numbers held", [*series, read])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas(self.radius, self.params["coverage"], self.params["tightness"])

    def explain(self, i: int) -> Iterator[Working]:
        plane = self.plane
        for step in self.recording.steps:
            seen, pointers = step.state, [plane.ring(i)]
            slot, memory = int(seen.slots[i]), seen.memory
            if slot == UNREAD:
                lines = [remark(f"Not read yet: it comes in chunk {i // self.size + 1}.")]
            elif step.label == "discard" and seen.was[i] == HELD:
                j, lines = distance_test(
                    plane, seen.before, i, self.params["candidate"], self.radius
                )
                pointers = plane.rays(i, plane.project(seen.before.centroids[[j]]), 0)
            elif slot == HELD:
                fate = {
                    "load": "In memory, waiting its turn.",
                    "finish": "An outlier: in no cluster.",
                    "regroup": "An outlier: in no cluster.",
                }
                lines = [remark(fate.get(step.label, "Retained: the next chunk tests it again."))]
            else:
                lines = from_sums(plane, memory, slot)
                centre = means(np.vstack([memory.clusters, memory.minis])[[slot]]) + memory.origin
                pointers = plane.rays(i, plane.project(centre), 0)
            yield Working(plane.title(i), lines, pointers)

    def question(self, before: Step[Seen], step: Step[Seen]) -> Question | None:
        if step.label == "start":
            size = self.k * (2 * self.d + 1)
            return Question(
                "number",
                f"{bold('How many numbers')} do N, SUM and SUMSQ take for "
                f"{counted(self.k, 'cluster')} with {counted(self.d, 'feature')}?",
                [size],
                "Each has one N, and a SUM and a SUMSQ for every feature.",
                [worked("numbers", f"{self.k} × (1 + 2 × {self.d})", size)],
            )
        if step.label != "discard":
            return None
        rows, candidate = step.state.memory.rows, self.params["candidate"]
        solution, lines = "Every point passed the test.", list[Line]()
        if len(rows):
            solution = among(len(rows), "stayed", self.plane.row(rows[0]))
            _, lines = distance_test(self.plane, step.state.before, rows[0], candidate, self.radius)
        prompt = f"Click a point in memory that will {bold('not be discarded')}, if there is one."
        return Question(
            "pick", prompt, self.items()[rows].tolist(), solution, lines, options=["All will be"]
        )

    def outcome(self) -> Outcome:
        result, labels = self.recording.result, self.recording.steps[-1].state.slots
        metrics = {"sse": result.error, "outliers": len(result.points)}
        model = LastRow(result, self.params["candidate"], self.radius, self.params["leftovers"])
        return clustered(self.data, labels, self.k, True, metrics, model=model)

    def fitted(self, step: Step[Seen]) -> list[Rows]:
        memory, names = step.state.memory, self.data.names
        k, minis = len(memory.clusters), len(memory.minis)
        sizes = {
            "rows read": memory.read,
            "points held": len(memory.points),
            "mini-clusters": minis,
        }
        tables = [[["So far", ""], *([name, f"{size:,}"] for name, size in sizes.items())]]
        if k:
            tables += by_feature("Centroids", self.data, letters(k), memory.centroids)
            deviations = np.sqrt(memory.spreads).T
            tables.append(numbers_table("Standard deviations", names, letters(k), deviations))
            tables.append(sums_table("Discard set", letters(k), names, memory.clusters))
        if minis:
            numbers = [str(j + 1) for j in range(minis)]
            tables.append(sums_table("Compression set", numbers, names, memory.minis))
        return tables

    def notes(self) -> list[str]:
        notes = [*self.plane.notes, "BFR forgets dropped points; they are drawn only for you."]
        if self.params["regroup"]:
            text = (
                "Fine summaries are not in the textbook's BFR. They save memory only on a long "
                "file: at first they take more numbers than were read."
            )
            notes.append(Offer(text, "Leave them out", {"regroup": "false"}))
        if self.d > 2:
            notes.append("The ellipses have hidden axes too.")
        if shifted := [self.data.names[f] for f in np.flatnonzero(self.recording.result.origin)]:
            notes.append(
                f"To avoid rounding errors, the sums of {quoted(shifted)} are measured from the "
                "first row."
            )
        return notes

    def findings(self) -> list[str]:
        if not any(step.state.change.forced for step in self.recording.steps):
            return []
        minis, retained = caps(self.k, self.size)
        return [
            f"Memory ran short: it holds at most {minis} mini-clusters and {retained:,} "
            "retained points."
        ]

    def warnings(self) -> list[str]:
        result = self.recording.result
        X = self.data.X - result.origin
        first = summarise(X[: self.size], np.zeros(self.size, int), 1)
        return [SORTED] * is_untypical(first, summarise(X, np.zeros(len(X), int), 1))
