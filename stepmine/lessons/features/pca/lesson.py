"""PCA: an axis turns to the greatest variance, and the points fall onto it."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from algos import BadInput
from algos import pca as algorithm
from algos.core.arrays import Floats
from algos.pca import PSEUDOCODE, Axes, pca
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.features.pca import arithmetic, picture, words
from stepmine.lessons.features.pca.picture import DROPPED, WEIGHTS
from stepmine.lessons.features.pca.text import TEXT
from stepmine.lessons.kit.clusters import unsampled
from stepmine.lessons.kit.plane import MAX_DRAWN, Plane
from stepmine.lessons.lesson import Lesson, Outcome

MAX_FEATURES = 500


class PCA(Lesson[Axes, Axes]):
    id = "pca"
    text = TEXT
    needs = Needs("cluster", "skip", distances=True)
    functions = (
        pca,
        algorithm.with_next_axis,
        algorithm.covariance,
        algorithm.variance_along,
        algorithm.turn,
        algorithm.deflate,
        algorithm.share_of,
        algorithm.project,
        algorithm.reconstruct,
    )
    printed = "result.variances, result.axes, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "centre": "centre the data",
        "guess": "guess an axis",
        "turn": "turn the axis",
        "found": "turn to the end",
        "scree": "compare variances",
        "project": "project",
        "reconstruct": "reconstruct",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    explain = arithmetic.explain

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"components": range(1, len(data.names) + 1)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return unsampled(settings, data, MAX_DRAWN)

    def prepare(self) -> None:
        self.d = self.data.X.shape[1]
        if not 2 <= self.d <= MAX_FEATURES:
            raise BadInput(f"PCA needs from 2 to {MAX_FEATURES} features here, not {self.d:,}.")
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        if self.plane.features is None:  # the shares of variance are for the steps to reveal
            self.plane.titles = ["principal axis 1", "principal axis 2"]
            self.plane.notes[0] = (
                f"All {self.d} features are used. The view is the plane of the first two principal "
                "axes, worked out in advance."
            )

    @cached_property
    def covariances(self) -> Floats:
        """C, before any axis is taken out of it."""
        return np.cov(self.data.X.T)

    @cached_property
    def spreads(self) -> Floats:
        return np.sqrt(self.covariances.diagonal())

    def outcome(self) -> Outcome:
        result = self.recording.result
        metrics = {"variance_kept": result.share, "reconstruction_error": result.error}
        metrics |= {f"variance_{j}": float(v) for j, v in enumerate(result.variances, 1)}
        scores = result.scores(self.data.X).T
        return Outcome(True, metrics, columns={f"PC{j}": z for j, z in enumerate(scores, 1)})

    def notes(self) -> list[str]:
        notes, found = list(self.plane.notes), len(self.recording.result.axes)
        if self.d > 2:
            listed = f" The {WEIGHTS} largest weights and {found} components are listed." * (
                self.d > WEIGHTS
            )
            notes.append(f"In this flat view, right angles may look slanted.{listed}")
        if len(self.data.X) > DROPPED:
            notes.append(f"Projections are drawn for at most {DROPPED} rows.")
        if self.params["components"] > self.d:
            notes.append(f"There are only {self.d} features, so {self.d} components are kept.")
        return notes
