"""Segmentation: a photo repainted at each step of clustering its pixels."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.core.arrays import Ints
from algos.em import log_joint, maximise, responsibilities
from algos.kmeans import assign, move
from algos.mean_shift import merge, shift, weights
from algos.parts.clusters.pixels import pieces
from algos.parts.evaluation.metrics import silhouette
from algos.segmentation import (
    PSEUDOCODE,
    RANGE,
    Painting,
    by_em,
    by_kmeans,
    by_mean_shift,
    by_superpixels,
    features,
    segment,
)
from stepmine.data.dataset import Dataset
from stepmine.data.photos import PHOTO, Photo
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.clustering.segmentation import arithmetic, picture, words
from stepmine.lessons.clustering.segmentation.picture import CHANNELS, Canvas
from stepmine.lessons.clustering.segmentation.text import TEXT
from stepmine.lessons.clustering.segmentation.words import SCORED
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.results import MAX_LISTED, Tabled
from viz.scene import Panels


class Segmentation(Lesson[Painting, Painting]):
    id = "segmentation"
    text = TEXT
    needs = Needs.of(PHOTO)
    defaults = {"data": "coffee"}
    functions = (
        segment,
        features,
        by_superpixels,
        by_kmeans,
        assign,
        move,
        by_em,
        log_joint,
        responsibilities,
        maximise,
        by_mean_shift,
        weights,
        shift,
        merge,
    )
    printed = "result.centres"
    pseudocode = PSEUDOCODE
    actions = {
        "describe": "describe the pixels",
        "tile": "fit superpixels",
        "connect": "merge stray bits",
        "start": "place the centres",
        "assign": "repaint",
        "move": "move centres",
        "expect": "E-step",
        "maximise": "M-step",
        "shift": "shift windows",
        "merge": "merge windows",
        "converged": "finish",
        "limit": "stop",
    }
    hint = "Click the photo or a dot to follow a pixel"
    item = "pixel"

    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    fitted = words.fitted
    explain = arithmetic.explain

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if settings["method"] == "mean-shift":
            return dict.fromkeys(("k", "tolerance"), "Only for k-means and EM.")
        return {"bandwidth": "Only for mean shift."}

    def prepare(self) -> None:
        params, self.photo = self.params, self.data.held(Photo).pixels
        self.canvas = Canvas(self.photo, params["space"], params["position"])
        self.method: str = params["method"]
        self.names = [*CHANNELS[params["space"]], *"xy" * bool(params["position"])]
        self.noun = "superpixel" if params["superpixels"] else "pixel"
        self.h: float = params["bandwidth"] / 100 * RANGE[params["space"]]
        self.scored = self.sampler.permutation(len(self.data.rows))[:SCORED]

    def steps(self, rng: Generator) -> Steps[Painting, Painting]:
        return segment(self.photo, rng, **self.params)

    def panels(self) -> Panels:
        return self.canvas.panels()

    @cached_property
    def labels(self) -> Ints:
        result = self.recording.result
        assert result.labels is not None
        return result.labels[result.point]

    @cached_property
    def scores(self) -> dict[str, float]:
        painted = self.canvas.palette(self.recording.result.centres)[self.labels]
        return {
            "colour_error": float(np.sqrt(np.mean((painted - self.photo.reshape(-1, 3)) ** 2))),
            "pieces": pieces(self.labels.reshape(self.photo.shape[:2])),
        }

    def outcome(self) -> Outcome:
        result, labels = self.recording.result, self.labels
        k, metrics = len(result.centres), dict(self.scores)
        if result.objective is not None:
            metrics["sse" if self.method == "kmeans" else "log_likelihood"] = result.objective
        metrics["clusters"] = k
        colours = ["#" + bytes(rgb).hex() for rgb in self.canvas.palette(result.centres).tolist()]
        sizes = [f"{size:,}" for size in np.bincount(labels, minlength=k)]
        rows = [list(row) for row in zip(letters(k), colours, sizes, strict=True)]
        more = [[f"The first {MAX_LISTED}; the download has all."]] * (k > MAX_LISTED)
        tables = [[["Cluster", "colour", "pixels"], *rows[:MAX_LISTED], *more]]
        if len(set(labels[self.scored].tolist())) > 1:
            X = result.X[result.point[self.scored]]
            metrics["silhouette"] = silhouette(X, labels[self.scored])
        columns = {"cluster": np.array(letters(k))[labels], "colour": np.array(colours)[labels]}
        return Tabled(result.converged, metrics, labels, columns, letters(k), tables)
