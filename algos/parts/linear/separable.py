"""Classes that a plane parts from the rest, for which no logistic weights are the likeliest."""

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.logistic import Logistic


def separated(model: Logistic, X: Floats, y: Ints) -> list[int]:
    """Classes that a plane is seen to part from all others; then no weights are the likeliest.

    The planes tried are the model's own, and those across a single feature.
    """
    scores, found = model.scores(X), []
    classes = np.unique(y).tolist()
    if (scores.argmax(axis=0) == y).all() and np.ptp(scores, axis=0).all():
        return list(classes)
    for c in classes:
        along = np.vstack([scores[c] - scores, X.T])
        if (clearances(along, y == c) >= 0).any():
            found.append(c)
    return found


def clearances(along: Floats, own: Mask) -> Floats:
    """For each row of `along` (m, n), the room between the `own` columns' values and the others'.

    It is 0 where they only touch, and negative where they overlap.
    """
    ours, rest = along[:, own], along[:, ~own]
    room = np.maximum(ours.min(axis=1) - rest.max(axis=1), rest.min(axis=1) - ours.max(axis=1))
    return np.where(np.ptp(along, axis=1) > 0, room, -np.inf)
