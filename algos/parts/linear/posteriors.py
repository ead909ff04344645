"""Classifiers that give each class a score, and name the class whose score is highest."""

from abc import ABC, abstractmethod

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.numbers.distances import nearest


class Scored(ABC):
    @abstractmethod
    def scores(self, X: Floats) -> Floats:
        """Each class's log-probability for the rows of X (n, d), up to a shared term; (K, n)."""

    def predict(self, X: Floats) -> Ints:
        return highest(self.scores(X))

    def probabilities(self, X: Floats) -> Floats:
        return softmax(self.scores(X)).T


def highest(scores: Floats) -> Ints:
    """The best class in each column of scores (K, n); a tie goes to the first class."""
    return nearest(-scores)[0].astype(np.intp)


def softmax(scores: Floats) -> Floats:
    """exp(score) as a share of its column. Taking off the largest first stops overflow."""
    odds = np.exp(scores - scores.max(axis=0))
    shares: Floats = odds / odds.sum(axis=0)
    return shares


def ln(values: Floats) -> Floats:
    """The logarithm, which for 0 is minus infinity."""
    with np.errstate(divide="ignore"):
        return np.log(values)
