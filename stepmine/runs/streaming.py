"""`stepmine run bfr` on a file past the size limits: one pass, with a progress bar."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from algos import BadInput
from algos.bfr import bfr
from algos.core.arrays import Floats
from algos.core.params import parameters
from algos.parts.clusters.summaries import is_untypical, variances
from stepmine.data.sources import ALGORITHM_STREAM, Settings
from stepmine.data.stream import Stream, is_too_large
from stepmine.data.table import counted
from stepmine.lessons.clustering.bfr.lesson import BFR
from stepmine.lessons.clustering.bfr.text import SORTED
from stepmine.lessons.experiment import Experiment
from viz.text import letter

MAX_CHUNK_CELLS = 4_000_000


def must_stream(experiment: Experiment) -> bool:
    file = experiment.file
    return experiment.lesson == BFR.id and file is not None and is_too_large(file)


class Bar:
    """Redrawn in place, whenever the percentage changes."""

    def __init__(self, out: TextIO) -> None:
        self.out, self.shown = out, -1

    def show(self, share: float, rows: int) -> None:
        if (percent := int(100 * share)) != self.shown:
            self.shown = percent
            bar = f"[{'#' * (percent * 30 // 100):.<30}] {percent:3}%  {rows:,} rows"
            print("\r" + bar, end="", file=self.out, flush=True)

    def close(self) -> None:
        if self.shown >= 0:
            print(file=self.out)


def streamed(path: Path, settings: Settings, progress: TextIO) -> dict[str, Any]:
    """A run's summary, with the clusters in place of the labels."""
    stream, bar = Stream(path, BFR.needs, settings), Bar(progress)

    def blocks() -> Iterator[Floats]:
        for X in stream.blocks(bar.show):
            if settings["chunk"] > (
                most := MAX_CHUNK_CELLS // (X.shape[1] + 4 * settings["k"] + 8)
            ):
                raise BadInput(
                    f"With these features and this k, chunk may be at most {most:,} rows."
                )
            yield X

    rng = np.random.default_rng([settings["seed"], ALGORITHM_STREAM])
    steps = 0
    try:
        for label, change in bfr(blocks(), rng, **{key: settings[key] for key in parameters(bfr)}):
            steps, memory = steps + 1, change.memory
            if label == "start":
                first = memory.clusters
    finally:
        bar.close()

    notes = [f"Streamed in one pass of {counted(memory.chunk, 'chunk')}, so no labels are kept."]
    if is_untypical(first, memory.clusters):
        notes.append(SORTED)
    if outliers := len(memory.points):
        notes.append(f"The SSE leaves out {counted(outliers, 'outlier')}.")
    deviations = np.sqrt(variances(memory.clusters))
    return {
        "lesson": "bfr",
        "rows": memory.read,
        "steps": steps,
        "converged": True,
        "metrics": {"sse": memory.error, "outliers": outliers},
        "features": stream.names,
        "clusters": [
            {
                "name": letter(j),
                "rows": int(memory.clusters[j, 0]),
                "centroid": centroid.tolist(),
                "deviation": deviations[j].tolist(),
            }
            for j, centroid in enumerate(memory.centroids)
        ],
        "notes": notes + stream.notes(),
    }
