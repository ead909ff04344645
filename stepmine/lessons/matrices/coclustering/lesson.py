"""Co-clustering: rows and columns sliding into blocks, beside the table that the blocks rebuild."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import Steps
from algos import coclustering as algorithm
from algos.coclustering import PSEUDOCODE, CoClustering, coclustering
from algos.parts.clusters.separation import mean_silhouette
from algos.parts.evaluation.metrics import adjusted_rand, contingency
from stepmine.data.counting import COUNTS
from stepmine.data.dataset import Dataset
from stepmine.data.matrices import Counts
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import categorical
from stepmine.lessons.kit.clusters import letters, unsampled
from stepmine.lessons.lesson import Lesson
from stepmine.lessons.matrices.coclustering import arithmetic, picture, words
from stepmine.lessons.matrices.coclustering.arithmetic import SCORED, Counted
from stepmine.lessons.matrices.coclustering.picture import Blocks
from stepmine.lessons.matrices.coclustering.text import TEXT
from stepmine.lessons.results import Tabled


class Coclustering(Lesson[CoClustering, CoClustering]):
    id = "coclustering"
    text = TEXT
    needs = Needs.of(COUNTS)
    defaults = {"data": "baskets", "rows": "100", "column_clusters": "4", "restarts": "10"}
    file_defaults = {"column_clusters": "10", "restarts": "20"}
    functions: tuple[Callable[..., Any], ...] = (
        coclustering,
        algorithm.restarted,
        algorithm.alternate,
        algorithm.refilled,
        algorithm.prototypes,
        algorithm.divergences,
        algorithm.nearest,
        algorithm.compressed,
        algorithm.mutual_information,
        algorithm.lift,
    )
    printed = "result.loss, *result.labels, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "rows": "move rows",
        "columns": "move columns",
        "refill": "refill",
        "converged": "finish",
        "limit": "stop",
        "sweep": "more clusters",
        "best": "keep the best",
    }
    hint = "Click a row, or the dot above a column, to follow it"
    item = "item"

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
        """As many column clusters as columns would be one-way, which has its own switch."""
        n, m = (int(np.count_nonzero(data.held(Counts).matrix.sum(axis=side))) for side in (1, 0))
        found: dict[str, Collection[Any]] = {"k": range(1, max(n, 1) + 1)}
        if not settings["column_start"]:
            found["column_clusters"] = range(1, max(m, 3))
        # A file's restarts must not replace the run from a typed start.
        typed = settings["row_start"] or settings["column_start"]
        return found | ({"restarts": [1]} if typed and settings["data"] == "upload" else {})

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        found = unsampled(settings, data, np.inf)
        if settings["one_way"]:
            found["column_clusters"] = "One-way clustering leaves each column on its own."
        typed = settings["row_start"] and (settings["column_start"] or settings["one_way"])
        if typed and settings["restarts"] == 1 and not settings["sweep"]:
            found["seed"] = "The start is typed by hand."
        return found

    def prepare(self) -> None:
        self.counted = Counted(self.data.held(Counts))
        self.blocks = Blocks(self.counted, np.random.default_rng(0))
        self.information = self.counted.joint.information
        if self.params["sweep"]:  # a step is then many whole runs, which would light every line
            self.functions = self.functions[:1]

    def steps(self, rng: Generator) -> Steps[CoClustering, CoClustering]:
        return coclustering(self.counted.matrix, rng, **self.params)

    @cached_property
    def finals(self) -> list[CoClustering]:
        """For each step, how its run ends, so that the column clusters keep their places."""
        steps = self.recording.steps
        last = {step.state.restart: step.state for step in steps if step.label != "best"}
        return [
            step.state if step.label in ("sweep", "best") else last[step.state.restart]
            for step in steps
        ]

    def lost(self, state: CoClustering) -> float:
        return min(state.loss / self.information, 1) if self.information else 0.0

    def precision(self, state: CoClustering) -> float | None:
        """The share of rows that have their cluster's commonest class, if classes are known."""
        data = self.data
        if data.y is None or len(data.classes) < 2 or (y := data.y[self.counted.kept[0]]).max() < 0:
            return None
        table = contingency(state.labels[0][y >= 0], y[y >= 0])
        return float(table.max(axis=1).sum() / table.sum())

    def items(self) -> NDArray[Any]:
        return np.concatenate(self.counted.ids)

    def outcome(self) -> Tabled:
        data, counted, result = self.data, self.counted, self.recording.result
        rows, k = result.labels[0], len(result.table)
        labels = np.full(len(data.rows), -1)
        labels[counted.kept[0]] = rows
        metrics = {"loss": result.loss, "mutual_information": counted.joint.information}
        tables = []

        if data.y is not None and (share := self.precision(result)) is not None:
            known = (data.y >= 0) & (labels >= 0)
            metrics |= {
                "precision": share,
                "adjusted_rand": adjusted_rand(data.y[known], labels[known]),
            }
        else:
            scored = np.random.default_rng(0).permutation(len(rows))[:SCORED]
            if len(set(rows[scored].tolist())) > 1:
                # Hellinger distance: Euclidean, between the square roots of two distributions.
                roots = counted.joint.p[0][scored].sqrt()
                roots = roots.multiply(counted.joint.marginal[0][scored, None] ** -0.5).tocsr()
                D = np.sqrt(np.maximum(1 - (roots @ roots.T).toarray(), 0).round(12))
                metrics["silhouette"] = mean_silhouette(D, rows[scored])
                sample = f", on {SCORED:,} of the {len(rows):,} rows" * (len(rows) > SCORED)
                said = f"By Hellinger distance{sample}."
                tables.append([["Silhouette"], [said]])

        columns = {"cluster": np.array([*letters(k), "none"])[labels]}
        if data.table.layout == "triplets":
            x, y = (
                categorical(data.table.frame[name]).codes for name in list(data.table.kinds)[:2]
            )
            numbers = np.full(len(data.held(Counts).columns), np.nan)
            numbers[counted.kept[1]] = result.labels[1] + 1
            columns = {"cluster": columns["cluster"][x], "column_cluster": numbers[y]}
        return Tabled(result.converged, metrics, labels, columns, letters(k), tables, whole=True)
