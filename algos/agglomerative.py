"""Agglomerative clustering: keep merging the two closest clusters, then cut the tree."""

from typing import Annotated, NamedTuple

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput
from algos.core.params import Choice, Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.clusters.dendrogram import Dendrogram, from_merges
from algos.parts.clusters.merging import MergeLog, Triangle
from algos.parts.numbers.distances import Dissimilarities

PSEUDOCODE = """
make each point a cluster of its own           # start
while more than one cluster is left
  merge the two closest clusters               # merge
  update the distances to the new cluster      # merge
cut the tree into k clusters                   # cut
"""

Linkage = Annotated[
    str,
    Choice(
        "Linkage",
        "How the distance between two clusters is measured.",
        {
            "single": "Single: nearest pair",
            "complete": "Complete: farthest pair",
            "average": "Average of all pairs",
            "ward": "Ward: rise in SSE",
        },
    ),
]
K = Annotated[
    int, Whole("Clusters, k", "How many clusters the cut leaves.", 1, 10_000, evenly(1, 12))
]


class Merged(NamedTuple):
    clusters: int  # how many are left
    height: float  # of the latest merge


class Cut(NamedTuple):
    clusters: int
    height: float
    merges: Floats  # (n − 1, 4) as in SciPy: two nodes, height and size; merge t makes node n + t
    tree: Dendrogram
    labels: Ints  # (n,)


@checked
def agglomerative(
    D: Dissimilarities, *, linkage: Linkage = "average", k: K = 3
) -> Steps[Merged | Cut, Cut]:
    """Cluster the rows of the distance matrix D (n, n), of which one triangle is kept in memory."""
    n = len(D)
    if n < max(k, 2):
        raise too_few_rows(n, k)
    table = Triangle(D)  # between clusters, each named by its first row
    size, log = np.ones(n), MergeLog(n)
    yield "start", Merged(n, 0.0)

    while log.clusters > 1:
        a, b, d_ab = table.closest_pair()
        d_a, d_b = table.read(a), table.read(b)  # to every cluster
        n_a, n_b = size.item(a), size.item(b)
        d = lance_williams(linkage, d_a, d_b, d_ab, n_a, n_b, size)
        table.merge(a, b, d)
        size[a] = n_a + n_b
        log.add(a, b, d_ab, n_a + n_b)
        if log.worth_a_step:
            yield "merge", Merged(log.clusters, log.height)

    return (yield from cut(log.merges, k))


def lance_williams(
    linkage: str, d_a: Floats, d_b: Floats, d_ab: float, n_a: float, n_b: float, n: Floats
) -> Floats:
    """A union's distances follow from its two parts', with no look at the points. -> (m,)"""
    if linkage == "single":
        return single(d_a, d_b)
    if linkage == "complete":
        return complete(d_a, d_b)
    if linkage == "average":
        return average(d_a, d_b, n_a, n_b)
    return ward(d_a, d_b, d_ab, n_a, n_b, n)


def single(d_a: Floats, d_b: Floats) -> Floats:
    """From A ∪ B to m clusters, given their distances d_a (m,) to A and d_b (m,) to B. -> (m,)"""
    return np.minimum(d_a, d_b)  # the nearest pair is A's or B's


def complete(d_a: Floats, d_b: Floats) -> Floats:
    """From A ∪ B to m clusters, given their distances d_a (m,) to A and d_b (m,) to B. -> (m,)"""
    return np.maximum(d_a, d_b)  # the farthest pair is A's or B's


def average(d_a: Floats, d_b: Floats, n_a: float, n_b: float) -> Floats:
    """From A ∪ B to m clusters. d_a (m,), d_b (m,), and the sizes of A and B -> (m,)"""
    return (n_a * d_a + n_b * d_b) / (n_a + n_b)  # over all pairs


def ward(d_a: Floats, d_b: Floats, d_ab: float, n_a: float, n_b: float, n: Floats) -> Floats:
    """From A ∪ B to m clusters of sizes n (m,). d_a (m,), d_b (m,), and d(A, B) -> (m,)"""
    squared = (n_a + n) * d_a**2 + (n_b + n) * d_b**2 - n * d_ab**2
    return np.sqrt(squared / (n_a + n_b + n))


def cut(merges: Floats, k: int, height: float | None = None) -> Steps[Merged | Cut, Cut]:
    """Undo the last k − 1 merges or, given a height, those above it."""
    n, heights = len(merges) + 1, merges[:, 2]
    if height is None:  # halfway between two merges
        levels = np.concatenate([[0], heights, [1.1 * heights[-1]]])
        height = float(levels[n - k] + levels[n - k + 1]) / 2
    else:
        k = 1 + int((heights > height).sum())
    tree = from_merges(merges)
    result = Cut(k, height, merges, tree, tree.labels(k))
    yield "cut", result
    return result


def too_few_rows(n: int, k: int) -> BadInput:
    return BadInput(f"The data must have at least {max(k, 2):,} rows to merge, not {n:,}.")
