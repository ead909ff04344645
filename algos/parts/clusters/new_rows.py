"""How a finished clustering labels rows that it has not seen. -1 is no cluster."""

from dataclasses import dataclass

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.em import log_joint, responsibilities
from algos.outliers import own_distances
from algos.parts.clusters.bfr_sets import Memory, judged
from algos.parts.clusters.gaussians import Mixture, log_normal
from algos.parts.clusters.windows import closest
from algos.parts.numbers.distances import argmin, distances


@dataclass(frozen=True)
class NearestCentre:
    centres: Floats  # (k, d)
    metric: str = "squared"

    def predict(self, X: Floats) -> Ints:
        return argmin(distances(self.centres, X, self.metric), axis=0)


@dataclass(frozen=True)
class Fenced:
    """The nearest centroid, unless the row's outlier score passes the threshold."""

    centroids: Floats  # (k, d)
    units: Floats  # (k,)
    threshold: float

    def predict(self, X: Floats) -> Ints:
        labels = NearestCentre(self.centroids).predict(X)
        scores = own_distances(X, self.centroids, labels) / self.units[labels]
        return np.where(scores > self.threshold, -1, labels)


@dataclass(frozen=True)
class Likeliest:
    mixture: Mixture

    def probabilities(self, X: Floats) -> Floats:
        """(n, d) -> (n, k)"""
        return responsibilities(log_joint(self.mixture.weights, log_normal(X, self.mixture))).T

    def predict(self, X: Floats) -> Ints:
        labels: Ints = self.probabilities(X).argmax(axis=1)
        return labels


@dataclass(frozen=True)
class LastRow:
    """BFR's treatment of one more row: the Mahalanobis test, then the rule for leftovers.

    A row of the run itself met the clusters as they were then, so it may have gone elsewhere.
    """

    memory: Memory
    candidate: str
    radius: float
    leftovers: str

    def predict(self, X: Floats) -> Ints:
        j, distance = judged(self.memory, X - self.memory.origin, self.candidate)
        nearest = NearestCentre(self.memory.centroids).predict(X)
        return np.where(distance < self.radius, j, -1 if self.leftovers == "outliers" else nearest)


@dataclass(frozen=True)
class SharedWindow:
    """Mean shift's rule for a row with no window: it shares the one that started nearest."""

    starts: Floats  # (m, d)
    modes: Ints  # (m,): the one that each window reached
    drawn: int  # the windows after so many were added for rows farther than h from these
    h: float

    def window(self, X: Floats) -> Ints:
        own, gap = closest(X, self.starts[: self.drawn])
        own[gap > self.h] = closest(X[gap > self.h], self.starts)[0]
        return own

    def predict(self, X: Floats) -> Ints:
        return self.modes[self.window(X)]
