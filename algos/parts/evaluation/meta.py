"""Models' predictions as the features of another model."""

from collections.abc import Sequence

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.core.model import Classifier
from algos.core.steps import Steps
from algos.logistic import MAX_NEWTON, Descent, Logistic, logistic


class Predictions:
    """A table that is filled a part at a time: `table[model, rows] = probabilities`."""

    def __init__(self, models: int, rows: int) -> None:
        self.P = np.empty((models, rows, 0))  # only the first part tells how many classes there are

    def __setitem__(self, place: tuple[int, Mask | slice], p: Floats) -> None:
        if not self.P.size:
            self.P = np.empty((*self.P.shape[:2], p.shape[1]))
        self.P[place] = p


def opinions(models: Sequence[Classifier], X: Floats) -> Floats:
    """Each model's probabilities for the rows of X; shape (M, n, K)."""
    return np.array([model.probabilities(X) for model in models])


def meta_rows(P: Floats) -> Floats:
    """(M, n, K) side by side as (n, M K). Of two classes, the second's probability says it all."""
    return np.hstack(list(P[:, :, 1:] if P.shape[2] == 2 else P))


def meta_logistic(Z: Floats, y: Ints) -> Steps[Descent, Logistic]:
    """An L2 penalty of 1/n, scikit-learn's C = 1, keeps the weights of alike columns finite."""
    small = (int(y.max()) + 1) * (Z.shape[1] + 1) <= MAX_NEWTON
    method = "newton" if small else "gradient"
    return logistic(Z, y, penalty="l2", strength=1 / len(y), method=method, tolerance=1e-6)


def say(weights: Floats, models: int) -> Floats:
    """Each model's weight (M,) in a logistic regression on `meta_rows`.

    With more than two classes: the mean weight that a class's score gives that class's column.
    """
    own: Floats = weights[:, 1:].reshape(len(weights), models, -1).diagonal(axis1=0, axis2=2)
    return np.asarray(own.mean(axis=1))
