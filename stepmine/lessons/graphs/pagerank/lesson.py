"""PageRank and HITS: scores flowing along links, beside the matrix."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.pagerank import PSEUDOCODE, Ranks, flow, pagerank, scaled, teleport
from stepmine.data.dataset import Dataset
from stepmine.data.graphs import GRAPH, Links
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.graphs.pagerank import arithmetic, picture, words
from stepmine.lessons.graphs.pagerank.text import TEXT
from stepmine.lessons.kit.clusters import unsampled
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz.names import short

DRAWN = 20  # nodes


class PageRank(Lesson[Ranks, Ranks]):
    id = "pagerank"
    text = TEXT
    needs = Needs.of(GRAPH)
    defaults = {"data": "spider-trap", "rows": "50"}
    item = "node"
    functions = (pagerank, flow, teleport, scaled)
    printed = "result.r"
    pseudocode = PSEUDOCODE
    hint = "Click a node to follow it"
    actions = {
        "start": "start",
        "flow": "follow the links",
        "teleport": "teleport",
        "authorities": "score authorities",
        "hubs": "score hubs",
        **dict.fromkeys(("converged", "limit"), "finish"),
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
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        found = unsampled(settings, data, math.inf)
        if settings["method"] == "hits":
            return found | dict.fromkeys(("damping", "rescue"), "HITS has no teleporting.")
        dead = (data.held(Links).weights.sum(axis=1) == 0).any()
        return found if dead else found | {"rescue": "Every node has a link out."}

    def prepare(self) -> None:
        self.weights, self.names = self.data.held(Links)
        self.out, self.hits = self.weights.sum(axis=1), self.params["method"] == "hits"

    def steps(self, rng: Generator) -> Steps[Ranks, Ranks]:
        return pagerank(self.weights, **self.params)

    def recorded(self) -> None:
        self.order = np.argsort(-self.recording.result.r.round(12), kind="stable")
        self.shown = np.sort(self.order[:DRAWN])

    def name(self, j: int) -> str:
        return short(self.names[j], 24, [self.names[i] for i in self.shown])

    def listing(self) -> Rows:
        return words.scores(self, self.recording.result, self.order)

    def outcome(self) -> Outcome:
        result = self.recording.result
        metrics = {
            "rounds": result.round,
            "highest": float(result.r.max()),
            "total": float(result.r.sum()),
        }
        return Outcome(result.converged, metrics, listing=self.listing)
