"""The support vector machine, trained by sequential minimal optimisation (SMO).

Pairs are chosen by Fan, Chen and Lin's second-order rule. With more than two classes there is
a machine for every two of them, and the machines vote.
"""

from dataclasses import dataclass
from itertools import combinations
from math import inf
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints
from algos.core.checks import as_classes, as_rows
from algos.core.params import Choice, Real, Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.linear.kernels import Kernel, chosen_kernel, kernel_rows
from algos.parts.linear.posteriors import Scored

PSEUDOCODE = """
for every two classes, set each α to 0       # start
  repeat
    pick two points that break the margin    # pick
    move their α as far as helps, in 0…C     # update
  until every point keeps the margin's rules # solved limit
the points with α > 0 make the prediction    # done
"""
MOST_UPDATES = 10**6
NEARLY = 1 - 1e-12  # a move of this share of an α's room takes all of it
FLATTEST = 1e-12  # the curvature between two equal points, which would be 0

Kind = Annotated[
    str,
    Choice(
        "Kernel",
        "How alike two points count as: x·z, (γ x·z + 1)^degree, or exp(−γ‖x − z‖²).",
        {"linear": "Linear", "polynomial": "Polynomial", "rbf": "RBF"},
    ),
]
Cost = Annotated[
    float,
    Real(
        "Cost of slack, C",
        "Small C allows a wide margin with many points inside; large C tolerates few.",
        1e-6,
        1e9,
        (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000),
    ),
]
Gamma = Annotated[
    float,
    Real(
        "γ (0 is automatic)",
        "For curved kernels: larger γ bends more. 0 takes 1 over the features' total variance.",
        0,
        1e6,
        (0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
    ),
]
Degree = Annotated[
    int, Whole("Degree", "Of the polynomial kernel.", 1, 8, evenly(2, 5), advanced=True)
]
Tolerance = Annotated[
    float,
    Real(
        "Tolerance",
        "Stop when no two points disagree about the intercept by more than this.",
        1e-9,
        1,
        (1e-6, 1e-4, 1e-3, 1e-2, 0.1),
        advanced=True,
    ),
]
MaxUpdates = Annotated[
    int,
    Whole(
        "Most updates",
        "For each machine; stop here even if some α should still move.",
        1,
        MOST_UPDATES,
        (10, 100, 1000, 10_000, 30_000, 100_000),
        advanced=True,
    ),
]


class Machine(NamedTuple):
    classes: tuple[int, int]  # the one written −1, and the one written +1
    support: Ints  # the training rows with α > 0
    coefficients: Floats  # their α y
    b: float
    converged: bool


@dataclass(frozen=True)
class SupportVectors(Scored):
    """Its probabilities keep the order of the scores, but are not calibrated."""

    kernel: Kernel
    X: Floats  # the training rows
    machines: list[Machine]
    calibrated = False

    @property
    def support(self) -> Ints:
        return np.unique(np.concatenate([machine.support for machine in self.machines]))

    def decisions(self, X: Floats) -> Floats:
        """Each machine's f(x) = Σ α y K(xᵢ, x) + b; shape (machines, n)."""
        support = self.support
        coefficients = np.zeros((len(self.machines), len(support)))
        for row, machine in zip(coefficients, self.machines, strict=True):
            row[support.searchsorted(machine.support)] = machine.coefficients
        b = np.array([[machine.b] for machine in self.machines])
        f: Floats = self.kernel.sums(coefficients, self.X[support], X) + b
        return f

    def scores(self, X: Floats) -> Floats:
        """Votes, with less than a third of a vote for the summed f, which settles ties."""
        votes, lead = np.zeros((2, self.machines[-1].classes[1] + 1, len(X)))
        for machine, f in zip(self.machines, self.decisions(X), strict=True):
            for c, side in zip(machine.classes, (-f, f), strict=True):
                votes[c] += side > 0
                lead[c] += side
        scores: Floats = lead / 2 if len(votes) == 2 else votes + lead / (3 * (np.abs(lead) + 1))
        return scores


class Dual(NamedTuple):
    classes: tuple[int, int]
    rows: Ints  # (m,): the training rows of those two classes
    y: Floats  # (m,): −1 or +1
    alpha: Floats  # (m,)
    wish: Floats  # (m,): y − Σ α y K, the intercept that would put each point on its margin
    b: float = 0.0
    updates: int = 0
    pair: tuple[int, int] = (0, 0)  # places in `rows`: α y rises at the first, falls at the other
    gap: float = 0.0  # the difference between their wishes before the update
    curvature: float = 0.0  # K(i, i) + K(j, j) − 2 K(i, j)
    move: float = 0.0

    def picked(self, i: int, j: int, curvature: float) -> "Dual":
        gap = self.wish.item(i) - self.wish.item(j)
        return Dual(*self[:5], self.b, self.updates, (i, j), gap, float(curvature))

    def updated(self, t: float, intercept: float) -> "Dual":
        chosen = self.pair, self.gap, self.curvature
        return Dual(*self[:5], float(intercept), self.updates + 1, *chosen, float(t))

    @property
    def margins(self) -> Floats:
        """y f(x) for each point: below 1 is inside the margin, below 0 on the wrong side."""
        return 1 + self.y * (self.b - self.wish)

    @property
    def objective(self) -> float:
        """Σ α − ½ Σ Σ α α y y K, which SMO raises."""
        return float(self.alpha @ (1 + self.y * self.wish)) / 2


@checked
def svm(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator | None = None,
    *,
    kernel: Kind = "rbf",
    cost: Cost = 1.0,
    gamma: Gamma = 0.0,
    degree: Degree = 3,
    tolerance: Tolerance = 1e-3,
    max_updates: MaxUpdates = 30_000,
) -> Steps[Dual, SupportVectors]:
    """Learn classes y (n,) from X (n, d)."""
    X = np.array(as_rows(X), order="C")
    y = as_classes(y, len(X))
    K = chosen_kernel(X, kernel, gamma, degree)
    model = SupportVectors(K, X, machines=[])
    for minus, plus in combinations(np.unique(y).tolist(), 2):
        rows = np.flatnonzero((y == minus) | (y == plus))
        signs = np.where(y[rows] == plus, 1.0, -1.0)
        alpha = np.zeros(len(rows))
        now = Dual((minus, plus), rows, signs, alpha, signs.copy())
        now, converged = yield from smo(now, X[rows], K, cost, tolerance, max_updates)
        support = now.alpha > 0
        alpha_y = now.alpha[support] * signs[support]
        machine = Machine(now.classes, rows[support], alpha_y, now.b, converged)
        model.machines.append(machine)
    yield "done", now
    return model


def smo(
    now: Dual, X: Floats, kernel: Kernel, C: float, tolerance: float, max_updates: int
) -> Steps[Dual, tuple[Dual, bool]]:
    """Solve for two classes. Returns the last state, and whether it is optimal."""
    y, alpha = now.y, now.alpha
    b = now.wish  # each point's b_i = y_i − Σ α_k y_k K_ki
    K, K_kk = kernel_rows(kernel, X), kernel.diagonal(X)
    floors, ceilings = intercept_bounds(b, alpha, y, C)
    floor, ceiling = floors.max(), ceilings.min()
    yield "start", now

    while floor - ceiling > tolerance:  # no intercept suits every point
        if now.updates == max_updates:
            yield "limit", now
            return now, False
        i = int(floors.argmax())
        eta = curvatures(K_kk[i], K_kk, K(i))
        j = partner(b[i] - ceilings, eta)
        now = now.picked(i, j, eta[j])
        yield "pick", now

        most = min(room(alpha[i], y[i], C), room(alpha[j], -y[j], C))
        t = step_length(b[i], b[j], eta[j], most)
        alpha[i] = new_alpha(alpha[i], y[i], t, C)
        alpha[j] = new_alpha(alpha[j], -y[j], t, C)
        b -= t * (K(i) - K(j))
        floors, ceilings = intercept_bounds(b, alpha, y, C)
        floor, ceiling = floors.max(), ceilings.min()
        now = now.updated(t, intercept=(floor + ceiling) / 2)
        yield "update", now

    yield "solved", now
    return now, True


def intercept_bounds(b: Floats, alpha: Floats, y: Floats, C: float) -> tuple[Floats, Floats]:
    """The least and greatest intercept at which each point keeps the margin's rules. All (m,)"""
    stuck_up = alpha == C * (y > 0)  # α y cannot rise
    stuck_down = alpha == C * (y < 0)  # α y cannot fall
    return np.where(stuck_up, -inf, b), np.where(stuck_down, inf, b)


def curvatures(K_ii: float, K_jj: Floats, K_ij: Floats) -> Floats:
    """η, how fast the dual bends when point i moves with each point j. (m,), (m,) -> (m,)"""
    return np.maximum(K_ii + K_jj - 2 * K_ij, FLATTEST)


def partner(gaps: Floats, eta: Floats) -> int:
    """The j that promises the dual most, gap² / η, among those whose gap b_i − b_j is positive."""
    return int((gaps * abs(gaps) / eta).argmax())


def room(alpha: float, sign: float, C: float) -> float:
    """How far one α can go up (sign +1) or down (−1) within 0…C."""
    return C - alpha if sign > 0 else alpha


def step_length(b_i: float, b_j: float, eta: float, most: float) -> float:
    """The t at which the dual is highest, but no more than `most`."""
    return min((b_i - b_j) / eta, most)


def new_alpha(alpha: float, sign: float, t: float, C: float) -> float:
    """One α after a step of t up (sign +1) or down (−1)."""
    if t >= NEARLY * room(alpha, sign, C):
        return C if sign > 0 else 0.0  # exactly on its bound
    return alpha + sign * t
