"""k-means: the two halves of a round."""

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.kmeans import assign, move
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import n, squared_distance, total
from stepmine.lessons.kit.arithmetic import remark, worked
from viz.scene import Line
from viz.text import letter


def squares(x: Floats, centroids: Floats) -> Floats:
    return np.asarray(((centroids - x) ** 2).sum(axis=1))


def to_centroids(spot: Spot, X: Floats, centroids: Floats) -> list[Line]:
    x, away = X[spot.at], squares(X[spot.at], centroids)
    nearest = sorted(np.argsort(away)[:5].tolist())
    lines = [
        worked(f"to {j} ({letter(j)})", squared_distance(x, centroids[j]), away[j]) for j in nearest
    ]
    return [*lines, remark(f"The least is that to centroid {away.argmin()}.")]


def as_near(spot: Spot, theirs: float, X: Floats, centroids: Floats) -> bool:
    away = squares(X[spot.at], centroids)
    return theirs in np.flatnonzero(away <= away.min() * (1 + 1e-9) + 1e-12 * away.max())


def mean(spot: Spot, X: Floats, labels: Ints, k: int) -> str:
    values = X[labels == spot.at[0], spot.at[1]]
    return f"{total(map(n, values))} / {len(values)}"


POINTS = np.array([[0.0, 0.0], [1.0, 0.0], [4.0, 2.0]])

EXERCISE = Exercise(
    [
        Task(
            assign,
            "labels[i] = the j for which the distance from X[i] to centroids[j] is least",
            (POINTS, np.array([[0.0, 1.0], [4.0, 4.0]])),
            to_centroids,
            row_axis=0,
            fair=as_near,
        ),
        Task(
            move,
            "centroids[j] = the mean of the rows whose label is j. No cluster is empty.",
            (POINTS, np.array([0, 0, 1]), 2),
            mean,
        ),
    ],
    ["plain", "wide", "outlier", "ties"],
    {"k": "4", "start": "random", "restarts": "1"},
)
