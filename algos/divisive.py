"""Divisive clustering: start with one cluster, and keep splitting the most spread-out."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput, as_rows, distinct_rows
from algos.core.params import Choice, Whole, checked, evenly
from algos.core.steps import Steps, fit
from algos.kmeans import K, kmeans
from algos.parts.clusters.dendrogram import Dendrogram
from algos.parts.clusters.dividing import Division
from algos.parts.numbers.distances import Pairwise
from algos.parts.numbers.pairs import farthest_pair, held

PSEUDOCODE = """
put all points in one cluster                  # start
until there are k clusters
  pick the most spread-out cluster             # pick
  its remotest point starts a splinter         # splinter?
  points nearer to the splinter join it        # defect?
  run 2-means on it; keep the best trial       # bisect?
  split it in two                              # split
"""

Method = Annotated[
    str,
    Choice(
        "Method",
        "DIANA splinters the widest cluster; bisecting k-means halves the one with most SSE.",
        {"diana": "DIANA", "bisecting": "Bisecting k-means"},
    ),
]
Restarts = Annotated[
    int,
    Whole(
        "Trials",
        "Bisecting k-means runs 2-means this often for each split, and keeps the best.",
        1,
        100,
        evenly(1, 10),
        advanced=True,
    ),
]

ROUNDING = 1e-9
NONE = np.empty(0, np.intp)


class Split(NamedTuple):
    spreads: Floats  # of each cluster so far: its diameter, or for bisecting k-means its SSE
    cluster: int = 0  # the one being split
    leaving: Ints = NONE  # its rows that go to the new cluster; for DIANA, in the order they left


class Hierarchy(NamedTuple):
    tree: Dendrogram
    labels: Ints  # (n,)


@checked
def divisive(
    X: ArrayLike, rng: Generator, *, method: Method = "diana", k: K = 3, restarts: Restarts = 5
) -> Steps[Split, Hierarchy]:
    """Split the rows of X (n, d) into k clusters. A link's height is its cluster's spread."""
    X = np.ascontiguousarray(as_rows(X))
    distinct_rows(X, k)
    spread = diameter if method == "diana" else sse
    tree = Division(len(X), spread(X))
    yield "start", Split(tree.spreads)

    while len(tree.spreads) < k:
        j = int(tree.spreads.argmax())
        if tree.spreads[j] == 0:
            raise too_alike(k)
        rows, now = tree.rows(j), Split(tree.spreads, j)
        yield "pick", now

        if method == "diana":
            leaves = yield from splinter(X[rows], rows, now)
        else:
            two_means = fit(kmeans(X[rows], rng, k=2, restarts=restarts))
            smaller = np.bincount(two_means.labels).argmin()
            leaves = two_means.labels == smaller
            yield "bisect", now._replace(leaving=rows[leaves])

        old, new = rows[~leaves], rows[leaves]
        tree.split(j, old, new, spread(X[old]), spread(X[new]))
        yield "split", Split(tree.spreads, j)

    return Hierarchy(tree.dendrogram, tree.dendrogram.labels(k))


def splinter(X: Floats, rows: Ints, now: Split) -> Steps[Split, Mask]:
    """Which of a cluster's m points break away. Its `rows` (m,) only name them in the steps."""
    D, m = held(Pairwise(X)), len(X)
    to_all = np.array([D[i].sum() for i in range(m)])
    i = int(mean_distances(to_all, m - 1).argmax())
    S, shown = [i], 1  # the splinter; C is the rest
    yield "splinter", now._replace(leaving=rows[S])

    in_S: Mask = np.arange(m) == i
    to_S = D[i]
    while len(S) < m - 1:
        d_C = mean_distances(to_all - to_S, m - len(S) - 1)
        d_S = mean_distances(to_S, len(S))
        gain = gains(d_C, d_S, in_S)
        i = int(gain.argmax())
        if gain[i] <= ROUNDING * d_C[i]:  # a tie stays
            break
        S.append(i)
        in_S[i], to_S = True, to_S + D[i]
        if len(S) >= 1.3 * shown:  # later steps move several points
            shown = len(S)
            yield "defect", now._replace(leaving=rows[S])
    if len(S) > shown:
        yield "defect", now._replace(leaving=rows[S])
    return in_S


def mean_distances(summed: Floats, others: int) -> Floats:
    """d̄ from each point to a group, given its summed distances (m,) to the others there. -> (m,)"""
    return summed / others


def gains(d_C: Floats, d_S: Floats, in_S: Mask) -> Floats:
    """How much nearer each point is to the splinter; −∞ for those in it. All shapes (m,)"""
    return np.where(in_S, -np.inf, d_C - d_S)


def diameter(C: Floats) -> float:
    """The greatest distance between two of a cluster's points C (m, d)."""
    D = Pairwise(C)
    a, b = farthest_pair(D)
    return float(D[a][b])


def sse(C: Floats) -> float:
    """The summed squared distances from a cluster's points C (m, d) to their mean."""
    C = C - C[0]  # so that equal points give exactly 0
    return float(((C - C.mean(axis=0)) ** 2).sum())


def too_alike(k: int) -> BadInput:
    """The rows are distinct, but their differences vanish when squared."""
    return BadInput(f"k is {k}, but the rows differ too little to make that many clusters.")
