"""The interface that every predictive model has, so that one can stand in for another."""

from collections.abc import Callable
from typing import Any, Protocol

from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.core.steps import Steps


class Classifier(Protocol):
    def predict(self, X: Floats) -> Ints:
        """The class number of each row of X (n, d); shape (n,)."""

    def probabilities(self, X: Floats) -> Floats:
        """Each class's estimated probability for each row; shape (n, K).

        A model whose numbers only rank the classes says so with `calibrated = False`.
        """


class Regressor(Protocol):
    def predict(self, X: Floats) -> Floats:
        """The estimated response of each row of X (n, d); shape (n,)."""


# An algorithm with its parameters chosen, such as `partial(adaboost, rounds=20)`.
Learner = Callable[[Floats, Ints, Generator], Steps[Any, Classifier]]
RegressionLearner = Callable[[Floats, Floats, Generator], Steps[Any, Regressor]]
