"""Rows reduced to their cross-products, so that a path of penalised fits reads them once."""

from itertools import chain
from math import copysign
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dgesv

from algos.core.arrays import Floats, Mask
from algos.core.checks import LARGEST
from algos.parts.linear.linear import Linear
from algos.parts.numbers.scatter import Spread

STEADY = 1e-12  # this share added to a diagonal lets identical features be solved for


class Problem(NamedTuple):
    """All that a fit needs to know of some rows. Z is their centred, scaled features."""

    n: int
    x_mean: Floats  # (d,)
    unit: Floats  # (d,)
    y_mean: float
    gram: Floats  # (d, d): ZᵀZ / n
    pull: Floats  # (d,): Zᵀy / n

    @classmethod
    def of(cls, X: Floats, y: Floats, standardise: bool) -> "Problem":
        return cls.of_spread(Spread.of(np.column_stack([X, y])), standardise)

    @classmethod
    def of_spread(cls, rows: Spread, standardise: bool) -> "Problem":
        """The rows hold the features, and last the response."""
        covariances = rows.scatter / rows.n
        gram, pull = covariances[:-1, :-1], covariances[-1, :-1]
        deviations = np.sqrt(gram.diagonal())
        unit = np.where(standardise & (deviations > 0), deviations, 1)
        x_mean, y_mean = rows.mean[:-1], float(rows.mean[-1])
        return cls(rows.n, x_mean, unit, y_mean, gram / unit / unit[:, None], pull / unit)

    def line(self, w: Floats) -> Linear:
        """Weights for Z as a model of the features in their own units."""
        weights = w / self.unit
        return Linear(self.y_mean - float(self.x_mean.dot(weights)), weights)


class Folded:
    """A problem for all the rows, then one for the rows outside each held-out part."""

    def __init__(
        self, X: Floats, y: Floats, parts: list[Mask], used: int, standardise: bool
    ) -> None:
        """Only the first `used` parts are held out."""
        table = np.column_stack([X, y])
        each = [Spread.of(table.compress(held, axis=0)) for held in parts]
        everything = Spread.joined(each)
        others = (Spread.joined(each[:f] + each[f + 1 :]) for f in range(used))
        # Each fold learns its own scaling, so its held-out rows stay unseen.
        self.problems = [
            Problem.of_spread(rows, standardise) for rows in chain([everything], others)
        ]
        sizes, means, self.scatters = zip(everything, *each[:used], strict=True)
        learnt = np.array([[*problem.x_mean.tolist(), problem.y_mean] for problem in self.problems])
        self.sizes, self.offsets = np.array(sizes), np.array(means) - learnt
        self.units = np.array([problem.unit for problem in self.problems])

    def errors(self, weights: list[Floats]) -> tuple[float, float]:
        """The mean squared error on all the rows, and on those held out, given each problem's w.

        A sum of squares is the errors' own scatter, plus n × their mean squared.
        """
        v = np.full(self.offsets.shape, -1.0)  # an error is v · (x, y), from the learnt means
        with np.errstate(over="ignore", invalid="ignore"):
            v[:, :-1] = np.array(weights) / self.units
            scatter = [u.dot(S).dot(u) for u, S in zip(v, self.scatters, strict=True)]
            sums = np.maximum(scatter, 0) + self.sizes * np.vecdot(v, self.offsets) ** 2
        own, *unseen = np.fmin(sums, LARGEST**2).tolist()
        return own / int(self.sizes[0]), sum(unseen) / int(self.sizes[1:].sum())


def unsettled(problem: Problem, alpha: float, w: Floats) -> list[int]:
    """At lasso's minimum the residuals pull with α on a weight in use, and at most α on a zero."""
    slack = 1e-10 * max(map(abs, problem.pull.tolist()))
    pulls = zip((problem.pull - problem.gram @ w).tolist(), w.tolist(), strict=True)
    return [
        j
        for j, (left, weight) in enumerate(pulls)
        if (abs(left - copysign(alpha, weight)) if weight else abs(left) - alpha) > slack
    ]


def moved_together(problem: Problem, alpha: float, w: Floats) -> Floats:
    """Move the weights in use together, which spares coordinate descent its slow zig-zag.

    While no sign changes the penalty is linear, so one solve finds their minimum. A weight that
    would cross zero on the way stops there, and the rest go on.
    """
    w = w.copy()
    while len(used := w.nonzero()[0]):
        gram, now = problem.gram.take(used, 0).take(used, 1), w[used]
        downhill = problem.pull[used] - gram.dot(now) - np.copysign(alpha, now)
        move = solved(gram, 0, downhill)
        change = move / now  # below −1 for a weight that would cross
        first = change.argmin()
        if change[first] >= -1:
            w[used] = now + move
            break
        w[used] = now - move / change[first]
        w[used[first]] = 0
    return w


def solved(gram: Floats, added: float, pull: Floats) -> Floats:
    """w with (gram + added × I) w = pull. LAPACK is called directly, as most are tiny."""
    matrix = gram.copy()
    matrix.ravel()[:: len(gram) + 1] += np.maximum(added, STEADY * gram.diagonal() + 1e-300)
    w: Floats = dgesv(matrix, pull)[2]
    return w
