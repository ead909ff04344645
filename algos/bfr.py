"""BFR (Bradley, Fayyad and Reina): k-means in one pass, for data that does not fit in memory.

Memory holds a chunk and three sets: the discard set (k clusters, as summaries), the compression
set (mini-clusters, as summaries) and the retained set (single points). The steps follow
Leskovec, Rajaraman and Ullman's account. The caps on the last two sets, `promote` and `regroup` are
additions.
"""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import gammaincinv

from algos.core.arrays import Floats
from algos.core.checks import BadInput, as_rows
from algos.core.params import Choice, Real, Switch, Whole, checked, evenly
from algos.core.steps import Steps
from algos.kmeans import K
from algos.parts.clusters.bfr_fine import filed, most_fine, regrouped
from algos.parts.clusters.bfr_sets import (
    Change,
    Memory,
    compressed,
    empty,
    first_clusters,
    judged,
    loaded,
    promotion,
    settled,
    with_discarded,
    with_merged,
)
from algos.parts.clusters.summaries import combined, merged, summarise

PSEUDOCODE = """
for each chunk of the file                     # load
  the first: k-means; keep N, SUM, SUMSQ       # start
  add near points to clusters; drop them       # discard
  compress tight groups; retain the rest       # compress
  merge mini-clusters that stay tight          # merge
  let a heavy mini-cluster be a cluster        # promote?
settle the mini-clusters and retained          # finish
regroup finer sums, if the SSE falls           # regroup?
"""

Chunk = Annotated[
    int,
    Whole(
        "Rows per chunk",
        "How many rows are read at a time. 0 takes an eighth of the data, and at most 20,000.",
        0,
        200_000,
        (0, 10, 15, 20, 25, 30, 50, 75, 100, 200, 500, 1000, 5000),
    ),
]
Coverage = Annotated[
    float,
    Real(
        "Ellipse covers",
        "The share of a normal cluster that lies within the Mahalanobis threshold.",
        0.01,
        0.999999,
        (0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999),
    ),
]
Leftovers = Annotated[
    str,
    Choice(
        "Retained at the end",
        "What becomes of the points that are still alone after the last chunk.",
        {"assign": "Join the nearest cluster", "outliers": "Are called outliers"},
    ),
]
Candidate = Annotated[
    str,
    Choice(
        "A point is judged against",
        "Which cluster takes a point that lies within its ellipse. Leskovec, Rajaraman and "
        "Ullman choose by Mahalanobis distance, which lets a wide cluster take from a narrow "
        "one.",
        {"euclidean": "Nearest centroid", "mahalanobis": "Least Mahalanobis distance"},
        advanced=True,
    ),
]
Tightness = Annotated[
    float,
    Real(
        "Mini-cluster variance",
        "The most variance that a mini-cluster may have, as a multiple of the clusters' own.",
        0,
        10,
        evenly(0, 2, 0.1),
        advanced=True,
    ),
]
Promote = Annotated[
    bool,
    Switch(
        "Promote mini-clusters",
        "Merge two clusters to make room for a mini-cluster when that lowers the error. It "
        "rescues a sorted file, and is an addition to the textbook's steps.",
        advanced=True,
    ),
]
Regroup = Annotated[
    bool,
    Switch(
        "Regroup at the end",
        "Also add each row to one of many fine summaries, and cluster those at the end. "
        "It redraws the borders in a sorted file, and is an addition to the textbook's steps.",
        advanced=True,
    ),
]


@checked
def bfr(
    X: ArrayLike | Iterator[Floats],
    rng: Generator,
    *,
    k: K = 3,
    chunk: Chunk = 0,
    coverage: Coverage = 0.99,
    leftovers: Leftovers = "assign",
    candidate: Candidate = "euclidean",
    tightness: Tightness = 0.5,
    promote: Promote = True,
    regroup: Regroup = True,
) -> Steps[Change, Memory]:
    """Cluster X (n, d), or an iterator over blocks of its rows, reading each row once."""
    file = chunks(X, chunk, k)
    first = next(file)
    radius = threshold(coverage, first.shape[1])
    most_minis, most_retained = caps(k, len(first))
    room = most_fine(k, first.shape[1], len(first))
    (for_fine,) = rng.spawn(1)  # so regrouping changes no other draw

    def load(memory: Memory, new: Floats) -> Change:
        memory = loaded(memory, new)
        return filed(memory, room, for_fine) if regroup else Change(memory)

    now = load(empty(first), first)
    yield "load", now

    points = now.memory.points
    went = first_clusters(points, k, rng)  # by k-means
    now = with_discarded(now.memory, went, summarise(points, went, k))
    yield "start", now

    for new in file:
        now = load(now.memory, new)
        yield "load", now

        points, clusters = now.memory.points, now.memory.clusters
        j, distance = judged(now.memory, points, candidate)
        went = np.where(distance < radius, j, -1)  # -1 stays in memory
        clusters = combined(clusters, summarise(points, went, k))
        now = with_discarded(now.memory, went, clusters)
        yield "discard", now

        limit = tightness * now.memory.variance  # t × SSE / discarded
        if len(now.memory.points):
            now = compressed(now.memory, limit, most_minis, most_retained, rng)
            yield "compress", now

        minis, place = merged(now.memory.minis, limit, most_minis)
        if len(minis) < len(now.memory.minis):
            now = with_merged(now.memory, minis, place, limit)
            yield "merge", now

        while promote and (swap := promotion(now.memory)):
            now = swap
            yield "promote", now

    now = settled(now.memory, leftovers)
    yield "finish", now
    if regroup:
        now = regrouped(now.memory, for_fine)
        yield "regroup", now
    return now.memory


def chunk_size(chunk: int, k: int, d: int, n: int | None = None) -> int:
    """The rows per chunk; n is unknown for a stream."""
    most = min(20_000, 1_000_000 // d)
    return chunk or max(most if n is None else min(-(-n // 8), most), 10 * k)


def chunks(X: ArrayLike | Iterator[Floats], chunk: int, k: int) -> Iterator[Floats]:
    """The rows in equal chunks, however they arrive; the last may be shorter."""
    streamed, rest = isinstance(X, Iterator), None
    for block in map(as_rows, X if isinstance(X, Iterator) else [X]):
        size = chunk_size(chunk, k, block.shape[1], None if streamed else len(block))
        rest = block if rest is None or not len(rest) else np.vstack([rest, block])
        while len(rest) >= size:
            yield rest[:size]
            rest = rest[size:]
    if rest is None:
        raise BadInput("The data has no rows.")
    if len(rest):
        yield rest


def threshold(coverage: float, d: int) -> float:
    """A normal cluster's squared Mahalanobis distances follow χ² with d degrees of freedom."""
    return float(np.sqrt(2 * gammaincinv(d / 2, coverage)))


def caps(k: int, chunk: int) -> tuple[int, int]:
    """The most mini-clusters and retained points that are kept between chunks."""
    minis = min(4 * k + 8, 64)
    return minis, max(minis, min(chunk // 2, 1000))
