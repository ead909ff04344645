"""Locality-sensitive hashing: slots close in on the query, and recall is bought with work."""

from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.core.arrays import Floats, Ints, Mask
from algos.lsh import PSEUDOCODE, Approximate, Hash, Probe, lsh, slot, slot_width
from algos.parts.neighbours.nearest_rows import TIE, closest
from algos.parts.neighbours.query_distances import euclidean, nearest_first
from algos.parts.numbers.distances import distances
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.neighbours.lsh import arithmetic, picture, words
from stepmine.lessons.neighbours.lsh.text import TEXT
from stepmine.lessons.neighbours.query import QueryLesson

ASKED = 50  # rows that serve as queries for the mean recall


class Lsh(QueryLesson[Probe, Approximate]):
    id = "lsh"
    text = TEXT
    most_rows = 20_000
    defaults = {"data": "uniform"}
    functions = (lsh, slot_width, slot, euclidean, nearest_first)
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "project": "project",
        "collect": "collect the bucket",
        "rank": "measure candidates",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    notes = words.notes
    explain = arithmetic.explain
    explain_case = arithmetic.explain_case

    def prepare(self) -> None:
        super().prepare()
        self.asked = self.sampler.permutation(self.n)[:ASKED]
        self.heights = self.sampler.uniform(0.05, 0.95, self.n)

    def steps(self, rng: Generator) -> Steps[Probe, Approximate]:
        return lsh(self.data.X, self.query, rng, **self.params)

    @cached_property
    def true(self) -> Ints:
        """The k nearest rows, by measuring them all, with any that tie with the last."""
        table = distances(self.query[None], self.data.X)
        return np.flatnonzero(table[0] <= closest(table, self.k)[1].max() * (1 + TIE))

    def found(self, candidates: Mask) -> int:
        """How many of the k nearest are candidates. Rows that tie stand in for each other."""
        lengths = distances(self.query[None], self.data.X[self.true])[0]
        inner, among = lengths < lengths.max() * (1 - TIE), candidates[self.true]
        return int((among & inner).sum() + min((among & ~inner).sum(), self.k - inner.sum()))

    @cached_property
    def trade(self) -> Floats:
        return arithmetic.trade_off(self.data.X, self.asked, self.recording.result.tables, self.k)

    def hashes(self, now: Probe) -> list[Hash]:
        """This table's projections so far."""
        return self.recording.result.tables[now.table - 1][: now.projection]

    @cached_property
    def buckets(self) -> list[Floats]:
        tables = self.recording.result.tables
        return [picture.bucket_shape(self.plane, own, self.query) for own in tables]

    def outcome(self) -> Outcome:
        result, candidates = self.recording.result, self.recording.steps[-1].state.candidates
        metrics = {
            "recall": self.found(candidates) / self.k,
            "rows_measured": result.measured,
            "mean_recall": float(self.trade[1, -1]),
            "mean_share_measured": float(self.trade[0, -1]),
        }
        neighbour = np.isin(np.arange(self.n), result.rows)
        return Outcome(True, metrics, columns={"candidate": candidates, "neighbour": neighbour})
