"""The support vector machine, trained by sequential minimal optimisation (SMO).

Pairs are chosen by Fan, Chen and Lin's second-order rule. With more than two classes there is
a machine for every two of them, and the machines vote.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import inf
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints
from algos.checks import BadInput, as_classes, as_rows
from algos.distances import distances
from algos.params import Choice, Real, Whole, checked, evenly
from algos.posteriors import Scored
from algos.steps import Steps

PSEUDOCODE = """
for every two classes, set each α to 0       # start
  repeat
    pick two points that break the margin    # pick
    move their α as far as helps, in 0…C     # update
  until every point keeps the margin's rules # solved limit
the points with α > 0 make the prediction    # done
"""
MOST_UPDATES = 10**6
CACHED = 2**23  # kernel values kept, 64 MB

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


class Kernel(NamedTuple):
    kind: str
    gamma: float
    degree: int

    def __call__(self, A: Floats, X: Floats) -> Floats:
        """Between each row of A (m, d) and each row of X (n, d); shape (m, n)."""
        if self.kind == "rbf":
            table = distances(A, X, "squared")
            table *= -self.gamma
            # Below −300, exp gives subnormal numbers, which are slow and add nothing.
            return np.exp(np.maximum(table, -300.0, out=table), out=table)
        return self.of_products(A @ X.T)

    def of_products(self, products: Floats) -> Floats:
        if self.kind == "linear":
            return products
        return np.clip(self.gamma * products + 1, -1e30, 1e30) ** self.degree

    def diagonal(self, X: Floats) -> Floats:
        return np.ones(len(X)) if self.kind == "rbf" else self.of_products((X**2).sum(axis=1))

    def sums(self, coefficients: Floats, A: Floats, X: Floats) -> Floats:
        """coefficients (r, m) @ K(A, X), a part of X at a time to save memory; shape (r, n)."""
        if self.kind == "linear":
            return coefficients @ A @ X.T
        parts = np.array_split(X, 1 + len(A) * len(X) // 2**19)
        return np.hstack([coefficients @ self(A, part) for part in parts])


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
    model = SupportVectors(chosen_kernel(X, kernel, gamma, degree), X, machines=[])
    for minus, plus in combinations(np.unique(y).tolist(), 2):
        rows = np.flatnonzero((y == minus) | (y == plus))
        signs = np.where(y[rows] == plus, 1.0, -1.0)
        now = Dual((minus, plus), rows, signs, np.zeros(len(rows)), signs.copy())
        now, converged = yield from smo(now, X[rows], model.kernel, cost, tolerance, max_updates)
        kept = now.alpha > 0
        machine = Machine(now.classes, rows[kept], (now.alpha * signs)[kept], now.b, converged)
        model.machines.append(machine)
    yield "done", now
    return model


def smo(
    now: Dual, X: Floats, kernel: Kernel, C: float, tolerance: float, max_updates: int
) -> Steps[Dual, tuple[Dual, bool]]:
    """Solve for two classes. Returns the last state, and whether it is optimal."""
    y, alpha, wish = now.y, now.alpha, now.wish
    K, halves = kernel_rows(kernel, X), kernel.diagonal(X) / 2
    # A point whose α y can rise asks for b ≥ its wish; one whose α y can fall, for b ≤ it. Added
    # to the wishes, an infinity takes a point that cannot out of the running.
    rises, falls = np.where(y > 0, 0, -inf), np.where(y < 0, 0, inf)
    i, lowest, highest, ceilings = demands(wish, rises, falls)
    fixed, signs, least = now[:5], y.tolist(), np.full(len(y), 1e-12 / 2)
    yield "start", now

    while lowest - highest > tolerance:
        if now.updates == max_updates:
            yield "limit", now
            return now, False
        gaps, own = lowest - ceilings, K(i)
        bends = np.maximum(halves.item(i) + halves - own, least)  # half of each pair's curvature
        j = int((gaps * abs(gaps) / bends).argmax())  # the partner that promises most
        gap, curvature = gaps.item(j), 2 * bends.item(j)
        now = Dual(*fixed, now.b, now.updates, (i, j), gap, curvature)
        yield "pick", now

        ends = C if signs[i] > 0 else 0.0, 0.0 if signs[j] > 0 else C
        rooms = abs(ends[0] - alpha.item(i)), abs(ends[1] - alpha.item(j))
        move = min(gap / curvature, *rooms)
        wish -= move * (own - K(j))
        for k, sign, end, room in zip((i, j), (signs[i], -signs[j]), ends, rooms, strict=False):
            alpha[k] = a = end if move >= room * (1 - 1e-12) else alpha.item(k) + sign * move
            up, down = (a < C, a > 0) if signs[k] > 0 else (a > 0, a < C)
            rises[k], falls[k] = 0.0 if up else -inf, 0.0 if down else inf
        i, lowest, highest, ceilings = demands(wish, rises, falls)
        b = (lowest + highest) / 2
        now = Dual(*fixed, b, now.updates + 1, now.pair, gap, curvature, move)
        yield "update", now

    yield "solved", now
    return now, True


def demands(wish: Floats, rises: Floats, falls: Floats) -> tuple[int, float, float, Floats]:
    """The point that asks for the highest b, that b, the most that all allow, and each allows."""
    i, ceilings = int((wish + rises).argmax()), wish + falls
    return i, wish.item(i), ceilings.item(ceilings.argmin()), ceilings


def kernel_rows(kernel: Kernel, X: Floats) -> Callable[[int], Floats]:
    """Row i of the kernel matrix, worked out when first needed."""

    @lru_cache(max(2, CACHED // len(X)))
    def row(i: int) -> Floats:
        if kernel.kind == "rbf":
            return kernel(X[i : i + 1], X).ravel()
        # An update leaves its pair tied, and `@` rounds that tie differently on each processor.
        return kernel.of_products(np.einsum("nd,d->n", X, X[i]))

    return row


def chosen_kernel(X: Floats, kind: str, gamma: float, degree: int) -> Kernel:
    variance = float(X.var(axis=0).sum())
    kernel = Kernel(kind, gamma or 1 / (variance or 1.0), degree)
    if kind != "rbf" and 0 < variance < 1e-12 * X[0].dot(X[0]):
        raise BadInput(
            "The rows lie so far from 0 that their products hide their differences: scale the "
            "features."
        )
    if kernel.diagonal(X).max() >= 1e30:
        raise BadInput("The kernel's values are too large to work with: scale the features.")
    return kernel
