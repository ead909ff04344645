"""LDA: the classes' ellipses become one, and its axis is set beside the axis of PCA."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from algos.core.arrays import Floats
from algos.lda import (
    PSEUDOCODE,
    Discriminant,
    Estimate,
    discriminants,
    fisher_axes,
    lda,
    pooled_covariance,
)
from algos.parts.numbers.moments import mean, scatter
from algos.parts.numbers.projection import principal_plane
from stepmine.data.dataset import Dataset
from stepmine.data.notes import warning
from stepmine.data.sources import Settings
from stepmine.lessons.classifiers.classifier import ClassifierLesson
from stepmine.lessons.classifiers.lda import arithmetic, picture, words
from stepmine.lessons.classifiers.lda.text import TEXT
from stepmine.lessons.classifiers.scores import Linear
from stepmine.lessons.cost import Cost, Size


class LinearDiscriminant(ClassifierLesson[Estimate, Discriminant]):
    id = "lda"
    text = TEXT
    functions = (lda, mean, scatter, pooled_covariance, fisher_axes, discriminants)
    pseudocode = PSEUDOCODE
    actions = {
        "means": "take the means",
        "scatter": "measure scatter",
        "pool": "pool",
        "project": "project",
        "boundary": "draw the boundary",
    }

    plots = picture.plots
    plotted = picture.plotted
    curve = picture.curve
    sentence = words.sentence
    question = words.question
    fitted = words.fitted
    working = arithmetic.working

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        assert data.y is not None
        even = np.ptp(np.bincount(data.y[data.train])) == 0
        return {"priors": "The classes' shares are equal already."} if even else {}

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        return Cost(nbytes=(20 * size.K + 100) * size.d**2)

    def prepare(self) -> None:
        super().prepare()
        self.linear = Linear(self.plane)
        self.square_up(0.9)
        self.sizes = np.bincount(self.classes.y)

    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        return self.scores_from(["boundary"], X)

    @cached_property
    def axes_compared(self) -> Floats:
        """LDA's first direction, and PCA's; shape (2, d)."""
        X, ours = self.classes.X, self.model.directions[0]
        principal = principal_plane(X)[0][0] if X.shape[1] > 1 else np.ones(1)
        return np.array([ours, principal])

    @cached_property
    def projected(self) -> Floats:
        """The training rows along those two directions; shape (2, n)."""
        return self.axes_compared @ (self.classes.X - self.model.centre).T

    def between(self, values: Floats) -> float:
        """The share of the variance of these training values that lies between the classes."""
        centred = values - values.mean()
        explained = (np.bincount(self.classes.y, centred) ** 2 / np.maximum(self.sizes, 1)).sum()
        return min(1.0, float(explained / max(centred @ centred, 1e-300)))

    @property
    def j(self) -> int:
        """The feature that the sentences take as their example."""
        return self.linear.own[0]

    def metrics(self) -> dict[str, float]:
        ratios = self.model.ratios
        return {"first_axis_share": float(ratios[0] / ratios.sum())} if ratios[1:].any() else {}

    def notes(self) -> list[str]:
        return [*super().notes(), *map(warning, words.singular(self))]
