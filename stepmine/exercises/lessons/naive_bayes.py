"""Naive Bayes: the priors, and each feature's table."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.naive_bayes import class_means, class_variances, count, log_normal, priors
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import n, total
from stepmine.lessons.kit.arithmetic import remark
from viz.scene import Line


def counted(spot: Spot, x_j: Ints, y: Ints) -> list[Line]:
    c, v = spot.at
    rows = np.flatnonzero((y == c) & (x_j == v)).tolist()
    return [
        remark(f"The places where y is {c} and x_j is {v} are {rows[:12]}: {len(rows)} in all.")
    ]


def mean(spot: Spot, x_j: Floats, y: Ints, n_c: Ints) -> str:
    return f"{total(map(n, x_j[y == spot.at[0]]))} / {n_c[spot.at]}"


def spread(spot: Spot, x_j: Floats, y: Ints, n_c: Ints, mu: Floats, over: str) -> str:
    squares = total(f"({n(x)} − {n(mu[spot.at])})²" for x in x_j[y == spot.at[0]])
    return f"{squares} / {n_c[spot.at] - (over == 'sample')}"


def density(spot: Spot, x: float, mu: float, sigma2: float) -> str:
    return f"−(({n(x)} − {n(mu)})² / {n(sigma2)} + ln(2 × 3.141593 × {n(sigma2)})) / 2"


def each_number(x: Floats, mu: Floats, sigma2: Floats) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    given = np.broadcast_arrays(x, mu, sigma2)
    return ((at, tuple(float(one[at]) for one in given)) for at in np.ndindex(given[0].shape))


def unless_scarce(
    x_j: Floats, y: Ints, n_c: Ints, *more: Any
) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    if n_c.min() > 1:
        yield ..., (x_j, y, n_c, *more)


VALUES, CLASSES, SIZES = np.array([1.0, 3.0, 6.0, 10.0]), np.array([0, 0, 1, 1]), np.array([2, 2])

EXERCISE = Exercise(
    [
        Task(
            priors,
            "P(c) = n_c[c] / the number of all rows",
            (np.array([3, 1]),),
            lambda spot, n_c: f"{n_c[spot.at]} / {n_c.sum()}",
        ),
        Task(
            count,
            "n_cv[c, v] = the number of rows i with y[i] = c and x_j[i] = v.\n"
            "Classes run from 0 to the largest y, and categories from 0 to the largest x_j.",
            (np.array([0, 2, 2, 2]), CLASSES),
            counted,
        ),
        Task(
            class_means,
            "mu[c] = (the sum of x_j[i] over the rows of class c) / n_c[c]",
            (VALUES, CLASSES, SIZES),
            mean,
            pieces=unless_scarce,
        ),
        Task(
            class_variances,
            "sigma2[c] = the sum of (x_j[i] − mu[c])² over the rows of class c,\n"
            'divided by n_c[c] − 1 if over is "sample", and by n_c[c] otherwise',
            (VALUES, CLASSES, SIZES, np.array([2.0, 8.0]), "sample"),
            spread,
            pieces=unless_scarce,
        ),
        Task(
            log_normal,
            "−((x − mu)² / sigma2 + ln(2 π sigma2)) / 2",
            (3.0, 2.0, 4.0),
            density,
            "The log of the normal density at x, for a mean and a variance. All are numbers.",
            pieces=each_number,
        ),
    ],
    ["plain", "wide", "outlier", "words"],
    variants=[{}, {"variance": "population"}],
)
