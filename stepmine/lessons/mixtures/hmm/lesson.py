"""A hidden Markov model: what the order of the rows adds to a mixture."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos import hmm as algorithm
from algos.core.arrays import Ints
from algos.hmm import PSEUDOCODE, Estimate, hmm
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import quoted
from stepmine.lessons.kit.clusters import cluster_counts, unsampled
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.mixtures.hmm import arithmetic, picture, words
from stepmine.lessons.mixtures.hmm.text import ENDINGS, TEXT
from stepmine.lessons.mixtures.shares import shared_out

MAX_ROWS = 2000


class HMM(Lesson[Estimate, Estimate]):
    id = "hmm"
    text = TEXT
    needs = Needs("cluster", categories="skip", plane=False)
    file_defaults = {"max_rounds": "200"}
    functions = (
        hmm,
        algorithm.baum_welch,
        algorithm.forward,
        algorithm.log_likelihood,
        algorithm.backward,
        algorithm.expected_moves,
        algorithm.refit_transitions,
        algorithm.refit_emissions,
        algorithm.viterbi,
        algorithm.trace_back,
    )
    printed = "result.log_likelihood, result.chain.transitions, result.path, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = dict.fromkeys(ENDINGS, "check the gain") | {
        "start": "start",
        "forward": "forward pass",
        "backward": "backward pass",
        "refit": "refit",
        "viterbi": "trace the path",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    explain = arithmetic.explain
    fitted = arithmetic.fitted

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": cluster_counts(replace(data, X=data.X[:MAX_ROWS, :1]))}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return unsampled(settings, data, np.inf)

    def prepare(self) -> None:
        self.k: int = self.params["k"]
        if (n := len(self.data.X)) > MAX_ROWS:
            note = (
                f"Only the first {MAX_ROWS:,} of {n:,} rows are used: a sample would break "
                "their order."
            )
            self.data = self.data.subset(np.arange(MAX_ROWS), note)
        if len(names := self.data.names) > 1:
            note = (
                f"Only the first feature, {quoted(names[:1])}, is modelled: choose another under "
                "Features."
            )
            self.data = replace(self.data, notes=[*self.data.notes, note])

    def steps(self, rng: Generator) -> Steps[Estimate, Estimate]:
        return hmm(self.data.X[:, 0], rng, **self.params)

    @cached_property
    def view(self) -> picture.Sequence:
        order, data = self.recording.result.order, self.data
        return picture.Sequence(
            data.X[order, 0], self.items()[order], data.names[0], self.k, self.params["shuffle"]
        )

    @property
    def mixed(self) -> float:
        """The mixture's log-likelihood."""
        return self.recording.steps[0].state.log_likelihood

    def overruled(self, path: Ints) -> Ints:
        """The times at which the path is not in the mixture's likeliest component."""
        mixture = self.recording.steps[0].state.posteriors
        assert mixture is not None
        return np.flatnonzero(mixture.argmax(axis=1) != path)

    def outcome(self) -> Outcome:
        result = self.recording.result
        assert result.path is not None
        assert result.posteriors is not None
        times = result.order.argsort()
        metrics = {
            "log_likelihood": result.log_likelihood,
            "gain_over_mixture": result.log_likelihood - self.mixed,
        }
        modelled, shares = replace(self.data, X=self.data.X[:, :1]), result.posteriors[times].T
        return shared_out(modelled, result.path[times], shares, result.converged, metrics)
