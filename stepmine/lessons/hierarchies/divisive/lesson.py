"""Divisive clustering: a splinter group breaking away, and the tree growing downward."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from algos import Step
from algos.core.arrays import Ints
from algos.divisive import (
    PSEUDOCODE,
    Hierarchy,
    Split,
    diameter,
    divisive,
    gains,
    mean_distances,
    splinter,
    sse,
)
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.cost import Cost, Size
from stepmine.lessons.hierarchies.divisive import arithmetic, picture, words
from stepmine.lessons.hierarchies.divisive.text import TEXT
from stepmine.lessons.hierarchies.tree_view import TreeView
from stepmine.lessons.kit.clusters import cluster_counts, clustered
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson, Outcome

MAX_ROWS = {"diana": 10_000, "bisecting": 100_000}


class Divisive(Lesson[Split, Hierarchy]):
    id = "divisive"
    text = TEXT
    needs = Needs("cluster", distances=True)
    defaults = {"rows": "100"}
    file_defaults = {"restarts": "10"}
    functions = (divisive, diameter, sse, splinter, mean_distances, gains)
    printed = "result.tree.heights[:, 0], result.labels, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "pick": "pick a cluster",
        "splinter": "start a splinter",
        "defect": "move points over",
        "bisect": "run 2-means",
        "split": "split",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    formulas = words.formulas
    question = words.question
    fitted = words.fitted
    explain = arithmetic.explain

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": cluster_counts(data)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if settings["k"] == 1:
            return dict.fromkeys(("restarts", "seed"), "Nothing is split.")
        if settings["method"] == "diana":
            return dict.fromkeys(("restarts", "seed"), "DIANA makes no random choices.")
        return {}

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        n, d, _ = size.within(MAX_ROWS[settings["method"]])
        return Cost(1e-9 * n**2 * d if settings["method"] == "diana" else 0)

    def prepare(self) -> None:
        self.data = at_most(
            self.data, MAX_ROWS[self.params["method"]], self.sampler, by_class=False
        )
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.diana: bool = self.params["method"] == "diana"
        self.spread = "diameter" if self.diana else "SSE"

    @cached_property
    def view(self) -> TreeView:
        top = float(self.recording.steps[0].state.spreads[0])
        return TreeView(self.plane, self.recording.result.tree, top)

    def labels(self, state: Split) -> Ints:
        """With those that are leaving already in the new cluster."""
        labels = self.view.tree.labels(len(state.spreads))
        labels[state.leaving] = len(state.spreads)
        return labels

    def newly(self, before: Step[Split], step: Step[Split]) -> Ints:
        """The rows that have left since the step kept before."""
        same_split = len(before.state.spreads) == len(step.state.spreads)
        return step.state.leaving[len(before.state.leaving) * same_split :]

    def outcome(self) -> Outcome:
        labels, k = self.recording.result.labels, self.params["k"]
        metrics = {"sse": sum(sse(self.data.X[labels == j]) for j in range(k))}
        if self.diana:
            metrics["largest_diameter"] = float(self.recording.steps[-1].state.spreads.max())
        return clustered(self.data, labels, k, True, metrics)

    def notes(self) -> list[str]:
        return self.plane.notes
